//! Records: where they end, and that nothing is lost or repeated between them.

use std::ops::ControlFlow;

use pdf_parser::internals::{Element, Notice, Passage, Role, TableHead};
use pdf_parser::{ErrorCode, Extractor, Resources, Selection, Source, WarningCode};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::support::binary;

/// What a page is made of.
#[derive(Debug, Clone)]
enum Part {
    Text(Role, String),
    /// More of the paragraph before, on a new page.
    RunOn(String),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    NewPage,
}

fn heading(title: &str) -> Part {
    Part::Text(Role::Heading { level: 1 }, title.into())
}

fn paragraph(text: &str) -> Part {
    Part::Text(Role::Paragraph, text.into())
}

fn table(rows: &[&str]) -> Part {
    Part::Table(rows.iter().map(|row| row.split('|').map(Into::into).collect()).collect())
}

/// Pages whose structure is just `parts`.
fn pages_of(parts: &[Part]) -> Vec<ExtractedPage> {
    let (mut pages, mut section) = (vec![ExtractedPage { number: 1, ..ExtractedPage::default() }], Vec::new());
    for part in parts {
        if matches!(part, Part::NewPage | Part::RunOn(_)) {
            pages.push(ExtractedPage { number: pages.len() + 1, ..ExtractedPage::default() });
        }
        let page = pages.last_mut().unwrap();
        let mut element = match part {
            Part::NewPage => continue,
            Part::Text(role, text) => Element::new(*role, text.as_str().into()),
            Part::RunOn(text) => Element::new(Role::Paragraph, text.as_str().into()),
            Part::Table(rows) => {
                let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
                let table = table_page(1, &rows.iter().map(Vec::as_slice).collect::<Vec<_>>()).tables.remove(0);
                let mut element = Element::new(Role::Table(page.page.tables.len()), Passage::default());
                element.table_head =
                    Some(TableHead { caption: Some("In euros".into()), ..TableHead::of(&table) }.into());
                page.page.tables.push(table);
                element
            }
        };
        if let Part::Text(Role::Heading { .. }, title) = part {
            section = vec![title.clone()];
        }
        (element.section, element.continues) = (section.clone().into(), matches!(part, Part::RunOn(_)));
        page.structure.elements.push(element);
    }
    pages
}

fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn options(chunk_size: usize) -> Options {
    Options::default().with_format(Format::Jsonl).with_chunk_size(chunk_size)
}

fn records(chunk_size: usize, parts: &[Part]) -> Vec<Value> {
    parse(&written(options(chunk_size), pages_of(parts)))
}

fn field(records: &[Value], name: &str) -> Value {
    records.iter().map(|record| record[name].clone()).collect()
}

#[test]
fn a_table_record_has_its_section_caption_header_and_values() {
    let records = records(2000, &[heading("Item 8"), table(&["Item|2022", "Sales|1,200.50", "Costs|(37)"])]);
    let rows = json!([
        {"cells": [{"text": "Sales"}, {"text": "1,200.50", "value": "1200.50"}]},
        {"cells": [{"text": "Costs"}, {"text": "(37)", "value": "-37"}]},
    ]);
    let expected = json!({
        "source": "-", "parser": env!("CARGO_PKG_VERSION"), "index": 1, "kind": "table", "section": ["Item 8"],
        "pages": [1], "warnings": [], "text": "| Item | 2022 |\n|---|---|\n| Sales | 1,200.50 |\n| Costs | (37) |",
        "table": {"index": 0, "caption": "In euros", "headers": ["Item", "2022"], "rows": rows},
    });
    assert_eq!((&records[0]["text"], &records[1]), (&json!("# Item 8"), &expected));
}

