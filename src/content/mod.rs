//! Runs a page's operators, and keeps the glyphs, rules and image boxes that a reader would see.

mod marks;

pub use marks::{Fill, Glyph, Marks, Origin, Run, Style};

use crate::budget::Allowance;
use crate::pdf::{Document, PageObject};
use crate::{Error, Result};

/// Reads the pages of one document, from any thread, and keeps what they share: fonts, layers, form defaults.
pub struct PageReader<'d> {
    _document: &'d Document,
}

/// The buffers that one thread reuses from page to page.
#[derive(Default)]
pub struct Scratch {
    /// The page that was read last.
    pub marks: Marks,
}

/// What a caller should know about a page besides its marks.
#[derive(Debug, Default)]
pub struct Findings {
    /// The page is a scan, or its text is drawn as outlines.
    pub needs_ocr: bool,
    /// Its text is someone's OCR of a scan.
    pub ocr_layer: bool,
    /// Some visible glyph is U+FFFD.
    pub unmapped_text: bool,
    /// Text other than spaces was left out as hidden.
    pub hidden_text: bool,
    /// The first damage that was met, and any limit that cut the page short.
    pub faults: Vec<Error>,
}

impl<'d> PageReader<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self { _document: document }
    }

    /// Replaces `scratch.marks` with those of `page`. Damage costs only the part that is damaged, and is among
    /// the findings; an error is one that ends the whole document.
    pub fn read(&self, _page: &PageObject, _scratch: &mut Scratch, _allowance: &Allowance) -> Result<Findings> {
        todo!()
    }
}
