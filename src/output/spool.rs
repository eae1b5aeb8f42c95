//! Holds the parts of a result whose turn has not come.
//!
//! `tempfile::SpooledTempFile` would do for a result that may go to disk. The service's may not, and are counted once in
//! the budget: a single buffer would be held twice while it grows, and again while it is copied out.

use std::fs::File;
use std::io::{self, Seek, Write};

/// Chunks stay small, so that growing never copies much and draining gives memory back as it goes.
const CHUNK: usize = 64 << 10;
const CHUNKS_IN_MEMORY: usize = 8;

/// Bytes in waiting: in memory at first, and in a temporary file once there are many.
pub(super) struct Spool {
    may_overflow: bool,
    /// The earliest bytes.
    file: Option<File>,
    chunks: Vec<Vec<u8>>,
}

impl Spool {
    pub fn new(may_overflow: bool) -> Self {
        Self { may_overflow, file: None, chunks: Vec::new() }
    }

    /// Moves everything to `out`.
    pub fn drain_into(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(mut file) = self.file.take() {
            file.rewind()?;
            io::copy(&mut io::BufReader::with_capacity(CHUNK, file), out)?;
        }
        self.chunks.drain(..).try_for_each(|chunk| out.write_all(&chunk))
    }

    fn overflow(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        self.chunks.drain(..).try_for_each(|chunk| file.write_all(&chunk))
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.may_overflow && self.chunks.len() > CHUNKS_IN_MEMORY {
            self.overflow().map_err(|error| {
                let folder = tempfile::env::temp_dir();
                io::Error::other(format!("no temporary file in {} (set TMPDIR): {error}", folder.display()))
            })?;
        }
        if self.chunks.last().is_none_or(|last| last.len() == CHUNK) {
            self.chunks.push(Vec::new());
        }
        let last = self.chunks.len() - 1;
        let chunk = &mut self.chunks[last];
        let taken = bytes.len().min(CHUNK - chunk.len());
        let room = if last == 0 { (chunk.len() + taken).next_power_of_two() } else { CHUNK };
        chunk.reserve_exact(room - chunk.len());
        chunk.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