#[test]
fn a_record_ends_at_a_heading_or_a_paragraph_or_else_a_sentence() {
    let long = "The rent is due monthly. Mr. Li pays 1 200,50 of it. The rest is waived.";
    let parts = [heading("One"), paragraph("Short."), paragraph("This would not fit in what is left.")];
    let records = records(45, &[&parts[..], &[heading("Two"), paragraph(long), paragraph("Signed.")]].concat());
    let texts = [
        "# One\n\nShort.",
        "This would not fit in what is left.",
        "# Two\n\nThe rent is due monthly.",
        "Mr. Li pays 1 200,50 of it.",
        "The rest is waived.\n\nSigned.",
    ];
    assert_eq!(field(&records, "text"), json!(texts));
    assert_eq!(field(&records, "section"), json!([["One"], ["One"], ["Two"], ["Two"], ["Two"]]));
}

#[test]
fn a_paragraph_over_two_pages_is_whole_and_cites_both() {
    let parts = [paragraph("An opening of some length."), paragraph("It runs"), Part::RunOn("over the page.".into())];
    let records = records(40, &parts);
    assert_eq!(field(&records, "text"), json!(["An opening of some length.", "It runs over the page."]));
    assert_eq!(field(&records, "pages"), json!([[1], [1, 2]]));
}

#[test]
fn a_long_table_repeats_its_header_and_keeps_its_index() {
    let first = table(&["A|B", "a|1", "b|2", "c|3"]);
    let mut pages = pages_of(&[first.clone(), Part::NewPage, table(&["A|B", "d|4"]), first]);
    pages[1].page.tables[0].continues = true;
    let records = parse(&written(options(40), pages));
    assert!(records.iter().all(|record| record["text"].as_str().unwrap().starts_with("| A | B |\n|---|---|\n| ")));
    assert_eq!(field(field(&records, "table").as_array().unwrap(), "index"), json!([0, 0, 0, 1, 1]));
}

#[test]
fn a_row_that_is_too_long_is_spelled_out_and_given_once() {
    let records = records(40, &[table(&["Clause|Terms", "7|Either party may end it. Notice is due in writing."])]);
    assert_eq!(
        field(&records, "text"),
        json!(["Clause: 7", "Terms: Either party may end it.", "Notice is due in writing."])
    );
    assert!(records.iter().map(|record| record["table"]["rows"].as_array().unwrap().len()).eq([1, 0, 0]));
}

#[test]
fn what_gives_nothing_still_gives_a_record_with_its_warnings() {
    let mut pages = pages_of(&[paragraph("One."), Part::NewPage, Part::NewPage, paragraph("Three.")]);
    pages[1].notices.push(Notice { code: WarningCode::NeedsOcr, cause: None });
    let records = parse(&written(options(2000), pages));
    assert_eq!(field(&records, "kind"), json!(["text", "empty", "text"]));
    assert_eq!(field(&records, "warnings"), json!([[], ["needs_ocr"], []]));

    let mut out = Vec::new();
    let mut writer = Writer::new(&mut out, options(2000));
    writer.begin(&DocumentInfo::default()).unwrap();
    writer.end(&[Notice { code: WarningCode::XfaForm, cause: None }]).unwrap();
    writer.finish().unwrap();
    let [only] = &parse(str::from_utf8(&out).unwrap())[..] else { panic!("not one record") };
    assert_eq!(json!([only["kind"], only["pages"], only["warnings"]]), json!(["empty", [], ["xfa_form"]]));
}

#[test]
fn without_tables_their_rows_are_text() {
    let records = parse(&written(options(2000).with_tables(false), pages_of(&[table(&["A|B", "a|1"])])));
    assert_eq!(json!([records[0]["kind"], records[0].get("table")]), json!(["text", null]));
    assert_eq!(records[0]["text"], "| A | B |\n|---|---|\n| a | 1 |");
}

