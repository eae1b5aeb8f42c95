//! What still holds of all that the ledger has said of each name.

use std::iter::Peekable;

use super::entry::{LedgerEntry, Verdict};
use crate::Result;
use crate::batch::sorter::Sorted;

/// What still holds of the entries for one name.
pub(in crate::batch) struct NameHistory {
    /// The entry of the result that was written last, unless that has been set aside.
    pub result: Option<LedgerEntry>,
    /// For each source whose last attempt failed, that failure.
    pub failures: Vec<LedgerEntry>,
}

/// Entries, taken a name at a time.
pub(in crate::batch) struct History(Peekable<Sorted<LedgerEntry>>);

impl History {
    pub(super) fn new(entries: Sorted<LedgerEntry>) -> Self {
        Self(entries.peekable())
    }

    /// Passes over all names before `name`.
    pub fn advance_to(&mut self, name: &str) -> Result<NameHistory> {
        while self.0.next_if(|entry| entry.as_ref().is_ok_and(|entry| entry.name.as_str() < name)).is_some() {}
        let mut entries = Vec::new();
        while let Some(entry) = self.0.next_if(|entry| entry.as_ref().map_or(true, |entry| entry.name == name)) {
            entries.push(entry?);
        }
        let last_change =
            entries.iter().rfind(|entry| !matches!(entry.outcome, Verdict::Failed { cleared: false, .. }));
        let result = last_change.filter(|entry| entry.outcome.result().is_some()).cloned();
        entries.sort_by(|a, b| a.source.cmp(&b.source).then(b.run.cmp(&a.run)));
        entries.dedup_by(|older, newer| older.source == newer.source);
        entries.retain(|entry| matches!(entry.outcome, Verdict::Failed { .. }));
        Ok(NameHistory { result, failures: entries })
    }
}

impl Iterator for History {
    type Item = Result<NameHistory>;

    fn next(&mut self) -> Option<Self::Item> {
        let name = self.0.peek()?.as_ref().map(|entry| entry.name.clone()).unwrap_or_default();
        Some(self.advance_to(&name))
    }
}
