//! Runs a document through every stage, page-parallel and within the memory budget.

mod job;
mod resources;
mod run;
mod window;

use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
pub use resources::Resources;

use self::job::{Job, Slot};
use self::run::Run;
use crate::budget::{Allowance, Budget, Reservation, Shares, Turns};
use crate::content::PageReader;
use crate::deadline::Deadline;
use crate::output::{DocumentInfo, Notice, Sink, WarningCode};
use crate::pdf::{Document, Info, Pages};
use crate::source::{ByteSource, Source, Storage};
use crate::{ErrorCode, Result};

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

/// A document that has been let in.
struct Admitted {
    document: Document,
    pages: Pages,
    info: DocumentInfo,
    is_xfa: bool,
    /// The most that finished pages may hold while they wait for the sink.
    window_bytes: usize,
    _room: Reservation,
}

impl Extractor {
    /// Fails if the resources are too small to work with. It starts no thread yet.
    pub fn new(resources: Resources) -> Result<Self> {
        let shares = Shares::of(resources.memory, resources.threads)?;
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

    /// The share of the memory for the caller's own buffers, and for the first bytes of each source.
    pub fn budget(&self) -> &Budget {
        &self.buffers
    }

    /// The bytes that are reserved now, for buffers and for open documents.
    pub fn memory_in_use(&self) -> usize {
        self.buffers.in_use() + self.documents.in_use()
    }

    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// A deadline for one document, starting now.
    pub fn deadline(&self) -> Deadline {
        Deadline::after(self.timeout)
    }

    /// Sends the pages of `source` to `sink`, in order. It blocks, and any number of threads may call it at once:
    /// each waits for room in the budget, and no more than `threads` pages are worked on at a time.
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
        let Admitted { document, pages, info, is_xfa, window_bytes, .. } = &self.admit(source, selection, deadline)?;
        sink.begin(info)?;
        let job = Job { document, pages, reader: PageReader::new(document), wants: sink.wants(), deadline };
        Run::new(self, &job, *window_bytes).deliver(sink)?;
        let lost_pages = "the file is damaged, and may have had more pages than were found";
        let notices = [
            is_xfa.then_some(Notice { code: WarningCode::XfaForm, cause: None }),
            pages.may_be_incomplete.then(|| Notice { code: WarningCode::PageDamaged, cause: Some(lost_pages.into()) }),
            document.is_repaired().then_some(Notice { code: WarningCode::Repaired, cause: None }),
        ];
        sink.end(&notices.into_iter().flatten().collect::<Vec<_>>())
    }

    /// Opens the document in the room that its size suggests, or else in the most that there is.
    fn admit(&self, source: Box<dyn ByteSource>, selection: &Selection, deadline: &Deadline) -> Result<Admitted> {
        let source: std::sync::Arc<dyn ByteSource> = source.into();
        let wanted = selection.pages.clone().unwrap_or(0..usize::MAX);
        if wanted.is_empty() {
            return Err(ErrorCode::ValidationError.because("page_range must end after it starts"));
        }
        let attempt = |allowance: &Allowance| {
            let _room = self.documents.reserve(allowance.limit(), deadline).map_err(|error| match error.code() {
                ErrorCode::Timeout => ErrorCode::Overloaded.because("no memory came free for the document in time"),
                _ => error,
            })?;
            let (document, pages) =
                Document::open(source.clone(), selection.password.as_deref(), wanted.clone(), allowance)?;
            let window_bytes = allowance.limit() / 8;
            allowance.take(window_bytes)?;
            let (Info { title, author, created, modified }, is_xfa) =
                allowance.lend(|| allowance.cover(|| Ok((document.info()?, document.is_dynamic_xfa()?))))?;
            let (page_count, page_range) = (pages.count, pages.range.clone());
            let info =
                DocumentInfo { page_count, file_size: source.size(), page_range, title, author, created, modified };
            Ok(Admitted { document, pages, info, is_xfa, window_bytes, _room })
        };
        let first_offer = Allowance::provisional(self.shares.first_offer(source.size()), deadline);
        let mut admitted: Result<Admitted> = attempt(&first_offer);
        first_offer.settle();
        if first_offer.is_outgrown() {
            drop((admitted, first_offer));
            admitted = attempt(&Allowance::new(self.documents.largest(), deadline));
        }
        let admitted = admitted?;
        let count = admitted.pages.count;
        if wanted.start >= count.max(1) {
            let pages = if count == 1 { "page" } else { "pages" };
            let message = format!("page_range starts past the end of the document, which has {count} {pages}");
            return Err(ErrorCode::ValidationError.because(message));
        }
        Ok(admitted)
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let builder =
            || ThreadPoolBuilder::new().num_threads(self.shares.slots - 1).thread_name(|n| format!("page-{n}"));
        self.pool.get_or_init(|| builder().build().ok()).as_ref()
    }
}
