//! A whole result in memory, within a room that grows with it.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;

use super::room::Room;
use crate::budget::Reservation;
use crate::lookup::{Finder, Lookup};
use crate::output::{DocumentInfo, ExtractedPage, Notice, Options, Sink, Summary, Wants, Writer, json};
use crate::{ErrorCode, Result};

/// What a sink holds besides its result: buffers, or the candidates of a search.
const SINK: usize = 256 << 10;
/// A request that reads more pages than this is long. So many take milliseconds, and show what the rest will need.
const SHORT_PAGES: usize = 32;
/// The JSON of a full page.
const SCANNED_PAGE: usize = 8 << 10;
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
        let (on_the_wire, in_memory) = (max_response.saturating_sub(ENVELOPE), room.saturating_sub(SINK));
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

/// Makes the [`Output`] of one attempt.
pub(super) struct Gathering<'a> {
    pub delivery: Delivery,
    pub size_limit: usize,
    /// Whether the caller's own limit may end it after a few pages, however many it asks for.
    pub may_be_cut_short: bool,
    /// The least room to take if the request proves long.
    pub long_share: usize,
    pub room: &'a mut Room,
}

impl Gathering<'_> {
    /// The text and tables that `run` sends to its sink.
    pub fn read(mut self, options: Options, run: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Output> {
        let mut out = Pieces::new(self.delivery);
        let summary = self.watch(Writer::new(&mut out, options), Writer::size, run)?.finish()?;
        self.output(out, summary)
    }

    /// What `lookup` finds in the pages that `run` sends to its sink.
    pub fn look_up(mut self, mut lookup: Lookup, run: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Output> {
        // No character takes more bytes than this, even when it is quoted.
        let chars = lookup.chars().min(self.size_limit / 3);
        lookup.max_chars = Some(chars);
        let (found, summary) = self.watch(Finder::new(&lookup)?, Finder::size, run)?.finish()?;
        let mut out = Pieces::new(self.delivery);
        out.push(&found.to_json_line());
        self.output(out, summary)
    }

    /// Has `run` fill `sink`, and keeps the room in step with its `size`.
    fn watch<S: Sink>(
        &mut self,
        sink: S,
        size: fn(&S) -> usize,
        run: impl FnOnce(&mut dyn Sink) -> Result<()>,
    ) -> Result<S> {
        let mut watched = Watched { sink, size, gathering: self, pages_done: 0, pages_wanted: 0 };
        run(&mut watched).map(|()| watched.sink)
    }

    fn output(self, Pieces { mut chunks, .. }: Pieces, summary: Summary) -> Result<Output> {
        let (mut bytes, mut tree) = (chunks.iter().map(Vec::len).sum(), None);
        if self.delivery == Delivery::Structured {
            // The text, the tree's strings and the message as it is sent; then a node for each value.
            bytes = 7 * bytes + 128 * chunks.iter().flatten().filter(|&&byte| byte == b',').count();
            self.room.cover(bytes, bytes)?;
            chunks = vec![chunks.concat()];
            tree = Some(serde_json::from_slice(&chunks[0]).map_err(|e| ErrorCode::Internal.because(e.to_string()))?);
        }
        Ok(Output { chunks, tree, summary, bytes })
    }
}

/// A sink whose room grows with it.
struct Watched<'a, 'b, S> {
    sink: S,
    size: fn(&S) -> usize,
    gathering: &'a mut Gathering<'b>,
    pages_done: usize,
    pages_wanted: usize,
}

impl<S: Sink> Sink for Watched<'_, '_, S> {
    fn wants(&self) -> Wants {
        Wants { may_end_early: true, ..self.sink.wants() }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        let skipped: usize = info.skipped.iter().map(ExactSizeIterator::len).sum();
        self.pages_wanted = info.page_range.len() - skipped;
        let Gathering { may_be_cut_short, long_share, room, .. } = self.gathering;
        if self.pages_wanted > SHORT_PAGES && !*may_be_cut_short {
            room.become_long(*long_share, SINK)?;
        }
        self.sink.begin(info)
    }

    fn expect_scans(&mut self) -> Result<()> {
        // To start again for want of room would waste the OCR, so it is taken now.
        let Gathering { size_limit, long_share, room, .. } = self.gathering;
        let expected = SINK + self.pages_wanted.saturating_mul(SCANNED_PAGE).min(*size_limit);
        room.become_long(*long_share, expected)
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        let flow = self.sink.page(page)?;
        self.pages_done += 1;
        let Gathering { size_limit, long_share, room, .. } = self.gathering;
        let (size, is_long) = ((self.size)(&self.sink), self.pages_done > SHORT_PAGES);
        // The first few pages say little about the rest, which may be somewhat fuller.
        let expected =
            if is_long { (size / self.pages_done).saturating_mul(self.pages_wanted) / 4 * 5 } else { 2 * size };
        let expected = SINK + expected.min(*size_limit);
        if self.pages_done == SHORT_PAGES + 1 && flow.is_continue() {
            room.become_long(*long_share, expected)?;
        }
        room.cover(SINK + size, expected).map(|()| flow)
    }

    fn end_before(&mut self, number: usize) -> Result<()> {
        self.sink.end_before(number)
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        self.sink.end(notices)
    }
}

/// Keeps each write as a piece of its own, so that nothing is copied as the result grows.
struct Pieces {
    chunks: Vec<Vec<u8>>,
    quoted: bool,
}

impl Pieces {
    fn new(delivery: Delivery) -> Self {
        Self { chunks: Vec::new(), quoted: delivery == Delivery::Quoted }
    }

    fn push(&mut self, bytes: &[u8]) {
        let mut chunk = Vec::new();
        if self.quoted {
            chunk.reserve_exact(json::quoted_length(bytes) + 1);
            json::escape(bytes, &mut chunk);
        } else {
            chunk.extend_from_slice(bytes);
        }
        self.chunks.push(chunk);
    }
}

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
