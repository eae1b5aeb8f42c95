//! Where glyphs go, and what they say.

use pdf_parser::internals::{Direction, Origin};

use super::*;
use crate::support::pdf::text;

fn mono(operators: &str) -> Seen {
    show(format!("BT /Mono 10 Tf 100 700 Td {operators} ET"))
}

#[test]
fn spacing_scaling_and_adjustments_move_the_pen() {
    assert_eq!(mono("(ab) Tj (c) Tj").lefts(), [100.0, 106.0, 112.0]);
    assert_eq!(mono("1 Tc 2 Tw (a b) Tj").lefts(), [100.0, 107.0, 116.0]);
    assert_eq!(mono("50 Tz 2 Tc (ab) Tj").lefts(), [100.0, 104.0]);
    assert_eq!(mono("[(a) -1000 <62> 500.0] TJ [3 2] 0 d [-100] TJ (c) Tj").lefts(), [100.0, 116.0, 118.0]);
    assert_eq!(mono("5 Tc (a) Tj").marks.glyphs[0].right, 106.0);
}

#[test]
fn glyphs_that_are_stepped_through_as_browsers_do_land_where_others_would() {
    let steps =
        "2 Tc 50 Tz <6162> Tj\n7.25 0 Td <6364> Tj\n-3 0 Td <6566> Tj\n(g) Tj 20 0 Td <6869> Tj\n0 -9 Td (j) Tj";
    let (quick, plain) = (mono(steps), mono(&steps.replace("Td", "Td ")));
    assert_eq!((quick.visible(), quick.lefts()), (plain.visible(), plain.lefts()));
    assert_eq!(quick.lefts()[2..7], [107.3, 111.3, 104.3, 108.3, 112.3]);
}

#[test]
fn line_operators_and_rise_set_the_baseline() {
    let seen = mono("(a) Tj 0 -12 TD (b) Tj T* (c) Tj 20 TL (d) ' 0 0 (e) \" 3 Ts (f) Tj");
    let baselines: Vec<_> = seen.marks.runs.iter().map(|run| run.baseline).collect();
    assert_eq!(baselines, [92.0, 104.0, 116.0, 136.0, 156.0, 153.0]);
}

#[test]
fn a_run_goes_on_across_text_objects_until_its_style_changes() {
    let rest = "BT /F1 1 Tf 10 0 0 10 80 700 Tm (b) Tj 1 0 0 rg (c) Tj /Mono 1 Tf (d) Tj 2 Tr (e) Tj ET";
    let seen = show(text(72, 700, "a") + "0 0 9 9 re f " + rest);
    assert_eq!(seen.visible(), "ab|c|d|e");
    assert!(seen.marks.runs[3].style.bold);
}

#[test]
fn rotation_crop_box_and_user_unit_give_the_page_as_displayed() {
    for (entries, size, direction, left, baseline) in [
        ("/CropBox [50 100 550 750]", (500.0, 650.0), Direction::RIGHT, 50.0, 50.0),
        ("/UserUnit 2", (1224.0, 1584.0), Direction::RIGHT, 200.0, 184.0),
        ("/Rotate 90", (792.0, 612.0), Direction::DOWN, 100.0, -700.0),
        ("/Rotate 180", (612.0, 792.0), Direction::LEFT, -512.0, -700.0),
        ("/Rotate 270", (792.0, 612.0), Direction::UP, -512.0, 92.0),
    ] {
        let Seen { marks, .. } = read(Pdf::new().page_with(entries, text(100, 700, "a")));
        let run = &marks.runs[0];
        let found = ((marks.width, marks.height), run.direction, marks.glyphs[0].left, run.baseline);
        assert_eq!(found, (size, direction, left, baseline), "{entries}");
    }
}

#[test]
fn a_negative_size_under_a_turned_matrix_is_upright() {
    let seen = show("BT /Mono -10 Tf -1 0 0 -1 100 700 Tm (ab) Tj ET");
    assert_eq!((seen.lefts(), seen.marks.runs[0].size), (vec![100.0, 106.0], 10.0));
    assert_eq!(seen.marks.runs[0].direction, Direction::RIGHT);
}

#[test]
fn vertical_writing_advances_down_the_page() {
    let mut pdf = Pdf::new();
    let descendant = "<< /Subtype /CIDFontType0 /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) >> >>";
    pdf.font("V", &format!("/Subtype /Type0 /Encoding /UniGB-UCS2-V /DescendantFonts [{descendant}]"));
    let seen = read(pdf.page("BT /V 10 Tf 300 700 Td [<4e00> 500 <4e8c>] TJ <4e09> Tj ET"));
    assert_eq!((seen.visible().as_str(), seen.lefts()), ("一二三", vec![92.0, 107.0, 117.0]));
    assert_eq!((seen.marks.runs[0].direction, seen.marks.runs[0].baseline), (Direction::DOWN, -297.0));
}

#[test]
fn a_form_has_its_own_matrix_resources_and_state() {
    let mut pdf = Pdf::new();
    let resources = "/Resources << /Font << /F1 << /Subtype /Type1 /BaseFont /Courier >> >> >>";
    add_form(&mut pdf, "X", &format!("/Matrix [2 0 0 2 10 0] {resources}"), "Q BT /F1 5 Tf 0 50 Td (ii) Tj ET q 3 Tr");
    let seen = read(pdf.page(format!("q /X Do 1 0 0 1 100 0 cm /X Do Q {}", text(300, 100, "ii"))));
    assert_eq!(seen.lefts(), [10.0, 16.0, 110.0, 116.0, 300.0, 302.2]);
    assert_eq!((seen.hidden(), seen.faults()), (String::new(), String::new()));
}

