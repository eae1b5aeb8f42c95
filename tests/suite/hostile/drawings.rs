//! Maps and plans, whose labels must survive their millions of lines.

use super::*;
use crate::support::pdf::rule;

/// The warnings for a page that ends with `content`, whose last label must be read.
#[track_caller]
fn warnings_after(pdf: &mut Pdf, content: &str) -> String {
    let content = pdf.compressed_stream("", format!("{content} {}", text(72, 400, SOUND)));
    warnings_of(&run(&pdf.raw_page(&format!("/Contents {content}")).bytes()).json())
}

#[test]
fn a_drawing_that_is_longer_than_a_stream_may_be() {
    let polygon = format!("10 10 m 20 15 l 15 20 l f %{}\n", "-".repeat(4000));
    let drawing = polygon.repeat(70 * MIB / polygon.len());
    let mut pdf = Pdf::new();
    // A real drawing compresses less well than this one.
    pdf.stream("", vec![b' '; 3 * MIB]);
    assert_eq!(warnings_after(&mut pdf, &drawing), "");
}

#[test]
fn no_string_or_image_is_divided_between_two_pieces() {
    let line =
        format!("q BI /W 4000 /H 1 /BPC 8 /CS /G ID {} EI Q BT /F1 9 Tf [(\\(f ) 1] TJ ET\n", "( f ".repeat(1000));
    let mut pdf = Pdf::new();
    let form = pdf.stream("/Subtype /Form /BBox [0 0 612 792]", line.repeat(20 * MIB / line.len()));
    assert_eq!(warnings_after(pdf.resource("XObject", "Map", form), "1 0 0 1 0 700 cm /Map Do 1 0 0 1 0 -700 cm"), "");
}

#[test]
fn more_symbols_than_a_page_may_call() {
    let mut pdf = Pdf::new();
    let tree = pdf.stream("/Subtype /Form /BBox [0 0 9 9]", "0 0 m 9 9 l S");
    assert_eq!(warnings_after(pdf.resource("XObject", "Tree", tree), &"/Tree Do ".repeat(250_000)), "");
}

#[test]
fn a_plan_of_thirty_thousand_short_lines() {
    let cross = |n: usize| {
        let (x, y) = (10 + n % 125 * 22, 500 + n / 125 * 22);
        rule(x - 4, y, x + 4, y) + &rule(x, y - 4, x, y + 4)
    };
    let labels: String = (0..20).map(|n| text(100 * n, 600 + 100 * n, "Room")).collect();
    let plan: String = (0..15_000).map(cross).chain([labels]).collect();
    assert_eq!(warnings(Pdf::new().page_with("/MediaBox [0 0 3000 3300]", plan)), "");
}
