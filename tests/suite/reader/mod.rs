//! File structure, repair, encryption, the fetch plan and the page-parallel run.

mod encryption;
mod parallel;
mod remote;
mod repair;
mod structure;
pub mod writer;

use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;

use pdf_parser::{Extraction, Extractor, Options, Resources, Result, Selection, Source, WarningCode};

use crate::support::pdf::{Pdf, text};

pub const MIB: usize = 1 << 20;

static SHARED: LazyLock<Extractor> = LazyLock::new(|| extractor(2, 256 * MIB));

fn extractor(threads: usize, memory: usize) -> Extractor {
    Extractor::new(
        Resources::default()
            .with_threads(threads)
            .with_memory(memory)
            .with_timeout(Duration::from_secs(600))
            .with_models(None),
    )
    .unwrap()
}

fn extract_with(extractor: &Extractor, file: &[u8], selection: &Selection) -> Result<Extraction> {
    extractor.extract(&Source::Memory(file.to_vec().into()), selection, Options::default())
}

pub fn extract_selection(file: &[u8], selection: &Selection) -> Result<Extraction> {
    extract_with(&SHARED, file, selection)
}

pub fn extract(file: &[u8]) -> Result<Extraction> {
    extract_selection(file, &Selection::default())
}

pub fn extract_as(file: &[u8], options: Options) -> Extraction {
    SHARED.extract(&Source::Memory(file.to_vec().into()), &Selection::default(), options).unwrap()
}

pub fn extract_range(file: &[u8], pages: Range<usize>) -> Result<Extraction> {
    extract_selection(file, &Selection::default().with_pages(pages))
}

/// The text of each page, trimmed.
pub fn page_texts(extraction: &Extraction) -> Vec<&str> {
    extraction.text_content.split('\x0c').map(str::trim).collect()
}

pub fn warning_codes(extraction: &Extraction) -> Vec<WarningCode> {
    extraction.warnings.iter().map(|warning| warning.code).collect()
}

/// What the page at `index` of [`sheets`] says.
fn sheet(index: usize) -> String {
    format!("Sheet {index}")
}

fn sheet_content(index: usize) -> String {
    text(72, 400, &sheet(index))
}

/// A document of `count` pages. Page `n` is object `7 + 2n`, and its content is the object before it.
fn sheets(count: usize) -> Pdf {
    let mut pdf = Pdf::new();
    for index in 0..count {
        pdf.page(sheet_content(index));
    }
    pdf
}

/// `file` with the first `old` in it replaced.
#[track_caller]
pub fn replaced(file: &[u8], old: &str, new: &str) -> Vec<u8> {
    let start = position(file, old);
    [&file[..start], new.as_bytes(), &file[start + old.len()..]].concat()
}

#[track_caller]
pub fn position(file: &[u8], part: &str) -> usize {
    memchr::memmem::find(file, part.as_bytes()).expect("the part is in the file")
}
