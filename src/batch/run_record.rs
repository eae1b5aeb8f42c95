//! The run record: which options made the results in a destination.

use std::io::Read;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::destination::Destination;
use super::ledger::LedgerFiles;
use super::named_source::STATE;
use super::settings::Batch;
use crate::ocr::Ocr;
use crate::output::{Format, Options};
use crate::source::io_error;
use crate::{ErrorCode, Result};

/// The version of the record's format and of the ledger's. `docs/backfills.md` describes both.
const VERSION: u64 = 1;
const LARGEST_RECORD: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
pub(super) struct RunRecord {
    version: u64,
    /// Rises whenever the options change. No result of another epoch is up to date.
    pub epoch: u64,
    options: serde_json::Map<String, Value>,
    #[serde(skip)]
    is_new: bool,
}

fn name() -> String {
    format!("{STATE}/run.json")
}

/// Every setting that changes a result. The password is none: it only decides whether there is one.
fn options_of(batch: &Batch) -> serde_json::Map<String, Value> {
    let Options { format, markdown, tables, detail, strict, chunk_size, .. } = batch.options;
    let run = |pages: &Range<usize>| match pages.end {
        usize::MAX => format!("{}-", pages.start + 1),
        end => format!("{}-{end}", pages.start + 1),
    };
    let runs = batch.selection.pages.as_ref().and(batch.selection.runs(usize::MAX).ok());
    let pages = runs.map(|runs| runs.iter().map(run).collect::<Vec<_>>().join(","));
    let options = [
        ("format", json!(format)),
        ("markdown", json!(markdown)),
        ("tables", json!(tables)),
        ("detail", json!(detail)),
        ("strict", json!(strict)),
        ("pages", json!(pages)),
        // A run with OCR finishes what one without it left degraded, so only forcing it makes other results.
        ("ocr", json!((batch.selection.ocr == Ocr::Force).then_some("force"))),
        ("chunk_size", json!((format == Format::Jsonl).then_some(chunk_size))),
    ];
    options.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

impl RunRecord {
    /// The record for this run. `files` must have been listed first: then any file of a newer epoch than the stored
    /// record's is an orphan, and not the work of a shard that started a moment sooner.
    pub fn settle(batch: &Batch, destination: &Destination, files: &LedgerFiles) -> Result<Self> {
        let options = options_of(batch);
        let stored = Self::load(destination)?;
        let objection = match &stored {
            None => None,
            Some(Err(objection)) => Some(objection.clone()),
            Some(Ok(stored)) => stored.differences(&options),
        };
        match (stored.and_then(Result::ok), objection) {
            (Some(stored), None) => Ok(stored),
            (_, Some(objection)) if !batch.overwrite => Err(ErrorCode::ValidationError.because(format!(
                "{} {objection}; choose another --out, or give --overwrite to redo its results",
                batch.destination
            ))),
            (stored, _) => {
                let epoch = stored.map_or_else(|| files.last_epoch(), |stored| stored.epoch).saturating_add(1);
                Ok(Self { version: VERSION, epoch, options, is_new: true })
            }
        }
    }

    pub fn save(&self, destination: &Destination) -> Result<()> {
        if self.is_new { destination.write_in_common(&name(), format!("{:#}\n", json!(self)).into()) } else { Ok(()) }
    }

    /// The stored record, or why it cannot be used.
    fn load(destination: &Destination) -> Result<Option<Result<Self, String>>> {
        let Some(file) = destination.read(&name())? else { return Ok(None) };
        let mut text = Vec::new();
        file.take(LARGEST_RECORD)
            .read_to_end(&mut text)
            .map_err(|error| io_error(destination.show(&name()), &error))?;
        let value: Value = serde_json::from_slice(&text).unwrap_or_default();
        Ok(Some(match value["version"].as_u64() {
            Some(version) if version != VERSION => {
                Err(format!("has a run record of version {version}, and this program reads version {VERSION}"))
            }
            _ => serde_json::from_value(value).map_err(|_| format!("has a damaged {}", name())),
        }))
    }

    fn differences(&self, options: &serde_json::Map<String, Value>) -> Option<String> {
        let difference = |(key, now): (&String, &Value)| {
            let before = self.options.get(key).unwrap_or(&Value::Null);
            (before != now).then(|| format!("{key} was {before} and is now {now}"))
        };
        let differences: Vec<_> = options.iter().filter_map(difference).collect();
        (!differences.is_empty()).then(|| format!("was written with other options ({})", differences.join(", ")))
    }
}
