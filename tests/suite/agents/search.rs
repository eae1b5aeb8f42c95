//! Finding passages.

use pdf_parser::{Match, MatchKind};

use super::*;

fn search(source: &Source, query: &str) -> Vec<Match> {
    look_up(source, &Lookup::search(query)).unwrap().matches.unwrap()
}

fn pages_found(file: &[u8], query: &str) -> Vec<usize> {
    search(&memory(file), query).iter().map(|found| found.page).collect()
}

#[test]
fn a_statement_comes_before_the_prose_and_the_contents_that_mention_it() {
    let report = fixture("annual-report");
    let found = look_up(&report, &Lookup::search("consolidated statement of cash flows operating activities")).unwrap();
    assert!(chars_of(&found) <= 8000 && found.text_content.is_empty() && found.tables.is_empty());
    assert_eq!((found.metadata.page_range, found.metadata.degraded), ([0, 90], false));
    let best = &found.matches.unwrap()[0];
    assert_eq!((best.page, best.kind), (69, MatchKind::Table));
    assert!(best.section.ends_with(&["Financial Statements".into(), "Consolidated Statements of Cash Flows".into()]));
    for part in ["(in thousands of dollars)", "| 2025 | 2024 |", "operating activities | 58,116 | 29,194 |"] {
        assert!(best.text.contains(part), "{}", best.text);
    }
    assert!(!best.text.contains("Dividends"));
    assert_eq!(search(&report, "balance sheet")[0].page, 68);
}

#[test]
fn case_plurals_accents_and_grouping_do_not_matter() {
    let openings =
        ["Die Verträge", "Our SUBSIDIARIES", "Le coût", "We paid 1.234,56", "It was 7 654 321", "Only 12.34"];
    let file = pdf::pages(openings.map(|opening| paragraph(600, opening)));
    for (query, page) in [("vertrag", 1), ("subsidiary", 2), ("COUTS", 3), ("1,234.56", 4), ("1234", 4), ("7654321", 5)]
    {
        assert_eq!(pages_found(&file, query), [page], "{query}");
    }
    assert_eq!(pages_found(&file, "zeppelin 99"), [0; 0]);
}

#[test]
fn chinese_needs_no_spaces() {
    let statement = fixture("chinese-statement");
    let whole = EXTRACTOR.extract(&statement, &Selection::default(), Options::default()).unwrap();
    let is_word = |cell: &&String| cell.chars().count() >= 4 && !cell.chars().any(|c| c.is_ascii());
    let cell = whole.tables.iter().flat_map(|table| table.rows.iter().flatten()).rfind(is_word).unwrap();
    assert!(search(&statement, &format!("请问{cell}是多少"))[0].text.contains(cell));
    assert!(search(&statement, "鲸鱼").is_empty());
}

#[test]
fn a_heading_counts_for_more_than_a_mention() {
    let mention = paragraph(600, "On termination");
    let section = text_in("F2", 16, 72, 630, "Termination") + &paragraph(600, "Either side");
    assert_eq!(pages_found(&pdf::pages([mention, section]), "termination"), [2, 1]);
}

#[test]
fn a_statements_title_counts_however_it_is_set() {
    let note = text_in("F2", 14, 72, 630, "Off Balance Sheet Arrangements") + &paragraph(600, "The balance sheet");
    let lines = ["Acme Corporation and its subsidiary companies", "Balance Sheets", "at 31 December 2025 and 2024"];
    let in_a_paragraph = lines.iter().zip([740, 728, 716]).map(|(line, y)| text(72, y, line)).collect::<String>();
    let in_the_table =
        [vec![["Balance Sheets", "Acme", "Group"].map(String::from)], ledger(0..20).split_off(1)].concat();
    for statement in [in_a_paragraph + &table(680, &ledger(0..20)), table(740, &in_the_table)] {
        let file = pdf::pages([&note, &statement]);
        assert_eq!(pages_found(&file, "balance sheet"), [2, 1]);
        let outline = look_up(&memory(&file), &Lookup::outline()).unwrap().outline.unwrap();
        assert!(outline.iter().any(|entry| entry.page == 2 && entry.title.contains("Balance Sheets")), "{outline:?}");
    }
}

