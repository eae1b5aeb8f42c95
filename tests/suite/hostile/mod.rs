//! Files that are made to crash, hang or exhaust a reader. Each costs only its own page or request.

mod content;
mod drawings;
mod limits_table;
mod properties;
mod structure;

use std::time::Instant;

use serde_json::Value;

use crate::reader::MIB;
use crate::support::binary::{self, Finished};
use crate::support::pdf::{Pdf, text};

/// What the sound page at the end of a file says.
const SOUND: &str = "The rest is sound";

/// Runs the program on `file`, and checks that it stays within its memory.
fn run(file: &[u8]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hostile.pdf");
    std::fs::write(&path, file).unwrap();
    let started = Instant::now();
    let finished = binary::run(binary::command(["extract", "--memory", "256MiB", "--timeout", "100s"]).arg(path));
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    println!("{name}: {:.2?}, {} MiB", started.elapsed(), finished.peak_rss / MIB);
    assert!(finished.peak_rss <= 256 * MIB, "{} MiB resident", finished.peak_rss / MIB);
    finished
}

/// Adds a sound page to `pdf`, checks that it is read, and returns the warnings as `code: message` lines.
#[track_caller]
fn warnings(pdf: &mut Pdf) -> String {
    warnings_of(&run(&pdf.page(text(72, 400, SOUND)).bytes()).json())
}

#[track_caller]
fn warnings_of(result: &Value) -> String {
    assert!(result["text_content"].as_str().unwrap().trim_end().ends_with(SOUND));
    let warnings = result["warnings"].as_array().unwrap().iter();
    warnings.map(|warning| format!("{}: {}\n", warning["code"].as_str().unwrap(), warning["message"])).collect()
}

/// Checks that a page of `pdf` is cut by the limit on `what`.
#[track_caller]
fn assert_cut(pdf: &mut Pdf, what: &str) {
    let warnings = warnings(pdf);
    assert!(warnings.lines().any(|line| line.starts_with("limit_reached") && line.contains(what)), "{warnings}");
}

/// A document whose first page has `content`, compressed.
fn with_content(content: impl AsRef<[u8]>) -> Pdf {
    with_page("", content)
}

/// The same, with more `entries` in the page's dictionary.
fn with_page(entries: &str, content: impl AsRef<[u8]>) -> Pdf {
    let mut pdf = Pdf::new();
    let content = pdf.compressed_stream("", content);
    pdf.raw_page(&format!("/Contents {content} {entries}"));
    pdf
}

/// Zlib data that expands to `mebibytes` of `byte`, made by repeating one block.
fn bomb(byte: u8, mebibytes: usize) -> Vec<u8> {
    let mut block = Vec::with_capacity(MIB);
    let mut deflater = flate2::Compress::new(flate2::Compression::default(), false);
    deflater.compress_vec(&vec![byte; MIB], &mut block, flate2::FlushCompress::Full).unwrap();
    [&b"\x78\x9c"[..], &block.repeat(mebibytes)].concat()
}
