//! Form fields, typed-in text, stamps and strike-outs.

use pdf_parser::internals::{Direction, Origin};

use super::*;

/// Reads a page with one annotation, from x = 100 to 200 and y = 72 to 92 as displayed.
fn annotated(entries: &str, appearance: Option<&str>) -> Seen {
    let mut pdf = stocked();
    let appearance = appearance.map_or(String::new(), |words| {
        let form = pdf.stream("/BBox [0 0 50 10]", format!("0 0 50 10 re S BT /Mono 5 Tf 1 3 Td ({words}) Tj ET"));
        format!("/AP << /N {form} >>")
    });
    read(pdf.page_with(&format!("/Annots [<< /Rect [100 700 200 720] {entries} {appearance} >>]"), ""))
}

fn field(entries: &str, appearance: Option<&str>) -> String {
    annotated(&format!("/Subtype /Widget {entries}"), appearance).visible()
}

#[test]
fn an_appearance_is_fitted_to_its_annotation() {
    let seen = annotated("/Subtype /Stamp", Some("OK"));
    let run = &seen.marks.runs[0];
    assert_eq!(
        (seen.lefts(), run.baseline, run.size, run.origin),
        (vec![102.0, 108.0], 86.0, 10.0, Origin::Annotation)
    );
    assert!(seen.marks.rules.is_empty());
}

#[test]
fn a_value_is_read_as_it_is_formatted() {
    assert_eq!(field("/FT /Tx /V (1234.5)", Some("$1,234.50")), "$1,234.50");
    assert_eq!(field("/FT /Tx /V (1234.5) /NeedAppearances true", Some("$1,234.50")), "$1,234.50");
}

#[test]
fn the_value_replaces_an_appearance_that_is_missing_stale_or_cut_off() {
    assert_eq!(field("/Parent << /FT /Tx /V <feff540d> >>", None), "名");
    assert_eq!(field("/FT /Tx /V (12)", Some("")), "12");
    assert_eq!(field("/FT /Tx /V (12) /NeedAppearances true", Some("1200")), "12");
    assert_eq!(field("/FT /Tx /V (12) /NeedAppearances true", Some("-12")), "12");
    let long = "DE00 1234 5678 9012 3456 7890 12";
    let seen = annotated(&format!("/Subtype /Widget /FT /Tx /V ({long})"), Some(long));
    assert_eq!((seen.visible().as_str(), seen.findings.hidden_text), (long, false));
    assert!(seen.marks.glyphs.iter().all(|glyph| glyph.left >= 100.0 && glyph.right <= 200.0));
}

#[test]
fn a_field_gives_what_it_shows_where_it_stores_something_else() {
    assert_eq!(field("/FT /Tx /V (999)", Some("125")), "125");
    assert_eq!(field("/FT /Tx /Ff 16777216 /V (999)", Some("125")), "125");
    assert_eq!(field("/FT /Tx /V (999)", Some("12345678901234567890")), "12345678901234567");
    assert_eq!(field("/FT /Ch /V (Ash)", Some("Birch")), "Birch");
    assert_eq!(field("/FT /Tx /V () /NeedAppearances true", Some("125")), "");
    assert_eq!(field("/FT /Tx /NeedAppearances true", Some("125")), "");
}

#[test]
fn text_that_the_viewer_draws_has_the_look_that_it_is_given() {
    for look in ["/F1 9 Tf 1 g", "0 0 0 0 k", "/F1 0.01 Tf", "3 Tr"] {
        assert_eq!(annotated(&format!("/Subtype /Widget /FT /Tx /DA ({look}) /V (12)"), None).hidden(), "12");
        assert_eq!(annotated(&format!("/Subtype /FreeText /DA ({look}) /Contents (12)"), None).hidden(), "12");
    }
    assert_eq!(field("/FT /Tx /DA (1 g) /MK << /BG [0 0 0.5] >> /V (12)", None), "12");
    assert_eq!(annotated("/Subtype /FreeText /DA (1 g) /C [0] /Contents (12)", None).visible(), "12");
}

#[test]
fn only_an_annotation_that_nothing_shows_through_hides_the_page() {
    let quad = "/QuadPoints [90 720 150 720 90 690 150 690]";
    for (entries, appearance, is_hidden) in [
        ("/Square /IC [0]", "", true),
        ("/Circle /IC [1 1 1]", "", true),
        ("/Polygon /IC [0] /Vertices [90 690 150 690 150 720 90 720]", "", true),
        ("/Ink /C [0] /BS << /W 20 >> /InkList [[90 704 150 704]]", "", true),
        (&format!("/Highlight /C [0 0 0] {quad}"), "", true),
        ("/Highlight", "75 695 m 70 699 70 709 75 713 c 160 713 l 165 709 165 699 160 695 c f", true),
        ("/Square /C [0]", "", false),
        ("/Square /IC [0] /CA 0.5", "", false),
        ("/Square /IC [0] /F 2", "", false),
        (&format!("/Highlight /C [1 1 0] {quad}"), "", false),
        ("/Highlight", "1 1 0 rg 0 0 612 792 re f", false),
        ("/Text", "0 0 612 792 re f", false),
    ] {
        let mut pdf = stocked();
        let form = pdf.stream("/BBox [70 680 170 730]", appearance);
        let appearance = if appearance.is_empty() { String::new() } else { format!("/AP << /N {form} >>") };
        let annotations = format!("/Annots [<< /Rect [70 680 170 730] /Subtype {entries} {appearance} >>]");
        let seen = read(pdf.page_with(&annotations, "BT /Mono 10 Tf 100 700 Td (secret) Tj ET"));
        assert_eq!(seen.visible().is_empty(), is_hidden, "{entries} {appearance}");
    }
}

