//! A document's bytes by range, wherever they are kept.

use std::ops::Range;
use std::path::PathBuf;

use bytes::Bytes;

use crate::Result;
use crate::budget::Budget;
use crate::deadline::Deadline;

/// Where a PDF is.
#[derive(Debug, Clone)]
pub enum Source {
    /// A file on this machine.
    File(PathBuf),
    /// An object in Google Cloud Storage, its name taken literally.
    Object { bucket: String, name: String },
    /// Bytes that the caller already holds, and has accounted for.
    Memory(Bytes),
}

/// One version of a document, readable in any order from any thread.
pub trait ByteSource: Send + Sync {
    /// The length of the whole document.
    fn size(&self) -> u64;

    /// Reads `range`, which lies within the document.
    fn read(&self, range: Range<u64>) -> Result<Bytes>;

    /// Reads all of `ranges` in one round trip.
    fn read_many(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        ranges.iter().map(|range| self.read(range.clone())).collect()
    }

    /// The end of the document, or all of it, that is in memory since it was opened and costs nothing to read.
    fn tail(&self) -> Bytes;

    /// Whether a read is a network round trip, and so worth planning ahead.
    fn is_remote(&self) -> bool {
        false
    }
}

/// Opens sources, and keeps the clients and connections that they share.
#[derive(Default)]
pub struct Storage;

impl Storage {
    /// Opens `source`. Reads of the result block the calling thread, and end at `deadline`.
    pub fn open(&self, _source: &Source, _budget: &Budget, _deadline: &Deadline) -> Result<Box<dyn ByteSource>> {
        todo!()
    }
}
