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

// The stages have parts that only the program calls, so dead code is judged with the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod batch;
mod error;
mod evidence;
mod layout;
mod lookup;
mod ocr;
#[cfg(feature = "cli")]
mod server;
mod table;
mod text;

// The stages are open to the binary, the benchmarks and the tests. They are no part of the API.
#[doc(hidden)]
pub mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod content;
#[doc(hidden)]
pub mod deadline;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod extract;
#[doc(hidden)]
pub mod font;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod page;
#[doc(hidden)]
pub mod pdf;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod skill;
#[doc(hidden)]
pub mod source;

#[doc(inline)]
pub use deadline::Cancellation;
pub use error::{Error, ErrorCode, Result};
#[doc(inline)]
pub use extract::{Extractor, Resources, Selection};
pub use lookup::Lookup;
pub use ocr::Ocr;
#[doc(inline)]
pub use output::records::{Record, RecordCell, RecordKind, TablePart};
#[doc(inline)]
pub use output::{
    Attachment, Block, BlockKind, Cell, Extraction, Format, Match, MatchKind, Metadata, Options, OutlineEntry,
    OutlineKind, PageContent, PageDetail, Summary, Table, Warning, WarningCode,
};
#[doc(inline)]
pub use source::{Source, Storage};