#[test]
fn the_library_gives_the_records_that_the_program_prints_and_can_stop() {
    let path = "fixtures/sample-report.pdf";
    let printed = binary::run(&mut binary::command(["extract", path, "--format", "jsonl", "--chunk-size", "300"]));
    let printed = parse(&printed.exited(0).stdout);
    assert_eq!(printed[0]["source"], std::path::absolute(path).unwrap().to_str().unwrap());

    let (extractor, source) = (Extractor::new(Resources::default()).unwrap(), Source::parse(path).unwrap());
    let texts = |chunk_size, most| {
        let mut texts = Vec::new();
        let outcome = extractor.records(&source, &Selection::default(), chunk_size, |record| {
            texts.push(record.text);
            if texts.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.map(|()| texts)
    };
    assert_eq!(json!(texts(300, usize::MAX).unwrap()), field(&printed, "text"));
    assert_eq!(texts(300, 2).unwrap().len(), 2);
    assert_eq!(texts(1, 2).unwrap_err().code(), ErrorCode::ValidationError);
}

fn documents() -> impl Strategy<Value = Vec<Part>> {
    const WORDS: [&str; 12] =
        ["rent", "is due.", "The", "1,204.50", "年报。", "*a*", "<b>", "x|y", "`", "#", "Mr.", "Donaudampfschifffahrt"];
    let words = |most| prop::collection::vec(select(&WORDS[..]), 1..most).prop_map(|words| words.join(" "));
    let roles = [Role::Paragraph, Role::ListItem { depth: 1 }, Role::ListItem { depth: 2 }, Role::Code, Role::Footnote];
    let rows = move |width| prop::collection::vec(prop::collection::vec(words(4), width), 1..8);
    let part = prop_oneof![
        6 => (select(roles.to_vec()), prop_oneof![words(8), words(90)]).prop_map(|(role, text)| Part::Text(role, text)),
        2 => words(12).prop_map(|title| heading(&title)),
        2 => (1..5_usize).prop_flat_map(rows).prop_map(Part::Table),
        1 => words(30).prop_map(Part::RunOn),
        1 => Just(Part::NewPage),
    ];
    prop::collection::vec(part, 0..20)
}

/// The letters and digits of `text`, which markup does not change.
fn letters(text: &str) -> String {
    text.replace("&lt;", "").chars().filter(|c| c.is_alphanumeric()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_paragraph_and_row_is_in_exactly_one_record(mut parts in documents(), size in 40..400_usize) {
        // Two marks that no other paragraph has, at its start and at its end.
        for (number, part) in parts.iter_mut().enumerate() {
            if let Part::Text(_, text) = part {
                *text = format!("α{number}α {text} ω{number}ω");
            }
        }
        let records = records(size, &parts);
        let text = |record: &Value| record["text"].as_str().unwrap().to_owned();
        let texts: Vec<_> = records.iter().filter(|record| record["kind"] == "text").map(text).collect();
        let (mut paragraphs, mut rows) = (String::new(), Vec::new());
        for (number, part) in parts.iter().enumerate() {
            match part {
                Part::Text(_, text) | Part::RunOn(text) => paragraphs += &letters(text),
                Part::Table(table) => rows.extend(table[1..].iter().map(|row| json!(row))),
                Part::NewPage => {}
            }
            let Part::Text(role, text) = part else { continue };
            let holders: Vec<_> = texts.iter().filter(|text| text.contains(&format!("α{number}α"))).collect();
            prop_assert_eq!(holders.len(), 1);
            // Escapes may make it four times as long.
            let surely_fits = 4 * text.chars().count() <= size && !matches!(parts.get(number + 1), Some(Part::RunOn(_)));
            assert!(!surely_fits || holders[0].contains(&format!("ω{number}ω")));
            assert!(role != &Role::Heading { level: 1 } || holders[0].starts_with(&format!("# α{number}α")));
        }
        prop_assert_eq!(letters(&texts.concat()), paragraphs);
        let given = records.iter().filter_map(|record| record["table"]["rows"].as_array()).flatten();
        prop_assert_eq!(given.map(|row| field(row["cells"].as_array().unwrap(), "text")).collect::<Vec<_>>(), rows);

        let mut pages: Vec<_> = records.iter().flat_map(|record| record["pages"].as_array().unwrap().clone()).collect();
        pages.dedup();
        prop_assert_eq!(json!(pages), json!((1..=pages_of(&parts).len()).collect::<Vec<_>>()));
        for (index, record) in records.iter().enumerate() {
            prop_assert!(record["index"] == index && text(record).chars().count() <= size, "{record}");
            prop_assert_eq!(text(record).is_empty(), record["kind"] == "empty");
        }
    }
}
