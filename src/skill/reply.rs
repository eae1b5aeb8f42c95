//! A whole result in memory, charged to the pool of responses as it grows.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::runtime::Handle;

use super::{Charge, Pool};
use crate::output::{DocumentInfo, ExtractedPage, Notice, Options, Sink, Summary, Wants, Writer, json};
use crate::{ErrorCode, Result};

/// A charge grows by at least this much, which also covers the writer's buffers.
const STEP: usize = 64 << 10;
/// How long a response waits to grow. Two that wait for each other end when the first gives up.
const PATIENCE: Duration = Duration::from_secs(5);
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
    /// The size limit that keeps a response within `max_response`, and within what `pool` can give.
    pub(super) fn size_limit(self, max_response: usize, pool: &Pool) -> usize {
        let (on_the_wire, in_memory) = (max_response.saturating_sub(ENVELOPE), pool.largest().saturating_sub(4 * STEP));
        match self {
            Self::Plain | Self::Quoted => on_the_wire.min(in_memory),
            Self::Structured => (on_the_wire / 2).min(in_memory / TREE_FACTOR),
        }
    }
}

/// The output of one request.
pub(crate) struct Reply {
    /// The JSON, in pieces. There is one piece when it is structured.
    pub chunks: Vec<Vec<u8>>,
    /// Present when it is structured.
    pub tree: Option<Value>,
    pub summary: Summary,
    /// Covers the reply until it has been sent.
    pub charge: Arc<Charge>,
}

impl Reply {
    /// Gathers what `run` sends to its sink. It blocks, and needs a runtime's context.
    pub(super) fn collect(
        pool: &Pool,
        options: Options,
        delivery: Delivery,
        run: impl FnOnce(&mut dyn Sink) -> Result<()>,
    ) -> Result<Self> {
        let mut out = Chunks { chunks: Vec::new(), quoted: delivery == Delivery::Quoted };
        let mut sink = ChargedSink { writer: Writer::new(&mut out, options), pool, charge: Charge::default() };
        run(&mut sink)?;
        let ChargedSink { writer, mut charge, .. } = sink;
        let summary = writer.finish()?;
        let (mut chunks, mut tree) = (out.chunks, None);
        if delivery == Delivery::Structured {
            // The text, the tree's strings and the message as it is sent; then a node for each value.
            let cost = |chunk: &Vec<u8>| 7 * chunk.len() + 128 * chunk.iter().filter(|&&byte| byte == b',').count();
            cover(pool, &mut charge, chunks.iter().map(cost).sum())?;
            chunks = vec![chunks.concat()];
            tree = Some(serde_json::from_slice(&chunks[0]).map_err(|e| ErrorCode::Internal.because(e.to_string()))?);
        }
        Ok(Self { chunks, tree, summary, charge: Arc::new(charge) })
    }
}

fn cover(pool: &Pool, charge: &mut Charge, bytes: usize) -> Result<()> {
    if bytes <= charge.bytes() {
        return Ok(());
    }
    Handle::current()
        .block_on(async { tokio::time::timeout(PATIENCE, pool.grow(charge, bytes + STEP)).await })
        .map_err(|_| ErrorCode::Overloaded.because("other responses hold all the memory that there is for them"))
}

struct ChargedSink<'a> {
    writer: Writer<&'a mut Chunks>,
    pool: &'a Pool,
    charge: Charge,
}

impl Sink for ChargedSink<'_> {
    fn wants(&self) -> Wants {
        self.writer.wants()
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.writer.begin(info)
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        let flow = self.writer.page(page)?;
        cover(self.pool, &mut self.charge, self.writer.size()).map(|()| flow)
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
