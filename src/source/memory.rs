//! Documents, and ends of documents, that are held in memory.

use std::ops::Range;

use bytes::Bytes;

use super::ByteSource;
use crate::budget::Reservation;
use crate::{ErrorCode, Result};

/// The last bytes of a document. When they are all of it, this is a whole [`ByteSource`].
pub(super) struct InMemory {
    bytes: Bytes,
    /// Where `bytes` begin in the document.
    start: u64,
    _reservation: Option<Reservation>,
}

impl InMemory {
    /// A whole document that someone else has accounted for.
    pub fn borrowed(bytes: Bytes) -> Self {
        Self { bytes, start: 0, _reservation: None }
    }

    pub fn new(bytes: Bytes, start: u64, reservation: Reservation) -> Self {
        Self { bytes, start, _reservation: Some(reservation) }
    }

    /// The bytes of `range` if they are here, and `None` if they must be read.
    pub fn get(&self, range: &Range<u64>) -> Result<Option<Bytes>> {
        if range.start > range.end || range.end > self.size() {
            return Err(ErrorCode::CorruptPdf.because(format!("bytes {range:?} lie outside the file")));
        }
        if range.is_empty() {
            return Ok(Some(Bytes::new()));
        }
        let offset = |position: u64| (position - self.start) as usize;
        Ok((range.start >= self.start).then(|| self.bytes.slice(offset(range.start)..offset(range.end))))
    }
}

impl ByteSource for InMemory {
    fn size(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    fn read(&self, range: Range<u64>) -> Result<Bytes> {
        self.get(&range)?.ok_or_else(|| ErrorCode::Internal.because("only the end of the file is in memory"))
    }

    fn tail(&self) -> Bytes {
        self.bytes.clone()
    }
}
