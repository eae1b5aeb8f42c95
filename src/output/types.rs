//! The result as types: the source of the output schema, and what library users read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Warning;
use crate::document::Role;

/// The text and tables of a PDF.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Extraction {
    /// What a reader sees, in reading order, table text included. Plain text has a form feed between pages;
    /// Markdown has a `<!-- page N -->` line before each.
    pub text_content: String,
    /// The tables, in reading order. One that continues on the next page is one table.
    pub tables: Vec<Table>,
    /// The layout of each page. Present with `detail`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pages: Option<Vec<PageDetail>>,
    /// The headings and table captions, in reading order. Present when an outline is asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Vec<OutlineEntry>>,
    /// The passages that answer the query, best first. Present when there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matches: Option<Vec<Match>>,
    /// What the result lacks, or may have wrong.
    pub warnings: Vec<Warning>,
    /// Facts about the file, and about how much of it the result holds.
    pub metadata: Metadata,
}

impl Extraction {
    pub(crate) fn to_json_line(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec(self).expect("plain data serialises");
        json.push(b'\n');
        json
    }
}

/// A table, with every value as it is printed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Table {
    /// One string per column, or none when the table has no header. Stacked header cells are joined top-down.
    pub headers: Vec<String>,
    /// The body, all rows of one width. An empty cell is "", and a merged cell's text is in its first position.
    pub rows: Vec<Vec<String>>,
    /// The pages that it is printed on, counted from 1.
    pub pages: Vec<usize>,
    /// The title or unit line that belongs to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    /// Every printed cell, headers and their repeats included. Present with `detail`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cells: Option<Vec<Cell>>,
}

/// One printed cell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cell {
    /// Counted from 0, header rows included, and running on across pages.
    pub row: usize,
    /// Counted from 0.
    pub col: usize,
    /// The rows that it covers.
    pub row_span: usize,
    /// The columns that it covers.
    pub col_span: usize,
    /// As it is printed, on one line.
    pub text: String,
    /// The amount as a plain decimal, with no unit or scale applied: "-1234.56" for "1.234,56-". Absent unless the
    /// cell is one amount and its table leaves no doubt about the separators.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Counted from 1.
    pub page: usize,
    /// `[x0, y0, x1, y1]` in points from the top left of the page as displayed.
    pub bbox: [f64; 4],
    /// From 0 to 1, that of its least certain character. Present on pages that were read by OCR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

/// The layout of one page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PageDetail {
    /// Counted from 1.
    pub page: usize,
    /// The page's printed number, when that differs from `page`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// In points, as displayed.
    pub width: f64,
    /// In points, as displayed.
    pub height: f64,
    /// In reading order.
    pub blocks: Vec<Block>,
    /// Text that no reader sees. Only the command line and the library give it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_text: Option<String>,
}

/// Lines that belong together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Block {
    /// What it is to a reader. Headers and footers are the running ones.
    pub kind: BlockKind,
    /// A heading's level, from 1 to 6, or a list item's depth, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    /// Its lines as they are printed. Empty for a figure.
    pub text: String,
    /// `[x0, y0, x1, y1]` in points from the top left of the page as displayed.
    pub bbox: [f64; 4],
    /// From 0 to 1, that of its least certain character. Present on pages that were read by OCR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

/// What a block is to a reader. Headers and footers are the running ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlockKind {
    /// The title of a section.
    Heading,
    /// Running text, or an entry in a table of contents.
    Paragraph,
    /// One item, with its marker.
    ListItem,
    /// The text of a table.
    Table,
    /// A running header.
    Header,
    /// A running footer.
    Footer,
    /// A stamp across the page.
    Watermark,
    /// The title of a table or a figure.
    Caption,
    /// A note at the foot of the page.
    Footnote,
    /// A listing.
    Code,
    /// A picture or a drawing.
    Figure,
    /// The numbers of the lines, in the margin.
    LineNumbers,
}

impl From<Role> for BlockKind {
    fn from(role: Role) -> Self {
        match role {
            Role::Heading { .. } => Self::Heading,
            Role::Paragraph | Role::ContentsEntry => Self::Paragraph,
            Role::ListItem { .. } => Self::ListItem,
            Role::Table(_) => Self::Table,
            Role::Header => Self::Header,
            Role::Footer => Self::Footer,
            Role::Watermark => Self::Watermark,
            Role::Caption => Self::Caption,
            Role::Footnote => Self::Footnote,
            Role::Code => Self::Code,
            Role::Figure => Self::Figure,
            Role::LineNumbers => Self::LineNumbers,
        }
    }
}

/// A heading, or the caption of a table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OutlineEntry {
    /// 1 is the outermost. A table is one level below the heading above it.
    pub level: u8,
    /// As it is printed.
    pub title: String,
    /// Counted from 1.
    pub page: usize,
    /// The number that is printed on that page, if it differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What it names.
    pub kind: OutlineKind,
}

/// What an entry of an outline names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OutlineKind {
    /// A section.
    Heading,
    /// A table.
    Table,
}

/// A passage that has words of a query.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Match {
    /// Counted from 1.
    pub page: usize,
    /// The headings that enclose it, the outermost first.
    pub section: Vec<String>,
    /// Where it was found.
    pub kind: MatchKind,
    /// Markdown. Of a table, only the matching rows, under their caption and header. An ellipsis marks a cut.
    pub text: String,
}

/// Where a match was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MatchKind {
    /// In running text.
    Text,
    /// In the rows of a table.
    Table,
}

/// A file that is embedded in the PDF. All of this is as the PDF states it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Attachment {
    /// Give it as `attachment` to read the file. It is only a name, and not safe as a path.
    pub name: String,
    /// Such as text/xml.
    pub media_type: String,
    /// In bytes.
    pub size: u64,
}

/// Facts about the file, and about how much of it the result holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Metadata {
    /// The pages of the whole file.
    pub page_count: usize,
    /// Its bytes divided by 1024, to two decimals.
    pub file_size_kb: f64,
    /// The pages in this result: `[start, end]`, zero-based, end excluded.
    pub page_range: [usize; 2],
    /// The ranges that a list of pages leaves out between its first page and its last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped_pages: Vec<[usize; 2]>,
    /// Whether some of the content is missing. The warnings say what.
    pub degraded: bool,
    /// Present when the response limit cut the result: send it as `page_range` to get the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_page_range: Option<[usize; 2]>,
    /// As the file states it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// As the file states it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created: Option<String>,
    /// RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modified: Option<String>,
    /// The embedded files, if there are any. An e-invoice's XML is one, and is its authoritative form.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// Present when there are too many to list them all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more_attachments: bool,
}
