//! A document as records: short pieces of Markdown that each know their source, section and pages.
//!
//! The `cutter` takes pages and rejoins the paragraphs that cross them. The `packer` fills records with paragraphs
//! and rows, and asks `split` where to end one that is too long.

mod bigquery;
mod cutter;
mod packer;
mod record;
mod split;

pub use self::bigquery::bigquery_schema;
pub(crate) use self::cutter::Cutter;
pub use self::cutter::{DEFAULT_CHUNK_SIZE, SMALLEST_CHUNK_SIZE};
pub use self::record::{Record, RecordCell, RecordKind, TablePart};
