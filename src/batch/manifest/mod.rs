//! Reads lists of documents: one path or URL a line, or a table that has a column of them.

mod lines;
mod row;
mod shape;

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use self::lines::Lines;
use self::row::Columns;
pub(super) use self::shape::NAME_COLUMN;
use self::shape::{Shape, likelihood};
use super::named_source::{NamedSource, is_pdf};
use crate::source::{Source, absolute};
use crate::{ErrorCode, Result};

/// How far to look for the header, and for the quote that ends a cell of several lines.
const LINES_AHEAD: usize = 100;
/// No path or URL is longer.
const LONGEST_SOURCE: usize = 4096;

pub(super) fn read(text: impl Read, manifest: &Source, mut each: impl FnMut(NamedSource) -> Result<()>) -> Result<()> {
    let mut lines = Lines::new(text, manifest);
    let shape = Shape::of(lines.peek(LINES_AHEAD)?);
    lines.advance(shape.heading_lines);
    let mut is_empty = true;
    while let Some((row, line_count)) = peek_row(&mut lines, &shape)? {
        let document = document_in(&row, &shape).map_err(|problem| lines.refuse(lines.taken + 1, problem))?;
        is_empty &= document.is_none();
        document.map_or(Ok(()), &mut each)?;
        lines.advance(line_count);
    }
    // A failed export leaves an empty list, which must not pass for a finished backfill.
    if is_empty {
        return Err(ErrorCode::ValidationError.because(format!("the manifest {manifest} lists no documents")));
    }
    Ok(())
}

/// The next row and the number of its lines. A quoted cell may run over several, but never over another source.
fn peek_row(lines: &mut Lines<impl Read>, shape: &Shape) -> Result<Option<(Columns, usize)>> {
    let split = |text: &str| Columns::of(text, shape.separator);
    let Some(alone) = lines.peek(1)?.first().map(|line| split(line)) else { return Ok(None) };
    for count in (2..=LINES_AHEAD).take_while(|_| alone.is_open) {
        let ahead = lines.peek(count)?;
        if ahead.get(count - 1).is_none_or(|line| likelihood(shape.source(&split(line))) > 0) {
            break;
        }
        let joined = split(&ahead.join("\n"));
        if !joined.is_open {
            return Ok(Some((joined, count)));
        }
    }
    Ok(Some((alone, 1)))
}

/// The document that `row` lists, if it lists one, or what is wrong with the row.
fn document_in(row: &Columns, shape: &Shape) -> Result<Option<NamedSource>, &'static str> {
    let mut document = match (shape.source(row), shape.bucket_column) {
        ("", _) if row.texts.iter().any(|text| text.to_ascii_lowercase().contains(".pdf")) => {
            return Err("names a PDF, but not in the column where the other rows do");
        }
        ("", _) => return Ok(None),
        (source, _) if source.len() > LONGEST_SOURCE => return Err("is no path or URL: is this a list?"),
        (source, None) => document(source),
        // An inventory has every object of its bucket, as a listing does.
        (object, Some(_)) if !is_pdf(object.as_bytes()) => return Ok(None),
        (object, Some(bucket)) => document(&format!("gs://{}/{object}", row.get(bucket))),
    };
    let mut others = row.texts.iter().filter(|text| *text != shape.source(row));
    if let Some(name) = others.find_map(|text| text.strip_prefix(NAME_COLUMN)) {
        document.name = name.into();
    }
    Ok(Some(document))
}

