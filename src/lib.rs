//! Extracts text and tables from PDFs, page-parallel and within a memory budget.

pub mod budget;
pub mod deadline;
pub mod error;
pub mod geometry;
pub mod limits;

pub mod batch;
pub mod cli;
pub mod content;
pub mod extract;
pub mod font;
pub mod layout;
pub mod output;
pub mod page;
pub mod pdf;
pub mod server;
pub mod skill;
pub mod source;
pub mod table;

pub use error::{Error, ErrorCode, Result};
