//! Lines as blocks, seen in Markdown.

use pdf_parser::Options;

use super::{prose, read, typeset, width};
use crate::reader::extract_as;
use crate::support::pdf::{pages, text, text_in};

fn blocks(content: String) -> Vec<String> {
    let markdown = extract_as(&pages([content]), Options::default().with_markdown(true)).text_content;
    markdown.lines().skip(1).filter(|line| !line.is_empty()).map(String::from).collect()
}

#[test]
fn a_number_in_brackets_starts_no_item_in_the_middle_of_a_sentence() {
    let lines = [
        "(a) The tenant shall give notice in writing within thirty",
        "(30) days of the defect, and shall let the landlord enter",
        "(b) The landlord shall then repair it.",
    ];
    assert_eq!(blocks(prose(72, 600, &lines)), [format!("- {} {}", lines[0], lines[1]), format!("- {}", lines[2])]);
}

#[test]
fn a_sentence_runs_on_across_wider_spacing() {
    let lines = [
        "The tenant shall give notice in writing of any defect",
        "that the landlord is bound to repair under this lease",
    ];
    let content = prose(72, 600, &lines) + &text(72, 564, "and shall let the landlord enter.");
    assert_eq!(blocks(content), [lines.join(" ") + " and shall let the landlord enter."]);
}

#[test]
fn a_raised_note_mark_that_is_painted_last_stands_before_its_note() {
    let content = text(100, 600, "Counted at the end of the year.") + &text(72, 560, "Sales rose.");
    assert!(
        blocks(content + &text_in("F1", 6.5, 72, 603.5, "(1)"))[0].ends_with("(1) Counted at the end of the year.")
    );
}

#[test]
fn each_line_of_a_form_stays_a_line() {
    let row = |y, left, right| text(72, y, left) + &text(330, y, right);
    let content = row(600, "Invoice number: 1042", "Date: 3 May") + &row(588, "Customer number: 77", "Due: 2 June");
    assert_eq!(blocks(content).len(), 2);
}

#[test]
fn a_defined_term_that_wraps_is_not_mixed_into_its_definition() {
    let definition = ["means a day other than a Saturday or a Sunday", "on which the banks are open."];
    let content = prose(72, 600, &["Business", "Day"]) + &prose(160, 600, &definition);
    assert_eq!(blocks(content).join(" "), format!("Business Day {}", definition.join(" ")));
}

#[test]
fn a_page_that_is_painted_in_strips_reads_as_if_it_were_whole() {
    const SEAM: f32 = 160.0;
    let lines =
        ["The tenant pays 190.50 a week under", "clause 12 of the lease, and the", "deposit is 2,000.00 in all."];
    let strip = |from: f32, to: f32| {
        let mut content = format!("q {from} 0 {} 792 re W n ", to - from);
        for (line, y) in lines.iter().zip([700, 688, 676]) {
            let x = |index: usize| 72.0 + width(&line[..index], 10.0);
            let shown: Vec<usize> = (0..line.len()).filter(|&index| x(index + 1) > from && x(index) < to).collect();
            content += &text(x(shown[0]), y, &line[shown[0]..=shown[shown.len() - 1]]);
        }
        content + " Q "
    };
    for seam in (0..30).map(|step| SEAM - step as f32) {
        assert_eq!(read(&[strip(0.0, seam) + &strip(seam, 612.0)]).text_content.trim(), lines.join("\n"), "at {seam}");
    }
}

const LEFT: &str = "the left column has a line of running text here";
const RIGHT: &str = "the right column has a line of running text too";

#[test]
fn the_headings_of_two_columns_stay_with_their_columns_under_a_running_head() {
    let head = text(72, 750, "Report 190") + &text(260, 750, "The care of the chronically ill");
    let column = |x, heading, line| text(x, 720, heading) + &prose(x, 702, &[line; 8]);
    let content = head + &column(72, "6.3 Screening", LEFT) + &column(320, "6.4 Support", RIGHT);
    let text = read(&[content]).text_content;
    assert!(text.contains(&format!("6.3 Screening\n{LEFT}")), "{text}");
    assert!(text.contains(&format!("{LEFT}\n6.4 Support\n{RIGHT}")), "{text}");
}

#[test]
fn labels_that_are_painted_last_do_not_hold_back_the_column_below_them() {
    let labels = text(72, 700, "Share of the rated power") + &text(72, 660, "80");
    let content = prose(72, 600, &[LEFT; 3]) + &prose(320, 600, &[RIGHT; 3]) + &labels;
    let text = read(&[content]).text_content;
    assert!(text.ends_with(&format!("{LEFT}\n{RIGHT}\n{RIGHT}\n{RIGHT}\n")), "{text}");
}

#[test]
fn two_stretched_spaces_after_a_sentence_do_not_end_its_paragraph() {
    let lines =
        ["The tenant shall give notice of a defect", "in writing.  The landlord shall then come", "and repair it."];
    assert_eq!(blocks(format!("2.5 Tw {}", prose(72, 600, &lines))), [lines.join(" ").replace("  ", " ")]);
}

#[test]
fn a_clause_with_a_wide_space_at_the_top_of_a_page_keeps_its_order() {
    let rest = ["concerning the examination of variations to the terms of marketing", "authorisations."];
    let right = 110.0 + width(rest[0], 10.0);
    let first = ["vi)", "in accordance with", "Article 13 of Regulation 1234/2008"];
    let line =
        [72.0, 110.0, right - width(first[2], 10.0)].into_iter().zip(first).map(|(x, words)| text(x, 720, words));
    let pages = [text(72, 700, "A first page."), line.collect::<String>() + &prose(110, 708, &rest)];
    let read = read(&pages).text_content.replace('\n', " ");
    assert!(read.contains(&[&first[..], &rest].concat().join(" ")), "{read}");
}

#[test]
fn a_very_high_note_mark_stays_in_its_sentence() {
    let (before, after) = ("He writes that something within all of those who fish", " tries to");
    let end = 72.0 + width(before, 10.0);
    let line = text(72, 600, before) + &text_in("F1", 8, end, 607, "1") + &text(end + width("1", 8.0), 600, after);
    let content = text(72, 614, "There was no clear line between the two of them, and so") + &line;
    let read = blocks(content + &text(72, 586, "make it a world apart."));
    assert!(matches!(&read[..], [only] if only.ends_with("who fish¹ tries to make it a world apart.")), "{read:?}");
}

#[test]
fn a_sign_that_heads_one_column_is_not_that_of_an_item_in_the_next() {
    let left = ["Soups|$", "01 Leek and potato|4.50", "02 Tomato and basil|5.25", "03 Clear chicken|5.25"];
    let right = ["44 Prawns with greens|14.50", "45 Prawns in hot sauce|14.50", "46 Omelette|12.00", "47 Trout|21.00"];
    let read = read(&[typeset(700, &[40, -260], &left) + &typeset(700, &[315, -550], &right)]).text_content;
    assert!(read.contains("44 Prawns with greens 14.50") && !read.contains("$44"), "{read}");
}

#[test]
fn the_lines_of_an_address_do_not_run_together() {
    let address = ["Mill Lane Bakery", "Station Road 12", "10115 Berlin"];
    assert_eq!(blocks(prose(72, 600, &address)), address);
    let narrow = ["Prices are those of", "May, and may rise", "without notice"];
    assert_eq!(blocks(prose(72, 600, &narrow)), [narrow.join(" ")]);
}
