//! Whole files through every stage, into each format.
#![no_main]

use pdf_parser::{Format, Options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let format = [Format::Json, Format::Text, Format::Markdown, Format::Csv][file.len() % 4];
    pdf_parser_fuzz::extract(
        file.to_vec(),
        Options::default().with_format(format).with_detail(true).with_hidden_text(true),
    );
});
