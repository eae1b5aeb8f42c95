//! The integration tests, as one binary so that they link once.

mod support;

mod agents;
mod backfill;
mod cases;
mod command_line;
mod content;
mod fonts;
mod formats;
mod hostile;
mod library;
#[cfg(feature = "ocr")]
mod ocr;
mod reader;
mod service;
mod storage;
mod structure;
mod tables;
