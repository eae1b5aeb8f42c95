//! One record, and its line of JSON.

use std::sync::Arc;

use serde::Serialize;

use crate::document::TableHead;
use crate::output::WarningCode;
use crate::output::json::Json;

/// What a warehouse's `NUMERIC` holds before and after the point. One value past that would fail a whole load.
const MOST_DIGITS: (usize, usize) = (29, 9);

/// A piece of a document, small enough to embed, with what is needed to cite it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Record {
    /// The document's absolute path or `gs://` URL, and `-` for standard input or bytes in memory.
    pub source: Arc<str>,
    /// Its place among the document's records, counted from 0.
    pub index: usize,
    /// What it holds.
    pub kind: RecordKind,
    /// The titles of the headings that enclose it, the outermost first.
    pub section: Arc<[String]>,
    /// Counted from 1.
    pub pages: Vec<usize>,
    /// Those of its pages and of its document. One that only the end of a run shows is on the last record alone.
    pub warnings: Vec<WarningCode>,
    /// Markdown.
    pub text: String,
    /// Present when the kind is [`RecordKind::Table`].
    pub table: Option<TablePart>,
}

/// What a [`Record`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RecordKind {
    /// Paragraphs and lists, perhaps under their heading.
    Text,
    /// Some rows of a table.
    Table,
    /// Nothing: it stands for a page or a document that gave no text.
    Empty,
}

/// The rows of a table that one [`Record`] holds.
#[derive(Debug, Clone)]
pub struct TablePart {
    index: usize,
    head: Arc<TableHead>,
    columns: usize,
    /// The text and then the value of each cell, row by row. A table has too many cells for a string each.
    contents: String,
    /// Where in `contents` each cell's text and its value end.
    ends: Vec<[usize; 2]>,
}

/// One cell of a [`TablePart`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordCell<'a> {
    /// As it is printed.
    pub text: &'a str,
    /// Its amount as a plain decimal, such as `-1234.56`.
    pub value: Option<&'a str>,
}

impl TablePart {
    pub(super) fn new(index: usize, head: Arc<TableHead>, columns: usize) -> Self {
        Self { index, head, columns, contents: String::new(), ends: Vec::new() }
    }

    /// Another part of the same table, with no rows yet.
    pub(super) fn sequel(&self) -> Self {
        Self::new(self.index, self.head.clone(), self.columns)
    }

    /// One for each column, even when there is no header.
    pub(super) fn column_titles(&self) -> &[String] {
        &self.head.headers
    }

    pub(super) fn push_cell(&mut self, text: &str, value: Option<&str>) {
        let fits = |value: &&str| {
            let (units, fraction) = value.split_once('.').unwrap_or((value, ""));
            units.len() <= MOST_DIGITS.0 && fraction.len() <= MOST_DIGITS.1
        };
        self.ends.push([text, value.filter(fits).unwrap_or_default()].map(|part| {
            self.contents.push_str(part);
            self.contents.len()
        }));
    }

    /// Which of the document's tables this is part of, counted from 0 as in [`crate::Extraction::tables`].
    pub fn index(&self) -> usize {
        self.index
    }

    /// The table's title or unit line.
    pub fn caption(&self) -> Option<&str> {
        self.head.caption.as_deref()
    }

    /// One for each column, or none when the table has no header.
    pub fn headers(&self) -> &[String] {
        if self.head.headers.iter().all(String::is_empty) { &[] } else { &self.head.headers }
    }

    /// Each has a cell for every column. A merged cell is in its first position.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = RecordCell<'_>>> {
        let width = self.columns.max(1);
        (0..self.ends.len()).step_by(width).map(move |first| (first..first + width).map(|index| self.cell(index)))
    }

    fn cell(&self, index: usize) -> RecordCell<'_> {
        let (start, [middle, end]) = (index.checked_sub(1).map_or(0, |before| self.ends[before][1]), self.ends[index]);
        RecordCell { text: &self.contents[start..middle], value: (middle < end).then(|| &self.contents[middle..end]) }
    }

    fn write(&self, json: &mut Json) {
        json.raw(r#","table":{"index":"#).value(&self.index);
        if let Some(caption) = self.caption() {
            json.raw(r#","caption":"#).string(caption);
        }
        json.raw(r#","headers":"#).value(&self.headers()).raw(r#","rows":"#).list(self.rows(), |json, cells| {
            json.raw(r#"{"cells":"#).list(cells, |json, RecordCell { text, value }| {
                json.raw(r#"{"text":"#).string(text);
                if let Some(value) = value {
                    json.raw(r#","value":""#).raw(value).raw("\"");
                }
                json.raw("}");
            });
            json.raw("}");
        });
        json.raw("}");
    }
}

impl Record {
    /// Appends it to `out` as one line of JSON.
    pub(in crate::output) fn write_line(&self, out: &mut Vec<u8>) {
        let mut json = Json(std::mem::take(out));
        json.raw(r#"{"source":"#).string(&self.source).raw(concat!(r#","parser":""#, env!("CARGO_PKG_VERSION"), "\""));
        json.raw(r#","index":"#).value(&self.index).raw(r#","kind":"#).value(&self.kind);
        json.raw(r#","section":"#).list(self.section.iter(), |json, title| _ = json.string(title));
        json.raw(r#","pages":"#).value(&self.pages).raw(r#","warnings":"#).value(&self.warnings);
        json.raw(r#","text":"#).string(&self.text);
        self.table.iter().for_each(|table| table.write(&mut json));
        json.raw("}\n");
        *out = json.0;
    }

    /// It as text alone, with any table in its Markdown.
    pub(in crate::output) fn without_table(self) -> Self {
        if self.table.is_some() { Self { kind: RecordKind::Text, table: None, ..self } } else { self }
    }

    pub(super) fn warn(&mut self, codes: impl IntoIterator<Item = WarningCode>) {
        self.warnings.extend(codes);
        self.warnings.sort_unstable();
        self.warnings.dedup();
    }
}
