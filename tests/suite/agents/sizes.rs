//! `max_chars`, and lists of pages.

use super::*;

fn read_within(source: &Source, pages: [usize; 2], options: Options) -> Result<(String, Value)> {
    let mut json = Vec::new();
    EXTRACTOR.write(source, &Selection::of_pages(Some(pages[0]..pages[1])), options, &mut json)?;
    let json = String::from_utf8(json).unwrap();
    let value = serde_json::from_str(&json).unwrap();
    Ok((json, value))
}

fn limited(max_chars: usize) -> Options {
    Options::default().with_max_chars(max_chars)
}

#[test]
fn paging_within_a_size_gives_every_page_once() {
    let report = fixture("annual-report");
    let (mut texts, mut next) = (Vec::new(), Some([55, 75]));
    while let Some(pages) = next {
        let (json, result) = read_within(&report, pages, limited(9000)).unwrap();
        next = serde_json::from_value(result["metadata"]["next_page_range"].clone()).unwrap();
        assert!(json.chars().count() <= 9000 && (next.is_none() || json.len() > 5000));
        assert_eq!(result["metadata"]["degraded"], next.is_some());
        texts.push(result["text_content"].as_str().unwrap().to_owned());
    }
    assert_eq!(texts.join("\x0c"), read_within(&report, [55, 75], Options::default()).unwrap().1["text_content"]);
}

#[test]
fn characters_are_counted_and_not_bytes() {
    let file =
        memory(&pdf::pages([(0..50).map(|row| text(72, 720 - 12 * row, &"€uro€€€€€ ".repeat(8))).collect::<String>()]));
    let (json, _) = read_within(&file, [0, 1], limited(5200)).unwrap();
    assert!(json.len() > 8000);
}

#[test]
fn a_page_that_cannot_fit_is_an_error_that_names_a_size_that_does() {
    let report = fixture("annual-report");
    let error = read_within(&report, [4, 9], limited(1000)).unwrap_err();
    assert_eq!(error.code(), ErrorCode::LimitExceeded);
    let needed = error.message().strip_prefix("page 5 needs max_chars of ").and_then(|rest| rest.split_once(','));
    let (_, result) = read_within(&report, [4, 9], limited(needed.unwrap().0.parse().unwrap())).unwrap();
    assert_eq!(result["metadata"]["next_page_range"], json!([5, 9]));
    assert_eq!(look_up(&report, &within(300, Lookup::search("fuel"))).unwrap_err().code(), ErrorCode::LimitExceeded);
}

#[test]
fn neither_a_long_title_nor_many_warnings_break_the_size() {
    let mut pdf = Pdf::new();
    let info = pdf.object(format!("<< /Title ({}) >>", "Long title ".repeat(5000)));
    pdf.trailer(&format!("/Info {info}")).page(paragraph(600, "The fee"));
    let hidden = pdf.stream("", format!("{} 3 Tr {}", text(72, 400, "Shown"), text(72, 300, "Hidden")));
    (0..1200).for_each(|_| _ = pdf.raw_page(&format!("/Contents {hidden}")));
    let file = memory(&pdf.bytes());
    assert!(read_within(&file, [0, 1201], limited(3000)).unwrap().0.chars().count() <= 3000);
    let found = look_up(&file, &within(3000, Lookup::search("fee"))).unwrap();
    assert!(chars_of(&found) <= 3000 && found.warnings[0].message.ends_with("more pages, up to page 1201"));
    assert_eq!(found.matches.unwrap()[0].page, 1);
}

#[test]
fn a_list_gives_its_pages_once_and_in_order() {
    let file = pdf::pages((1..=10).map(|number| text(72, 400, &format!("Sheet {number}"))));
    let result = run_on(&file, "extract", &["--pages", "9-,3, 7-9"]).json();
    assert_eq!(result["text_content"], "Sheet 3\n\x0cSheet 7\n\x0cSheet 8\n\x0cSheet 9\n\x0cSheet 10\n");
    let metadata = &result["metadata"];
    assert_eq!((&metadata["page_range"], &metadata["skipped_pages"]), (&json!([2, 10]), &json!([[3, 6]])));
    assert_eq!(run_on(&file, "extract", &["--pages", "3,11"]).error_code(), "VALIDATION_ERROR");
}

#[test]
fn a_table_is_not_joined_over_pages_that_were_left_out() {
    let file = pdf::pages((0..3).map(|index| table(740, &ledger(48 * index..48 * index + 48))));
    let result = run_on(&file, "extract", &["--pages", "1,3"]).json();
    let pages: Vec<_> = result["tables"].as_array().unwrap().iter().map(|table| &table["pages"]).collect();
    assert_eq!(json!(pages), json!([[1], [3]]));
}
