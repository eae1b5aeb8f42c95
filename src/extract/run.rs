//! Shares a document's pages out among threads, and delivers them in order.
//!
//! The calling thread does all the waiting: for the network, for a slot and for the sink. It also works on pages.
//! Helpers join in only when a slot is spare, and leave when they would have to wait.
//!
//! A page that needs OCR takes thousands of times as long as another. It gives up its slot at once, and is read on a
//! thread that is started for the purpose, so that it keeps no ordinary page waiting.

use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rayon::Scope;

use super::Extractor;
use super::job::{Job, Slot};
use super::window::{Outcome, Window};
use crate::budget::{Allowance, Turn, allocator, lock};
use crate::deadline::Deadline;
use crate::output::{ExtractedPage, Sink};
use crate::page::TableJoiner;
use crate::{ErrorCode, Result};

/// How many pages the calling thread works on before it gives up its slot and turns to the sink. Doing one kind of
/// work for a while keeps its code in the processor's caches.
const PAGES_A_TURN: usize = 16;
/// A turn ends sooner once it has taken this long, so that slow pages do not keep other documents waiting.
const LONGEST_TURN: Duration = Duration::from_millis(2);
/// The time that does not count is made up for this often.
const LONGEST_SLEEP: Duration = Duration::from_millis(20);
/// How far each thread may get ahead of the sink.
const PAGES_AHEAD: usize = 16;
/// Fewer pages than this are done before a helper is awake.
const WORTH_A_HELPER: usize = 3;
/// The bounds on how many pages of a distant file are fetched together.
const FIRST_FETCH: usize = 32;
const LARGEST_FETCH: usize = 1024;
/// A result that may end early keeps this share of its time for being finished and sent.
const CLOSING_SHARE: u32 = 10;

/// Where threads can be started for one run.
#[derive(Clone, Copy)]
struct Threads<'r, 's, 't, 'e> {
    helpers: Option<&'r Scope<'s>>,
    scans: &'t thread::Scope<'t, 'e>,
}

pub(super) struct PageRun<'a> {
    pub extractor: &'a Extractor,
    pub job: &'a Job<'a>,
    /// The pages to deliver.
    pub indices: Range<usize>,
    window: Mutex<Window>,
    finished: Condvar,
    /// For the pages that are read by OCR.
    scans_deadline: Deadline,
    pub window_bytes: usize,
    /// Whether a table on the first page may have begun on one that should be looked at.
    pub resumes: bool,
}

impl<'a> PageRun<'a> {
    pub fn new(extractor: &'a Extractor, job: &'a Job<'a>, indices: Range<usize>, window_bytes: usize) -> Self {
        let window = Window::new(indices.start, PAGES_AHEAD * extractor.shares.slots, window_bytes);
        let margin = if job.wants.may_end_early { job.deadline.remaining() / CLOSING_SHARE } else { Duration::ZERO };
        Self {
            extractor,
            job,
            window_bytes,
            resumes: indices.start > 0,
            indices,
            window: Mutex::new(window),
            finished: Condvar::new(),
            scans_deadline: job.deadline.part(margin),
        }
    }

    pub fn deliver(&self, sink: &mut dyn Sink) -> Result<ControlFlow<()>> {
        let is_shared = self.extractor.shares.slots > 1 && self.indices.len() >= WORTH_A_HELPER;
        thread::scope(|scans| {
            let result = match is_shared.then(|| self.extractor.pool()).flatten() {
                None => self.lead(sink, Threads { helpers: None, scans }),
                Some(pool) => pool.in_place_scope(|scope| {
                    let result = self.lead(sink, Threads { helpers: Some(scope), scans });
                    lock(&self.window).end = 0;
                    result
                }),
            };
            self.scans_deadline.cancel();
            result
        })
    }

