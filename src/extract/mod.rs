//! Runs a document through every stage, page-parallel and within the memory budget.

mod admission;
mod attachment;
mod job;
mod records;
mod resources;
mod resume;
mod run;
mod scanner;
mod selection;
mod structure;
mod window;

use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
pub use resources::Resources;
pub use selection::Selection;

use self::admission::{Admitted, Opened};
use self::job::{Job, Slot};
use self::run::PageRun;
use self::scanner::{Lack, Scanner};
use self::structure::with_structure;
use crate::budget::{Budget, Shares, Turns, allocator};
use crate::content::PageReader;
use crate::deadline::Deadline;
use crate::lookup::{Finder, Lookup};
use crate::ocr::{Models, Ocr, OcrReader};
use crate::output::{Extraction, Notice, Options, PageContent, Sink, Summary, WarningCode, Writer};
use crate::source::{ByteSource, Source, Storage};
use crate::{ErrorCode, Result};

/// The threads, the memory budget and the storage clients of a process. Make one and share it.
pub struct Extractor {
    shares: Shares,
    timeout: Duration,
    timeout_includes_ocr: bool,
    storage: Storage,
    buffers: Budget,
    documents: Budget,
    lane: Turns<()>,
    slots: Turns<Slot>,
    /// One for each thread of `pool`, so that no job ever queues there.
    helpers: Turns<()>,
    /// Started when a document first has pages to share out. `None` if the system refuses more threads.
    pool: OnceLock<Option<ThreadPool>>,
    scanner: Result<Scanner, Lack>,
    on_scan: Option<ScanObserver>,
}

impl fmt::Debug for Extractor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extractor")
            .field("shares", &self.shares)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}

/// Is told how many of a document's wanted pages come up to a scan that has been read, and how many there are.
type ScanObserver = Box<dyn Fn(usize, usize) + Send + Sync>;

impl Extractor {
    /// Fails if the resources are too small to work with. It starts no thread yet.
    pub fn new(resources: Resources) -> Result<Self> {
        let reader = resources.models.as_deref().and_then(Models::in_folder).and_then(OcrReader::new);
        let shares = Shares::of(resources.memory, resources.threads, reader.is_some())?;
        allocator::fit_to(resources.memory);
        Ok(Self {
            shares,
            timeout: resources.timeout,
            timeout_includes_ocr: resources.timeout_includes_ocr,
            storage: Storage::default(),
            buffers: Budget::new(shares.buffers),
            documents: Budget::new(shares.documents),
            lane: Turns::new(1),
            slots: Turns::new(shares.slots),
            helpers: Turns::new(shares.slots - 1),
            pool: OnceLock::new(),
            scanner: Scanner::new(reader, &shares),
            on_scan: None,
        })
    }

    /// This extractor, reading through `storage`.
    pub fn with_storage(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    /// The text and tables of `source`. The result is the caller's memory, outside the budget. [`Options::format`]
    /// chooses only between text and Markdown.
    pub fn extract(&self, source: &Source, selection: &Selection, options: Options) -> Result<Extraction> {
        Extraction::collect(options, |sink| self.run(source, selection, &self.deadline_of(selection), sink))
    }

    /// Calls `each` with the pages of `source` as they are finished, in order, until it breaks. Memory does not grow
    /// with the document. [`Options::format`] chooses only between text and Markdown.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use pdf_parser::{Extractor, Options, Resources, Selection, Source};
    ///
    /// let extractor = Extractor::new(Resources::default())?;
    /// let source = Source::parse("fixtures/annual-report.pdf")?;
    /// let mut first_table = None;
    /// extractor.stream(&source, &Selection::default(), Options::default(), |page| {
    ///     first_table = page.tables.into_iter().next();
    ///     if first_table.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    /// })?;
    /// assert_eq!(first_table.unwrap().pages, [67]);
    /// # Ok::<(), pdf_parser::Error>(())
    /// ```
    pub fn stream(
        &self,
        source: &Source,
        selection: &Selection,
        options: Options,
        each: impl FnMut(PageContent) -> ControlFlow<()>,
    ) -> Result<Summary> {
        PageContent::stream(options, |sink| self.run(source, selection, &self.deadline_of(selection), sink), each)
    }

    /// Writes the result to `out` as its pages are finished. After an error, `out` may hold the start of one.
    ///
    /// Any number of threads may extract at once: each waits for room in the budget, and no more than
    /// [`Resources::threads`] pages are worked on at a time.
    pub fn write(&self, source: &Source, selection: &Selection, options: Options, out: impl Write) -> Result<Summary> {
        let mut writer = Writer::of(source, out, options);
        self.run(source, selection, &self.deadline_of(selection), &mut writer)?;
        writer.finish()
    }

    /// The outline of `source`, or the passages that match a query, in place of its text and tables.
    ///
    /// ```
    /// use pdf_parser::{Extractor, Lookup, Resources, Selection, Source};
    ///
    /// let extractor = Extractor::new(Resources::default())?;
    /// let source = Source::parse("fixtures/invoice.pdf")?;
    /// let found = extractor.look_up(&source, &Selection::default(), &Lookup::search("13611.46"))?;
    /// assert!(found.matches.unwrap()[0].text.contains("$13,611.46"));
    /// # Ok::<(), pdf_parser::Error>(())
    /// ```
    pub fn look_up(&self, source: &Source, selection: &Selection, lookup: &Lookup) -> Result<Extraction> {
        let mut finder = Finder::new(lookup)?;
        self.run(source, selection, &self.deadline_of(selection), &mut finder)?;
        finder.finish().map(|(found, _)| found)
    }
}

/// What the service, backfills and tests build on.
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
    pub(crate) fn documents_at_once(&self, size: u64) -> usize {
        self.documents.largest() / self.shares.first_offer(size)
    }

