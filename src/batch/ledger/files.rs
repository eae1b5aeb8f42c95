//! The ledger's files, and how they are read.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};

use flate2::read::GzDecoder;

use super::entry::{LedgerEntry, Verdict};
use crate::batch::destination::Destination;
use crate::batch::named_source::STATE;
use crate::batch::shard::Shard;
use crate::{Error, Result};

/// The part that holds all that stood when a run ended.
pub(super) const SUMMARY: &str = "all.jsonl.gz";

fn folder() -> String {
    format!("{STATE}/ledger/")
}

/// A file called `EPOCH.RUN.SHARD.PART`.
#[derive(Clone)]
pub(super) struct LedgerFile {
    pub epoch: u64,
    pub run: u64,
    pub shard: Shard,
    /// [`SUMMARY`], or a numbered part of a run's journal.
    pub part: String,
}

impl LedgerFile {
    fn parse(name: &str) -> Option<Self> {
        let mut fields = name.splitn(4, '.');
        let (epoch, run) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(Self { epoch, run, shard: fields.next()?.parse().ok()?, part: fields.next()?.into() })
    }

    pub fn name(&self) -> String {
        format!("{}{}.{}.{}.{}", folder(), self.epoch, self.run, self.shard, self.part)
    }

    /// Gives its entries as a run of `epoch` sees them. Damage only means that a document is done again.
    pub fn read(
        &self,
        destination: &Destination,
        epoch: u64,
        mut each: impl FnMut(LedgerEntry) -> Result<()>,
    ) -> Result<()> {
        let Some(file) = destination.read(&self.name())? else { return Ok(()) };
        let file: Box<dyn Read> =
            if self.part.ends_with(".gz") { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        for line in BufReader::new(file).split(b'\n') {
            let line = match line {
                Ok(line) => line,
                Err(error) => return error.downcast::<Error>().map_or(Ok(()), Err),
            };
            let Ok(entry) = serde_json::from_slice::<LedgerEntry>(&line) else { continue };
            let outcome = match entry.outcome {
                Verdict::Done(done) if self.epoch != epoch => Verdict::OtherOptions(done),
                outcome => outcome,
            };
            each(LedgerEntry { outcome, ..entry })?;
        }
        Ok(())
    }
}

/// The ledger files in a destination.
pub(in crate::batch) struct LedgerFiles(pub(super) Vec<LedgerFile>);

impl LedgerFiles {
    pub fn list(destination: &Destination) -> Result<Self> {
        Ok(Self(destination.list(&folder())?.iter().filter_map(|name| LedgerFile::parse(name)).collect()))
    }

    pub fn last_epoch(&self) -> u64 {
        self.0.iter().map(|file| file.epoch).max().unwrap_or(0)
    }

    /// The latest run that `shard` and each of its siblings has a summary from, or from a later one. 0 if none.
    pub(super) fn last_run_of_all(&self, shard: Shard) -> u64 {
        let mut last_runs = BTreeMap::new();
        for file in self.0.iter().filter(|file| file.part == SUMMARY && file.shard.count() == shard.count()) {
            let last = last_runs.entry(file.shard).or_insert(0);
            *last = file.run.max(*last);
        }
        let is_complete = last_runs.len() == shard.count() as usize;
        last_runs.into_values().min().filter(|_| is_complete).unwrap_or(0)
    }

    /// Deletes them, once the name of the summary that replaces them would outlast a power cut.
    pub(super) fn delete(self, destination: &Destination) -> Result<()> {
        if !self.0.is_empty() {
            destination.sync_names(&folder())?;
        }
        destination.delete(&self.0.iter().map(LedgerFile::name).collect::<Vec<_>>())
    }
}