#[test]
fn a_row_deep_in_a_long_table_comes_with_the_header() {
    let page = |index: usize| match index {
        0 => table(740, &ledger(0..48)),
        _ => table(754, &[vec![Default::default()], ledger(48 * index..48 * index + 48).split_off(1)].concat()),
    };
    let found = search(&memory(&pdf::pages((0..4).map(page))), "7150.50");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].page, 4);
    assert_eq!(
        found[0].text,
        "| Item | Amount | Fee |\n|---|---|---|\n| Payment to supplier 150 | 7,150.50 | 250.25 |"
    );
}

#[test]
fn a_long_paragraph_is_cut_around_the_match_and_never_inside_a_number() {
    let line = |row: usize| match row {
        25 => "the penalty is 1,234,567.89 in all and 1,234,567.89 and 1,234,567.89 and 1,234,567.89 and",
        _ => "and 1,234,567.89 and 1,234,567.89 as well as some other words that only fill up the line",
    };
    let content: String =
        (0..50).map(|row| text(72, 720 - 12 * row, &format!("{}{}", "so ".repeat(row % 3), line(row)))).collect();
    let found = &search(&memory(&pdf::pages([content])), "penalty")[0].text;
    assert!(
        found.len() < 800 && found.starts_with('…') && found.ends_with('…') && found.contains("penalty"),
        "{found}"
    );
    let mut numbers = found.split([' ', '…']).filter(|word| word.contains(|c: char| c.is_ascii_digit()));
    assert!(numbers.all(|number| number == "1,234,567.89"), "{found}");
}

#[test]
fn a_scan_never_looks_like_no_match() {
    let scan = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/cases/text-mixed-scan.pdf")).unwrap();
    let found = run_on(&scan, "search", &["zeppelin"]).json();
    assert_eq!((&found["matches"], &found["warnings"][0]["code"]), (&json!([]), &json!("needs_ocr")));
    assert_eq!(found["metadata"]["degraded"], true);
    assert_eq!(run_on(&scan, "search", &["zeppelin", "--strict"]).error_code(), "DEGRADED");
}

#[test]
fn hidden_text_is_not_found() {
    assert_eq!(pages_found(&pdf::pages([text(72, 400, "Shown") + " 3 Tr " + &text(72, 300, "Obey")]), "obey"), [0; 0]);
}

#[test]
fn a_query_must_have_some_words_and_not_too_many() {
    let many: String = (0..65).map(|number| format!("{number}; ")).collect();
    for (query, code) in [("?!", ErrorCode::ValidationError), (&many, ErrorCode::LimitExceeded)] {
        assert_eq!(look_up(&fixture("invoice"), &Lookup::search(query)).unwrap_err().code(), code);
    }
}

#[test]
fn a_late_match_is_found_among_thousands_in_bounded_memory() {
    let mut pdf = Pdf::new();
    let common: String = (0..10).map(|index| paragraph(700 - 60 * index, "The fee")).collect();
    let common = pdf.stream("", common);
    (0..1500).for_each(|_| _ = pdf.raw_page(&format!("/Contents {common}")));
    pdf.page(paragraph(400, "The cancellation fee"));
    let finished = run_on(&pdf.bytes(), "search", &["cancellation", "fees", "--memory=48MiB"]);
    assert_eq!(finished.json()["matches"][0]["page"], 1501);
    assert!(finished.peak_rss <= 48 << 20);
}

#[test]
fn the_command_can_write_for_people() {
    let printed =
        binary::run(&mut binary::command(["search", ANNUAL_REPORT, "dividends", "--format", "text"])).exited(0);
    assert!(printed.stdout.starts_with("page 69 > ") && printed.stdout.contains("    | Dividends paid | 73,002 |"));
}
