//! Links keep their targets, and nothing else about them reaches the Markdown.

use super::*;

/// The lines of a page on which `rect` leads to `target`.
fn linked(content: String, rect: &str, target: &str) -> Vec<String> {
    let link = format!("/Annots [<< /Subtype /Link /Rect [{rect}] /A << /S /URI /URI ({target}) >> >>]");
    lines(&Pdf::new().page_with(&link, content).bytes())
}

#[test]
fn a_link_covers_the_characters_under_it() {
    let content = text(72, 600, "See") + &text(92, 600, "our terms.");
    assert_eq!(linked(content, "91 597 134 610", "https://a.test/t"), ["See [our terms](https://a.test/t)."]);
}

#[test]
fn a_link_over_two_lines_is_one() {
    assert_eq!(
        linked(paragraph(600), "70 580 540 612", "mailto:a@b.test"),
        [format!("[{PARAGRAPH}](mailto:a@b.test)")]
    );
}

#[test]
fn only_web_and_mail_addresses_are_kept() {
    for target in ["javascript:alert(1)", "file:///etc/passwd", "data:text/html,x", "terms.pdf"] {
        assert_eq!(linked(text(72, 600, "Our terms."), "70 597 200 610", target), ["Our terms."]);
    }
}

#[test]
fn neither_the_text_nor_the_target_can_break_out() {
    let content = text(72, 600, "Go!") + &text(88.2, 600, "a]b[c.");
    let expected = "Go\\![a\\]b\\[c.](http://a.test/%28x%29%20%3Cb%3E)";
    assert_eq!(linked(content, "88 597 200 610", "http://a.test/(x) <b>"), [expected]);
}

#[test]
fn a_cell_keeps_its_link() {
    let rows = [["Exhibit", "Year", "Pages"], ["Lease", "2021", "14"], ["Bylaws", "2019", "32"], ["Plan", "2020", "8"]];
    let cells = rows.iter().zip(0..).flat_map(|(row, down)| {
        row.iter().zip(0..).map(move |(cell, across)| text(72 + 120 * across, 600 - 14 * down, cell))
    });
    let lines = linked(cells.collect(), "71 583 100 595", "https://a.test/lease");
    assert_eq!(lines[2], "| [Lease](https://a.test/lease) | 2021 | 14 |");
}
