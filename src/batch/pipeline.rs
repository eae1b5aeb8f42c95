//! Fetches, extracts and stores documents, with the three overlapping.
//!
//! The storage threads download small objects ahead of the workers and upload results behind them, so a worker
//! waits for the network only with a document too large to hold. Budgets bound what is in between.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use bytes::Bytes;

use super::Batch;
use super::destination::{Destination, Upload};
use super::document::{Document, stat_file};
use super::plan::{Plan, Step};
use super::sizing::Sizing;
use super::tally::{Event, Failure, Success};
use crate::budget::{Budget, Reservation, lock};
use crate::deadline::Deadline;
use crate::extract::Extractor;
use crate::output::Writer;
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
struct Job {
    document: Document,
    events: Sender<Event>,
    place_in_backlog: Reservation,
}

impl Job {
    fn finish(self, outcome: Result<Success, Failure>) {
        // The tally listens until every sender has gone.
        let _ = self.events.send(Event::Finished(self.document, outcome, self.place_in_backlog));
    }
}

/// A job for a worker, with its bytes if they were downloaded.
type Ready = (Job, Option<(Bytes, Reservation)>);

pub(super) struct Pipeline<'a> {
    batch: &'a Batch,
    extractor: Arc<Extractor>,
    destination: Arc<Destination>,
    stop: Deadline,
    sizing: Sizing,
    /// The deadline of each worker's document.
    running: Vec<Mutex<Option<Deadline>>>,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        batch: &'a Batch,
        sizing: Sizing,
        extractor: Arc<Extractor>,
        destination: Arc<Destination>,
        stop: Deadline,
    ) -> Self {
        let running = (0..sizing.workers).map(|_| Mutex::default()).collect();
        Self { batch, extractor, destination, stop, sizing, running }
    }

    /// Starts nothing more, and abandons the documents that are being read. Uploads under way are finished.
    pub fn stop(&self) {
        self.stop.cancel();
        for running in &self.running {
            lock(running).iter().for_each(Deadline::cancel);
        }
    }

    /// Carries out `plan`. All is done once the last clone of `events` has been dropped.
    pub fn run(&self, plan: Plan, events: Sender<Event>) {
        let (ready, queue) = mpsc::channel();
        let queue = Mutex::new(queue);
        thread::scope(|scope| {
            for running in &self.running {
                scope.spawn(|| self.work(&queue, running));
            }
            if let Err(error) = self.feed(plan, ready, &events) {
                let _ = events.send(Event::PlanFailed(error));
            }
        });
    }

    fn feed(&self, plan: Plan, ready: Sender<Ready>, events: &Sender<Event>) -> Result<()> {
        let backlog = Budget::new(BACKLOG);
        for step in plan {
            let place_in_backlog = backlog.reserve(1, &self.stop)?;
            self.stop.check()?;
            match step? {
                Step::Skip(entry) => drop(events.send(Event::Skipped(entry, place_in_backlog))),
                Step::Refuse(document, error) => {
                    Job { document, events: events.clone(), place_in_backlog }.finish(Err(Failure::of_document(error)));
                }
                Step::Extract(document) => {
                    self.fetch(Job { document, events: events.clone(), place_in_backlog }, &ready)?
                }
            }
        }
        Ok(())
    }

    /// Passes `job` to the workers, by way of a download if it is a small object.
    fn fetch(&self, mut job: Job, ready: &Sender<Ready>) -> Result<()> {
        let largest = LARGEST_DOWNLOAD.min(self.sizing.downloads.total() / 3);
        let size = job.document.stat.as_ref().map(|stat| stat.size);
        let most = size.unwrap_or(UNSIZED_DOWNLOAD.min(largest) as u64);
        let (bucket, name) = match Source::parse(&job.document.source) {
            Ok(Source::Object { bucket, name }) if most <= largest as u64 => (bucket, name),
            _ => {
                let _ = ready.send((job, None));
                return Ok(());
            }
        };
        let bucket = self.extractor.storage().bucket(&bucket)?;
        let room = self.sizing.downloads.reserve(most as usize + DOWNLOAD_OVERHEAD, &self.stop)?;
        let (ready, stop, deadline) = (ready.clone(), self.stop.clone(), self.extractor.deadline());
        bucket.clone().spawn(async move {
            match until(&stop, until(&deadline, bucket.download(&name, most))).await {
                Ok((stat, bytes)) => {
                    job.document.stat.get_or_insert(stat);
                    let _ = ready.send((job, bytes.map(|bytes| (bytes, room))));
                }
                Err(error) => job.finish(Err(Failure::of_download(error))),
            }
        });
        Ok(())
    }

    fn work(&self, queue: &Mutex<Receiver<Ready>>, running: &Mutex<Option<Deadline>>) {
        loop {
            let Ok((job, download)) = lock(queue).recv() else { return };
            let deadline = self.extractor.deadline();
            *lock(running) = Some(deadline.clone());
            if self.stop.check().is_err() {
                continue;
            }
            let (bytes, room) = download.unzip();
            let outcome = catch_unwind(AssertUnwindSafe(|| self.extract(&job.document, bytes, &deadline)));
            drop(room);
            match outcome {
                Ok(Ok((success, Some(upload)))) => self.upload(job, success, upload),
                Ok(outcome) => job.finish(outcome.map(|(success, _)| success)),
                Err(_) => job.finish(Err(Failure::of_document(ErrorCode::Internal.because("the extraction panicked")))),
            }
        }
    }

    fn extract(
        &self,
        document: &Document,
        bytes: Option<Bytes>,
        deadline: &Deadline,
    ) -> Result<(Success, Option<Upload>), Failure> {
        let Batch { options, selection, .. } = self.batch;
        let stat = document.stat.clone().map_or_else(|| stat_file(document.source.as_ref()), Ok);
        let version = stat.map_err(Failure::of_document)?.version;
        let source = bytes.map_or_else(|| Source::parse(&document.source), |bytes| Ok(Source::Memory(bytes)));
        let source = source.map_err(Failure::of_document)?;

        let mut draft = self.destination.draft(&document.result(options.format)).map_err(Failure::of_result)?;
        let mut writer = Writer::new(&mut draft, *options);
        let opened = self.extractor.storage().open(&source, &self.sizing.sources, deadline);
        let outcome = opened.and_then(|opened| self.extractor.run_opened(opened, selection, deadline, &mut writer));
        let outcome = outcome.and_then(|()| writer.finish());
        let summary = outcome.map_err(|error| match draft.failure.take() {
            Some(error) => Failure::of_result(error),
            None => Failure::of_extraction(error, &source),
        })?;
        let success = Success::new(version, draft.size, &summary);
        Ok((success, draft.publish_or_defer(&self.stop).map_err(Failure::of_result)?))
    }

    fn upload(&self, job: Job, success: Success, Upload { bucket, name, bytes }: Upload) {
        // The buffer has grown by doubling.
        let wanted = (bytes.len() * 2 + UPLOAD_OVERHEAD).min(self.sizing.uploads.largest());
        let Ok(room) = self.sizing.uploads.reserve(wanted, &self.stop) else { return };
        let deadline = self.extractor.deadline();
        bucket.clone().spawn(async move {
            let outcome = until(&deadline, bucket.put(&name, bytes)).await;
            drop(room);
            job.finish(outcome.map(|()| success).map_err(Failure::of_result));
        });
    }
}
