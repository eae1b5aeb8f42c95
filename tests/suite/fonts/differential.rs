//! Holds our text against that of pdf-extract, an independent reader, on files that it can read.

use super::*;
use crate::support::pdf::{pages, text};

/// Layouts differ in their spaces and order, so this compares the characters that each reader found.
fn assert_same_characters(name: &str, file: Vec<u8>) {
    let characters = |text: &str| {
        let mut characters = Vec::new();
        pdf_parser::internals::clean(text, &mut characters);
        characters.retain(|&character| character != ' ');
        characters.sort_unstable();
        String::from_iter(characters)
    };
    let theirs = characters(&pdf_extract::extract_text_from_mem(&file).unwrap());
    assert!(theirs.len() > 100, "{name} has next to no text");
    assert_eq!(characters(&extract(file).text_content), theirs, "{name}");
}

#[test]
fn fixtures() {
    for name in ["sample-report", "invoice", "chinese-statement"] {
        assert_same_characters(
            name,
            std::fs::read(format!("{}/fixtures/{name}.pdf", env!("CARGO_MANIFEST_DIR"))).unwrap(),
        );
    }
}

#[test]
fn every_character_of_win_ansi() {
    let printable = (b'!'..=u8::MAX).filter_map(|code| pdf_encoding::WINANSI.get(code)).filter(|c| !c.is_control());
    let printable: Vec<_> = printable.collect();
    let lines = printable.chunks(32).map(|line| text(72, 400, &String::from_iter(line)));
    assert_same_characters("WinAnsi", pages(lines));
}
