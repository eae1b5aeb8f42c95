//! Whole files through every stage, into each format.
#![no_main]

use pdf_parser::output::{Format, Options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let format = [Format::Json, Format::Text, Format::Markdown, Format::Csv][file.len() % 4];
    pdf_parser_fuzz::extract(file.to_vec(), Options { format, detail: true, hidden_text: true, ..Options::default() });
});
