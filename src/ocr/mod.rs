//! Reads the pages whose text is only pixels, and gives [`Marks`] for them like those of any other page.
//!
//! `render` makes a picture of the page, the crate `pdf-parser-ocr` finds words and rules in it, and `merge` unites
//! those with the page's real text.

#[cfg(feature = "ocr")]
mod merge;
mod models;
#[cfg(all(feature = "ocr", feature = "cli"))]
mod pull;
#[cfg(feature = "ocr")]
mod reader;
mod recognition;
#[cfg(feature = "ocr")]
mod render;

use serde::Serialize;

pub use self::models::{Models, default_folder};
#[cfg(all(feature = "ocr", feature = "cli"))]
pub use self::pull::{HUB, pull};
#[cfg(feature = "ocr")]
pub use self::reader::OcrReader;
pub use self::recognition::Recognition;
use crate::content::{Findings, Marks};
use crate::geometry::Rect;

/// Which pages are read by OCR.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ocr {
    /// Scans, outlined or unmapped text, and large pictures, if the models are installed
    #[default]
    Auto,
    /// None
    Off,
    /// Every page, in place of its own text
    Force,
}

/// What OCR is to read of a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// All that shows, in place of the page's own text.
    Everything,
    /// All but the real text, which is no more than a stamp.
    Scan,
    /// The pictures on a page of real text.
    Pictures,
}

impl Ocr {
    /// What to read of the page that shows `marks`, if anything.
    pub(crate) fn subject(self, marks: &Marks, findings: &Findings) -> Option<Subject> {
        const MOSTLY: f32 = 0.5;
        const LARGE: f32 = 0.25;
        let pictured = || {
            let area: f32 = marks.images.iter().map(|image| image.area()).sum();
            area.min(Rect::enclosing(marks.images.iter().copied()).area()) / (marks.width * marks.height)
        };
        match self {
            Self::Off => None,
            Self::Force => Some(Subject::Everything),
            Self::Auto if findings.unmapped_share >= MOSTLY => Some(Subject::Everything),
            Self::Auto if findings.needs_ocr => Some(Subject::Scan),
            Self::Auto => (!findings.ocr_layer && pictured() >= LARGE).then_some(Subject::Pictures),
        }
    }
}

/// Without the feature `ocr` there is no reader.
#[cfg(not(feature = "ocr"))]
#[derive(Debug)]
pub enum OcrReader {}

#[cfg(not(feature = "ocr"))]
impl OcrReader {
    pub(crate) fn new(_: Models) -> Option<Self> {
        None
    }

    pub(crate) fn read(&self, _: Task, _: &mut Marks) -> crate::Result<Option<Recognition>> {
        match *self {}
    }
}

/// One page to read.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "ocr"), expect(dead_code))]
pub(crate) struct Task<'a> {
    pub document: &'a crate::pdf::Document,
    pub page: &'a crate::pdf::PageObject,
    pub subject: Subject,
    /// Whether the result is to have [`Recognition::png`].
    pub wants_picture: bool,
    pub allowance: &'a crate::budget::Allowance,
}
