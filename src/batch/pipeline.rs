//! Fetches, extracts and stores documents, with the three overlapping.
//!
//! The storage threads download small objects ahead of the workers and upload results behind them, so a worker
//! waits for the network only with a document too large to hold. Budgets bound what is in between.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use bytes::Bytes;

use super::destination::{Destination, Upload};
use super::events::{Event, Events, Failure, Success};
use super::ledger::{Done, Means};
use super::named_source::{NamedSource, stat_file};
use super::plan::{Decision, Plan, Predecessor};
use super::settings::Batch;
use super::sizing::Sizing;
use crate::budget::{Budget, Reservation, lock};
use crate::deadline::Deadline;
use crate::extract::Extractor;
use crate::output::{Format, Writer};
use crate::source::Source;
use crate::source::gcs::until;
use crate::{ErrorCode, Result};

const MIB: usize = 1 << 20;
/// The documents that may be planned and not yet in the ledger. It is more than a page of a listing, so the
/// workers go on while the next page is fetched.
const BACKLOG: usize = 2048;
/// What a connection's buffers add to a download, and to an upload.
const DOWNLOAD_OVERHEAD: usize = 384 << 10;
const UPLOAD_OVERHEAD: usize = 96 << 10;
/// A larger object is read by range, which leaves its images unfetched.
const LARGEST_DOWNLOAD: usize = 8 * MIB;
/// The room made for an object whose size no listing has told.
const UNSIZED_DOWNLOAD: usize = 2 * MIB;

/// A document on its way through, and the means to report on it.
struct Assignment {
    document: NamedSource,
    predecessor: Predecessor,
    events: Events,
    place_in_backlog: Reservation,
}

impl Assignment {
    fn finish(self, outcome: Result<Success, Failure>) {
        self.events.send(Event::Finished(self.document, outcome, self.place_in_backlog));
    }
}

/// An assignment for a worker, with its bytes if they were downloaded, or why that failed.
type Ready = (Assignment, Result<Option<(Bytes, Reservation)>>);