#[test]
fn a_value_is_laid_out_as_its_field_asks() {
    assert_eq!(field("/FT /Tx /Ff 4096 /V (one\\rtwo)", None), "one|two");
    assert_eq!(annotated("/Subtype /Widget /FT /Tx /Q 2 /DA (/F1 8 Tf 0 g) /V (1)", None).lefts(), [194.0]);
    assert_eq!(
        annotated("/Subtype /Widget /FT /Tx /MK << /R 90 >> /V (1)", None).marks.runs[0].direction,
        Direction::UP
    );
}

#[test]
fn a_password_is_never_shown() {
    let seen = annotated("/Subtype /Widget /FT /Tx /Ff 8192 /V (hunter)", Some("hunter"));
    assert_eq!(seen.visible() + &seen.hidden(), "");
}

#[test]
fn choices_are_read_by_their_labels() {
    assert_eq!(field("/FT /Ch /Ff 131072 /Opt [[(a) (Ash)] [(b) (Birch)]] /V (b)", None), "Birch");
    assert_eq!(field("/FT /Ch /Opt [(Ash) (Birch) (Cedar)] /V [(Ash) (Cedar)]", Some("Ash Birch Cedar")), "Ash|Cedar");
}

#[test]
fn buttons_show_their_state() {
    assert_eq!(field("/FT /Btn /AS /Yes /AP << /N << /Yes 1 0 R >> >>", None), "☒");
    assert_eq!(field("/FT /Btn /V /Yes", None), "☒");
    assert_eq!(field("/FT /Btn /V /Yes /AS /Off", None), "☐");
    assert_eq!(field("/Parent << /FT /Btn /Ff 32768 /V /B >> /AP << /N << /A 1 0 R >> >>", None), "☐");
    assert_eq!(field("/FT /Btn /Ff 65536", Some("Print")), "Print");
}

#[test]
fn a_checkbox_replaces_the_box_that_is_printed_below_it() {
    let mut pdf = Pdf::new();
    pdf.font("Dingbats", "/Subtype /Type1 /BaseFont /ZapfDingbats");
    let widget = "/Annots [<< /Subtype /Widget /FT /Btn /V /Yes /Rect [100 698 110 708] >>]";
    assert_eq!(read(pdf.page_with(widget, "BT /Dingbats 10 Tf 100 700 Td (o) Tj ET")).visible(), "☒");
}

#[test]
fn only_text_that_is_on_the_page_is_read() {
    assert_eq!(annotated("/Subtype /FreeText /Contents (typed)", None).visible(), "typed");
    assert_eq!(annotated("/Subtype /FreeText /Contents (stored)", Some("shown")).visible(), "shown");
    assert_eq!(annotated("/Subtype /Stamp /Name /NotApproved", None).visible(), "NOT APPROVED");
    assert_eq!(annotated("/Subtype /Text /Contents (note)", None).visible(), "");
    assert_eq!(annotated("/Subtype /Popup", Some("note")).visible(), "");
    for subtype in ["PolyLine", "Ink", "Link", "Redact", "Private"] {
        assert_eq!(annotated(&format!("/Subtype /{subtype} /Contents (note)"), Some("4 m")).visible(), "4 m");
    }
    assert_eq!(annotated("/Subtype /Watermark", Some("COPY")).marks.runs[0].origin, Origin::Watermark);
}

#[test]
fn flags_hide_an_annotation() {
    for (flags, appearance) in [(2, None), (32, Some("unseen"))] {
        let seen = annotated(&format!("/Subtype /FreeText /F {flags} /Contents (unseen)"), appearance);
        assert_eq!((seen.visible().as_str(), seen.hidden().as_str()), ("", "unseen"));
    }
}

#[test]
fn a_strike_out_is_a_rule_through_the_text() {
    let seen = annotated("/Subtype /StrikeOut /QuadPoints [100 710 150 710 100 700 150 700]", None);
    let [rule] = seen.marks.rules[..] else { panic!("{:?}", seen.marks.rules) };
    assert_eq!((rule.x0, rule.x1, round(rule.center().y)), (100.0, 150.0, 87.0));
}
