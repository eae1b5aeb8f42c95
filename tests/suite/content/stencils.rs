//! Text that is seen only through what is painted with it: in patterns, soft masks and Type 3 glyphs.

use pdf_parser::internals::Origin;

use super::*;

const WORD: &str = "BT /Mono 10 Tf 100 700 Td (total) Tj ET";

/// Reads a page on which the pattern `/P` has `entries` and `tile`.
fn patterned(entries: &str, tile: &str, content: &str) -> Seen {
    let mut pdf = stocked();
    let pattern = pdf.stream(&format!("/PatternType 1 /PaintType 1 {entries}"), tile);
    pdf.resource("Pattern", "P", pattern);
    add_form(&mut pdf, "Moved", "/Matrix [1 0 0 1 50 0]", "/Pattern cs /P scn 0 0 612 792 re f");
    read(pdf.page(content))
}

const WHOLE_PAGE: &str = "/BBox [0 0 612 792] /XStep 612 /YStep 792";

#[test]
fn a_pattern_shows_its_text_where_it_is_painted() {
    let seen = |content| patterned(WHOLE_PAGE, WORD, content);
    assert_eq!(seen("/Pattern cs /P scn 90 690 60 30 re f").visible(), "total");
    assert_eq!(seen("/Pattern CS /P SCN 30 w 90 705 m 150 705 l S").visible(), "total");
    assert_eq!(seen("/Pattern cs /P scn 0 0 50 50 re f").visible(), "");
    assert_eq!(seen("/Pattern cs /P scn 0 g 90 690 60 30 re f").visible(), "");
    assert_eq!(patterned(WHOLE_PAGE, &format!("1 g {WORD}"), "/Moved Do").hidden(), "total");
}

#[test]
fn a_pattern_is_tied_to_its_page_or_form_and_not_to_the_current_transform() {
    assert_eq!(patterned(WHOLE_PAGE, WORD, "2 0 0 2 0 0 cm /Pattern cs /P scn 0 0 300 390 re f").lefts()[0], 100.0);
    assert_eq!(patterned(WHOLE_PAGE, WORD, "/Moved Do").lefts()[0], 150.0);
}

#[test]
fn a_few_tiles_are_all_read_and_many_are_one_watermark() {
    let seen = |content: &str| {
        patterned(
            "/BBox [0 0 50 20] /XStep 50 /YStep 20",
            "BT /Mono 10 Tf 5 5 Td (void) Tj ET",
            &format!("/Pattern cs /P scn {content}"),
        )
    };
    assert_eq!(seen("200 400 50 40 re f").visible(), "void|void");
    let many = seen("0 0 612 400 re f 0 400 612 300 re f");
    assert_eq!((many.visible().as_str(), many.marks.runs[0].origin), ("void", Origin::Watermark));
}

#[test]
fn the_lines_of_a_hatch_are_no_rules() {
    assert_eq!(patterned(WHOLE_PAGE, "0 9 m 600 9 l S", "/Moved Do").marks.rules, []);
}

#[test]
fn a_soft_mask_shows_its_text_where_something_is_painted_through_it() {
    for (mask, content, expected) in [
        ("1 g WORD", "/G gs 0 0 612 792 re f", "total"),
        ("1 g WORD", "q /G gs 0 0 612 9 re f Q q /G gs /S sh Q", "total"),
        ("1 g WORD", "/G gs 60 0 0 30 90 690 cm /Photo Do", "total"),
        ("1 g 0 0 612 792 re f 0 g WORD", "/G gs 0 0 612 792 re f", "total"),
        ("1 g WORD", "q /G gs Q 0.5 g 0 0 612 792 re f", ""),
        ("1 g WORD", "/G gs 0 0 50 50 re f", ""),
        ("1 g WORD", "/G gs 1 g 0 0 612 792 re f", ""),
        ("0 g WORD", "/G gs 0 0 612 792 re f", ""),
    ] {
        let mut pdf = stocked();
        let group =
            pdf.stream("/Subtype /Form /BBox [0 0 612 792] /Group << /S /Transparency >>", mask.replace("WORD", WORD));
        pdf.resource("ExtGState", "G", format!("<< /SMask << /S /Luminosity /G {group} >> >>"));
        assert_eq!(read(pdf.page(content)).visible(), expected, "{mask}: {content}");
    }
}

/// Reads a page that shows `1177` in a Type 3 font after `setup`.
fn in_type_3(scale: &str, glyph: &str, setup: &str) -> Seen {
    let mut pdf = Pdf::new();
    let glyph = pdf.stream("", glyph);
    let glyphs = format!("/CharProcs << /one {glyph} /seven {glyph} >> /Encoding << /Differences [1 /one /seven] >>");
    pdf.font("T", &format!("/Subtype /Type3 /FontMatrix [{scale} 0 0] /FirstChar 1 /Widths [600 600] {glyphs}"));
    read(pdf.page(format!("BT /T 10 Tf 100 700 Td {setup} [<0101> 0 <0202>] TJ ET")))
}

#[test]
fn a_mirrored_type_3_font_reads_forwards_when_the_text_matrix_undoes_it() {
    for (scale, matrix) in [("-.001 0 0 .001", "-1 0 0 1"), ("-.001 0 0 -.001", "-1 0 0 -1")] {
        let seen = in_type_3(scale, "600 0 d0", &format!("-1 Tc {matrix} 100 700 Tm"));
        assert_eq!((seen.visible().as_str(), seen.lefts()), ("1177", vec![100.0, 107.0, 114.0, 121.0]));
    }
}

#[test]
fn a_type_3_font_with_no_widths_is_not_microscopic_for_its_small_scale() {
    let mut pdf = Pdf::new();
    pdf.font(
        "T",
        "/Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FirstChar 49 /Widths [0] /Encoding << /Differences [49 /one] >>",
    );
    assert_eq!(read(pdf.page("BT /T 0.1 Tf 100 700 Td (1) Tj ET")).visible(), "1");
}

#[test]
fn only_a_type_3_glyph_that_chooses_its_colour_shows_in_white() {
    let seen = |glyph| in_type_3(".001 0 0 .001", glyph, "1 g").visible();
    assert_eq!(seen("600 0 d0 0 g 0 0 500 700 re f"), "1177");
    assert_eq!(seen("600 0 d0 0 0 500 700 re f"), "");
    assert_eq!(seen("600 0 0 0 500 700 d1 0 g 0 0 500 700 re f"), "");
}
