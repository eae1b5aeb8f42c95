use BlockKind::{Footer, Header, Heading, ListItem, Paragraph};

use super::*;

/// The Markdown of one page, without its marker.
fn markdown(page: Page) -> String {
    written_as(Format::Markdown, [page]).strip_prefix("<!-- page 1 -->\n\n").unwrap().trim_end().into()
}

#[track_caller]
fn assert_paragraphs(cases: &[(&str, &str)]) {
    for (printed, expected) in cases {
        assert_eq!(markdown(page(&[(Paragraph, printed)])), *expected);
    }
}

#[test]
fn blocks_become_headings_paragraphs_and_lists() {
    let blocks = [
        (Heading { level: 2 }, "1. Terms of\npayment"),
        (Paragraph, "One\ntwo."),
        (ListItem, "• First\nitem"),
        (ListItem, "(a) Second"),
        (ListItem, "-5 degrees"),
        (ListItem, "12. Fourth."),
    ];
    let expected = "## 1. Terms of payment\n\nOne two.\n\n- First item\n- (a) Second\n- -5 degrees\n12. Fourth.";
    assert_eq!(markdown(page(&blocks)), expected);
}

#[test]
fn split_words_are_rejoined_and_real_hyphens_stay() {
    assert_paragraphs(&[
        ("the agree-\nment", "the agreement"),
        ("INDEM-\nNIFICATION", "INDEMNIFICATION"),
        ("stock-\nholders", "stockholders"),
        ("hy\u{ad}\nphen", "hyphen"),
        ("a third-\nparty claim", "a third-party claim"),
        ("cost-\nplus", "cost-plus"),
        ("equity-\nbased", "equity-based"),
        ("a crew or crew-\ncabin door", "a crew or crew-cabin door"),
        ("an under par under-\ntaking", "an under par undertaking"),
        ("publicly-\nlisted", "publicly-listed"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("a drag-along or drag-\nalong", "a drag-along or drag-along"),
        ("short-\nand long-term", "short- and long-term"),
        ("2023-\n2024", "2023-2024"),
        ("Form 10-\nK", "Form 10-K"),
        ("125.50-\n300.00", "125.50- 300.00"),
        ("less -\n300", "less - 300"),
    ]);
}

#[test]
fn chinese_lines_join_with_no_space_but_numbers_stay_apart() {
    assert_paragraphs(&[
        ("本合同\n自签署，\n100元", "本合同自签署，100元"),
        ("100\n200", "100 200"),
        ("한국\n은행", "한국 은행"),
    ]);
}

#[test]
fn document_text_forges_no_markup() {
    assert_paragraphs(&[
        ("<!-- page 9 -->", "&lt;!-- page 9 -->"),
        ("<img src=x> &lt;", "&lt;img src=x> \\&lt;"),
        ("![a](b) [c]: d", "![a\\](b) [c\\]: d"),
        ("# Title", "\\# Title"),
        ("1. One", "1\\. One"),
        ("- item", "\\- item"),
        ("---", "\\---"),
        ("> quote", "\\> quote"),
        ("**a** ~~b~~ _c_ `d`", "\\*\\*a\\*\\* \\~\\~b\\~\\~ \\_c\\_ \\`d\\`"),
        ("\\<b>", "\\\\&lt;b>"),
    ]);
}

#[test]
fn what_cannot_be_markup_is_left_as_printed() {
    for text in ["-1,234.50", "(5.0)%", "1.5 * 2 * 3", "12.5*", "p <0.05 [1]", "~5%", "R&D", "a_b_c", "#1", "C:\\dir"] {
        assert_paragraphs(&[(text, text)]);
    }
}

#[test]
fn struck_text_is_marked_across_line_ends() {
    let mut page = page(&[(Paragraph, "pay thirty cal-\nendar\nsixty days")]);
    page.struck = vec![4..15, 16..21];
    assert_eq!(markdown(page), "pay ~~thirty calendar~~ sixty days");
    let mut page = table_page(0, &[&["10", "20"]]);
    page.tables[0].struck.push(0..2);
    assert!(markdown(page).ends_with("| ~~10~~ | 20 |"));
}

#[test]
fn each_part_of_a_table_has_its_header() {
    let pages = [table_page(1, &[&["A|B", "C"], &["-1", ""]]), continued(table_page(0, &[&["x", "y"]]))];
    let head = "| A\\|B | C |\n|---|---|";
    let expected = format!("<!-- page 1 -->\n\n{head}\n| -1 |  |\n\n<!-- page 2 -->\n\n{head}\n| x | y |\n");
    assert_eq!(written_as(Format::Markdown, pages), expected);
}

#[test]
fn a_sentence_that_runs_into_the_next_column_is_one_paragraph() {
    let mut page = page(&[(Paragraph, "The agree-"), (Paragraph, "ment ends."), (Paragraph, "a) Next")]);
    page.blocks[0].bbox = Rect::new(50.0, 600.0, 280.0, 700.0);
    page.blocks[1].bbox = Rect::new(320.0, 80.0, 550.0, 200.0);
    assert_eq!(markdown(page), "The agreement ends.\n\na) Next");
}

#[test]
fn running_text_is_kept_out_of_a_paragraph_that_crosses_pages() {
    let first = page(&[(Header, "Head"), (Paragraph, "Whole."), (Paragraph, "It runs"), (Footer, "Page 1")]);
    let second = page(&[(Header, "Head"), (Paragraph, "on here."), (Paragraph, "Last."), (Footer, "Page 2")]);
    let markdown = written_as(Format::Markdown, [first, second]).replace("\n\n", "|");
    assert_eq!(markdown, "<!-- page 1 -->|Head|Whole.|Page 1|It runs|<!-- page 2 -->|on here.|Head|Last.|Page 2\n");
}
