//! Threads and the memory budget.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::{fs, io, thread};

use pdf_parser::ErrorCode;
use pdf_parser::internals::{DocumentInfo, ExtractedPage, Notice, Sink, Wants};

use super::*;
use crate::support::binary;

/// A sink that calls a function with the number of each page.
struct OnPage<F>(F);

impl<F: FnMut(usize) -> ControlFlow<()>> Sink for OnPage<F> {
    fn wants(&self) -> Wants {
        Wants::default()
    }

    fn begin(&mut self, _: &DocumentInfo) -> Result<()> {
        Ok(())
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        Ok(self.0(page.number))
    }

    fn end(&mut self, _: &[Notice]) -> Result<()> {
        Ok(())
    }
}

/// Every tenth page is too large for an ordinary allowance, and one is damaged.
fn uneven() -> Vec<u8> {
    let mut pdf = Pdf::new();
    for index in 0..40 {
        let padding = " ".repeat(if index % 10 == 3 { 3 * MIB } else { 0 });
        let content = pdf.compressed_stream("", padding + &sheet_content(index));
        pdf.raw_page(&format!("/Contents {content}"));
    }
    pdf.raw_page("/Contents 1 0 R").bytes()
}

#[test]
fn many_callers_in_little_memory_get_what_one_thread_gives() {
    let file = uneven();
    let alone = extract_with(&extractor(1, 1024 * MIB), &file, &Selection::default()).unwrap();
    assert_eq!(page_texts(&alone)[..40], (0..40).map(sheet).collect::<Vec<_>>());
    let shared = extractor(3, 64 * MIB);
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| assert_eq!(extract_with(&shared, &file, &Selection::default()).unwrap(), alone));
        }
    });
    assert_eq!(shared.memory_in_use(), 0);
}

#[test]
fn a_stalled_caller_holds_no_slot() {
    let extractor = &extractor(1, 64 * MIB);
    let ((stalled, has_stalled), (resume, resumed)) = (mpsc::channel(), mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut sink = OnPage(|_| {
                stalled.send(()).unwrap();
                _ = resumed.recv();
                ControlFlow::Break(())
            });
            let source = Source::Memory(sheets(100).bytes().into());
            extractor.run(&source, &Selection::default(), &extractor.deadline(), &mut sink).unwrap();
        });
        has_stalled.recv().unwrap();
        let other = extract_with(extractor, &sheets(1).bytes(), &Selection::default());
        drop(resume);
        assert_eq!(page_texts(&other.unwrap()), ["Sheet 0"]);
    });
}

#[test]
fn cancelling_stops_the_run() {
    let extractor = extractor(2, 64 * MIB);
    let (deadline, mut last) = (extractor.deadline(), 0);
    let mut sink = OnPage(|number| {
        last = number;
        deadline.cancel();
        ControlFlow::Continue(())
    });
    let result =
        extractor.run(&Source::Memory(sheets(1000).bytes().into()), &Selection::default(), &deadline, &mut sink);
    assert_eq!(result.unwrap_err().code(), ErrorCode::Timeout);
    assert!(last < 100, "{last} pages");
}

#[test]
fn fifty_thousand_pages_fit_in_128_mebibytes() {
    const PAGES: usize = 50_000;
    let prose = "(The quick brown fox jumps over the lazy dog and then reads the report once more) '\n".repeat(40);
    let contents = (0..PAGES).map(|index| format!("BT /F1 10 Tf 12 TL 72 700 Td ({}) Tj\n{prose}ET", sheet(index)));
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("long.pdf"), folder.path().join("long.txt"));
    fs::write(&input, crate::support::pdf::pages(contents)).unwrap();

    let mut command = binary::command(["extract", "--format", "text", "--memory", "128MiB", "--timeout", "1h"]);
    let finished = binary::run(command.arg(&input).stdout(fs::File::create(&output).unwrap())).exited(0);
    let text_bytes = fs::metadata(&output).unwrap().len();
    println!("{text_bytes} bytes of text, {} bytes resident", finished.peak_rss);
    assert!(text_bytes >= 160_000_000 && finished.peak_rss <= 128 * MIB);
    let pages = io::BufRead::split(io::BufReader::new(fs::File::open(output).unwrap()), b'\x0c');
    let in_place =
        pages.enumerate().filter(|(index, page)| page.as_ref().unwrap().starts_with(sheet(*index).as_bytes()));
    assert_eq!(in_place.count(), PAGES);
}
