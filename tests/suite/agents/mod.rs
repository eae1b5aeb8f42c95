//! What lets an agent read little: outlines, search, a size to keep to, lists of pages and attachments.

mod attachments;
mod outline;
mod ranges;
mod search;
mod sizes;

use std::ffi::OsStr;
use std::sync::LazyLock;
use std::time::Duration;

use pdf_parser::{
    ErrorCode, Extraction, Extractor, Lookup, Options, Resources, Result, Selection, Source, WarningCode,
};
use serde_json::{Value, json};

use crate::reader::warning_codes;
use crate::support::binary;
use crate::support::pdf::{self, Pdf, text, text_in};

/// Ninety pages. The statements of income, financial position and cash flows are on pages 67 to 69.
const ANNUAL_REPORT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/annual-report.pdf");

pub static EXTRACTOR: LazyLock<Extractor> = LazyLock::new(|| {
    let mut resources = Resources::default();
    (resources.threads, resources.memory, resources.timeout) = (2, 256 << 20, Duration::from_secs(600));
    Extractor::new(resources).unwrap()
});

fn memory(file: &[u8]) -> Source {
    Source::Memory(file.to_vec().into())
}

pub fn fixture(name: &str) -> Source {
    Source::File(format!("{}/fixtures/{name}.pdf", env!("CARGO_MANIFEST_DIR")).into())
}

fn look_up(source: &Source, lookup: &Lookup) -> Result<Extraction> {
    EXTRACTOR.look_up(source, &Selection::default(), lookup)
}

fn within(max_chars: usize, mut lookup: Lookup) -> Lookup {
    lookup.max_chars = Some(max_chars);
    lookup
}

fn chars_of(extraction: &Extraction) -> usize {
    serde_json::to_string(extraction).unwrap().chars().count()
}

/// Runs `pdf-parser COMMAND FILE ARGS`.
fn run_on(file: &[u8], command: &str, args: &[&str]) -> binary::Finished {
    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, file).unwrap();
    binary::run(binary::command([OsStr::new(command), saved.path().as_os_str()]).args(args))
}

/// A paragraph of body text from `y` down, whose first line is `opening`.
fn paragraph(y: usize, opening: &str) -> String {
    let filler = "the parties have agreed on what follows and will keep to it for as long as it stands in force and";
    text(72, y, &format!("{opening} {}", &filler[opening.len().min(60)..]))
        + &text(72, y - 12, filler)
        + &text(72, y - 24, "that is all.")
}

/// A table from `y` down, whose first row is its header.
fn table(y: usize, rows: &[[String; 3]]) -> String {
    let row = |(index, row): (usize, &[String; 3])| -> String {
        let font = if index == 0 { "F2" } else { "F1" };
        [72, 330, 450].iter().zip(row).map(|(x, cell)| text_in(font, 10, x, y - 14 * index, cell)).collect()
    };
    rows.iter().enumerate().map(row).collect::<String>() + &pdf::rule(72, y - 4, 520, y - 4)
}

/// The rows of a ledger, under its header.
fn ledger(entries: std::ops::Range<usize>) -> Vec<[String; 3]> {
    let entry = |n: usize| {
        [
            format!("Payment to supplier {n}"),
            format!("{},{:03}.50", n % 9 + 1, n % 1000),
            format!("{}.25", n % 900 + 100),
        ]
    };
    [["Item", "Amount", "Fee"].map(String::from)].into_iter().chain(entries.map(entry)).collect()
}
