use pdf_parser::internals::{Notice, output_schema};
use pdf_parser::{ErrorCode, Extraction, WarningCode};
use serde_json::{Value, json};

use super::*;
use crate::support::binary;

fn with_detail() -> Options {
    Options::default().with_detail(true)
}

/// What the JSON says, which is also what the library builds directly.
fn collected(options: Options, pages: Vec<ExtractedPage>) -> Extraction {
    let mut json = Vec::new();
    let mut writer = Writer::new(&mut json, options);
    feed(pages.clone(), &mut writer).and_then(|()| writer.finish()).unwrap();
    let written = serde_json::from_slice(&json).unwrap();
    assert_eq!(Extraction::collect(options, |sink| feed(pages, sink)).unwrap(), written);
    written
}

fn notice(code: WarningCode, cause: Option<String>) -> Notice {
    Notice { code, cause }
}

#[test]
fn real_outputs_match_the_schema_and_the_types_exactly() {
    let validator = jsonschema::draft7::new(&output_schema()).unwrap();
    for name in ["sample-report", "chinese-statement", "cases/text-mixed-scan", "cases/text-hidden-white"] {
        let path = format!("{}/fixtures/{name}.pdf", env!("CARGO_MANIFEST_DIR"));
        for args in [vec!["extract", &path], vec!["extract", &path, "--detail"]] {
            let output = binary::run(&mut binary::command(args)).json();
            validator.validate(&output).unwrap();
            let typed: Extraction = serde_json::from_value(output.clone()).unwrap();
            assert_eq!(serde_json::to_value(typed).unwrap(), output);
        }
    }
}

#[test]
fn a_continued_table_is_one_table() {
    let mut first = table_page(1, &[&["Date", "Debit"]]);
    first.tables[0].caption = Some("Amounts in \"CNY\"".into());
    let second = continued(table_page(1, &[&["Date", "Debit"], &["03-01", ""]]));
    let pages = [first, second, continued(table_page(0, &[&["03-02", "9.50"]])), table_page(0, &[&["x"]])];

    let output: Value = serde_json::from_str(&written_as(Format::Json, pages.clone())).unwrap();
    let rows = json!([["03-01", ""], ["03-02", "9.50"]]);
    let joined =
        json!({ "headers": ["Date", "Debit"], "rows": rows, "pages": [1, 2, 3], "caption": "Amounts in \"CNY\"" });
    assert_eq!(output["tables"], json!([joined, { "headers": [], "rows": [["x"]], "pages": [4] }]));
    assert_eq!(
        output["metadata"],
        json!({ "page_count": 4, "file_size_kb": 84.21, "page_range": [0, 4], "degraded": false })
    );

    let detailed = collected(with_detail(), numbered(pages.clone()));
    let cells = detailed.tables[0].cells.iter().flatten().filter(|cell| cell.col == 0);
    let places: Vec<_> = cells.map(|cell| (cell.row, cell.page, cell.text.as_str())).collect();
    assert_eq!(places, [(0, 1, "Date"), (1, 2, "Date"), (2, 2, "03-01"), (3, 3, "03-02")]);
    assert_eq!(detailed.pages.unwrap()[3].blocks[0].bbox, [1.0, 2.5, 3.13, 4.0]);
    assert_eq!(collected(Options::default().with_tables(false), numbered(pages)).tables, []);
}

#[test]
fn a_result_that_overflows_to_disk_has_the_same_bytes() {
    let part = |n: usize| continued(table_page(0, &[&[&n.to_string(), &"wide ".repeat(60)]]));
    let pages = numbered((0..3000).map(part));
    let in_memory = written(with_detail().with_size_limit(usize::MAX), pages.clone());
    assert!(in_memory == written(with_detail(), pages.clone()));
    assert!(in_memory == written(with_detail().with_strict(true), pages));
    let rows = serde_json::from_str::<Extraction>(&in_memory).unwrap().tables.remove(0).rows;
    assert!(rows.iter().map(|row| row[0].parse::<usize>().unwrap()).eq(0..3000));
}

#[test]
fn warnings_merge_by_code_and_cause_and_stay_few() {
    let mut pages = numbered(vec![Page::default(); 100]);
    for page in &mut pages {
        page.notices = vec![notice(WarningCode::PageDamaged, Some(format!("object {}", page.number / 2)))];
        page.notices
            .extend(vec![notice(WarningCode::NeedsOcr, None); 2 * usize::from(matches!(page.number, 1..=3 | 7))]);
    }
    let output = collected(Options::default(), pages);
    assert!(output.metadata.degraded && output.warnings.len() < 25);
    assert!(output.warnings[0].to_string().starts_with("needs_ocr (pages 1-3, 7): "));
    assert!(output.warnings[2].pages == [2, 3] && output.warnings[2].message.ends_with("object 1"));
    assert!(output.warnings[1..].iter().flat_map(|warning| warning.pages.clone()).eq(1..=100));
}

#[test]
fn a_strict_failure_writes_nothing_in_any_format() {
    for format in [Format::Json, Format::Text, Format::Markdown, Format::Csv] {
        let mut pages = numbered(vec![table_page(0, &[&[&"long ".repeat(9000)]]); 3]);
        pages[0].notices.push(notice(WarningCode::OcrLayer, None));
        pages[2].notices.push(notice(WarningCode::NeedsOcr, None));
        let mut out = Vec::new();
        let options = Options::default().with_format(format).with_strict(true);
        let error = feed(pages, &mut Writer::new(&mut out, options)).unwrap_err();
        assert!(error.code() == ErrorCode::Degraded && error.message().contains("needs_ocr (page 3)"), "{error}");
        assert!(out.is_empty());
    }
}

#[test]
fn a_size_limit_holds_for_the_quoted_result_and_always_lets_one_page_through() {
    let mut pages = numbered(vec![table_page(1, &[&["\"", "\\"], &["", "表"]]); 60]);
    pages
        .iter_mut()
        .for_each(|page| page.notices.push(notice(WarningCode::PageDamaged, Some(page.number.to_string()))));
    for limit in (0..20_000).step_by(250) {
        let json = written(with_detail().with_size_limit(limit).with_markdown(true), pages.clone());
        let output: Extraction = serde_json::from_str(&json).unwrap();
        let kept = output.pages.unwrap().len();
        assert!(kept == 1 || serde_json::to_string(&json).unwrap().len() <= limit, "{limit}");
        assert_eq!((output.metadata.page_range, output.metadata.next_page_range), ([0, kept], Some([kept, 60])));
        assert_eq!((output.tables.len(), output.text_content.matches(": page_damaged -->").count()), (kept, kept));
    }
}
