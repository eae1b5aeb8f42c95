//! What the ledger says of one document.

use std::iter::Peekable;

use serde::{Deserialize, Serialize};

use crate::batch::sorter::Sorted;
use crate::{ErrorCode, Result};

/// Ordered by name, and then from oldest to newest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::batch) struct Entry {
    pub name: String,
    /// The number of the run that wrote it.
    pub run: u64,
    pub source: String,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::batch) enum Outcome {
    Done(Done),
    Failed { code: ErrorCode, message: String },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::batch) struct Done {
    /// Of the source, from before it was read.
    pub version: String,
    /// Of the result, so that one which was cut short or replaced is noticed.
    pub size: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub degraded: Option<Degraded>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::batch) struct Degraded {
    /// Warning codes, joined by commas.
    pub codes: String,
    pub message: String,
}

/// What still holds of all the entries for one name.
#[derive(Default)]
pub(in crate::batch) struct Standing {
    /// The entry of the result that was written last.
    pub done: Option<Entry>,
    /// For each source whose last attempt failed, that failure.
    pub failures: Vec<Entry>,
}

/// Entries, taken a name at a time.
pub(in crate::batch) struct History(Peekable<Sorted<Entry>>);

impl History {
    pub fn new(entries: Sorted<Entry>) -> Self {
        Self(entries.peekable())
    }

    /// Passes over all names before `name`.
    pub fn advance_to(&mut self, name: &str) -> Result<Standing> {
        while self.0.next_if(|entry| entry.as_ref().is_ok_and(|entry| entry.name.as_str() < name)).is_some() {}
        let mut entries = Vec::new();
        while let Some(entry) = self.0.next_if(|entry| entry.as_ref().map_or(true, |entry| entry.name == name)) {
            entries.push(entry?);
        }
        let done = entries.iter().rfind(|entry| matches!(entry.outcome, Outcome::Done(_))).cloned();
        entries.sort_by(|a, b| a.source.cmp(&b.source).then(b.run.cmp(&a.run)));
        entries.dedup_by(|older, newer| older.source == newer.source);
        entries.retain(|entry| matches!(entry.outcome, Outcome::Failed { .. }));
        Ok(Standing { done, failures: entries })
    }
}

impl Iterator for History {
    type Item = Result<Standing>;

    fn next(&mut self) -> Option<Self::Item> {
        let name = self.0.peek()?.as_ref().map(|entry| entry.name.clone()).unwrap_or_default();
        Some(self.advance_to(&name))
    }
}
