//! The ledger: which version of which source each result came from, and what failed.
//!
//! Comparing the times of sources and results would need no ledger, but would miss a source that was replaced by an
//! older file, or replaced while it was being read, and would forget which results are degraded.

mod entry;
mod files;
mod history;
mod journal;
mod report;

use std::collections::BTreeSet;
use std::io::BufWriter;

use flate2::Compression;
use flate2::write::GzEncoder;

pub(super) use self::entry::{Done, LedgerEntry, Means, Verdict};
pub(super) use self::files::LedgerFiles;
use self::files::{LedgerFile, SUMMARY};
pub(super) use self::history::History;
use self::history::NameHistory;
use self::journal::Journal;
use self::report::FailureList;
use super::destination::Destination;
use super::shard::Shard;
use super::sorter::{Sorter, write_line};
use crate::source::io_error;
use crate::{ErrorCode, Result};

/// The results of a shard that are in the destination when a run ends, whichever run made them.
#[derive(Debug, Default)]
pub struct Stock {
    pub results: u64,
    pub degraded: u64,
    /// Made by an earlier release of this program.
    pub older: u64,
    pub with_other_options: u64,
    /// The list of failed and degraded documents, if there are any.
    pub report: Option<String>,
}

impl Stock {
    fn count(&mut self, verdict: &Verdict) {
        let Some(done) = verdict.result() else { return };
        self.results += 1;
        self.degraded += u64::from(done.degraded.is_some());
        self.older += u64::from(done.is_older());
        self.with_other_options += u64::from(matches!(verdict, Verdict::OtherOptions(_)));
    }
}

/// What a complete run has seen, and so which earlier failures are of documents that have gone.
pub(super) struct Searched {
    /// The folders and prefixes that it searched.
    pub roots: Vec<String>,
    /// Whether it was told to redo its documents, which may be any few of the backfill's.
    pub is_redo: bool,
}

impl Searched {
    /// Whether the run would have met `failure` again, if its document were still wanted.
    fn includes(&self, failure: &LedgerEntry) -> bool {
        let was_missing = matches!(failure.outcome, Verdict::Failed { code: ErrorCode::NotFound, .. });
        (was_missing && !self.is_redo) || self.roots.iter().any(|root| failure.source.starts_with(root))
    }
}

/// One shard's view of the ledger during one run.
pub(super) struct Ledger<'a> {
    destination: &'a Destination,
    /// The file that this run ends by writing.
    summary: LedgerFile,
    /// The files of this shard, and of runs that had another number of shards.
    earlier: Vec<LedgerFile>,
    journal: Journal,
    /// The entries of earlier runs and of this one.
    entries: Sorter<LedgerEntry>,
}

impl<'a> Ledger<'a> {
    /// Reads what earlier runs did with this shard's documents, however they were sharded then.
    pub fn open(destination: &'a Destination, files: LedgerFiles, epoch: u64, shard: Shard) -> Result<(Self, History)> {
        let LedgerFiles(mut earlier) = files;
        let run = earlier.iter().map(|file| file.run).max().unwrap_or(0).saturating_add(1);
        earlier.retain(|file| !file.shard.is_sibling_of(shard));
        let (mut entries, mut history) = (Sorter::new(), Sorter::new());
        for file in &earlier {
            file.read(destination, epoch, |entry| match shard.holds(&entry.name) {
                true => history.push(entry.clone()).and_then(|()| entries.push(entry)),
                false => Ok(()),
            })?;
        }
        let summary = LedgerFile { epoch, run, shard, part: SUMMARY.into() };
        let journal = Journal::new(summary.clone());
        Ok((Self { destination, summary, earlier, journal, entries }, History::new(history.finish()?)))
    }

    /// The number of this run.
    pub fn run(&self) -> u64 {
        self.summary.run
    }

    pub fn add(&mut self, name: String, source: String, outcome: Verdict) -> Result<()> {
        let entry = LedgerEntry { name, run: self.run(), source, outcome };
        self.journal.add(&entry);
        self.entries.push(entry)
    }

    pub fn save_if_due(&mut self) -> Result<()> {
        self.journal.save_if_due(self.destination)
    }

    /// Writes what stands as one file, and the report. `searched` is `None` if the run stopped early.
    pub fn close(self, searched: Option<&Searched>) -> Result<Stock> {
        let Self { destination, summary, earlier, journal, entries } = self;
        let has_lapsed =
            |failure: &LedgerEntry| failure.run != summary.run && searched.is_some_and(|all| all.includes(failure));
        let failed = |error| io_error(destination.show(&summary.name()), &error);
        let (mut stock, mut report) = (Stock::default(), FailureList::new(destination, summary.shard));
        let mut out = BufWriter::new(GzEncoder::new(destination.begin(&summary.name())?, Compression::fast()));
        for standing in History::new(entries.finish()?) {
            let NameHistory { result, failures } = standing?;
            for entry in result.into_iter().chain(failures.into_iter().filter(|failure| !has_lapsed(failure))) {
                write_line(&mut out, &entry).map_err(failed)?;
                report.add(&entry)?;
                stock.count(&entry.outcome);
            }
        }
        stock.report = report.publish()?;

        // Before the summary, so that the shard which ends last deletes these after all others have rewritten them.
        let (own, resharded): (Vec<_>, Vec<_>) = earlier.into_iter().partition(|file| file.shard == summary.shard);
        for shard in shards_of(&resharded) {
            // Other shards may be at the same file, and storage may turn some of them away.
            let _ = FailureList::new(destination, shard).cede_to(summary.shard);
        }
        out.into_inner().map_err(Into::into).and_then(GzEncoder::finish).map_err(failed)?.publish_after_sync()?;

        let absorbed = absorbed(resharded, summary.shard, destination)?;
        destination.delete(&shards_of(&absorbed).into_iter().map(report::name).collect::<Vec<_>>())?;
        LedgerFiles(own.into_iter().chain(absorbed).chain(journal.parts).collect()).delete(destination)?;
        Ok(stock)
    }
}

fn shards_of(files: &[LedgerFile]) -> BTreeSet<Shard> {
    files.iter().map(|file| file.shard).collect()
}

/// Those of `files` whose entries `shard` and all its siblings have since taken into their summaries.
fn absorbed(mut files: Vec<LedgerFile>, shard: Shard, destination: &Destination) -> Result<Vec<LedgerFile>> {
    if !files.is_empty() {
        let run = LedgerFiles::list(destination)?.last_run_of_all(shard);
        files.retain(|file| file.run < run);
    }
    Ok(files)
}
