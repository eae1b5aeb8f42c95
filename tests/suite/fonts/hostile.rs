//! Fonts that try to cost a great deal, or to make us panic.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::programs::{CFF, TYPE_1, embedding, truetype};
use super::*;

#[test]
fn ranges_cost_nothing_for_their_width() {
    let map = "beginbfrange <00000000> <FFFFFFFF> <0030> endbfrange\n".repeat(5_000);
    let entries = type0(
        "/Encoding /Identity-H /ToUnicode $1",
        "/W [0 4294967295 500 4294967295 [1 2 3] -5 99999999999999999999 0]",
    );
    assert_eq!(Sample::new(&entries, &[map.as_bytes()]).text("<00010002>"), "12");
}

#[test]
fn too_many_ranges_are_refused_by_name() {
    let shown = mapped_by(&format!("beginbfchar {}", "<01> <41> ".repeat(200_001))).show("<0001>");
    let warning = shown.warnings.iter().find(|warning| warning.code == WarningCode::LimitReached).unwrap();
    assert!(warning.message.contains("ranges in a CMap"), "{}", warning.message);
}

#[test]
fn fonts_and_cmaps_that_contain_themselves() {
    let mut pdf = Pdf::new();
    let cmap = pdf.next_ref();
    pdf.stream(&format!("/UseCMap {cmap}"), "1 beginbfchar <0001> <0041> endbfchar");
    let font = pdf.next_ref();
    pdf.font("T", &format!("/Subtype /Type0 /Encoding {cmap} /ToUnicode {cmap} /DescendantFonts [{font}]"));
    assert_eq!(Sample(pdf).text("<0001>"), "A");
}

#[test]
fn more_fonts_than_the_cache_holds() {
    let mut pdf = Pdf::new();
    let mut expected = Vec::new();
    for number in 0..1_200 {
        let digit = char::from(b'0' + (number % 10) as u8);
        pdf.font(&format!("T{number}"), &format!("/Encoding << /Differences [65 /uni003{digit}] >>"));
        pdf.page(format!("BT /T{number} 10 Tf 72 400 Td (A) Tj /T7 10 Tf (A) Tj ET"));
        expected.push(format!("{digit}7\n"));
    }
    assert_eq!(extract(pdf.bytes()).text_content, expected.join("\u{c}"));
}

fn corrupted(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), Just(0), Just(0xff)];
    prop::collection::vec((any::<Index>(), byte), 1..6).prop_map(move |changes| {
        let mut bytes = original.clone();
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        bytes
    })
}

/// A caught panic would be reported as a damaged page, with another cause.
fn blames_only_the_font(shown: &Extraction) -> bool {
    shown
        .warnings
        .iter()
        .all(|warning| warning.code == WarningCode::UnmappedText || warning.message.contains("a font is"))
}

const CMAP: &str = "2 begincodespacerange <00> <7F> <8000> <FFFF> endcodespacerange 1 begincidrange <30> <39> 17 \
    endcidrange 2 beginbfrange <30> <31> [<0041> <D840DC0B>] <8000> <80FF> <00660069> endbfrange";

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn corrupt_programs(program in prop_oneof![corrupted(truetype()), corrupted(CFF.into()), corrupted(TYPE_1.into())]) {
        let shown = embedding(&program).show("<000102314142>");
        prop_assert!(blames_only_the_font(&shown), "{:?}", shown.warnings);
    }

    #[test]
    fn corrupt_cmaps(cmap in corrupted(CMAP.into())) {
        let shown = Sample::new(&type0("/Encoding $1 /ToUnicode $1", ""), &[&cmap]).show("<303180FF39FF>");
        prop_assert!(blames_only_the_font(&shown), "{:?}", shown.warnings);
    }
}
