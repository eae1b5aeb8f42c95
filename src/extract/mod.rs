//! Runs a document through every stage, page-parallel and within the memory budget.

mod admission;
mod job;
mod resources;
mod run;
mod structure;
mod window;

use std::io::Write;
use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
pub use resources::Resources;

use self::admission::Admitted;
use self::job::{Job, Slot};
use self::run::Run;
use self::structure::with_structure;
use crate::Result;
use crate::budget::{Budget, Shares, Turns, allocator};
use crate::content::PageReader;
use crate::deadline::Deadline;
use crate::output::{Extraction, Notice, Options, Sink, Summary, WarningCode, Writer};
use crate::source::{ByteSource, Source, Storage};

/// Which part of a document to read, and how to open it.
#[derive(Clone, Default)]
pub struct Selection {
    /// Zero-based, end excluded. `None` is every page.
    pub pages: Option<Range<usize>>,
    pub password: Option<String>,
}

/// The threads, the memory budget and the storage clients of a process. Make one and share it.
pub struct Extractor {
    shares: Shares,
    timeout: Duration,
    storage: Storage,
    buffers: Budget,
    documents: Budget,
    lane: Turns<()>,
    slots: Turns<Slot>,
    /// One for each thread of `pool`, so that no job ever queues there.
    helpers: Turns<()>,
    /// Started when a document first has pages to share out. `None` if the system refuses more threads.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Extractor {
    /// Fails if the resources are too small to work with. It starts no thread yet.
    pub fn new(resources: Resources) -> Result<Self> {
        let shares = Shares::of(resources.memory, resources.threads)?;
        allocator::fit_to(resources.memory);
        Ok(Self {
            shares,
            timeout: resources.timeout,
            storage: Storage::default(),
            buffers: Budget::new(shares.buffers),
            documents: Budget::new(shares.documents),
            lane: Turns::new(1),
            slots: Turns::new(shares.slots),
            helpers: Turns::new(shares.slots - 1),
            pool: OnceLock::new(),
        })
    }

    /// This extractor, reading through `storage`.
    pub fn with_storage(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    /// The text and tables of `source`. The result is the caller's memory, outside the budget.
    pub fn extract(&self, source: &Source, selection: &Selection, options: Options) -> Result<Extraction> {
        Extraction::collect(options, |sink| self.run(source, selection, &self.deadline(), sink))
    }

    /// Writes the result to `out` as its pages are finished. After an error, `out` may hold the start of one.
    ///
    /// Any number of threads may extract at once: each waits for room in the budget, and no more than
    /// [`Resources::threads`] pages are worked on at a time.
    pub fn write(&self, source: &Source, selection: &Selection, options: Options, out: impl Write) -> Result<Summary> {
        let mut writer = Writer::new(out, options);
        self.run(source, selection, &self.deadline(), &mut writer)?;
        writer.finish()
    }
}

/// What the service and backfills build on.
#[doc(hidden)]
impl Extractor {
    /// The share of the memory for the caller's own buffers, and for the first bytes of each source.
    pub fn budget(&self) -> &Budget {
        &self.buffers
    }

    /// The bytes that are reserved now, for buffers and for open documents.
    pub fn memory_in_use(&self) -> usize {
        self.buffers.in_use() + self.documents.in_use()
    }

    /// How many documents of `size` bytes can be open while room is left for others.
    pub fn documents_at_once(&self, size: u64) -> usize {
        self.documents.largest() / self.shares.first_offer(size)
    }

    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// A deadline for one document, starting now.
    pub fn deadline(&self) -> Deadline {
        Deadline::after(self.timeout)
    }

    /// Sends the pages of `source` to `sink`, in order.
    pub fn run(&self, source: &Source, selection: &Selection, deadline: &Deadline, sink: &mut dyn Sink) -> Result<()> {
        let source = self.storage.open(source, &self.buffers, deadline)?;
        self.run_opened(source, selection, deadline, sink)
    }

    /// [`Extractor::run`] for a source that is open already.
    pub fn run_opened(
        &self,
        source: Box<dyn ByteSource>,
        selection: &Selection,
        deadline: &Deadline,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let Admitted { document, pages, info, is_xfa, window_bytes, .. } =
            &self.admit(&source.into(), selection, deadline)?;
        sink.begin(info)?;
        let job = Job { document, pages, reader: PageReader::new(document), wants: sink.wants(), deadline };
        let was_repaired = document.is_repaired();
        let flow = with_structure(&job, info, sink, |sink| Run::new(self, &job, *window_bytes).deliver(sink))?;
        // After a break, what was repaired on the way depends on how far other threads had got.
        let is_repaired = if flow.is_break() { was_repaired } else { document.is_repaired() };
        let notices = [
            (*is_xfa, WarningCode::XfaForm, None),
            (
                pages.may_be_incomplete,
                WarningCode::PageDamaged,
                Some("the file may have had more pages than were found"),
            ),
            (document.is_suspect(), WarningCode::PageDamaged, Some("some objects come from a damaged stream")),
            (is_repaired, WarningCode::Repaired, None),
        ];
        let raised = notices.into_iter().filter(|&(is_raised, ..)| is_raised);
        sink.end(&raised.map(|(_, code, cause)| Notice { code, cause: cause.map(Into::into) }).collect::<Vec<_>>())
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let builder =
            || ThreadPoolBuilder::new().num_threads(self.shares.slots - 1).thread_name(|n| format!("page-{n}"));
        self.pool.get_or_init(|| builder().build().ok()).as_ref()
    }
}
