//! The result's types, and writers that stream it as JSON, text, Markdown, CSV or HTML.

use std::ops::{ControlFlow, Range};

use crate::Result;
use crate::page::Page;

/// What is known of a document before its pages are read.
#[derive(Debug, Clone, Default)]
pub struct DocumentInfo {
    pub page_count: usize,
    pub file_size: u64,
    /// The zero-based pages that will follow.
    pub page_range: Range<usize>,
    pub title: Option<String>,
    pub author: Option<String>,
    /// RFC 3339.
    pub created: Option<String>,
    pub modified: Option<String>,
}

/// The kinds of warning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WarningCode {
    NeedsOcr,
    UnmappedText,
    PageDamaged,
    LimitReached,
    XfaForm,
    Truncated,
    OcrLayer,
    HiddenText,
    Repaired,
}

/// A reason for a warning, on one page or on the whole document.
#[derive(Debug, Clone)]
pub struct Notice {
    pub code: WarningCode,
    /// The particular cause, where the code alone does not say it.
    pub cause: Option<String>,
}

/// One page on its way to a [`Sink`].
#[derive(Debug, Clone, Default)]
pub struct ExtractedPage {
    /// Counted from 1.
    pub number: usize,
    pub page: Page,
    pub notices: Vec<Notice>,
    /// Present when the sink wants it.
    pub hidden_text: Option<String>,
    /// Present when the sink wants them.
    pub marks: Option<Box<crate::content::Marks>>,
}

/// What a [`Sink`] needs besides the page itself.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wants {
    pub hidden_text: bool,
    pub marks: bool,
}

/// Takes a document's pages in order, as they are finished.
pub trait Sink {
    fn wants(&self) -> Wants;

    /// Called once the document is open, before any page.
    fn begin(&mut self, info: &DocumentInfo) -> Result<()>;

    /// `Break` ends the run early, and is no error.
    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>>;

    /// Called after the last page, with what concerns the whole document.
    fn end(&mut self, notices: &[Notice]) -> Result<()>;
}