pub(super) struct Pipeline<'a> {
    batch: &'a Batch,
    means: Means,
    sizing: Sizing,
    pub extractor: &'a Extractor,
    destination: &'a Destination,
    /// The number of this run.
    run: u64,
    stop: Deadline,
    /// The deadline of each worker's document.
    running: Vec<Mutex<Option<Deadline>>>,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        batch: &'a Batch,
        means: Means,
        sizing: Sizing,
        extractor: &'a Extractor,
        destination: &'a Destination,
        run: u64,
        stop: Deadline,
    ) -> Self {
        let running = (0..sizing.workers).map(|_| Mutex::default()).collect();
        Self { batch, means, sizing, extractor, destination, run, stop, running }
    }

    /// Starts nothing more, and abandons the documents that are being read. Uploads under way are finished.
    pub fn stop(&self) {
        self.stop.cancel();
        for running in &self.running {
            lock(running).iter().for_each(Deadline::cancel);
        }
    }

    /// Carries out `plan`. All is done once the last clone of `events` has been dropped.
    pub fn run(&self, plan: Plan, events: Events) {
        let (ready, queue) = mpsc::channel();
        let queue = Mutex::new(queue);
        thread::scope(|scope| {
            for running in &self.running {
                scope.spawn(|| self.work(&queue, running));
            }
            if let Err(error) = self.feed(plan, ready, &events) {
                events.send(Event::PlanFailed(error));
            }
        });
    }

    fn feed(&self, plan: Plan, ready: Sender<Ready>, events: &Events) -> Result<()> {
        let backlog = Budget::new(BACKLOG);
        for step in plan {
            let place_in_backlog = backlog.reserve(1, &self.stop)?;
            self.stop.check()?;
            match step? {
                Decision::Skip(entry) => events.send(Event::Skipped(entry, place_in_backlog)),
                Decision::Refuse(document, error) => {
                    events.send(Event::Finished(document, Err(Failure::of_document(error)), place_in_backlog));
                }
                Decision::Extract(document, predecessor) => {
                    self.fetch(Assignment { document, predecessor, events: events.clone(), place_in_backlog }, &ready)?;
                }
            }
        }
        Ok(())
    }

    /// Passes `assignment` to the workers, by way of a download if it is a small object.
    fn fetch(&self, mut assignment: Assignment, ready: &Sender<Ready>) -> Result<()> {
        let largest = LARGEST_DOWNLOAD.min(self.sizing.downloads.total() / 3);
        let size = assignment.document.stat.as_ref().map(|stat| stat.size);
        let most = size.unwrap_or(UNSIZED_DOWNLOAD.min(largest) as u64);
        let (bucket, name) = match Source::parse(&assignment.document.source) {
            Ok(Source::Object { bucket, name }) if most <= largest as u64 => (bucket, name),
            _ => {
                let _ = ready.send((assignment, Ok(None)));
                return Ok(());
            }
        };
        let bucket = self.extractor.storage().bucket(&bucket)?;
        let room = self.sizing.downloads.reserve(most as usize + DOWNLOAD_OVERHEAD, &self.stop)?;
        let (ready, stop, deadline) = (ready.clone(), self.stop.clone(), self.extractor.deadline());
        bucket.clone().spawn(async move {
            let download = until(&stop, until(&deadline, bucket.download(&name, most))).await.map(|(stat, bytes)| {
                assignment.document.stat.get_or_insert(stat);
                bytes.map(|bytes| (bytes, room))
            });
            let _ = ready.send((assignment, download));
        });
        Ok(())
    }

    fn work(&self, queue: &Mutex<Receiver<Ready>>, running: &Mutex<Option<Deadline>>) {
        loop {
            let Ok((mut assignment, download)) = lock(queue).recv() else { return };
            let deadline = self.extractor.deadline();
            *lock(running) = Some(deadline.clone());
            if self.stop.check().is_err() {
                continue;
            }
            let outcome = download.map_err(Failure::of_download).and_then(|download| {
                let (bytes, _room) = download.unzip();
                let outcome =
                    catch_unwind(AssertUnwindSafe(|| self.extract(&mut assignment.document, bytes, &deadline)));
                outcome.unwrap_or_else(|_| {
                    Err(Failure::of_document(ErrorCode::Internal.because("the extraction panicked")))
                })
            });
            let outcome = match outcome {
                Ok(result) => self.retire_other_format(&assignment).map(|_| result).map_err(Failure::of_result),
                Err(failure) => Err(self.clear_name(&assignment, failure)),
            };
            match outcome {
                Ok((success, Some(upload))) => self.upload(assignment, success, upload),
                outcome => assignment.finish(outcome.map(|(success, _)| success)),
            }
        }
    }

    fn set_aside(&self, assignment: &Assignment, format: Format) -> Result<Option<String>> {
        self.destination.set_aside(&assignment.document.result(format), self.run)
    }

    fn retire_other_format(&self, assignment: &Assignment) -> Result<Option<String>> {
        let Predecessor::OtherFormat(format) = assignment.predecessor else { return Ok(None) };
        self.set_aside(assignment, format)
    }

    /// Sets aside what would pass for the result of a document that has failed. A source that could not even be
    /// looked at may be as it was, and its result stays.
    fn clear_name(&self, assignment: &Assignment, failure: Failure) -> Failure {
        if assignment.predecessor == Predecessor::Sound
            || assignment.document.stat.is_none()
            || self.stop.check().is_err()
        {
            return failure;
        }
        let other = self.retire_other_format(assignment);
        let moved = other.and_then(|other| Ok(self.set_aside(assignment, self.batch.options.format)?.or(other)));
        let (cleared, note) = match moved {
            Ok(None) => (true, String::new()),
            Ok(Some(place)) => (true, format!("; its earlier result is now {place}")),
            Err(error) => (false, format!("; any earlier result of it could not be set aside: {}", error.message())),
        };
        let error = failure.error.code().because(format!("{}{note}", failure.error.message()));
        Failure { error, cleared, ..failure }
    }

    fn extract(
        &self,
        document: &mut NamedSource,
        bytes: Option<Bytes>,
        deadline: &Deadline,
    ) -> Result<(Success, Option<Upload>), Failure> {
        let Batch { options, selection, .. } = self.batch;
        let stat = document.stat.take().map_or_else(|| stat_file(document.source.as_ref()), Ok);
        let version = document.stat.insert(stat.map_err(Failure::of_document)?).version.clone();
        let named = Source::parse(&document.source).map_err(Failure::of_document)?;
        let downloaded = bytes.map(Source::Memory);
        let source = downloaded.as_ref().unwrap_or(&named);

        let mut file = self.destination.begin(&document.result(options.format)).map_err(Failure::of_result)?;
        let mut writer = Writer::of(&named, &mut file, *options);
        let opened = self.extractor.storage().open(source, &self.sizing.sources, deadline);
        let outcome = opened.and_then(|opened| self.extractor.run_opened(opened, selection, deadline, &mut writer));
        let outcome = outcome.and_then(|()| writer.finish());
        let summary = outcome.map_err(|error| match file.failure.take() {
            Some(error) => Failure::of_result(error),
            None => Failure::of_extraction(error, source),
        })?;
        let success = Success { done: Done::new(version, file.size, &summary, self.means), pages: summary.pages };
        Ok((success, file.publish_or_defer(&self.stop).map_err(Failure::of_result)?))
    }

    fn upload(&self, assignment: Assignment, success: Success, Upload { bucket, name, bytes }: Upload) {
        // The buffer has grown by doubling.
        let wanted = (bytes.len() * 2 + UPLOAD_OVERHEAD).min(self.sizing.uploads.largest());
        let Ok(room) = self.sizing.uploads.reserve(wanted, &self.stop) else { return };
        let deadline = self.extractor.deadline();
        bucket.clone().spawn(async move {
            let outcome = until(&deadline, bucket.put(&name, bytes)).await;
            drop(room);
            assignment.finish(outcome.map(|()| success).map_err(Failure::of_result));
        });
    }
}
