//! The ledger: which version of which source each result came from, and what failed.
//!
//! Comparing the times of sources and results would need no ledger, but would miss a source that was replaced by an
//! older file, or replaced while it was being read, and would forget which results are degraded.

mod entry;
mod files;
mod journal;

use std::collections::BTreeSet;
use std::io::BufWriter;

use flate2::Compression;
use flate2::write::GzEncoder;

pub(super) use self::entry::{Degraded, Done, Entry, History, Outcome, Standing};
pub(super) use self::files::Files;
use self::files::LedgerFile;
use self::journal::Journal;
use super::Shard;
use super::destination::Destination;
use super::report::{self, Report};
use super::sorter::{Sorter, write_line};
use crate::source::io_error;
use crate::{ErrorCode, Result};

/// One shard's view of the ledger during one run.
pub(super) struct Ledger<'a> {
    destination: &'a Destination,
    /// The file that this run ends by writing.
    summary: LedgerFile,
    /// The files that the summary will make needless.
    superseded: Vec<LedgerFile>,
    journal: Journal,
    /// The entries of earlier runs and of this one.
    entries: Sorter<Entry>,
}

impl<'a> Ledger<'a> {
    /// Reads what earlier runs did with this shard's documents, however they were sharded then.
    pub fn open(destination: &'a Destination, files: Files, epoch: u64, shard: Shard) -> Result<(Self, History)> {
        let Files(mut files) = files;
        let run = files.iter().map(|file| file.run).max().unwrap_or(0).saturating_add(1);
        files.retain(|file| !file.shard.is_sibling_of(shard));
        let (mut entries, mut history) = (Sorter::new(), Sorter::new());
        for file in files.iter().filter(|file| file.epoch == epoch) {
            file.read(destination, |entry| match shard.holds(&entry.name) {
                true => history.push(entry.clone()).and_then(|()| entries.push(entry)),
                false => Ok(()),
            })?;
        }
        files.retain(|file| file.epoch != epoch || file.shard == shard || shard == Shard::WHOLE);
        let summary = LedgerFile { epoch, run, shard, part: "all.jsonl.gz".into() };
        let journal = Journal::new(summary.clone());
        Ok((Self { destination, summary, superseded: files, journal, entries }, History::new(history.finish()?)))
    }

    pub fn add(&mut self, name: String, source: String, outcome: Outcome) -> Result<()> {
        let entry = Entry { name, run: self.summary.run, source, outcome };
        self.journal.add(&entry);
        self.entries.push(entry)
    }

    pub fn save_if_due(&mut self) -> Result<()> {
        self.journal.save_if_due(self.destination)
    }

    /// Writes what stands as one file, and the report, whose place it returns. `searched` has the folders and
    /// prefixes that this run went through to the end, and is `None` if it stopped early.
    pub fn close(self, searched: Option<&[String]>) -> Result<Option<String>> {
        let Self { destination, summary, superseded, journal, entries } = self;
        // An old failure that a complete run did not meet again is of a document that has gone.
        let has_lapsed = |failure: &Entry| {
            let was_missing = matches!(failure.outcome, Outcome::Failed { code: ErrorCode::NotFound, .. });
            let is_gone = |roots: &[String]| was_missing || roots.iter().any(|root| failure.source.starts_with(root));
            failure.run != summary.run && searched.is_some_and(is_gone)
        };
        let failed = |error| io_error(destination.show(&summary.name()), &error);
        let mut report = Report::new(destination, summary.shard);
        let mut out = BufWriter::new(GzEncoder::new(destination.draft(&summary.name())?, Compression::fast()));
        for standing in History::new(entries.finish()?) {
            let Standing { done, failures } = standing?;
            for entry in done.into_iter().chain(failures.into_iter().filter(|failure| !has_lapsed(failure))) {
                write_line(&mut out, &entry).map_err(failed)?;
                report.add(&entry)?;
            }
        }
        out.into_inner().map_err(Into::into).and_then(GzEncoder::finish).map_err(failed)?.publish()?;
        let published = report.publish()?;

        let is_stale = |shard: &Shard| *shard != summary.shard || published.is_none();
        let reports: BTreeSet<_> = superseded.iter().map(|file| file.shard).filter(is_stale).collect();
        let files = superseded.iter().chain(&journal.parts).map(LedgerFile::name);
        destination.delete(&reports.into_iter().map(report::name).chain(files).collect::<Vec<_>>())?;
        Ok(published)
    }
}
