//! Any source as a stream.

use std::io::{self, Read};

use bytes::{Buf, Bytes};

use super::{ByteSource, SMALL_DOCUMENT};
use crate::Result;

/// Reads the chunks that a function yields. Its errors can be had back with [`io::Error::downcast`].
pub(super) struct ChunkReader<F> {
    next: F,
    chunk: Bytes,
}

impl<F: FnMut() -> Result<Option<Bytes>>> ChunkReader<F> {
    pub fn new(next: F) -> Self {
        Self { next, chunk: Bytes::new() }
    }
}

impl<F: FnMut() -> Result<Option<Bytes>>> Read for ChunkReader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            match (self.next)().map_err(io::Error::other)? {
                Some(chunk) => self.chunk = chunk,
                None => return Ok(0),
            }
        }
        (&mut self.chunk).reader().read(buffer)
    }
}

/// Reads `source` from its start to its end.
pub(crate) fn in_order(source: Box<dyn ByteSource>) -> impl Read {
    let mut position = 0;
    ChunkReader::new(move || {
        let range = position..source.size().min(position + SMALL_DOCUMENT as u64);
        position = range.end;
        (!range.is_empty()).then(|| source.read(range)).transpose()
    })
}
