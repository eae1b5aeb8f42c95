//! Content streams, fonts, CMaps, layout and tables, inside a file that is always sound.
#![no_main]

use pdf_parser::Options;
use pdf_parser_fuzz::{extract, page_file};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    extract(page_file(input), Options::default().with_markdown(true).with_detail(true).with_hidden_text(true));
});
