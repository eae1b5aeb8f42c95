//! What reading a page has brought to light.

use std::sync::Arc;

use crate::geometry::Rect;
use crate::{Error, Result};

/// What a caller should know about a page besides its marks.
#[derive(Debug, Default)]
pub struct Findings {
    /// The page is a scan, or its text is drawn as outlines.
    pub needs_ocr: bool,
    /// Its text is someone's OCR of a scan.
    pub ocr_layer: bool,
    /// The share of its visible glyphs, from 0 to 1, that have no known text and are U+FFFD.
    pub unmapped_share: f32,
    /// Text other than spaces was left out as hidden.
    pub hidden_text: bool,
    /// Its links, if the reader wants them.
    pub links: Vec<Link>,
    /// The first damage that was met, and any limit that cut the page short.
    pub faults: Vec<Error>,
}

/// An area of the page that leads to an address.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// In page space.
    pub rect: Rect,
    /// An `http`, `https` or `mailto` address.
    pub target: Arc<str>,
}

impl Findings {
    /// How much of the page is unmapped, if any is. The steps are few, so that like pages share one warning.
    pub fn unmapped_extent(&self) -> Option<&'static str> {
        Some(match self.unmapped_share {
            0.5.. => "50% or more of the page's text",
            0.1.. => "10% to 50% of the page's text",
            0.01.. => "1% to 10% of the page's text",
            0.0 => return None,
            _ => "under 1% of the page's text",
        })
    }

    /// Notes a fault that costs only part of the page, and passes on any other.
    pub(super) fn tolerate<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.is_local_to_page() => {
                self.note(error);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    #[cold]
    pub(super) fn note(&mut self, fault: Error) {
        if self.faults.iter().all(|known| known.code() != fault.code()) {
            self.faults.push(fault);
        }
    }
}
