//! Follows a run: counts outcomes, enters them in the ledger, and decides when to stop early.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::Ending;
use super::document::Document;
use super::ledger::{Degraded, Done, Entry, Ledger, Outcome};
use super::pipeline::Pipeline;
use crate::budget::Reservation;
use crate::output::Summary;
use crate::source::Source;
use crate::{Error, ErrorCode, Result};

/// After this many refusals by storage with no success between them, the trouble is not with the documents.
const REFUSALS_IN_A_ROW: u32 = 32;
const TICK: Duration = Duration::from_millis(100);
/// A degraded document's warnings are cut to this many characters. Its result has them all.
const LONGEST_MESSAGE: usize = 500;

/// The documents of a run so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    /// Results written, degraded ones included.
    pub extracted: u64,
    pub degraded: u64,
    /// Up to date before the run.
    pub skipped: u64,
    pub failed: u64,
    /// The failures that another run might not meet.
    pub retryable: u64,
    pub pages: u64,
    /// The documents in all, once they have been counted.
    pub expected: Option<u64>,
}

/// Watches a run, on the thread that started it.
pub trait Observer {
    /// Whether to count the documents ahead of the work, which lists each prefix twice.
    fn wants_total(&self) -> bool;

    /// Called after each document, and several times a second. Returning `false` stops the run cleanly.
    fn progress(&mut self, totals: &Totals) -> bool;

    fn failed(&mut self, source: &str, error: &Error);
}

/// An event about a document holds its place in the backlog until it has been taken.
pub(super) enum Event {
    Total(u64),
    Skipped(Option<Entry>, Reservation),
    Finished(Document, Result<Success, Failure>, Reservation),
    PlanFailed(Error),
}

pub(super) struct Success {
    done: Done,
    pages: usize,
}

impl Success {
    pub fn new(version: String, size: u64, summary: &Summary) -> Self {
        let degraded = summary.degraded.then(|| {
            let warnings = summary.warnings.iter().filter(|warning| warning.code.degrades());
            let (mut codes, messages): (Vec<_>, Vec<_>) =
                warnings.map(|warning| (warning.code.to_string(), warning.to_string())).unzip();
            codes.dedup();
            Degraded { codes: codes.join(","), message: messages.join("; ").chars().take(LONGEST_MESSAGE).collect() }
        });
        Self { done: Done { version, size, degraded }, pages: summary.pages }
    }
}

pub(super) struct Failure {
    error: Error,
    blame: Blame,
}

#[derive(PartialEq)]
enum Blame {
    Document,
    /// Storage would not give the document, or would not take its result.
    Reading,
    Writing,
}

impl Failure {
    pub fn of_document(error: Error) -> Self {
        Self { error, blame: Blame::Document }
    }

    pub fn of_download(error: Error) -> Self {
        let refused =
            matches!(error.code(), ErrorCode::PermissionDenied | ErrorCode::StorageUnavailable | ErrorCode::Timeout);
        Self { error, blame: if refused { Blame::Reading } else { Blame::Document } }
    }

    pub fn of_extraction(error: Error, source: &Source) -> Self {
        let by_storage = matches!(source, Source::Object { .. }) && error.code() != ErrorCode::Timeout;
        if by_storage { Self::of_download(error) } else { Self::of_document(error) }
    }

    pub fn of_result(error: Error) -> Self {
        let blame = if error.code() == ErrorCode::ValidationError { Blame::Document } else { Blame::Writing };
        Self { error, blame }
    }
}

pub(super) struct Tally<'a> {
    ledger: Ledger<'a>,
    pipeline: &'a Pipeline<'a>,
    observer: &'a mut dyn Observer,
    totals: Totals,
    refusals: u32,
    stopping: bool,
    stopped_by: Option<Error>,
}

impl<'a> Tally<'a> {
    pub fn new(ledger: Ledger<'a>, pipeline: &'a Pipeline<'a>, observer: &'a mut dyn Observer) -> Self {
        Self { ledger, pipeline, observer, totals: Totals::default(), refusals: 0, stopping: false, stopped_by: None }
    }

    pub fn wants_total(&self) -> bool {
        self.observer.wants_total()
    }

    /// Takes events until every sender has gone.
    pub fn follow(&mut self, events: &Receiver<Event>) {
        loop {
            if !self.observer.progress(&self.totals) {
                self.stop(ErrorCode::Timeout.because("interrupted; run the same command to go on"));
            }
            let taken = match events.recv_timeout(TICK) {
                Ok(event) => self.take(event),
                Err(RecvTimeoutError::Timeout) => Ok(()),
                Err(RecvTimeoutError::Disconnected) => return,
            };
            // Once the run is stopping, the summary that it ends with saves the rest.
            if let Err(error) = taken.and_then(|()| if self.stopping { Ok(()) } else { self.ledger.save_if_due() }) {
                self.stop(error);
            }
        }
    }

    /// `roots` are the folders and prefixes that the run searched.
    pub fn close(self, roots: &[String]) -> Ending {
        let report = self.ledger.close(self.stopped_by.is_none().then_some(roots));
        let stopped_by = self.stopped_by.or(report.clone().err());
        Ending { totals: self.totals, report: report.unwrap_or_default(), stopped_by }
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
                self.totals.degraded += u64::from(done.degraded.is_some());
                self.totals.pages += pages as u64;
                return self.ledger.add(document.name, document.source, Outcome::Done(done));
            }
            // It was abandoned, and did not fail.
            Event::Finished(_, Err(failure), _) if self.stopping && failure.error.code() == ErrorCode::Timeout => {}
            Event::Finished(document, Err(failure), _place) => return self.fail(document, failure),
        }
        Ok(())
    }

    fn fail(&mut self, document: Document, Failure { error, blame }: Failure) -> Result<()> {
        self.totals.failed += 1;
        self.totals.retryable += u64::from(error.code().is_retryable());
        self.observer.failed(&document.source, &error);
        let (code, message) = (error.code(), error.message());
        self.ledger.add(document.name, document.source, Outcome::Failed { code, message: message.into() })?;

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
