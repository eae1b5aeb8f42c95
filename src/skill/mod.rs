//! The `pdf_parser` skill: its input, envelope and schemas, shared by every transport.
//!
//! A transport reads an [`Input`], asks [`Access`] for its source, and has the [`Skill`] make a [`Reply`].

mod access;
mod envelope;
mod input;
mod openapi;
mod pool;
mod queue;
mod reply;
pub mod schema;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::access::Access;
pub(crate) use self::envelope::{Trace, failure, http_status, success};
pub(crate) use self::input::{Arguments, Input, parse_page_range};
pub(crate) use self::pool::{Charge, Pool};
pub(crate) use self::queue::Queue;
pub(crate) use self::reply::{Delivery, Reply};
use crate::deadline::Deadline;
use crate::extract::{Extractor, Resources};
use crate::source::Source;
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
    pub max_response: usize,
    /// Documents in progress at once. The default follows from the resources.
    pub concurrency: Option<usize>,
    pub queue_size: usize,
    pub queue_timeout: Duration,
}

/// Runs requests within one memory bound.
///
/// Uploads and responses draw on the extractor's budget for buffers. Each has a cap, such that the largest upload and
/// the largest response fit together, and uploads that wait for a turn cannot block the work ahead of them.
pub(crate) struct Skill {
    pub access: Access,
    pub queue: Queue,
    pub uploads: Pool,
    responses: Pool,
    pub extractor: Extractor,
    /// The bound on the whole process.
    pub memory: usize,
    default_page_range: Option<Range<usize>>,
    max_response: usize,
}

impl Skill {
    pub fn new(settings: Settings) -> Result<Arc<Self>> {
        let Resources { threads, memory, .. } = settings.resources;
        let extractor = Extractor::new(settings.resources)?;
        let budget = extractor.budget();
        // Many more than there are threads, since a document in a bucket mostly waits for the network.
        let concurrency = settings.concurrency.unwrap_or((8 * threads.max(2)).min(memory >> 24).max(2));
        Ok(Arc::new(Self {
            access: settings.access,
            queue: Queue::new(concurrency, settings.queue_size, settings.queue_timeout),
            uploads: Pool::new(budget, budget.total() / 5 * 2),
            responses: Pool::new(budget, budget.total() / 4 * 3),
            extractor,
            memory,
            default_page_range: settings.default_page_range,
            max_response: settings.max_response,
        }))
    }

    /// Waits for a turn, then extracts `source`. Dropping the future stops the work.
    pub async fn run(self: &Arc<Self>, source: Source, arguments: Arguments, delivery: Delivery) -> Result<Reply> {
        let selection = arguments.selection(self.default_page_range.clone())?;
        let options = arguments.options(delivery.size_limit(self.max_response, &self.responses));
        let turn = self.queue.turn().await?;
        let deadline = self.extractor.deadline();
        let _cancel = CancelOnDrop(deadline.clone());
        let skill = Arc::clone(self);
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let source = skill.access.confine(source)?;
            Reply::collect(&skill.responses, options, delivery, |sink| {
                skill.extractor.run(&source, &selection, &deadline, sink)
            })
        });
        work.await.unwrap_or_else(|_| Err(ErrorCode::Internal.because("the extraction failed unexpectedly")))
    }
}

struct CancelOnDrop(Deadline);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
