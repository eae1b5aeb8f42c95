//! Lists nest, and keep the numbers that are printed.

use super::*;

/// The Markdown of one line for each item, at its x.
fn list(items: &[(i32, &str)]) -> String {
    let content: String = items.iter().zip(0..).map(|((x, item), index)| text(x, 600 - 14 * index, item)).collect();
    markdown(&pages([content])).strip_prefix("<!-- page 1 -->\n\n").unwrap().into()
}

#[test]
fn items_nest_by_their_indentation() {
    let items =
        [(72, "9. Buy timber"), (90, "• oak"), (108, "– dried"), (90, "• ash"), (72, "10. Saw it"), (90, "• thin")];
    assert_eq!(list(&items), "9. Buy timber\n   - oak\n     - dried\n   - ash\n10. Saw it\n    - thin\n");
}

#[test]
fn items_that_are_not_indented_nest_by_their_series() {
    let items = ["(g) rent;", "(i) due;", "(ii) late;", "(h) rates;", "(i) tax."].map(|item| (72, item));
    assert_eq!(list(&items), "- (g) rent;\n  - (i) due;\n  - (ii) late;\n- (h) rates;\n- (i) tax.\n");
}

#[test]
fn a_number_that_skips_begins_a_list_so_that_it_renders_as_printed() {
    let items = ["3. Pay the rent.", "4. Keep it clean.", "7. Leave by noon."].map(|item| (72, item));
    assert_eq!(list(&items), "3. Pay the rent.\n4. Keep it clean.\n\n<!-- -->\n\n7. Leave by noon.\n");
    assert_eq!(list(&[(72, "• Duties"), (90, "5. Pay the rent.")]), "- Duties\n\n  5. Pay the rent.\n");
    assert_eq!(list(&[(72, "01. Pay the rent.")]), "- 01\\. Pay the rent.\n");
}

#[test]
fn a_sign_is_no_bullet() {
    assert_eq!(list(&[(72, "-5 degrees at night.")]), "-5 degrees at night.\n");
}
