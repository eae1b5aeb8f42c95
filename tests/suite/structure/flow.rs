//! Sentences stay whole and in order, whatever the page puts in their way.

use super::*;

const LEFT: [&str; 4] = [
    "The tenant shall keep the house in good",
    "repair and shall not alter it in any way.",
    "The landlord may enter it at any hour of",
    "the day in order to inspect all the equip-",
];
const RIGHT: [&str; 4] = [
    "ment that he has supplied, but he must",
    "give two days of notice in writing before",
    "he does so, unless there is a danger to",
    "the house or to the people who live in it.",
];

fn columns_joined() -> String {
    (LEFT.join(" ") + &RIGHT.join(" ")).replace("equip-", "equip")
}

#[test]
fn a_sentence_runs_into_the_next_column_past_a_footnote() {
    let note = text_in("F1", 7, 72, 120, "1 As the court held in an earlier case.");
    let file = pages([prose(72, 200, &LEFT) + &note + &prose(320, 200, &RIGHT)]);
    assert_eq!(lines(&file), [&columns_joined(), "1 As the court held in an earlier case."]);
    assert_eq!(kinds(&detail(&file)[0]), [BlockKind::Paragraph, BlockKind::Paragraph, BlockKind::Footnote]);
}

#[test]
fn columns_are_read_from_the_left_however_they_were_painted() {
    assert_eq!(lines(&pages([prose(320, 600, &RIGHT) + &prose(72, 600, &LEFT)])), [columns_joined()]);
}

#[test]
fn only_the_page_marker_interrupts_a_sentence_that_crosses_pages() {
    let note = text_in("F1", 7, 72, 120, "1 As the court held in an earlier case.");
    let file =
        pages([prose(72, 200, &LEFT) + &note + &text(300, 40, "1"), prose(72, 760, &RIGHT) + &text(300, 40, "2")]);
    let expected = [
        &LEFT[..2].join(" "),
        "1 As the court held in an earlier case.",
        &(LEFT[2..].join(" ").replace("equip-", "equipment")),
        "<!-- page 2 -->",
        &RIGHT.join(" ")["ment ".len()..],
    ];
    assert_eq!(lines(&file), expected);
}

#[test]
fn a_drop_cap_begins_its_word() {
    let beside = prose(98, 600, &[&LEFT[0][1..], LEFT[1], LEFT[2]]);
    let file = pages([text_in("F1", 40, 72, 576, "T") + &beside + &text(72, 564, "the day in order to inspect it.")]);
    assert_eq!(lines(&file), [LEFT[..3].join(" ") + " the day in order to inspect it."]);
}

#[test]
fn a_large_letter_beside_a_whole_sentence_is_no_drop_cap() {
    let file = pages([text_in("F1", 40, 58, 576, "Q") + &prose(99, 600, &LEFT[..3])]);
    assert!(!markdown(&file).contains("QThe"));
}

#[test]
fn the_line_numbers_of_a_transcript_are_in_no_sentence_and_no_table() {
    let spoken = [LEFT[0], LEFT[1], RIGHT[1], RIGHT[2], RIGHT[3]].repeat(5);
    let line = |(words, number): (&&str, i32)| {
        text(60, 720 - 24 * number, &number.to_string()) + &text(110, 720 - 24 * number, words)
    };
    let file = pages([spoken.iter().zip(1..).map(line).collect::<String>()]);
    assert_eq!(lines(&file).join(" "), spoken.join(" "));
    assert_eq!(kinds(&detail(&file)[0]).last(), Some(&BlockKind::LineNumbers));
}

#[test]
fn the_numbered_rows_of_a_table_keep_their_numbers() {
    let row = |number: i32| {
        let y = 720 - 24 * number;
        text(60, y, &number.to_string()) + &text(110, y, "Oak planks") + &text(300, y, "12") + &text(400, y, "40.50")
    };
    let result = extract_as(&pages([(1..=25).map(row).collect::<String>()]), Options::default());
    assert_eq!(result.tables[0].rows.last().unwrap(), &["25", "Oak planks", "12", "40.50"]);
}

#[test]
fn a_number_in_the_right_margin_comes_before_its_paragraph() {
    let content = paragraph(600) + &text(470, 600, "11") + &paragraph(560) + &text(470, 560, "12");
    assert_eq!(lines(&pages([content])), ["11", PARAGRAPH, "12", PARAGRAPH]);
}

fn illustrated(content: String) -> Vec<u8> {
    let mut pdf = Pdf::new();
    let image = pdf.stream(
        "/Subtype /Image /Width 64 /Height 64 /ColorSpace /DeviceGray /BitsPerComponent 8",
        "abcd".repeat(1024),
    );
    pdf.resource("XObject", "Im", image).page(content).bytes()
}

#[test]
fn a_figure_leaves_a_mark_in_its_place_and_a_logo_leaves_none() {
    let (picture, logo) = ("q 200 0 0 120 72 460 cm /Im Do Q ", "q 90 0 0 50 72 720 cm /Im Do Q ");
    let around = text(72, 600, "The site is laid out as follows:") + &paragraph(400) + picture + logo;
    assert_eq!(lines(&illustrated(around.clone())), ["The site is laid out as follows:", "<!-- figure -->", PARAGRAPH]);
    let file = illustrated(text(72, 445, "Figure 1: The site") + &around);
    assert_eq!(lines(&file)[1..3], ["<!-- figure -->", "Figure 1: The site"]);
    assert_eq!(detail(&file)[0].blocks[1].bbox, [72.0, 212.0, 272.0, 332.0]);
}

#[test]
fn a_page_that_could_not_be_read_says_so() {
    let file = Pdf::new().page(paragraph(600)).raw_page("/Contents 99 0 R").bytes();
    assert_eq!(lines(&file)[1..], ["<!-- page 2 -->", "<!-- page 2: page_damaged -->"]);
}

#[test]
fn a_quotation_in_small_type_stays_inside_its_sentence() {
    let quotation = text_in("F1", 8, 100, 566, "no goods shall be taken back once they have been sawn");
    let content = prose(72, 600, &[OPEN_LINE, OPEN_LINE]) + &quotation + &text(72, 546, LAST_LINE);
    assert_eq!(lines(&pages([content]))[1..], ["no goods shall be taken back once they have been sawn", LAST_LINE]);
}
