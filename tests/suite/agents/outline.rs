//! Headings and captions.

use pdf_parser::OutlineKind;

use super::*;

fn titles(found: &Extraction) -> Vec<&str> {
    found.outline.iter().flatten().map(|entry| entry.title.as_str()).collect()
}

#[test]
fn headings_and_tables_have_their_pages_and_printed_numbers() {
    let found = look_up(&fixture("annual-report"), &Lookup::outline()).unwrap();
    assert!(found.warnings.is_empty() && found.text_content.is_empty() && found.matches.is_none());
    let outline = found.outline.unwrap();
    let [heading, table] = outline.iter().filter(|entry| entry.page == 69).collect::<Vec<_>>()[..] else { panic!() };
    let part = outline.iter().find(|entry| entry.title == "Financial Statements").unwrap();
    let level = part.level + 1;
    assert_eq!(heading.title, "Consolidated Statements of Cash Flows");
    assert_eq!((heading.kind, heading.level, heading.label.as_deref()), (OutlineKind::Heading, level, Some("67")));
    assert_eq!((table.kind, table.level), (OutlineKind::Table, level + 1));
}

#[test]
fn the_deepest_levels_are_dropped_but_the_statements_stay() {
    let found = look_up(&fixture("annual-report"), &within(3000, Lookup::outline())).unwrap();
    assert!(chars_of(&found) <= 3000);
    let titles = titles(&found);
    assert!(titles.contains(&"Notes") && titles.contains(&"Consolidated Balance Sheets"), "{titles:?}");
    assert!(!titles.contains(&"Fleet in Notes"));
    assert_eq!((warning_codes(&found), found.metadata.next_page_range), (vec![WarningCode::Truncated], None));
    assert!(found.warnings[0].message.contains("deeper than level 2"));
}

#[test]
fn an_outline_of_one_level_is_paged() {
    let name = |index: usize| {
        format!("{}{}", ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"][index % 6], "ey".repeat(index / 6))
    };
    let page =
        |index: usize| text_in("F2", 16, 72, 600, &name(index)) + &paragraph(570, "Here") + &paragraph(500, "There");
    let (source, lookup) = (memory(&pdf::pages((0..36).map(page))), within(1500, Lookup::outline()));
    let (mut seen, mut next) = (Vec::new(), Some([0, 36]));
    while let Some([start, end]) = next {
        let found = EXTRACTOR.look_up(&source, &Selection::of_pages(Some(start..end)), &lookup).unwrap();
        assert!(chars_of(&found) <= 1500);
        seen.extend(titles(&found).into_iter().map(String::from));
        next = found.metadata.next_page_range;
    }
    assert_eq!(seen, (0..36).map(name).collect::<Vec<_>>());
}

#[test]
fn a_page_of_one_table_is_listed_though_its_title_is_plain() {
    let title = text(72, 730, "Acme Corporation")
        + &text(72, 700, "Payments to suppliers")
        + &text(72, 670, "For the year 2025");
    let found = look_up(&memory(&pdf::pages([title + &table(630, &ledger(0..30))])), &Lookup::outline()).unwrap();
    assert!(titles(&found).concat().contains("Payments to suppliers"), "{found:?}");
}

#[test]
fn the_command_gives_what_the_library_does() {
    let printed = binary::run(&mut binary::command(["outline", ANNUAL_REPORT])).json();
    assert_eq!(printed, json!(look_up(&fixture("annual-report"), &Lookup::outline()).unwrap()));
}