#[test]
fn inline_images_are_skipped_whatever_their_data() {
    for image in [
        &b"/W 12 /H 1 /BPC 8 /CS /G ID  EI (no) Tj  EI"[..],
        b"/W 4 /H 1 /BPC 8 /CS /Icc ID  EI (no) Tj EI",
        b"/W 9 /H 9 /F [/DCT] /DP [<< /K 1 >>] ID \xff EI \x90\x00(no) Tj\xd9\nEI",
        b"/W 9 /H 9 /F /A85 ID ab\nEI\n(no)Tj~>\nEI",
        b"/IM true /W 9 /H 1 ID ((EI",
    ] {
        let seen = show([b"q BI ", image, b" Q ", text(72, 700, "after").as_bytes()].concat());
        assert_eq!(seen.visible() + &seen.faults(), "after", "{}", image.escape_ascii());
    }
}

/// Reads `operators` that begin in a font whose glyphs are all unmapped.
fn unmapped(operators: &str) -> Seen {
    let mut pdf = stocked();
    let names = "/Encoding << /Differences [120 /g1 /g2] >>";
    pdf.font("Odd", &format!("/Subtype /Type1 /BaseFont /Courier /FirstChar 120 /Widths [600 600] {names}"));
    pdf.resource("Properties", "P", "<< /ActualText <feff05d005d1002000310032> >>");
    read(pdf.page(format!("BT /Odd 10 Tf 100 700 Td {operators} ET")))
}

#[test]
fn actual_text_may_explain_glyphs_but_not_contradict_them() {
    for (printed, declared, expected) in [
        ("4,812.50", "9,999.00", "4,812.50"),
        ("4,812.50", "-48,125.0", "4,812.50"),
        ("4", "9", "4"),
        ("USD", "EUR", "USD"),
        ("liable", "not liable", "liable"),
        ("....", "wire funds", "...."),
        ("Ax", "A and then a whole sentence of its own", "A\u{fffd}"),
        ("Bxll", "Pill", "B\u{fffd}ll"),
        ("oxce", "office", "office"),
        ("NOTE", "Note", "Note"),
        ("f", "ffi", "ffi"),
    ] {
        assert_eq!(
            unmapped(&format!("/Span << /ActualText ({declared}) >> BDC ({printed}) Tj EMC")).visible(),
            expected
        );
    }
}

#[test]
fn actual_text_is_spread_over_what_it_replaces() {
    let seen =
        unmapped("(a) Tj /Span << /ActualText (123) >> BDC /Span << /ActualText (no) >> BDC (xy) Tj EMC EMC (b) Tj");
    assert_eq!((seen.visible().as_str(), seen.lefts()), ("a123b", vec![100.0, 106.0, 110.0, 114.0, 118.0]));
}

#[test]
fn actual_text_over_two_lines_keeps_its_words_whole() {
    assert_eq!(
        unmapped("/Span << /ActualText (pay 1,234.50 now) >> BDC (xxxx) Tj 0 -12 Td (xxxx) Tj EMC").visible(),
        "pay |1,234.50 now"
    );
}

#[test]
fn right_to_left_actual_text_is_laid_out_as_displayed() {
    assert_eq!(unmapped("/Span /P BDC (xxxxx) Tj EMC").visible(), "12 בא");
}

#[test]
fn blank_or_unclosed_actual_text_drops_nothing() {
    assert_eq!(mono("/Span << /ActualText () >> BDC (kept) Tj EMC").visible(), "kept");
    assert_eq!(mono("/Span << /ActualText (x) >> BDC (kept) Tj").visible(), "kept");
}

#[test]
fn actual_text_can_stand_for_a_picture_but_not_for_nothing() {
    assert_eq!(show("/Span << /ActualText (T) >> BDC 20 0 0 20 72 700 cm /Photo Do EMC").visible(), "T");
    let outline = "72 700 m 82 720 l 92 700 l f";
    assert_eq!(show(format!("/Span << /ActualText (T) >> BDC {outline} EMC")).visible(), "T");
    for nothing in ["", "72 700 20 20 re f", &format!("1 g {outline}"), "0.1 0 0 0.1 72 700 cm /Photo Do"] {
        assert_eq!(show(format!("/Span << /ActualText (T) >> BDC {nothing} EMC")).visible(), "", "{nothing}");
    }
}

#[test]
fn declared_watermarks_are_told_apart() {
    let mut pdf = Pdf::new();
    add_form(&mut pdf, "W", "/PieceInfo << /ADBE_CompoundType << /Private /Watermark >> >>", &text(9, 9, "c"));
    let artifact = format!("/Artifact << /Subtype /Watermark >> BDC /P BMC EMC {} EMC", text(9, 9, "a"));
    let seen = read(pdf.page(format!("{artifact} {} /W Do", text(9, 9, "b"))));
    let origins: Vec<_> = seen.marks.runs.iter().map(|run| run.origin).collect();
    assert_eq!(origins, [Origin::Watermark, Origin::Content, Origin::Watermark]);
}
