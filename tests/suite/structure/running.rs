//! Running headers and footers are what recurs or counts the pages.

use super::*;

fn document(count: usize, furniture: impl Fn(usize) -> String) -> Vec<u8> {
    pages((1..=count).map(|number| furniture(number) + &paragraph(600 - 20 * number as i32)))
}

fn other_lines(file: &[u8]) -> Vec<String> {
    lines(file).into_iter().filter(|line| line != PARAGRAPH && !line.starts_with("<!--")).collect()
}

#[test]
fn what_recurs_or_counts_is_left_out_of_markdown_and_stays_in_the_text() {
    let file = document(3, |number| text(72, 750, "Supply agreement") + &text(280, 40, &format!("Page {number} of 3")));
    assert_eq!(other_lines(&file), [""; 0]);
    assert_eq!(kinds(&detail(&file)[1]), [BlockKind::Header, BlockKind::Paragraph, BlockKind::Footer]);
    assert_eq!(extract_as(&file, Options::default()).text_content.matches("Supply agreement").count(), 3);
}

#[test]
fn a_header_that_changes_is_known_by_its_page_number() {
    let titles = ["Scope", "Prices", "Delivery", "Notices"];
    let file = document(4, |number| text(72, 750, titles[number - 1]) + &text(520, 750, &(number + 10).to_string()));
    assert_eq!(other_lines(&file), [""; 0]);
    assert_eq!(detail(&file)[2].label.as_deref(), Some("13"));
}

#[test]
fn a_page_has_a_label_only_if_its_number_is_not_its_position() {
    let file = document(5, |number| text(300, 40, ["i", "ii", "3", "F-1", "F-2"][number - 1]));
    let labels: Vec<_> = detail(&file).into_iter().map(|page| page.label.unwrap_or_default()).collect();
    assert_eq!(labels, ["i", "ii", "", "F-1", "F-2"]);
}

#[test]
fn what_only_stands_near_an_edge_stays() {
    let carried = |number: usize| format!("Carried forward {}.50", 700 * number);
    let file = document(3, |number| text(72, 40, &carried(number)));
    assert_eq!(other_lines(&file), [1, 2, 3].map(carried));
    assert_eq!(other_lines(&document(1, |_| text(72, 750, "Supply agreement"))), ["Supply agreement"]);
}

#[test]
fn titles_that_open_their_pages_stay() {
    assert_eq!(headings(&document(4, |number| bold(16, 72, 740, &format!("Chapter {number}")))).len(), 4);
    assert_eq!(headings(&document(3, |_| bold(16, 72, 740, "Results"))).len(), 3);
}

#[test]
fn an_account_number_in_the_header_is_given_once() {
    let file = document(3, |_| text(72, 750, "Account 4402 7716 03"));
    assert_eq!(other_lines(&file), ["Account 4402 7716 03"]);
}

#[test]
fn a_number_that_cannot_be_the_page_s_stays() {
    for line in ["4711", "-120", "3/12", "14:30", "030 1234 5678", "12.50"] {
        assert_eq!(other_lines(&document(1, |_| text(300, 40, line))), [line]);
    }
    for line in ["1", "37", "- 7 -", "1/4", "Seite 2 von 9"] {
        assert_eq!(other_lines(&document(1, |_| text(300, 40, line))), [""; 0]);
    }
}

#[test]
fn the_same_last_line_of_each_form_stays() {
    assert_eq!(other_lines(&document(6, |_| text(72, 300, "Amount due 0.00"))).len(), 6);
}
