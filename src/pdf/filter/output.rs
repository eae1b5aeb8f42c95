//! Where a filter writes: a buffer that cannot grow past the limit or the allowance.

use crate::budget::Allowance;
use crate::{Result, limits};

/// Decoders that work in steps write this much in each.
pub(super) const STEP: usize = 64 << 10;
/// A buffer is drained once it holds this much, which only maps and plans reach.
const PIECE: usize = 8 << 20;

/// Uses up as much as it can from the front of a buffer, so that a stream need never be held whole.
pub type Drain<'a> = &'a mut dyn FnMut(&mut Vec<u8>) -> Result<()>;

/// The end of a buffer.
pub(in crate::pdf) struct Output<'a> {
    buffer: &'a mut Vec<u8>,
    start: usize,
    pub allowance: &'a Allowance,
    /// Whether the data is operators, and not binary.
    pub is_syntax: bool,
    drain: Option<Drain<'a>>,
    next_drain: usize,
    /// How many more bytes may be written.
    room: usize,
}

impl<'a> Output<'a> {
    pub fn new(buffer: &'a mut Vec<u8>, allowance: &'a Allowance) -> Self {
        let (start, room) = (buffer.len(), limits::STREAM_BYTES.max);
        Self { start, buffer, allowance, is_syntax: false, drain: None, next_drain: PIECE, room }
    }

    pub fn of_syntax(self) -> Self {
        Self { is_syntax: true, ..self }
    }

    /// What is drained takes no memory, so the stream may then be `longest` bytes. It is worth the second reading
    /// that draining takes only if that is more than the limit.
    pub fn drained_by(self, drain: Drain<'a>, longest: usize) -> Self {
        if longest > self.room { Self { drain: Some(drain), room: longest, ..self } } else { self }
    }

    /// Keeps all that is written from now on, for a filter that goes over it again.
    pub fn hold(&mut self) {
        (self.drain, self.room) = (None, self.room.min(limits::STREAM_BYTES.max));
    }

    /// What has been written and held.
    pub fn written(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..]
    }

    pub fn truncate(&mut self, length: usize) {
        self.buffer.truncate(self.start + length);
    }

    #[inline]
    pub fn extend(&mut self, bytes: &[u8]) -> Result<()> {
        self.room = self.room.checked_sub(bytes.len()).ok_or_else(|| limits::STREAM_BYTES.exceeded())?;
        self.allowance.count_read(bytes.len())?;
        if self.buffer.len() + bytes.len() > self.next_drain
            && let Some(drain) = &mut self.drain
        {
            drain(self.buffer)?;
            limits::STREAM_BYTES.check(self.buffer.len())?;
            // What could not be drained is not looked at again until it has doubled.
            (self.start, self.next_drain) = (0, PIECE.max(2 * self.buffer.len()).min(limits::STREAM_BYTES.max));
        }
        if self.buffer.capacity() - self.buffer.len() < bytes.len() {
            self.grow(bytes.len())?;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    fn grow(&mut self, more: usize) -> Result<()> {
        self.allowance.check_deadline()?;
        let (length, capacity) = (self.buffer.len(), self.buffer.capacity());
        let wanted = (2 * capacity).min(self.start + limits::STREAM_BYTES.max).max(length + more);
        // The old buffer and its copy are both resident for a moment; the rest of the new one is not yet.
        let peak = (wanted - capacity).max(length);
        self.allowance.take(peak)?;
        self.buffer.reserve_exact(wanted - length);
        self.allowance.give_back(peak - (wanted - capacity));
        Ok(())
    }
}
