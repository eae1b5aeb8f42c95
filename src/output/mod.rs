//! The result's types, and writers that stream it as JSON, text, Markdown, CSV or HTML.

mod content;
mod csv;
mod inspect;
pub(crate) mod json;
pub mod markdown;
pub mod records;
mod report;
mod spool;
mod types;
mod warnings;
mod writer;

use std::io;
use std::ops::{ControlFlow, Range};

pub use self::content::PageContent;
pub use self::inspect::Inspector;
pub use self::report::Summary;
pub(crate) use self::report::{Report, shortened, too_long};
pub use self::types::{
    Attachment, Block, BlockKind, Cell, Extraction, Match, MatchKind, Metadata, OutlineEntry, OutlineKind, PageDetail,
    Table,
};
pub use self::warnings::{Notice, Warning, WarningCode};
pub use self::writer::{Format, Options, Writer};
use crate::document::Structure;
use crate::geometry::Rect;
use crate::page::Page;
use crate::{Error, ErrorCode, Result};

/// What is known of a document before its pages are read.
#[derive(Debug, Clone, Default)]
pub struct DocumentInfo {
    /// Of the whole file.
    pub page_count: usize,
    /// In bytes.
    pub file_size: u64,
    /// The zero-based pages that will follow.
    pub page_range: Range<usize>,
    /// Those of `page_range` that will not.
    pub skipped: Vec<Range<usize>>,
    /// Whether this is no PDF but an attached text, whose pages are only its parts, with nothing between them.
    pub is_text: bool,
    /// As the file states it.
    pub title: Option<String>,
    /// As the file states it.
    pub author: Option<String>,
    /// RFC 3339.
    pub created: Option<String>,
    /// RFC 3339.
    pub modified: Option<String>,
    /// The embedded files.
    pub attachments: Vec<Attachment>,
    /// Whether there are too many to list them all.
    pub more_attachments: bool,
    /// Those of the notices for [`Sink::end`] that are known already.
    pub notices: Vec<Notice>,
}

/// One page on its way to a [`Sink`].
#[derive(Debug, Clone, Default)]
pub struct ExtractedPage {
    /// Counted from 1.
    pub number: usize,
    /// Its text, blocks and tables.
    pub page: Page,
    /// What it lacks, or may have wrong.
    pub notices: Vec<Notice>,
    /// Empty unless the sink wants it.
    pub structure: Structure,
    /// Present when the sink wants it.
    pub hidden_text: Option<String>,
    /// Present when the sink wants them.
    pub marks: Option<Box<crate::content::Marks>>,
    /// Present when the page was read by OCR. Its marks, blocks and cells may then be in a space of their own.
    pub recognition: Option<Box<crate::ocr::Recognition>>,
}

impl ExtractedPage {
    /// The width and height of the page as it is displayed.
    fn displayed_size(&self) -> [f32; 2] {
        self.recognition.as_ref().map_or([self.page.width, self.page.height], |recognition| recognition.displayed)
    }

    /// Where a block or a cell is on the page as it is displayed, and how sure OCR is of the text in it.
    fn locate(&self, rect: Rect) -> (Rect, Option<f32>) {
        self.recognition.as_ref().map_or((rect, None), |it| (it.to_page.bounds(rect), Some(it.confidence_in(rect))))
    }
}

/// What a [`Sink`] needs besides the page itself.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wants {
    /// With this, pages reach the sink some way behind the run.
    pub structure: bool,
    /// The text that no reader sees.
    pub hidden_text: bool,
    /// The glyphs and rules that the page was made from.
    pub marks: bool,
    /// Whether it would rather have the first pages than an error, when scans take all the time.
    pub may_end_early: bool,
}

/// Takes a document's pages in order, as they are finished.
pub trait Sink {
    /// What to work out for each page.
    fn wants(&self) -> Wants;

    /// Called once the document is open, before any page.
    fn begin(&mut self, info: &DocumentInfo) -> Result<()>;

    /// Called before OCR starts on pages, which then take a second each.
    fn expect_scans(&mut self) -> Result<()> {
        Ok(())
    }

    /// `Break` ends the run early, and is no error.
    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>>;

    /// Called in place of [`Sink::page`] when there was no time for the page with this `number`, if the sink
    /// [may end early](Wants::may_end_early).
    fn end_before(&mut self, number: usize) -> Result<()> {
        Err(ErrorCode::Timeout.because(format!("there was no time for page {number}")))
    }

    /// Called after the last page, with what concerns the whole document.
    fn end(&mut self, notices: &[Notice]) -> Result<()>;
}

/// A failure to write, which is our own [`Error`] when the destination refused with one.
fn write_failed(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| {
        ErrorCode::Internal.because(format!("cannot write the result: {error}")).with_source(error)
    })
}
