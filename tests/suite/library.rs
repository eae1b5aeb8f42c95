//! What only the library offers: results as values, streaming and cancelling.

use std::ops::ControlFlow;

use pdf_parser::{Cancellation, ErrorCode, Extraction, Format, Options, Selection, Source};

use crate::agents::{EXTRACTOR, fixture};

#[test]
fn the_values_are_those_of_the_json() {
    let detailed = Options::default().with_detail(true).with_hidden_text(true);
    let markdown = Options::default().with_markdown(true).with_tables(false);
    let cases = ["table-three-pages-repeated-header", "table-two-pages-no-repeated-header", "text-hidden-white"];
    for source in cases.map(|name| fixture(&format!("cases/{name}"))).iter().chain(&[fixture("sample-report")]) {
        for options in [Options::default(), detailed, markdown] {
            let mut json = Vec::new();
            EXTRACTOR.write(source, &Selection::default(), options, &mut json).unwrap();
            let written: Extraction = serde_json::from_slice(&json).unwrap();
            assert_eq!(EXTRACTOR.extract(source, &Selection::default(), options).unwrap(), written);
        }
    }
}

#[test]
fn the_format_markdown_gives_markdown_with_or_without_a_size() {
    for max_chars in [None, Some(20_000)] {
        let options = Options::default().with_format(Format::Markdown).with_max_chars(max_chars);
        let result = EXTRACTOR.extract(&fixture("invoice"), &Selection::default(), options).unwrap();
        assert!(result.text_content.starts_with("<!-- page 1 -->"));
    }
}

#[test]
fn a_stream_gives_each_part_of_a_table_its_header_and_ends_when_told() {
    let (source, mut pages) = (fixture("cases/table-two-pages-no-repeated-header"), Vec::new());
    let keep = |page| {
        pages.push(page);
        ControlFlow::Continue(())
    };
    assert_eq!(EXTRACTOR.stream(&source, &Selection::default(), Options::default(), keep).unwrap().pages, 2);
    assert!(!pages[0].continues_table && pages[1].continues_table && !pages[0].tables[0].headers.is_empty());
    assert_eq!(pages[1].tables[0].headers, pages[0].tables[0].headers);

    let until_third = |page: pdf_parser::PageContent| {
        if page.number < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let summary = EXTRACTOR.stream(&fixture("annual-report"), &Selection::default(), Options::default(), until_third);
    assert_eq!(summary.unwrap().pages, 3);
}

#[test]
fn cancelling_stops_only_the_work_that_it_was_given_to() {
    let (source, cancellation) = (fixture("annual-report"), Cancellation::default());
    let selection = Selection::default().with_cancellation(cancellation.clone());
    let cancel = |_| {
        cancellation.cancel();
        ControlFlow::Continue(())
    };
    let error = EXTRACTOR.stream(&source, &selection, Options::default(), cancel).unwrap_err();
    assert_eq!((error.code(), error.message()), (ErrorCode::Timeout, "the work was cancelled"));
    assert_eq!(EXTRACTOR.records(&source, &selection, 2000, |_| ControlFlow::Continue(())), Err(error));
    assert!(EXTRACTOR.extract(&source, &Selection::default(), Options::default()).is_ok());
}

#[test]
fn an_error_keeps_the_systems_own() {
    let error = EXTRACTOR.extract(&Source::File("absent.pdf".into()), &Selection::default(), Options::default());
    let error = error.unwrap_err();
    let source = std::error::Error::source(&error).and_then(|source| source.downcast_ref::<std::io::Error>());
    assert_eq!(source.unwrap().kind(), std::io::ErrorKind::NotFound);
}
