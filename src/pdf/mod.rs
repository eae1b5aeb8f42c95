//! The file format: a lazy reader that parses only the objects that it is asked for.
//!
//! A [`Document`] reads bytes through a `File`, finds objects with a cross-reference `XrefTable`, and keeps those it has
//! parsed in a bounded `Cache`. When the table is wrong, a `FileScan` of the whole file takes its place.

mod attachments;
mod cache;
mod codec;
mod crypt;
mod declarations;
mod dictionary;
mod document;
mod excerpt;
mod file;
mod filter;
mod hole;
mod info;
pub mod lexer;
mod object;
mod object_stream;
mod open;
mod page;
mod page_tree;
mod parser;
mod prefetch;
mod scan;
mod stream;
mod table;
mod xref;

pub use dictionary::{Dictionary, Name};
pub use document::Document;
pub use excerpt::{Excerpt, ImageSize};
pub(crate) use info::Info;
pub use info::{is_invisible, text_string};
pub use object::{Object, ObjectId, Resolved, Stream, is_garbled, items, one_or_many};
pub use page::PageObject;
pub use page_tree::Pages;

use crate::{Error, ErrorCode, Result};

#[cold]
fn corrupt(message: impl Into<String>) -> Error {
    ErrorCode::CorruptPdf.because(message)
}

/// Turns damage into `None`, for what a document can do without. Any other error still ends it.
pub(crate) fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.code() == ErrorCode::CorruptPdf => Ok(None),
        Err(error) => Err(error),
    }
}
