//! Extracts text and tables from PDFs, page-parallel and within a memory budget.
//!
//! An [`Extractor`] holds the threads, the memory budget and the storage clients of a process: make one from
//! [`Resources`] and share it. Give it a [`Source`], a [`Selection`] of pages and the [`Options`] of the result.
//!
//! ```
//! use pdf_parser::{Extractor, Options, Resources, Selection, Source};
//!
//! let extractor = Extractor::new(Resources::default())?;
//! let source = Source::parse("fixtures/invoice.pdf")?;
//! let result = extractor.extract(&source, &Selection::default(), Options::default())?;
//! assert_eq!(result.tables[0].headers.last().unwrap(), "Amount");
//! # Ok::<(), pdf_parser::Error>(())
//! ```
//!
//! | Method | Gives |
//! |---|---|
//! | [`Extractor::extract`] | The whole [`Extraction`], in memory |
//! | [`Extractor::stream`] | Each [`PageContent`] as it is finished, within the budget however long the document is |
//! | [`Extractor::write`] | The same as bytes, in any [`Format`] |
//! | [`Extractor::look_up`] | The outline, or the passages that match a query |
//!
//! All block, so async callers run them on a blocking thread, and stop them with a [`Cancellation`].
//!
//! An [`Error`] has an [`ErrorCode`], which says whether to try again. What costs only part of a
//! document is a [`Warning`] in its result.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `gcs` | Sources in Google Cloud Storage |
//! | `ocr` (default) | Reading scans |
//! | `mimalloc` | Keeps what that allocator holds back within the budget, if it is your program's |
//! | `cli` (default) | The program, with its service and backfills. It includes `gcs` and `mimalloc` |
//!
//! With `default-features = false` and none of these, files and bytes are read with no network code or async runtime.

// The stages have parts that only the program calls, so dead code is judged with the whole of that.
#![cfg_attr(not(all(feature = "cli", feature = "ocr")), allow(dead_code, unused_imports))]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
mod cli;
mod deadline;
mod error;
mod evidence;
mod extract;
mod layout;
mod lookup;
mod ocr;
mod output;
#[cfg(feature = "cli")]
mod server;
mod setters;
#[cfg(feature = "cli")]
mod skill;
mod source;
mod text;

// These have no part in the API, but the lints would take what `internals` reaches of them for one.
#[allow(missing_docs, missing_debug_implementations)]
mod budget;
mod bytewise;
#[allow(missing_docs, missing_debug_implementations)]
mod content;
#[allow(missing_docs, missing_debug_implementations)]
mod document;
#[allow(missing_docs, missing_debug_implementations)]
mod font;
#[allow(missing_docs, missing_debug_implementations)]
mod geometry;
#[allow(missing_docs, missing_debug_implementations)]
mod limits;
#[allow(missing_docs, missing_debug_implementations)]
mod page;
#[allow(missing_docs, missing_debug_implementations)]
mod pdf;
#[allow(missing_docs, missing_debug_implementations)]
mod table;

pub use deadline::Cancellation;
pub use error::{Error, ErrorCode, Result};
pub use extract::{Extractor, Resources, Selection};
pub use lookup::Lookup;
pub use ocr::Ocr;
pub use output::records::{Record, RecordCell, RecordKind, TablePart};
pub use output::{
    Attachment, Block, BlockKind, Cell, Extraction, Format, Match, MatchKind, Metadata, Options, OutlineEntry,
    OutlineKind, PageContent, PageDetail, Summary, Table, Warning, WarningCode,
};
pub use source::{Source, Storage};

/// What the program, the tests, the benchmarks and the fuzz targets need besides the API. Any release may change it.
#[doc(hidden)]
pub mod internals {
    pub use crate::budget::{Allowance, Budget};
    #[cfg(feature = "cli")]
    pub use crate::cli::run as run_program;
    pub use crate::content::{Findings, Marks, Origin, PageReader, Run, Scratch};
    pub use crate::deadline::Deadline;
    pub use crate::document::{Analysis, Declarations, Element, Passage, Role, Structure, TableHead};
    pub use crate::font::{Fonts, clean};
    pub use crate::geometry::{Direction, Rect};
    pub use crate::limits::{FORM_CALLS, FORM_DEPTH, GLYPHS, NESTING, OPERATORS, RULES, SAVED_STATES};
    pub use crate::output::{DocumentInfo, ExtractedPage, Notice, Sink, Wants, Writer};
    pub use crate::page::{Block, BlockKind, Breaks, Cell, Composer, Page, Table};
    pub use crate::pdf::lexer::Lexer;
    pub use crate::pdf::{Document, Object, PageObject, Pages, Resolved};
    #[cfg(feature = "cli")]
    pub use crate::skill::schema::{input as input_schema, output as output_schema};
    pub use crate::source::ByteSource;
}