/// A list has no folder that its documents lie below, so a result keeps the whole path that was given.
fn document(line: &str) -> NamedSource {
    let file = |path: &Path| {
        let source = absolute(path)?;
        let leaves_folder = path.components().any(|part| part == Component::ParentDir);
        let parts = if leaves_folder { source.components() } else { path.components() };
        let name: PathBuf = parts.filter(|part| matches!(part, Component::Normal(_))).collect();
        Ok(NamedSource::local(&name, &source))
    };
    let document = Source::parse(line).and_then(|source| match source {
        Source::Object { bucket, name } => Ok(NamedSource::new(&name, format!("gs://{bucket}/{name}"))),
        _ => file(Path::new(line)),
    });
    document.unwrap_or_else(|error| NamedSource::new(line, line.into()).with_problem(error))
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

    fn sources(text: &str) -> Vec<String> {
        parse(text).unwrap().into_iter().map(|[_, source]| source).collect()
    }

    #[test]
    fn a_stray_quote_hides_no_line() {
        for text in [
            "/1.pdf\t\"Project Atlas\n/2.pdf\n/3.pdf\n",
            "/1.pdf\t\"Project Atlas\n/2.pdf\n/3.pdf\ta disk of 5\"\n",
            "/1.pdf\t\"Atlas\" and more\n/2.pdf\t\"\n/3.pdf\t\"",
            "id,project,path\n1,\"Atlas,/1.pdf\n2,,/2.pdf\n3,5\",/3.pdf\n",
        ] {
            assert_eq!(sources(text), ["/1.pdf", "/2.pdf", "/3.pdf"], "{text:?}");
        }
    }

    #[test]
    fn a_spreadsheet_is_read_by_its_column_of_sources() {
        for text in [
            "path\n/a.pdf\n\"/b, \"\"c\"\".pdf\"\n",
            "File name\tOwner\n/a.pdf\tAnn\n/b, \"c\".pdf\tBo\n",
            "/a.pdf,Ann\n\"/b, \"\"c\"\".pdf\",Bo\n",
            "id,path\n1,/a.pdf\n2,\"/b, \"\"c\"\".pdf\"\n,\n",
            "sep=;\nVerträge 2024;;\n\nNr.;Datei;Betrag\n1;/a.pdf;1,5\n2;/b, \"c\".pdf;2,5\n;;4,0\n",
            "note,文件,more\n,/a.pdf,\"two\r\n\r\nlines, see x.pdf\"\n\"two\nlines\",\"/b, \"\"c\"\".pdf\",\n",
        ] {
            assert_eq!(sources(text), ["/a.pdf", "/b, \"c\".pdf"], "{text:?}");
        }
        assert_eq!(sources("title,url\na.pdf,gs://docs/1.pdf\n"), ["gs://docs/1.pdf"]);
    }

    #[test]
    fn what_may_be_a_source_is_never_taken_for_a_header_or_for_columns() {
        assert_eq!(sources("/Smith, Ann.pdf\n/b.pdf"), ["/Smith, Ann.pdf", "/b.pdf"]);
        assert_eq!(sources("/scans/first\tnote\n/b.pdf\tnote"), ["/scans/first", "/b.pdf"]);
        assert_eq!(sources("contract\n/b.pdf").len(), 2);
        assert_eq!(sources("\"/two\nlines.pdf\"\tfailed\tname=a.pdf\n"), ["/two\nlines.pdf"]);
    }

    #[test]
    fn an_inventory_gives_the_pdfs_of_its_buckets() {
        let others = "7,docs,notes.txt,5,\n".repeat(LINES_AHEAD);
        for before in ["", &others] {
            let text =
                format!("project,bucket,name,size,selfLink\n{before}7,docs,a/,0,\n7,docs,a/b.pdf,9,https://x/b.pdf");
            assert_eq!(parse(text).unwrap(), [["a/b.pdf", "gs://docs/a/b.pdf"]]);
        }
        assert_eq!(sources("name,bucket,url\nAnn,overdue,gs://docs/a.pdf"), ["gs://docs/a.pdf"]);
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
        for text in [&b"/a.pdf\n/caf\xe9.pdf\n"[..], b"/a.pdf\r\n/\0b\0.pdf\n", b"1,/a.pdf,x\n,,/b.pdf,x\n"] {
            assert!(parse(text).unwrap_err().message().starts_with("line 2 of"));
        }
    }
}
