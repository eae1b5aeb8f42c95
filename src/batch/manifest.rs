//! Reads lists of documents: one path or URL a line, then optional columns after tabs.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use super::document::Document;
use super::inputs::absolute;
use crate::source::{Source, io_error};
use crate::{ErrorCode, Result};

/// Begins the column that chooses a result's name.
pub(super) const NAME_COLUMN: &str = "name=";

/// No path or URL is longer.
const LONGEST_SOURCE: usize = 4096;

pub(super) fn read(text: impl Read, manifest: &Source, mut each: impl FnMut(Document) -> Result<()>) -> Result<()> {
    let refuse = |position: Option<&csv::Position>, problem: &str| {
        let line = position.map_or(0, csv::Position::line);
        ErrorCode::ValidationError.because(format!("line {line} of the manifest {manifest} {problem}"))
    };
    let mut is_empty = true;
    let mut format = csv::ReaderBuilder::new();
    for row in
        format.delimiter(b'\t').has_headers(false).flexible(true).from_reader(DecodeReaderBytes::new(text)).records()
    {
        let row = row.map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => io_error(manifest, error),
            _ => refuse(error.position(), "is not UTF-8 text: save the list as UTF-8"),
        })?;
        let mut columns = row.iter().map(tidy).filter(|column| !column.is_empty());
        let Some(source) = columns.next() else { continue };
        if source.len() > LONGEST_SOURCE || source.contains('\0') {
            return Err(refuse(row.position(), "is no path or URL: is this a list, and is every quote closed?"));
        }
        let mut document = document(source)?;
        if let Some(name) = columns.find_map(|column| column.strip_prefix(NAME_COLUMN)) {
            document.name = name.into();
        }
        each(document)?;
        is_empty = false;
    }
    // A failed export leaves an empty list, which must not pass for a finished backfill.
    if is_empty {
        return Err(ErrorCode::ValidationError.because(format!("the manifest {manifest} lists no documents")));
    }
    Ok(())
}

/// Drops what surrounds a path that was pasted: spaces, invisible marks and quotes.
fn tidy(column: &str) -> &str {
    let is_stray = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{202a}');
    let column = column.trim_matches(is_stray);
    let unquoted = ['"', '\''].iter().find_map(|&quote| column.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(column)
}

/// A list has no folder that its documents lie below, so a result keeps the whole path that was given.
fn document(line: &str) -> Result<Document> {
    let file = |path: &Path| {
        let source = absolute(path)?;
        let leaves_folder = path.components().any(|part| part == Component::ParentDir);
        let parts = if leaves_folder { source.components() } else { path.components() };
        let name: PathBuf = parts.filter(|part| matches!(part, Component::Normal(_))).collect();
        Ok(Document::local(&name, &source))
    };
    match Source::parse(line) {
        Ok(Source::Object { bucket, name }) => Ok(Document::new(&name, format!("gs://{bucket}/{name}"))),
        Ok(_) => file(Path::new(line)),
        Err(error) => Ok(Document::new(line, line.into()).with_problem(error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: impl AsRef<[u8]>) -> Result<Vec<[String; 2]>> {
        let mut documents = Vec::new();
        read(text.as_ref(), &Source::Stdin, |document| {
            documents.push([document.name, document.source]);
            Ok(())
        })?;
        Ok(documents)
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        let clean = "gs://docs/a/年报 #1.pdf\n/data/b, c.PDF\n";
        let expected = [["a/年报 #1.pdf", "gs://docs/a/年报 #1.pdf"], ["data/b, c.PDF", "/data/b, c.PDF"]];
        let utf16 = [0xfeff].into_iter().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(parse(utf16.collect::<Vec<_>>()).unwrap(), expected);
        for text in [
            clean,
            clean.trim(),
            &format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            &clean.replace('\n', "\r"),
            &clean.replace('\n', " \u{a0}\t\n\n \n\t"),
            "\"gs://docs/a/年报 #1.pdf\"\n \"/data/b, c.PDF\"\n\x1a",
        ] {
            assert_eq!(parse(text).unwrap(), expected, "{text:?}");
        }
    }

    #[test]
    fn an_empty_list_is_refused() {
        assert!(parse(" \r\n").unwrap_err().message().ends_with("lists no documents"));
    }

    #[test]
    fn a_column_can_name_the_result() {
        assert_eq!(parse("/a/b.pdf\tfailed\tname=x/y.pdf\tmore").unwrap(), [["x/y.pdf", "/a/b.pdf"]]);
    }

    #[test]
    fn what_is_no_list_is_refused_with_its_line() {
        for text in [&b"/a.pdf\n/caf\xe9.pdf\n"[..], b"/a.pdf\n/\0b\0.pdf\n"] {
            assert!(parse(text).unwrap_err().message().starts_with("line 2 of"));
        }
    }
}
