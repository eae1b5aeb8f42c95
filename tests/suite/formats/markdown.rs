use BlockKind::Paragraph;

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
fn split_words_are_rejoined_and_real_hyphens_stay() {
    assert_paragraphs(&[
        ("the agree-\nment", "the agreement"),
        ("INDEM-\nNIFICATION", "INDEMNIFICATION"),
        ("stock-\nholders", "stockholders"),
        ("a short-\nfall", "a shortfall"),
        ("le four-\nnisseur", "le fournisseur"),
        ("die Kosten der Last-\nschrift", "die Kosten der Lastschrift"),
        ("Ein-\nund Ausgang", "Ein- und Ausgang"),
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
