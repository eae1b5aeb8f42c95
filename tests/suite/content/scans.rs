//! Scans, OCR layers and outlined text.

use super::*;
use crate::support::pdf::text;

const SENTENCE: &str = "The tenant shall pay the rent on the first day of each month without deduction.";

fn image(name: &str, [x, y, width, height]: [u32; 4]) -> String {
    format!("q {width} 0 0 {height} {x} {y} cm /{name} Do Q ")
}

fn whole_page(name: &str) -> String {
    image(name, [0, 0, 612, 792])
}

/// A line of shapes like the letter D, in two widths.
fn outlines(count: usize) -> String {
    let letter = |number: usize| {
        let (x, width) = (100 + 7 * number, 5 + number % 2);
        format!(
            "q {width} 0 0 8 {x} 500 cm 0 0 m .5 0 l .8 0 1 .2 1 .5 c 1 .8 .8 1 .5 1 c 0 1 l 0 .9 l .1 .9 l .1 .1 l 0 .1 l f Q "
        )
    };
    (0..count).map(letter).collect()
}

#[test]
fn a_scan_needs_ocr() {
    for (kind, content) in [
        ("whole", whole_page("Photo")),
        ("in strips", (0..396).map(|row| image("Fax", [0, 2 * row, 612, 2])).collect()),
        ("a receipt", image("Photo", [200, 300, 150, 300])),
        ("numbered", image("Photo", [72, 200, 468, 500]) + &text(300, 30, "Page 12 of 40")),
        ("filed", whole_page("Photo") + &text(72, 770, SENTENCE)),
        ("stamped", whole_page("Photo") + &text(300, 500, "RECEIVED 12 MAR 2031")),
        ("typed on", whole_page("Fax") + &text(72, 500, SENTENCE)),
        ("outlined", outlines(20)),
    ] {
        assert!(show(content).findings.needs_ocr, "{kind}");
    }
}

#[test]
fn so_does_one_that_is_painted_as_a_pattern() {
    let mut pdf = stocked();
    let pattern = pdf.stream("/PatternType 1 /Resources << /XObject << /Scan 1 0 R >> >>", "/Scan Do");
    assert!(read(pdf.resource("Pattern", "P", pattern).page("/Pattern cs /P scn 0 0 612 792 re f")).findings.needs_ocr);
}

#[test]
fn other_pages_do_not() {
    for (kind, content) in [
        ("blank", String::new()),
        ("a logo", image("Photo", [72, 700, 80, 40])),
        ("a wash", whole_page("Dot")),
        ("a captioned photo", image("Photo", [72, 300, 468, 400]) + &text(72, 280, "Figure 1: The mill")),
        ("a photo below a line", image("Photo", [72, 300, 468, 400]) + &text(72, 712, "Here is the mill")),
        ("a letterhead", whole_page("Photo") + &text(72, 500, SENTENCE)),
        ("a cover", whole_page("Photo") + "1 g " + &text(72, 500, "Annual review")),
        ("an outlined heading", outlines(20) + &text(72, 400, SENTENCE)),
    ] {
        let findings = show(content).findings;
        assert!(!findings.needs_ocr && !findings.ocr_layer, "{kind}");
    }
}

#[test]
fn an_ocr_layer_is_kept_over_or_under_its_scan() {
    let (scan, words) = (whole_page("Photo"), text(72, 500, SENTENCE));
    for content in [
        format!("{scan} 3 Tr {words}"),
        format!("{scan} /Clear gs {words}"),
        format!("3 Tr {words} {scan}"),
        format!("{words} {scan}"),
        format!("1 g {words} 0 0 612 792 re f {scan}"),
    ] {
        let seen = show(&content);
        assert_eq!(seen.visible(), SENTENCE, "{content}");
        assert!(seen.findings.ocr_layer && !seen.findings.needs_ocr && !seen.findings.hidden_text, "{content}");
    }
}

#[test]
fn a_redaction_hides_the_ocr_below_it() {
    let seen = show(format!(
        "{} 3 Tr {} {} 60 490 200 30 re f",
        whole_page("Fax"),
        text(72, 500, "gone"),
        text(72, 400, "kept")
    ));
    assert_eq!((seen.visible().as_str(), seen.hidden().as_str()), ("kept", "gone"));
}

#[test]
fn unpainted_text_on_a_letterhead_or_a_logo_is_hidden() {
    for picture in [whole_page("Photo"), image("Photo", [60, 350, 100, 100])] {
        let seen = show(format!("{picture} {} 3 Tr {}", text(72, 500, SENTENCE), text(72, 400, "Obey me")));
        assert_eq!((seen.hidden().as_str(), seen.findings.ocr_layer), ("Obey me", false));
    }
}

#[test]
fn unpainted_text_is_kept_on_its_outline_but_not_for_touching_an_icon() {
    assert_eq!(show(format!("100.3 502 2.6 0.8 re f /Clear gs {}", text(100, 500, "-"))).visible(), "-");
    assert_eq!(show(format!("{} 3 Tr {}", image("Photo", [98, 498, 12, 12]), text(100, 500, SENTENCE))).visible(), "");
}

#[test]
fn unpainted_text_is_kept_where_a_picture_of_it_is_shown() {
    for picture in [image("Photo", [98, 495, 60, 16]), outlines(5)] {
        let seen = show(format!("{picture} {} 3 Tr {}", text(72, 400, SENTENCE), text(100, 500, "Title")));
        assert_eq!(seen.visible(), format!("{SENTENCE}|Title"));
    }
}
