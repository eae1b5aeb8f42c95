//! Follows a run: counts outcomes, enters them in the ledger, and decides when to stop early.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::thread;
use std::time::Duration;

use super::events::{Blame, Event, Failure, Success};
use super::ledger::{Ledger, Searched, Stock, Verdict};
use super::named_source::NamedSource;
use super::pipeline::Pipeline;
use crate::{Error, ErrorCode, Result};

/// After this many refusals by storage with no success between them, the trouble is not with the documents.
const REFUSALS_IN_A_ROW: u32 = 32;
const TICK: Duration = Duration::from_millis(100);

/// The documents of a run so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    /// Results written, degraded ones included.
    pub extracted: u64,
    /// Up to date before the run.
    pub skipped: u64,
    pub failed: u64,
    /// The failures that another run might not meet.
    pub retryable: u64,
    pub pages: u64,
    /// The pages that OCR has read, those of unfinished documents included.
    pub scans: u64,
    /// The documents in all, once they have been counted.
    pub expected: Option<u64>,
}

/// Watches a run, on the thread that started it.
pub trait RunObserver {
    /// Whether to count the documents ahead of the work, which lists each prefix twice.
    fn wants_total(&self) -> bool;

    /// Called after each document is counted, and several times a second. Returning `false` stops the run cleanly.
    fn progress(&mut self, totals: &Totals) -> bool;

    fn failed(&mut self, source: &str, error: &Error);
}

/// How a run that got started came to its end.
#[derive(Debug)]
pub struct RunEnding {
    pub totals: Totals,
    /// `None` if the ledger could not be written.
    pub stock: Option<Stock>,
    /// Why the run is not complete, if it is not.
    pub stopped_by: Option<Error>,
}

pub(super) struct RunTally<'a> {
    ledger: Ledger<'a>,
    pipeline: &'a Pipeline<'a>,
    observer: &'a mut dyn RunObserver,
    totals: Totals,
    refusals: u32,
    stopping: bool,
    stopped_by: Option<Error>,
}

impl<'a> RunTally<'a> {
    pub fn new(ledger: Ledger<'a>, pipeline: &'a Pipeline<'a>, observer: &'a mut dyn RunObserver) -> Self {
        Self { ledger, pipeline, observer, totals: Totals::default(), refusals: 0, stopping: false, stopped_by: None }
    }

    pub fn wants_total(&self) -> bool {
        self.observer.wants_total()
    }

    /// Takes events until every sender has gone.
    pub fn follow(&mut self, events: &Receiver<Event>) {
        loop {
            self.totals.scans = self.pipeline.extractor.scans_read();
            if !self.observer.progress(&self.totals) {
                self.stop(ErrorCode::Timeout.because("interrupted; run the same command to go on"));
            }
            let taken = match events.try_recv() {
                Ok(event) => self.take(event),
                Err(TryRecvError::Empty) => {
                    thread::park_timeout(TICK);
                    Ok(())
                }
                Err(TryRecvError::Disconnected) => return,
            };
            // Once the run is stopping, the summary that it ends with saves the rest.
            if let Err(error) = taken.and_then(|()| if self.stopping { Ok(()) } else { self.ledger.save_if_due() }) {
                self.stop(error);
            }
        }
    }

    pub fn close(self, searched: &Searched) -> RunEnding {
        let (stock, error) = match self.ledger.close(self.stopped_by.is_none().then_some(searched)) {
            Ok(stock) => (Some(stock), None),
            Err(error) => (None, Some(error)),
        };
        RunEnding { totals: self.totals, stock, stopped_by: self.stopped_by.or(error) }
    }

    fn stop(&mut self, reason: Error) {
        self.stopped_by.get_or_insert(reason);
        self.stopping = true;
        self.pipeline.stop();
    }

    fn take(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Total(total) => self.totals.expected = Some(total),
            // What was planned before the failure is still finished.
            Event::PlanFailed(error) => drop(self.stopped_by.get_or_insert(error)),
            Event::Skipped(entry, _place) => {
                self.totals.skipped += 1;
                return entry.map_or(Ok(()), |entry| self.ledger.add(entry.name, entry.source, entry.outcome));
            }
            Event::Finished(document, Ok(Success { done, pages }), _place) => {
                self.refusals = 0;
                self.totals.extracted += 1;
                self.totals.pages += pages as u64;
                return self.ledger.add(document.name, document.source, Verdict::Done(done));
            }
            // It was abandoned, and did not fail.
            Event::Finished(_, Err(failure), _)
                if self.stopping && failure.error.code() == ErrorCode::Timeout && !failure.cleared => {}
            Event::Finished(document, Err(failure), _place) => return self.fail(document, failure),
        }
        Ok(())
    }

    fn fail(&mut self, document: NamedSource, Failure { error, blame, cleared }: Failure) -> Result<()> {
        self.totals.failed += 1;
        self.totals.retryable += u64::from(error.code().is_retryable());
        self.observer.failed(&document.source, &error);
        let (code, message) = (error.code(), error.message());
        self.ledger.add(document.name, document.source, Verdict::Failed { code, message: message.into(), cleared })?;

        // Where some documents can be read, a stretch of forbidden ones must not bar the way to the rest.
        let has_access = self.totals.extracted + self.totals.skipped > 0;
        let is_forbidden_part = blame == Blame::Reading && code == ErrorCode::PermissionDenied && has_access;
        self.refusals += u32::from(blame != Blame::Document && !is_forbidden_part);
        if self.refusals < REFUSALS_IN_A_ROW {
            return Ok(());
        }
        Err(code.because(format!("stopped, as storage refused {REFUSALS_IN_A_ROW} documents in a row: {message}")))
    }
}
