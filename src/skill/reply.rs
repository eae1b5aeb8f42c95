//! A whole result in memory, within a room that grows with it.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;

use super::room::Room;
use crate::budget::Reservation;
use crate::output::{DocumentInfo, ExtractedPage, Notice, Options, Sink, Summary, Wants, Writer, json};
use crate::{ErrorCode, Result};

/// What a writer holds besides its result.
const WRITER: usize = 64 << 10;
/// A request that reads more pages than this is long. So many take milliseconds, which is all that starting again loses.
const SHORT_PAGES: usize = 32;
/// Room that the response limit keeps for the envelope.
const ENVELOPE: usize = 640;
/// A tree of JSON values takes up to this many times the size of its text.
const TREE_FACTOR: usize = 24;

/// The form in which a transport sends the result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Plain,
    /// As the inside of a JSON string.
    Quoted,
    /// Twice in one message, as text and as a tree of values.
    Structured,
}

impl Delivery {
    /// The size limit that keeps a response within `max_response`, and within `room` bytes of memory.
    pub(super) fn size_limit(self, max_response: usize, room: usize) -> usize {
        let (on_the_wire, in_memory) = (max_response.saturating_sub(ENVELOPE), room.saturating_sub(4 * WRITER));
        match self {
            Self::Plain | Self::Quoted => on_the_wire.min(in_memory),
            Self::Structured => (on_the_wire / 2).min(in_memory / TREE_FACTOR),
        }
    }
}

/// What one request has extracted.
pub(crate) struct Output {
    /// The JSON, in pieces. There is one piece when it is structured.
    pub chunks: Vec<Vec<u8>>,
    /// Present when it is structured.
    pub tree: Option<Value>,
    pub summary: Summary,
    /// The memory that it takes until it has been sent.
    bytes: usize,
}

/// An [`Output`], and the room that covers it until it has been sent.
pub(crate) struct Reply {
    pub output: Output,
    pub room: Arc<Reservation>,
}

impl Reply {
    pub(super) fn new(output: Output, room: Room) -> Self {
        Self { room: Arc::new(room.finish(output.bytes)), output }
    }

    /// The JSON, in pieces that keep the room.
    pub fn into_pieces(self) -> impl Iterator<Item = Bytes> {
        self.output.chunks.into_iter().map(move |chunk| self.room.attach(chunk))
    }
}

impl Output {
    /// Gathers what `run` sends to its sink. `long_share` is the least room to take if the request proves long.
    pub(super) fn collect(
        options: Options,
        delivery: Delivery,
        room: &mut Room,
        long_share: usize,
        run: impl FnOnce(&mut dyn Sink) -> Result<()>,
    ) -> Result<Self> {
        let mut out = Chunks { chunks: Vec::new(), quoted: delivery == Delivery::Quoted };
        let (writer, size_limit) = (Writer::new(&mut out, options), options.size_limit.unwrap_or(usize::MAX));
        let mut sink = RoomSink { writer, room, long_share, size_limit, pages_done: 0, pages_wanted: 0 };
        run(&mut sink)?;
        let summary = sink.writer.finish()?;
        let mut chunks = out.chunks;
        let (mut bytes, mut tree) = (chunks.iter().map(Vec::len).sum(), None);
        if delivery == Delivery::Structured {
            // The text, the tree's strings and the message as it is sent; then a node for each value.
            bytes = 7 * bytes + 128 * chunks.iter().flatten().filter(|&&byte| byte == b',').count();
            room.cover(bytes, bytes)?;
            chunks = vec![chunks.concat()];
            tree = Some(serde_json::from_slice(&chunks[0]).map_err(|e| ErrorCode::Internal.because(e.to_string()))?);
        }
        Ok(Self { chunks, tree, summary, bytes })
    }
}

/// Keeps the room in step with what is written.
struct RoomSink<'a> {
    writer: Writer<&'a mut Chunks>,
    room: &'a mut Room,
    long_share: usize,
    size_limit: usize,
    pages_done: usize,
    pages_wanted: usize,
}

impl RoomSink<'_> {
    /// The size of the whole result, if the pages to come are somewhat fuller than those so far.
    fn expected_size(&self) -> usize {
        let by_pages = (self.writer.size() / self.pages_done).saturating_mul(self.pages_wanted);
        by_pages.saturating_add(by_pages / 4).min(self.size_limit).max(self.writer.size())
    }
}

impl Sink for RoomSink<'_> {
    fn wants(&self) -> Wants {
        self.writer.wants()
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.pages_wanted = info.page_range.len();
        self.writer.begin(info)
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        let flow = self.writer.page(page)?;
        self.pages_done += 1;
        let size = self.writer.size();
        if self.pages_done > SHORT_PAGES && !self.room.is_long() {
            self.room.become_long(self.long_share, WRITER + self.expected_size())?;
        }
        // The first few pages say little about the rest.
        let expected = if self.room.is_long() { self.expected_size() } else { 2 * size };
        self.room.cover(WRITER + size, WRITER + expected).map(|()| flow)
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        self.writer.end(notices)
    }
}

/// Keeps each write as a piece of its own, so that nothing is copied as the result grows.
struct Chunks {
    chunks: Vec<Vec<u8>>,
    quoted: bool,
}

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut chunk = Vec::new();
        if self.quoted {
            chunk.reserve_exact(json::quoted_length(bytes) + 1);
            json::escape(bytes, &mut chunk);
        } else {
            chunk.extend_from_slice(bytes);
        }
        self.chunks.push(chunk);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
