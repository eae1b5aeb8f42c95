//! Backfills: many documents, resumable, in memory that does not grow with their number.
//!
//! Everything runs in the order of the results' names. `inputs` yields the documents in that order, and the
//! `ledger` what earlier runs did, so `plan` can compare the two in one pass. The `pipeline` fetches, extracts and
//! stores what is left, and the `tally` writes each outcome back to the ledger. The `report` is drawn from that.

mod destination;
mod document;
mod inputs;
mod ledger;
mod manifest;
mod pipeline;
mod plan;
mod record;
mod report;
mod shard;
mod sizing;
mod sorter;
mod tally;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use self::destination::Destination;
use self::inputs::Inputs;
use self::ledger::{Files, Ledger};
use self::pipeline::Pipeline;
use self::plan::{Plan, Step};
use self::record::Record;
pub use self::shard::Shard;
use self::sizing::Sizing;
use self::tally::{Event, Tally};
pub use self::tally::{Observer, Totals};
use crate::deadline::Deadline;
use crate::extract::{Extractor, Resources, Selection};
use crate::output::Options;
use crate::source::Source;
use crate::{Error, Result};

/// A backfill: what to read, and where and how to write it.
pub struct Batch {
    /// Files, folders, objects and prefixes.
    pub sources: Vec<Source>,
    /// Lists with one path or URL a line.
    pub manifests: Vec<Source>,
    /// A folder or a prefix.
    pub destination: Source,
    pub shard: Shard,
    /// Whether to redo results that are there already, even those made with other options or from other sources.
    pub overwrite: bool,
    pub selection: Selection,
    pub options: Options,
    pub resources: Resources,
}

/// How a run that got started came to its end.
#[derive(Debug)]
pub struct Ending {
    pub totals: Totals,
    /// The list of failed and degraded documents, if there are any.
    pub report: Option<String>,
    /// Why the run is not complete, if it is not.
    pub stopped_by: Option<Error>,
}

/// For requests that no document's timeout covers. Retries still end them, and so can cancellation.
fn unhurried() -> Deadline {
    Deadline::after(Duration::from_secs(u32::MAX.into()))
}

/// What a run finds before it changes anything.
struct Survey {
    extractor: Arc<Extractor>,
    sizing: Sizing,
    destination: Arc<Destination>,
    inputs: Inputs,
    /// Cancelled to end the run.
    stop: Deadline,
}

impl Batch {
    fn survey(&self) -> Result<Survey> {
        let is_remote = |source: &Source| matches!(source, Source::Object { .. });
        let remote = !self.manifests.is_empty() || self.sources.iter().chain([&self.destination]).any(is_remote);
        let extractor = Arc::new(Extractor::new(self.resources.clone())?);
        let sizing = Sizing::new(self.resources.threads, extractor.budget().total(), remote);
        let destination = Arc::new(Destination::new(&self.destination, self.shard, extractor.clone())?);
        let stop = unhurried();
        let inputs = Inputs::gather(self, &extractor, &stop)?;
        Ok(Survey { extractor, sizing, destination, inputs, stop })
    }

    /// Does all that is left to do. An `Err` means that no document was started.
    pub fn run(&self, observer: &mut dyn Observer) -> Result<Ending> {
        let Survey { extractor, sizing, destination, inputs, stop } = self.survey()?;
        let _claim = destination.claim()?;
        let files = Files::list(&destination)?;
        let record = Record::settle(self, &destination, &files)?;
        record.save(&destination)?;
        let (ledger, history) = Ledger::open(&destination, files, record.epoch, self.shard)?;

        let (events, inbox) = mpsc::channel();
        let (roots, census) = (inputs.roots(), inputs.census());
        let plan = Plan::new(self, inputs.documents()?, history, &destination, extractor.storage(), &stop);
        let pipeline = Pipeline::new(self, sizing, extractor.clone(), destination.clone(), stop.clone());
        let mut tally = Tally::new(ledger, &pipeline, observer);
        thread::scope(|scope| {
            if tally.wants_total() {
                let events = events.clone();
                scope.spawn(move || census.count().map(|total| drop(events.send(Event::Total(total)))));
            }
            scope.spawn(|| pipeline.run(plan, events));
            tally.follow(&inbox);
        });
        Ok(tally.close(&roots))
    }

    /// Tells `each` the source of every document that a run would take on, with its result or why it can have
    /// none. Returns the number that a run would skip, and writes nothing.
    pub fn dry_run(&self, mut each: impl FnMut(&str, Result<String>) -> Result<()>) -> Result<u64> {
        let Survey { extractor, destination, inputs, stop, .. } = self.survey()?;
        let files = Files::list(&destination)?;
        let record = Record::settle(self, &destination, &files)?;
        let (_, history) = Ledger::open(&destination, files, record.epoch, self.shard)?;
        let mut skipped = 0;
        for step in Plan::new(self, inputs.documents()?, history, &destination, extractor.storage(), &stop) {
            match step? {
                Step::Skip(_) => skipped += 1,
                Step::Refuse(document, error) => each(&document.source, Err(error))?,
                Step::Extract(document) => {
                    each(&document.source, Ok(destination.show(&document.result(self.options.format))))?;
                }
            }
        }
        Ok(skipped)
    }
}
