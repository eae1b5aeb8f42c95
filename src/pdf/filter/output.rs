//! Where a filter writes: a buffer that cannot grow past the limit or the allowance.

use crate::budget::Allowance;
use crate::{Result, limits};

/// Decoders that work in steps write this much in each.
pub(super) const STEP: usize = 64 << 10;

/// The end of a buffer.
pub(in crate::pdf) struct Output<'a> {
    buffer: &'a mut Vec<u8>,
    start: usize,
    allowance: &'a Allowance,
}

impl<'a> Output<'a> {
    pub fn new(buffer: &'a mut Vec<u8>, allowance: &'a Allowance) -> Self {
        Self { start: buffer.len(), buffer, allowance }
    }

    /// What has been written.
    pub fn written(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..]
    }

    pub fn truncate(&mut self, length: usize) {
        self.buffer.truncate(self.start + length);
    }

    #[inline]
    pub fn extend(&mut self, bytes: &[u8]) -> Result<()> {
        limits::STREAM_BYTES.check(self.buffer.len() - self.start + bytes.len())?;
        self.allowance.count_read(bytes.len())?;
        if self.buffer.capacity() - self.buffer.len() < bytes.len() {
            self.grow(bytes.len())?;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    fn grow(&mut self, more: usize) -> Result<()> {
        self.allowance.check_deadline()?;
        let (length, capacity) = (self.buffer.len(), self.buffer.capacity());
        let wanted = (length + more).max(2 * capacity).min(self.start + limits::STREAM_BYTES.max);
        // The old buffer and its copy are both resident for a moment; the rest of the new one is not yet.
        let peak = (wanted - capacity).max(length);
        self.allowance.take(peak)?;
        self.buffer.reserve_exact(wanted - length);
        self.allowance.give_back(peak - (wanted - capacity));
        Ok(())
    }
}
