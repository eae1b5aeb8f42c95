//! Code is fenced, with its lines and spacing.

use super::*;

/// A page with `listing` in Courier, below a paragraph.
fn typed(listing: &[&str]) -> Vec<u8> {
    let typed = listing.iter().zip(0..).map(|(line, index)| text_in("F3", 10, 72, 560 - 12 * index, line));
    let mut pdf = Pdf::new();
    pdf.font("F3", "/Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding");
    pdf.page(paragraph(600) + &typed.collect::<String>()).bytes()
}

#[test]
fn aligned_code_keeps_its_spacing_and_is_no_table() {
    let listing = ["SELECT    user_name,", "          user_type", "", "FROM      all_users", "WHERE     age > 30;"];
    let file = typed(&listing);
    assert!(markdown(&file).ends_with(&format!("\n\n```\n{}\n```\n", listing.join("\n"))), "{}", markdown(&file));
    assert_eq!(extract_as(&file, Options::default()).tables, []);
}

#[test]
fn a_listing_can_neither_end_its_fence_nor_forge_a_page_marker() {
    let markdown = markdown(&typed(&["x = 1", "```", "<!-- page 9 -->", "y = f(x);"]));
    assert!(markdown.contains("````\nx = 1\n```\n") && markdown.ends_with("y = f(x);\n````\n"), "{markdown}");
    assert_eq!(markdown.matches("<!-- page").count(), 1);
}

#[test]
fn typed_prose_and_typed_statements_are_no_code() {
    let statement = ["01/03   Rent        900.00", "02/03   Water        41.20", "05/03   Timber    1,310.75"];
    for listing in [&[OPEN_LINE, LAST_LINE][..], &statement] {
        assert!(!markdown(&typed(listing)).contains("```"), "{listing:?}");
    }
}
