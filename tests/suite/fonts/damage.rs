//! A font that has lost a part says so on every page that needs it, and no glyph is dropped on a guess.

use super::*;
use crate::support::pdf::text;

const SIMPLE: &str = "/Subtype /Type1 /BaseFont /Any";
const COMPOSITE: &str = "/Subtype /Type0 /Encoding /UniGB-UTF8-H";

fn damaged_pages(extraction: &Extraction) -> Vec<usize> {
    let damage = extraction.warnings.iter().filter(|warning| warning.code == WarningCode::PageDamaged);
    damage.flat_map(|warning| warning.pages.clone()).collect()
}

#[test]
fn each_page_that_shows_a_damaged_font_is_reported() {
    for entries in [
        format!("{SIMPLE} /Widths LOST"),
        format!("{SIMPLE} /Encoding LOST"),
        format!("{SIMPLE} /Encoding << /Differences LOST >>"),
        format!("{SIMPLE} /ToUnicode LOST"),
        format!("{SIMPLE} /FontDescriptor << /FontFile LOST >>"),
        format!("{COMPOSITE} /DescendantFonts [LOST]"),
        format!("{COMPOSITE} /DescendantFonts [<< /W LOST >>]"),
        "/Subtype /Type3 /FontMatrix LOST".into(),
    ] {
        for lost in ["[500 500 s 500]", "[500 500 \0\0\0\0\0\0\0\0 500]", "null", "(another object)"] {
            let mut pdf = Pdf::new();
            let object = pdf.object(lost);
            pdf.font("T", &entries.replace("LOST", &object.to_string()));
            let shown = "BT /T 10 Tf 72 400 Td (48) Tj ET";
            let extraction = extract(pdf.page(shown).page(text(72, 400, "sound")).page(shown).bytes());
            assert_eq!(damaged_pages(&extraction), [1, 3], "{entries} with {lost:?}");
        }
    }
}

#[test]
fn a_name_with_one_wrong_byte_is_damage() {
    for entries in ["/Wid#e9hs [500]", "/ToUnicxde 1 0 R", "/Encoding /WinAnsiEncod#ebng"] {
        assert_eq!(damaged_pages(&Sample::new(&format!("{SIMPLE} {entries}"), &[]).show("(48)")), [1], "{entries}");
    }
    let page = |key: &str| extract(Pdf::new().page_with(&format!("/{key} [0 0 595 842]"), text(72, 400, "48")).bytes());
    assert_eq!((damaged_pages(&page("Media#cfox")), damaged_pages(&page("Mediabox"))), (vec![1], vec![]));
}

#[test]
fn no_glyph_is_dropped_on_the_strength_of_guessed_widths() {
    // The real digits are half as wide as our guess.
    let clipped = "90 590 30 30 re W n BT /T 10 Tf 100 600 Td (48,844) Tj ET";
    let covered = "BT /T 10 Tf 100 600 Td (48,844) Tj ET 1 g 118 590 90 30 re f";
    let overprinted = "BT /T 10 Tf 100 600 Td (444) Tj 5.5 0 Td (444) Tj ET";
    for entries in [format!("{SIMPLE} /Widths 99 0 R"), SIMPLE.into(), format!("{COMPOSITE} /DescendantFonts 99 0 R")] {
        let digits = |content| {
            let extraction = extract(Sample::new(&entries, &[]).0.page(content).bytes());
            extraction.text_content.replace(|character: char| !character.is_ascii_digit(), "")
        };
        assert_eq!([clipped, covered, overprinted].map(digits), ["48844", "48844", "444444"], "{entries}");
    }
}

#[test]
fn guessed_widths_cast_no_doubt_on_other_lines() {
    let content = format!("BT /T 10 Tf 100 600 Td (48) Tj ET {} 90 490 60 30 re f", text(100, 500, "secret"));
    assert_eq!(extract(Sample::new(SIMPLE, &[]).0.page(content).bytes()).text_content, "48\n");
}

#[test]
fn the_encoding_outweighs_a_map_that_fails_its_checksum() {
    let mut map = crate::support::pdf::deflate(b"1 beginbfchar <33> <0500> endbfchar");
    *map.last_mut().unwrap() ^= 1;
    let mut pdf = Pdf::new();
    let map = pdf.stream("/Filter /FlateDecode", map);
    pdf.font("T", &format!("{HELVETICA} /ToUnicode {map}"));
    let shown = Sample(pdf).show("(3,808)");
    assert_eq!((&*shown.text_content, damaged_pages(&shown)), ("3,808\n", vec![1]));
}
