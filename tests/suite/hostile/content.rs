//! Attacks through a page's content and fonts.

use super::*;
use crate::support::pdf::rule;
use crate::support::pdf::text_in;

const FORM: &str = "/Subtype /Form /BBox [0 0 612 792]";

#[test]
fn a_form_that_calls_itself() {
    let mut pdf = Pdf::new();
    let form = pdf.stream(FORM, "/Me Do /Me Do");
    assert_ne!(warnings(pdf.resource("XObject", "Me", form).page("/Me Do")), "");
}

#[test]
fn forms_that_fan_out_tenfold_over_twelve_levels() {
    for leaf in [String::new(), text(72, 400, "x"), format!("%{}", "x".repeat(MIB))] {
        let mut pdf = Pdf::new();
        let mut form = pdf.compressed_stream(FORM, &leaf);
        for _ in 0..12 {
            form = pdf.stream(&format!("{FORM} /Resources << /XObject << /X {form} >> >>"), "/X Do ".repeat(10));
        }
        // Forms that show nothing can be left out at no cost.
        let warnings = warnings(pdf.resource("XObject", "X", form).page("/X Do"));
        assert_eq!(warnings.contains("limit of"), !leaf.is_empty(), "{warnings}");
    }
}

#[test]
fn a_million_open_brackets() {
    for bracket in ["[", "<<", "(", "/A <</B"] {
        warnings(&mut with_content(format!("BT /F1 9 Tf {} TJ BDC", bracket.repeat(1_000_000))));
    }
}

#[test]
fn ten_million_saved_states() {
    assert_cut(&mut with_content("q ".repeat(10_000_000)), "graphics states");
}

#[test]
fn millions_of_open_marks_clips_and_segments() {
    for operator in ["/A BMC ", "0 0 9 9 re W n ", "1 2 l ", "0 0 9 9 re "] {
        warnings(&mut with_content(format!("0 0 m {} S", operator.repeat(2_000_000))));
    }
}

#[test]
fn twenty_million_glyphs_on_one_spot() {
    let in_place = format!("BT /F1 10 Tf 72 400 Td -5 Tc ({}) Tj ET", "x".repeat(20_000_000));
    assert_cut(&mut with_content(in_place), "limit of");
    let one_by_one = format!("BT /F1 10 Tf 72 400 Td {} ET", "(x)'".repeat(5_000_000));
    assert_cut(&mut with_content(one_by_one), "limit of");
}

#[test]
fn glyphs_scattered_up_to_the_limit() {
    let glyph = |n: usize| format!("1 0 0 1 {} {}.{} Tm (x) Tj ", n * 7919 % 600, n * 104_729 % 780, n % 97);
    warnings(&mut with_content(format!("BT /F1 0.6 Tf {} ET", (0..240_000).map(glyph).collect::<String>())));
}

#[test]
fn twelve_thousand_crossing_rules() {
    for (side, step) in [(612, 0.1), (14_400, 2.4), (60_000, 10.0)] {
        let at = |n: u32| f64::from(n) * step;
        let rules: String = (0..6000).map(|n| rule(at(n), 0, at(n), side) + &rule(0, at(n), side, at(n))).collect();
        let words: String = (0..100).map(|n| text(at(n * 50), at(n * 30), "cell")).collect();
        warnings(Pdf::new().page_with(&format!("/MediaBox [0 0 {side} {side}]"), format!("0.01 w {rules}{words}")));
    }
}

#[test]
fn text_under_a_hundred_thousand_fills() {
    let cover = |n: usize| text(n % 500, n % 700, "x") + &format!("{} g 0 0 {} 9 re f ", n % 2, n % 600);
    warnings(&mut with_content((0..100_000).map(cover).collect::<String>()));
}

#[test]
fn coordinates_that_are_huge_or_no_numbers() {
    let (huge, tiny) = ("9".repeat(400), format!("0.{}1", "0".repeat(300)));
    for n in [&huge, &format!("-{huge}"), &"9".repeat(38), &tiny, "0", "NaN", "1e400"] {
        let shown = text(72, 400, "a b") + &rule(0, 0, 100, 0) + &rule(0, 0, 0, 100);
        let mut pdf = Pdf::new();
        pdf.page(format!("{n} {n} {n} {n} {n} {n} cm {n} 0 0 {n} 0 0 cm {shown}"));
        pdf.page(format!("BT /F1 {n} Tf {n} Tz {n} Tc {n} Ts {n} {n} Td [(a) {n} (b)] TJ ET {shown}"));
        pdf.page(format!("{n} w {n} {n} {n} {n} re B 0 0 m {n} 0 l S {shown}"));
        warnings(pdf.page_with(&format!("/MediaBox [0 0 {n} {n}] /Rotate {n} /UserUnit {n}"), &shown));
    }
}

#[test]
fn font_ranges_that_cover_every_code() {
    let mut pdf = Pdf::new();
    let ranges = "1 beginbfrange <00000000> <FFFFFFFF> <0041> endbfrange ".repeat(300_000);
    let map = pdf.compressed_stream("", ranges);
    let descendant = format!("<< /Subtype /CIDFontType2 /W [{}] >>", "0 4000000000 500 ".repeat(10_000));
    pdf.font("F3", &format!("/Subtype /Type0 /Encoding /Identity-H /DescendantFonts [{descendant}] /ToUnicode {map}"));
    assert_cut(pdf.page("BT /F3 9 Tf 72 400 Td <0001> Tj ET"), "limit of");
}

#[test]
fn thousands_of_fonts_that_share_a_large_map() {
    let mut pdf = Pdf::new();
    let map = pdf.compressed_stream("", "1 beginbfchar <61> <0041> endbfchar ".repeat(100_000));
    let mut content = String::new();
    for n in 0..5000 {
        pdf.font(&format!("G{n}"), &format!("/Subtype /Type1 /BaseFont /Helvetica /ToUnicode {map}"));
        content += &format!("BT /G{n} 9 Tf 72 400 Td (a) Tj ET ");
    }
    warnings(pdf.page(content));
}

#[test]
fn a_table_of_ten_thousand_columns() {
    let cell =
        |slot: usize| text_in("F1", 0.01, 10.0 + (slot / 4) as f32 * 0.03, 500.0 - (slot % 4) as f32 * 0.013, "1");
    assert_cut(&mut with_page("/UserUnit 100", (0..40_000).map(cell).collect::<String>()), "columns in a table");
}

#[test]
fn one_phrase_of_sixty_thousand_numbers_across_every_column() {
    let cell =
        |slot: usize| text_in("F1", 0.005, 10.0 + (slot / 3) as f32 * 1.1, 499.99 - (slot % 3) as f32 * 0.01, "1");
    let content = text_in("F1", 0.005, 10, 500, &"1 ".repeat(60_000)) + &(0..1350).map(cell).collect::<String>();
    assert_eq!(warnings(&mut with_page("/UserUnit 200", content)), "");
}
