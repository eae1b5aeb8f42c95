//! Every limit on what a file may ask of us. Each is far above what real documents need.

use crate::{Error, ErrorCode, Result};

/// The most of something that one page or document may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limit {
    /// What is counted, as it reads after a number.
    pub name: &'static str,
    /// The largest count that is accepted.
    pub max: usize,
}

impl Limit {
    /// Fails with [`Limit::exceeded`] when `count` is past the limit.
    #[inline]
    pub fn check(self, count: usize) -> Result<()> {
        if count > self.max { Err(self.exceeded()) } else { Ok(()) }
    }

    /// The error that names this limit and its setting.
    #[cold]
    pub fn exceeded(self) -> Error {
        ErrorCode::LimitExceeded.because(format!("passed the limit of {} {}", self.max, self.name))
    }
}

// File structure

pub const NESTING: Limit = Limit { name: "nested arrays and dictionaries", max: 100 };
pub const OBJECTS: Limit = Limit { name: "objects in a file", max: 8_388_607 };
pub const PAGES: Limit = Limit { name: "pages in a file", max: 1_000_000 };
pub const PAGE_TREE_DEPTH: Limit = Limit { name: "levels in the page tree", max: 1_000 };
pub const XREF_SECTIONS: Limit = Limit { name: "cross-reference sections in a file", max: 10_000 };
pub const FILTERS: Limit = Limit { name: "filters on a stream", max: 16 };
pub const STREAM_BYTES: Limit = Limit { name: "decoded bytes in a stream", max: 64 << 20 };
pub const READ_BYTES: Limit = Limit { name: "bytes parsed and decoded for a page", max: 256 << 20 };
pub const ATTACHMENTS: Limit = Limit { name: "embedded files in a file", max: 1_000 };

// Fonts

pub const CMAP_RANGES: Limit = Limit { name: "ranges in a CMap", max: 200_000 };
pub const WIDTH_RANGES: Limit = Limit { name: "width ranges in a font", max: 200_000 };

// Page content

pub const OPERATORS: Limit = Limit { name: "operators on a page", max: 20_000_000 };
pub const SAVED_STATES: Limit = Limit { name: "nested graphics states", max: 10_000 };
pub const FORM_DEPTH: Limit = Limit { name: "nested forms", max: 32 };
pub const FORM_CALLS: Limit = Limit { name: "form calls on a page", max: 200_000 };
pub const GLYPHS: Limit = Limit { name: "glyphs on a page", max: 250_000 };
pub const RULES: Limit = Limit { name: "rules and fills on a page", max: 200_000 };

// Tables

pub const CELLS: Limit = Limit { name: "table cells on a page", max: 100_000 };
pub const COLUMNS: Limit = Limit { name: "columns in a table", max: 500 };
pub const RULE_PAIRS: Limit = Limit { name: "pairs of rules compared on a page", max: 20_000_000 };
pub const TABLE_REGIONS: Limit = Limit { name: "regions examined for tables on a page", max: 2_000 };

// OCR

pub const IMAGE_PIXELS: Limit = Limit { name: "pixels in an image", max: 150_000_000 };

// Service

pub const REQUEST_BYTES: Limit = Limit { name: "bytes in a request", max: 64 << 10 };
pub const QUERY_TERMS: Limit = Limit { name: "different words in a query", max: 64 };
