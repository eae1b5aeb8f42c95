//! The ledger's files, and how they are read.

use std::io::{BufRead, BufReader, Read};

use flate2::read::GzDecoder;

use super::Entry;
use crate::batch::Shard;
use crate::batch::destination::{Destination, STATE};
use crate::{Error, Result};

/// A file called `EPOCH.RUN.SHARD.PART`.
#[derive(Clone)]
pub(super) struct LedgerFile {
    pub epoch: u64,
    pub run: u64,
    pub shard: Shard,
    /// `N.jsonl` for a part of a run's journal, and `all.jsonl.gz` for what stood when it ended.
    pub part: String,
}

impl LedgerFile {
    fn parse(name: &str) -> Option<Self> {
        let mut fields = name.splitn(4, '.');
        let (epoch, run) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(Self { epoch, run, shard: fields.next()?.parse().ok()?, part: fields.next()?.into() })
    }

    pub fn name(&self) -> String {
        format!("{STATE}/ledger/{}.{}.{}.{}", self.epoch, self.run, self.shard, self.part)
    }

    /// Damage, such as the half line that a kill leaves, only means that a document is done again.
    pub fn read(&self, destination: &Destination, mut each: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        let Some(file) = destination.read(&self.name())? else { return Ok(()) };
        let file: Box<dyn Read> =
            if self.part.ends_with(".gz") { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        for line in BufReader::new(file).split(b'\n') {
            match line {
                Ok(line) => serde_json::from_slice(&line).map_or(Ok(()), &mut each)?,
                Err(error) => return error.downcast::<Error>().map_or(Ok(()), Err),
            }
        }
        Ok(())
    }
}

/// The ledger files in a destination.
pub(in crate::batch) struct Files(pub(super) Vec<LedgerFile>);

impl Files {
    pub fn list(destination: &Destination) -> Result<Self> {
        Ok(Self(
            destination.list(&format!("{STATE}/ledger/"))?.iter().filter_map(|name| LedgerFile::parse(name)).collect(),
        ))
    }

    pub fn last_epoch(&self) -> u64 {
        self.0.iter().map(|file| file.epoch).max().unwrap_or(0)
    }
}