    /// Whether scans are read with this setting: the models are there, and so is the memory.
    pub(crate) fn reads_scans(&self, ocr: Ocr) -> bool {
        ocr != Ocr::Off && self.scanner.is_ok()
    }

    /// How many pages OCR has read so far.
    pub fn scans_read(&self) -> u64 {
        self.scanner.as_ref().map_or(0, |scanner| scanner.pages_read.load(Ordering::Relaxed))
    }

    /// Fails if the setting needs what is not there.
    pub(crate) fn check_ocr(&self, ocr: Ocr) -> Result<()> {
        match &self.scanner {
            Err(Lack::Models) if ocr == Ocr::Force => {
                Err(ErrorCode::ValidationError.because(format!("OCR cannot be forced: {}", Lack::Models.remedy())))
            }
            _ => Ok(()),
        }
    }

    /// This extractor, which calls `observer` as it delivers each page that was read by OCR.
    pub(crate) fn with_scan_observer(self, observer: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { on_scan: Some(Box::new(observer)), ..self }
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
    pub(crate) fn run_opened(
        &self,
        source: Box<dyn ByteSource>,
        selection: &Selection,
        deadline: &Deadline,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        self.check_ocr(selection.ocr)?;
        let Admitted { opened, info, runs, window_bytes, .. } = &self.admit(&source.into(), selection, deadline)?;
        sink.begin(info)?;
        let (document, pages) = match opened {
            Opened::Pdf(document, pages) => (&**document, pages),
            Opened::Text(text) => {
                _ = until_break(runs.iter().flat_map(|run| text.pages(run.clone())), |page| sink.page(page))?;
                return sink.end(&[]);
            }
        };
        let job = Job {
            document,
            pages,
            reader: PageReader::new(document).with_links(sink.wants().structure),
            wants: sink.wants(),
            deadline,
            ocr: selection.ocr,
            ocr_lacks: self.scanner.as_ref().err().copied(),
        };
        let was_repaired = document.is_repaired();
        let flow = with_structure(&job, info, sink, |sink| {
            until_break(runs.iter(), |run| PageRun::new(self, &job, run.clone(), *window_bytes).deliver(sink))
        })?;
        // After a break, what was repaired on the way depends on how far other threads had got.
        let is_repaired = if flow.is_break() { was_repaired } else { document.is_repaired() };
        let late = Notice::raised([
            (document.is_suspect(), WarningCode::PageDamaged, Some("some objects may be changed or out of date")),
            (is_repaired, WarningCode::Repaired, None),
        ]);
        sink.end(&info.notices.iter().cloned().chain(late).collect::<Vec<_>>())
    }

    fn deadline_of(&self, selection: &Selection) -> Deadline {
        self.deadline().or_at(selection.cancellation.as_ref())
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let builder =
            || ThreadPoolBuilder::new().num_threads(self.shares.slots - 1).thread_name(|n| format!("page-{n}"));
        self.pool.get_or_init(|| builder().build().ok()).as_ref()
    }
}

/// Calls `deliver` with each of `items`, until it fails or breaks.
fn until_break<T>(
    items: impl Iterator<Item = T>,
    deliver: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    items.map(deliver).find(|flow| *flow != Ok(ControlFlow::Continue(()))).unwrap_or(Ok(ControlFlow::Continue(())))
}
