//! Bookmarks, tags and page labels are evidence, and no more than that.

use super::*;
use crate::support::pdf::Ref;

/// Two titles in the type of the body, each a tagged part.
fn plain_sections() -> String {
    let section = |id, y, title| format!("/P << /MCID {id} >> BDC {} EMC {}", text(72, y, title), paragraph(y - 20));
    section(0, 680, "Terms of sale") + &section(1, 600, "Late payment")
}

/// Adds one level of bookmarks, whose last leads back to its first.
fn bookmark(pdf: &mut Pdf, titles: &[&str]) {
    let first = pdf.next_ref();
    for (index, title) in titles.iter().enumerate() {
        pdf.object(format!("<< /Title ({title}) /Next {} >>", Ref(first.0 + (index + 1) % titles.len())));
    }
    pdf.catalog(&format!("/Outlines << /First {first} >>"));
}

#[test]
fn a_bookmark_makes_a_heading_of_a_plain_title_but_not_of_a_sentence() {
    assert_eq!(headings(&pages([plain_sections()])), [""; 0]);
    let mut pdf = Pdf::new();
    bookmark(&mut pdf, &["Late Payment", PARAGRAPH]);
    assert_eq!(headings(&pdf.page(plain_sections()).bytes()), ["# Late payment"]);
}

#[test]
fn a_tag_makes_a_heading_through_the_role_map() {
    let mut pdf = Pdf::new();
    let title = pdf.object("<< /S /Title >>");
    let [span, body] = [format!("<< /S /Span /P {title} >>"), "<< /S /P >>".into()].map(|element| pdf.object(element));
    let leaf = pdf.object(format!("<< /Limits [4 4] /Nums [4 [{span} {body}]] >>"));
    pdf.catalog(&format!("/StructTreeRoot << /RoleMap << /Title /H1 >> /ParentTree << /Kids [{leaf}] >> >>"));
    assert_eq!(headings(&pdf.page_with("/StructParents 4", plain_sections()).bytes()), ["# Terms of sale"]);
}

#[test]
fn page_labels_serve_where_no_number_is_printed() {
    let mut pdf = Pdf::new();
    pdf.catalog("/PageLabels << /Nums [0 << /S /r /St 4 >> 1 << /S /D /St 2 >> 2 << /S /A /P (App. ) >>] >>");
    let file = pdf.page(paragraph(600)).page(paragraph(500)).page(paragraph(400)).bytes();
    let labels: Vec<_> = detail(&file).into_iter().map(|page| page.label.unwrap_or_default()).collect();
    assert_eq!(labels, ["iv", "", "App. A"]);
}
