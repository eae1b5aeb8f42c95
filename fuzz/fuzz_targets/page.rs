//! Content streams, fonts, CMaps, layout and tables, inside a file that is always sound.
#![no_main]

use pdf_parser::output::Options;
use pdf_parser_fuzz::{extract, page_file};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    extract(page_file(input), Options { markdown: true, detail: true, hidden_text: true, ..Options::default() });
});
