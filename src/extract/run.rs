//! Shares a document's pages out among threads, and delivers them in order.
//!
//! The calling thread does all the waiting: for the network, for a slot and for the sink. It also works on pages.
//! Helpers join in only when a slot is spare, and leave when they would have to wait.

use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::Scope;

use super::Extractor;
use super::job::{Job, Slot};
use super::window::{Outcome, Window};
use crate::Result;
use crate::budget::{Allowance, Turn, allocator, lock};
use crate::output::Sink;
use crate::page::TableJoiner;

/// How many pages the calling thread works on before it gives up its slot and turns to the sink.
const PAGES_A_TURN: usize = 4;
/// A turn ends sooner once it has taken this long, so that slow pages do not keep other documents waiting.
const LONGEST_TURN: Duration = Duration::from_millis(2);
/// How far each thread may get ahead of the sink.
const PAGES_AHEAD: usize = 16;
/// Fewer pages than this are done before a helper is awake.
const WORTH_A_HELPER: usize = 3;
/// The bounds on how many pages of a distant file are fetched together.
const FIRST_FETCH: usize = 32;
const LARGEST_FETCH: usize = 1024;

pub(super) struct Run<'a> {
    extractor: &'a Extractor,
    job: &'a Job<'a>,
    /// The pages to deliver.
    indices: Range<usize>,
    window: Mutex<Window>,
    finished: Condvar,
}

impl<'a> Run<'a> {
    pub fn new(extractor: &'a Extractor, job: &'a Job<'a>, indices: Range<usize>, window_bytes: usize) -> Self {
        let window = Window::new(indices.start, PAGES_AHEAD * extractor.shares.slots, window_bytes);
        Self { extractor, job, indices, window: Mutex::new(window), finished: Condvar::new() }
    }

    pub fn deliver(&self, sink: &mut dyn Sink) -> Result<ControlFlow<()>> {
        let is_shared = self.extractor.shares.slots > 1 && self.indices.len() >= WORTH_A_HELPER;
        match is_shared.then(|| self.extractor.pool()).flatten() {
            None => self.lead(sink, None),
            Some(pool) => pool.in_place_scope(|scope| {
                let result = self.lead(sink, Some(scope));
                lock(&self.window).end = 0;
                result
            }),
        }
    }

    fn lead<'s>(&'s self, sink: &mut dyn Sink, scope: Option<&Scope<'s>>) -> Result<ControlFlow<()>> {
        let Extractor { lane, slots, shares, .. } = self.extractor;
        let deadline = self.job.deadline;
        let mut joiner = TableJoiner::default();
        let mut fetch_size = FIRST_FETCH;
        for index in self.indices.clone() {
            self.release_pages(index, &mut fetch_size)?;
            // The lane is held until the sink has taken the page, which is outsized too.
            let (mut page, _lane) = match self.next_outcome(scope)? {
                Outcome::Done(page) => (page?, None),
                Outcome::Outgrown => {
                    let lane = lane.wait(deadline)?;
                    let mut slot = slots.wait(deadline)?;
                    // With no buffers left from other pages, where a limit cuts this one does not depend on them.
                    slot.clear();
                    let page = self.job.extract(index, &mut slot, &Allowance::new(shares.lane, deadline));
                    slot.clear();
                    allocator::release_freed();
                    (page?, Some(lane))
                }
            };
            joiner.link(&mut page.page);
            if sink.page(page)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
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
    fn next_outcome<'s>(&'s self, scope: Option<&Scope<'s>>) -> Result<Outcome> {
        loop {
            let mut window = lock(&self.window);
            if let Some(outcome) = window.next() {
                return Ok(outcome);
            }
            let available = window.available();
            if available == 0 {
                let waited = self.finished.wait_while(window, |window| window.is_pending());
                drop(waited.unwrap_or_else(PoisonError::into_inner));
                continue;
            }
            drop(window);
            let mut slot = self.extractor.slots.wait(self.job.deadline)?;
            if let Some(scope) = scope {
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
        let outcome = if allowance.is_outgrown() { Outcome::Outgrown } else { Outcome::Done(page) };
        lock(&self.window).finish(index, outcome);
        true
    }
}
