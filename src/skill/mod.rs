//! The `pdf_parser` skill: its input, envelope and schemas, shared by every transport.
//!
//! A transport reads an [`Input`], asks [`Access`] for its source, and has the [`Skill`] make a [`Reply`].

mod access;
mod envelope;
mod input;
mod openapi;
mod queue;
mod reply;
mod room;
pub mod schema;

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::access::Access;
pub(crate) use self::envelope::{Trace, failure, http_status, success};
pub(crate) use self::input::{Arguments, Input, parse_page_range};
pub(crate) use self::queue::Queue;
pub(crate) use self::reply::{Delivery, Reply};
use self::reply::{Gathering, Output};
use self::room::{Need, Room};
use crate::budget::{Budget, Route};
use crate::deadline::Deadline;
use crate::extract::{Extractor, Resources, Selection};
use crate::ocr::Ocr;
use crate::output::Sink;
use crate::source::{Source, from_file};
use crate::{ErrorCode, Result};

/// What callers and models know the skill by.
pub const NAME: &str = "pdf_parser";
/// Where it is invoked over HTTP.
pub(crate) const INVOKE_PATH: &str = "/v1/skills/pdf_parser/invoke";

/// What an operator chooses, whatever the transport.
pub(crate) struct Settings {
    pub resources: Resources,
    pub access: Access,
    pub default_page_range: Option<Range<usize>>,
    pub default_ocr: Ocr,
    pub max_response: usize,
    /// Documents in progress at once. The default follows from the resources.
    pub concurrency: Option<usize>,
    pub queue_size: usize,
    pub queue_timeout: Duration,
}

/// Runs requests within one memory bound.
///
/// A request takes room for its upload, then room for its source and its response, then a turn. It never waits for
/// one of these while it holds a later one.
pub(crate) struct Skill {
    pub access: Access,
    pub queue: Queue,
    pub uploads: Budget,
    rooms: Budget,
    /// One for each document in progress.
    pub turns: Budget,
    pub extractor: Extractor,
    /// The bound on the whole process.
    pub memory: usize,
    default_page_range: Option<Range<usize>>,
    default_ocr: Ocr,
    max_response: usize,
}

/// What a request asks for, on each of its attempts.
struct Request {
    source: Source,
    selection: Selection,
    arguments: Arguments,
    delivery: Delivery,
}

impl Skill {
    pub fn new(settings: Settings) -> Result<Arc<Self>> {
        let Resources { threads, memory, .. } = settings.resources;
        let extractor = Extractor::new(Resources { timeout_includes_ocr: true, ..settings.resources })?;
        extractor.check_ocr(settings.default_ocr)?;
        let buffers = extractor.budget().total();
        let uploads = buffers / 16 * 7;
        // Many more than there are threads, since a document in a bucket mostly waits for the network.
        let concurrency = settings.concurrency.unwrap_or((8 * threads.max(2)).min(memory >> 24).max(2));
        Ok(Arc::new(Self {
            access: settings.access,
            queue: Queue::new(settings.queue_size, settings.queue_timeout),
            uploads: Budget::new(uploads),
            rooms: Budget::new(buffers - uploads),
            turns: Budget::in_order(concurrency),
            extractor,
            memory,
            default_page_range: settings.default_page_range,
            default_ocr: settings.default_ocr,
            max_response: settings.max_response,
        }))
    }

    /// The bytes that uploads, extractions and responses have reserved.
    pub fn memory_in_use(&self) -> usize {
        self.uploads.in_use() + self.rooms.in_use() + self.extractor.memory_in_use()
    }

    /// Waits for a turn, then extracts `source`. Dropping the future stops the work.
    pub async fn run(self: &Arc<Self>, source: Source, arguments: Arguments, delivery: Delivery) -> Result<Reply> {
        let selection = arguments.selection(self.default_page_range.clone(), self.default_ocr)?;
        let request = Arc::new(Request { source, selection, arguments, delivery });
        let mut need = Need::FIRST;
        loop {
            let reservation = self.queue.wait_for(self.rooms.claim(need.bytes, need.route)).await?;
            let turn = self.queue.wait_for(self.turns.claim(1, Route::Main)).await?;
            let deadline = self.extractor.deadline();
            let _cancel = CancelOnDrop(deadline.clone());
            let (skill, request) = (Arc::clone(self), Arc::clone(&request));
            let work = tokio::task::spawn_blocking(move || {
                let (_turn, mut room) = (turn, Room::new(&skill.rooms, reservation, need));
                match skill.attempt(&request, &mut room, &deadline) {
                    Ok(output) => Ok(Break(Reply::new(output, room))),
                    Err(error) => room.outgrown().map(Continue).ok_or(error),
                }
            });
            match work.await.map_err(|_| ErrorCode::Internal.because("the extraction failed unexpectedly"))?? {
                Break(reply) => return Ok(reply),
                Continue(larger) => need = larger,
            }
        }
    }

    fn attempt(&self, request: &Request, room: &mut Room, deadline: &Deadline) -> Result<Output> {
        let Request { source, selection, arguments, delivery } = request;
        let open = |budget: &Budget| match source {
            Source::File(path) => from_file(self.access.open(path)?, source.to_string(), budget, deadline),
            _ => self.extractor.storage().open(source, budget, deadline),
        };
        let opened = match source {
            // An upload has its room already.
            Source::Memory(_) => open(&self.uploads)?,
            _ => room.open(open, |opened| opened.tail().len())?,
        };
        let size_limit = delivery.size_limit(self.max_response, room.largest_response());
        let (lookup, long_share) = (arguments.lookup(), self.long_share(opened.size()));
        let may_be_cut_short = lookup.is_none() && arguments.max_chars.is_some();
        let gathering = Gathering { delivery: *delivery, size_limit, may_be_cut_short, long_share, room };
        let run = |sink: &mut dyn Sink| self.extractor.run_opened(opened, selection, deadline, sink);
        match lookup {
            Some(lookup) => gathering.look_up(lookup, run),
            None => gathering.read(arguments.options(size_limit), run),
        }
    }

    /// The least room for a long request on a file of `size` bytes. It is so large that long requests run out of room
    /// while turns, and memory for open documents, are still free for short ones.
    fn long_share(&self, size: u64) -> usize {
        let at_once = (self.turns.total().saturating_mul(3) / 4).min(self.extractor.documents_at_once(size)).max(1);
        self.rooms.largest() / (at_once + 1) + 1
    }
}

struct CancelOnDrop(Deadline);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