    fn lead<'s: 't, 't>(&'s self, sink: &mut dyn Sink, threads: Threads<'_, 's, 't, '_>) -> Result<ControlFlow<()>> {
        let range = &self.job.pages.range;
        let mut joiner = TableJoiner::default();
        let mut fetch_size = FIRST_FETCH;
        // A page whose table may go on waits for the next, which may hold the rest of its last row.
        let mut waiting: Option<ExtractedPage> = None;
        for index in self.indices.clone() {
            self.release_pages(index, &mut fetch_size)?;
            let (mut page, mut lane) = match self.next_page(index, sink, threads) {
                Err(error) if error.code() == ErrorCode::Timeout && index > range.start && self.is_closing() => {
                    if hand_over(waiting, sink)?.is_continue() {
                        sink.end_before(index + 1)?;
                    }
                    return Ok(ControlFlow::Break(()));
                }
                result => result?,
            };
            if let Some(observer) = self.extractor.on_scan.as_ref().filter(|_| page.recognition.is_some()) {
                observer(index + 1 - range.start, range.len());
            }
            if self.resumes && index == self.indices.start && !page.page.tables.is_empty() {
                // An earlier page may need the lane.
                lane = None;
                joiner = self.resume(&mut page)?;
            } else {
                joiner.link(waiting.as_mut().map(|previous| &mut previous.page), &mut page.page);
            }
            let (ready, waits) =
                if joiner.awaits_next_page() && lane.is_none() { (None, Some(page)) } else { (Some(page), None) };
            if hand_over(std::mem::replace(&mut waiting, waits).into_iter().chain(ready), sink)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        hand_over(waiting, sink)
    }

    /// Whether the time for scans is up, while that for the document is not.
    fn is_closing(&self) -> bool {
        self.scans_deadline.check().is_err() && self.job.deadline.check().is_ok()
    }

    /// The page at `index`. If it is outsized it comes with the lane, to be held until the sink has taken it.
    fn next_page<'s: 't, 't>(
        &'s self,
        index: usize,
        sink: &mut dyn Sink,
        threads: Threads<'_, 's, 't, '_>,
    ) -> Result<(ExtractedPage, Option<Turn<'a, ()>>)> {
        let (Extractor { lane, slots, shares, .. }, deadline) = (self.extractor, self.job.deadline);
        loop {
            if let Outcome::Done(page) = self.next_outcome(sink, threads)? {
                return Ok((page?, None));
            }
            let lane = lane.wait(deadline)?;
            let mut slot = slots.wait(deadline)?;
            // With no buffers left from other pages, where a limit cuts this one does not depend on them.
            slot.clear();
            let page = self.job.extract(index, &mut slot, &Allowance::new(shares.lane, deadline));
            slot.clear();
            allocator::release_freed();
            if let Some(page) = page? {
                return Ok((page, Some(lane)));
            }
            let mut window = lock(&self.window);
            window.reopen();
            window.scans.insert(index);
        }
    }

    /// Lets more pages be worked on, once their bytes are at hand.
    fn release_pages(&self, next_to_deliver: usize, fetch_size: &mut usize) -> Result<()> {
        let Job { document, pages, deadline, .. } = *self.job;
        let start = lock(&self.window).end;
        let mut end = self.indices.end;
        if document.is_distant() {
            // Fetching starts while helpers still have pages left.
            if start == end || next_to_deliver + (*fetch_size / 2).min(PAGES_AHEAD) < start {
                return Ok(());
            }
            end = end.min(start + *fetch_size);
            let fullness = document.fetch_pages(pages, start..end, deadline)?;
            *fetch_size = ((*fetch_size as f64 * 0.7 / fullness.max(0.1)) as usize).clamp(1, LARGEST_FETCH);
        }
        lock(&self.window).end = end;
        Ok(())
    }

    /// Works on pages, or waits for helpers, until the next one in order is finished.
    fn next_outcome<'s: 't, 't>(&'s self, sink: &mut dyn Sink, threads: Threads<'_, 's, 't, '_>) -> Result<Outcome> {
        loop {
            let mut window = lock(&self.window);
            if self.wants_scan_thread(&window) {
                drop(window);
                sink.expect_scans()?;
                self.start_scan_thread(threads.scans)?;
                continue;
            }
            if let Some(outcome) = window.next() {
                return Ok(outcome);
            }
            let available = window.available();
            if available == 0 {
                self.wait(window);
                continue;
            }
            drop(window);
            let mut slot = self.extractor.slots.wait(self.job.deadline)?;
            if let Some(scope) = threads.helpers {
                self.recruit(scope, available / WORTH_A_HELPER);
            }
            let started = Instant::now();
            for _ in 0..PAGES_A_TURN {
                if !self.work_on_one(&mut slot) || started.elapsed() > LONGEST_TURN {
                    break;
                }
            }
        }
    }

    /// Sleeps a short while, or until there is something to do.
    fn wait(&self, window: MutexGuard<Window>) {
        let (started, is_for_ocr, deadline) = (Instant::now(), window.scanning > 0, self.job.deadline);
        let is_idle = |window: &mut Window| window.is_pending() && !self.wants_scan_thread(window);
        let waited = self.finished.wait_timeout_while(window, LONGEST_SLEEP, is_idle);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
        if is_for_ocr && !self.extractor.timeout_includes_ocr {
            deadline.extend(started.elapsed());
        }
    }

    fn wants_scan_thread(&self, window: &Window) -> bool {
        !window.scans.is_empty() && self.extractor.scanner.as_ref().is_ok_and(|scanner| window.scanning < scanner.seats)
    }

    /// Starts a thread that reads scans until none is waiting.
    fn start_scan_thread<'t>(&'t self, scope: &'t thread::Scope<'t, '_>) -> Result<()> {
        let mut window = lock(&self.window);
        let (Ok(scanner), Some(mut index)) = (&self.extractor.scanner, window.scans.pop_first()) else { return Ok(()) };
        window.scanning += 1;
        let work = move || {
            loop {
                let page = scanner.extract(self.job, index, &self.scans_deadline);
                let mut window = lock(&self.window);
                window.finish(index, Outcome::Done(page));
                self.finished.notify_one();
                let Some(next) = window.scans.pop_first() else { return window.scanning -= 1 };
                index = next;
            }
        };
        let started = thread::Builder::new().name("scan".into()).spawn_scoped(scope, work);
        started
            .map(drop)
            .map_err(|error| ErrorCode::Overloaded.because(format!("cannot start a thread for OCR: {error}")))
    }

    fn recruit<'s>(&'s self, scope: &Scope<'s>, most: usize) {
        let Extractor { helpers, slots, .. } = self.extractor;
        for (thread, mut slot) in std::iter::from_fn(|| Some((helpers.spare()?, slots.spare()?))).take(most) {
            scope.spawn(move |_| {
                while self.work_on_one(&mut slot) {
                    self.finished.notify_one();
                    if slot.is_wanted() {
                        break;
                    }
                }
                drop((slot, thread));
            });
        }
    }

    /// Says whether there was a page to work on.
    fn work_on_one(&self, slot: &mut Turn<Slot>) -> bool {
        let Some(index) = lock(&self.window).claim() else { return false };
        let allowance = Allowance::provisional(self.extractor.shares.page, self.job.deadline);
        let page = self.job.extract(index, slot, &allowance);
        let mut window = lock(&self.window);
        match page.transpose() {
            _ if allowance.is_outgrown() => window.finish(index, Outcome::Outgrown),
            Some(page) => window.finish(index, Outcome::Done(page)),
            None => _ = window.scans.insert(index),
        }
        true
    }
}

/// Gives `pages` to `sink`, now that no later page can change their tables.
fn hand_over(pages: impl IntoIterator<Item = ExtractedPage>, sink: &mut dyn Sink) -> Result<ControlFlow<()>> {
    super::until_break(pages.into_iter(), |mut page| {
        TableJoiner::close(&mut page.page);
        sink.page(page)
    })
}
