//! Puts the stages of a backfill together.

use std::sync::Arc;
use std::thread;

use super::destination::{Destination, unhurried};
use super::events::{self, Event};
use super::inputs::Inputs;
use super::ledger::{Ledger, LedgerFiles, Means, Searched};
use super::pipeline::Pipeline;
use super::plan::{Decision, Plan};
use super::run_record::RunRecord;
use super::settings::Batch;
use super::sizing::Sizing;
use super::tally::{RunEnding, RunObserver, RunTally};
use crate::Result;
use crate::deadline::Deadline;
use crate::extract::Extractor;
use crate::source::{Source, Storage};

/// What a run finds before it changes anything.
struct Survey {
    extractor: Arc<Extractor>,
    destination: Destination,
    inputs: Inputs,
    means: Means,
    /// Cancelled to end the run.
    stop: Deadline,
}

impl Batch {
    fn survey(&self) -> Result<Survey> {
        let extractor = Extractor::new(self.resources.clone())?;
        extractor.check_ocr(self.selection.ocr)?;
        // `extract` has all the buffers for one gzip-encoded object. Here they are divided, so the disk stands in.
        let storage = Storage::default().spilling_up_to(extractor.budget().total());
        let extractor = Arc::new(extractor.with_storage(storage));
        let destination = Destination::new(&self.destination, self.shard, extractor.clone())?;
        let stop = unhurried();
        let inputs = Inputs::gather(self, &extractor, &stop)?;
        let means = Means { memory: self.resources.memory, ocr: extractor.reads_scans(self.selection.ocr) };
        Ok(Survey { extractor, destination, inputs, means, stop })
    }

    fn may_use_network(&self) -> bool {
        let is_remote = |source: &Source| matches!(source, Source::Object { .. });
        !self.manifests.is_empty() || self.sources.iter().chain([&self.destination]).any(is_remote)
    }

    /// Does all that is left to do. An `Err` means that no document was started.
    pub fn run(&self, observer: &mut dyn RunObserver) -> Result<RunEnding> {
        let Survey { extractor, destination, inputs, means, stop } = self.survey()?;
        let _claim = destination.claim()?;
        let files = LedgerFiles::list(&destination)?;
        let record = RunRecord::settle(self, &destination, &files)?;
        record.save(&destination)?;
        let (ledger, history) = Ledger::open(&destination, files, record.epoch, self.shard)?;

        let (events, inbox) = events::channel();
        let (searched, counter) = (Searched { roots: inputs.roots(), is_redo: self.overwrite }, inputs.counter());
        let plan = Plan::new(self, means, inputs.documents()?, history, &destination, extractor.storage(), &stop);
        let sizing = Sizing::new(self.resources.threads, extractor.budget().total(), self.may_use_network());
        let pipeline = Pipeline::new(self, means, sizing, &extractor, &destination, ledger.run(), stop.clone());
        let mut tally = RunTally::new(ledger, &pipeline, observer);
        thread::scope(|scope| {
            if tally.wants_total() {
                let events = events.clone();
                scope.spawn(move || counter.count().map(|total| events.send(Event::Total(total))));
            }
            scope.spawn(|| pipeline.run(plan, events));
            tally.follow(&inbox);
        });
        Ok(tally.close(&searched))
    }

    /// Tells `each` the source of every document that a run would take on, with its result or why it can have
    /// none. Returns the number that a run would skip, and writes nothing.
    pub fn dry_run(&self, mut each: impl FnMut(&str, Result<String>) -> Result<()>) -> Result<u64> {
        let Survey { extractor, destination, inputs, means, stop } = self.survey()?;
        let files = LedgerFiles::list(&destination)?;
        let record = RunRecord::settle(self, &destination, &files)?;
        let (_, history) = Ledger::open(&destination, files, record.epoch, self.shard)?;
        let mut skipped = 0;
        for step in Plan::new(self, means, inputs.documents()?, history, &destination, extractor.storage(), &stop) {
            match step? {
                Decision::Skip(_) => skipped += 1,
                Decision::Refuse(document, error) => each(&document.source, Err(error))?,
                Decision::Extract(document, _) => {
                    each(&document.source, Ok(destination.show(&document.result(self.options.format))))?;
                }
            }
        }
        Ok(skipped)
    }
}
