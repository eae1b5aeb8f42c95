//! What is a heading, and of which level.

use super::*;

/// A page on which each of `titles` draws a title at a given y, and a paragraph follows it.
fn sections(titles: &[&dyn Fn(i32) -> String]) -> String {
    titles.iter().zip(0..).map(|(title, index)| title(680 - 70 * index) + &paragraph(660 - 70 * index)).collect()
}

#[test]
fn weight_size_colour_underlining_and_centred_capitals_each_make_a_heading() {
    let titles: [&dyn Fn(i32) -> String; 5] = [
        &|y| bold(10, 72, y, "Delivery"),
        &|y| text_in("F1", 14, 72, y, "Delivery"),
        &|y| format!("0 0 1 rg {} 0 g ", text_in("F1", 11, 72, y, "Delivery")),
        &|y| text(72, y, "Delivery") + &rule(72, y - 1, 108, y - 1),
        &|y| text(281, y, "DELIVERY"),
    ];
    for (index, title) in titles.into_iter().enumerate() {
        let found = headings(&pages([paragraph(720) + &sections(&[title])]));
        assert_eq!(found.concat().to_lowercase(), "# delivery", "{index}");
    }
}

#[test]
fn captions_contents_entries_and_bold_sentences_are_no_headings() {
    let entry = |y| bold(10, 72, y, &format!("Delivery {} 12", ".".repeat(90)));
    let sentence = |y| bold(10, 72, y, "The buyer bears all risk once the goods have left our yard.");
    let file = pages([sections(&[&|y| bold(10, 72, y, "Table 2: Prices"), &entry, &sentence])]);
    assert_eq!(headings(&file), [""; 0]);
    assert_eq!(kinds(&detail(&file)[0])[0], BlockKind::Caption);
}

#[test]
fn numbers_nest_headings_that_look_alike() {
    let titles = ["PART I", "Item 1. Business", "Products", "Item 2. Properties", "PART II", "Item 5. Market"];
    let page = |titles: &[&str]| {
        let section =
            |(title, index): (&&str, i32)| bold(10, 72, 680 - 70 * index, title) + &paragraph(660 - 70 * index);
        titles.iter().zip(0..).map(section).collect::<String>()
    };
    let levels = |titles: &[&str]| -> Vec<usize> {
        headings(&pages([page(titles)])).iter().map(|heading| heading.find(' ').unwrap()).collect()
    };
    assert_eq!(levels(&titles), [1, 2, 3, 2, 1, 2]);
    assert_eq!(levels(&["1 Scope", "1.1 Goods", "1.1.1 Timber", "1.2 Work", "2 Price"]), [1, 2, 3, 2, 1]);
    assert_eq!(levels(&["I. Facts", "A. Parties", "1. Buyer", "B. Goods", "II. Law"]), [1, 2, 3, 2, 1]);
}

#[test]
fn a_style_has_one_level_even_if_it_comes_before_the_one_above_it() {
    let first = sections(&[&|y| bold(18, 72, y, "Terms"), &|y| bold(10, 72, y, "Notice")]);
    let second = sections(&[&|y| bold(14, 72, y, "Payment"), &|y| bold(10, 72, y, "Interest")]);
    let file = pages([first, second]);
    assert_eq!(headings(&file), ["# Terms", "### Notice", "## Payment", "### Interest"]);
    let levels: Vec<_> = detail(&file)[1].blocks.iter().map(|block| block.level).collect();
    assert_eq!(levels, [Some(2), None, Some(3), None]);
}

#[test]
fn a_title_is_one_heading_with_its_label_and_its_second_line() {
    let titles = bold(12, 72, 700, "ARTICLE II") + &bold(12, 72, 680, "Sale") + &bold(12, 72, 666, "And Delivery");
    assert_eq!(headings(&pages([titles + &paragraph(640)])), ["# ARTICLE II Sale And Delivery"]);
}

#[test]
fn a_title_that_is_run_into_its_clause_opens_a_section() {
    let emphasised = bold(10, 72, 700, "1. Delivery.") + &text(128, 700, OPEN_LINE) + &text(72, 688, LAST_LINE);
    let plain = prose(72, 660, &[&format!("2. Terms of Payment. {OPEN_LINE}"), LAST_LINE]);
    let file = pages([emphasised + &plain]);
    assert_eq!(lines(&file), ["# 1. Delivery.", PARAGRAPH, "# 2. Terms of Payment.", PARAGRAPH]);

    let sentence = prose(72, 660, &[&format!("2. The buyer must inspect. {OPEN_LINE}"), LAST_LINE]);
    assert_eq!(headings(&pages([sentence])), [""; 0]);
}

#[test]
fn a_number_that_hangs_far_from_its_title_makes_no_table_of_it() {
    let title = |y, number, words| bold(10, 72, y, number) + &bold(10, 130, y, words);
    let file =
        pages([title(720, "6.1", "Delivery") + &paragraph(700) + &title(140, "6.2", "Payment") + &paragraph(120)]);
    assert_eq!(headings(&file), ["# 6.1 Delivery", "# 6.2 Payment"]);
}
