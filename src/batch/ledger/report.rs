//! The list of failed and degraded documents, which is also a manifest.

use super::entry::{LedgerEntry, Verdict};
use crate::batch::destination::{Destination, PendingFile};
use crate::batch::manifest::NAME_COLUMN;
use crate::batch::shard::Shard;
use crate::source::io_error;
use crate::{Error, Result};

pub(super) fn name(shard: Shard) -> String {
    if shard == Shard::WHOLE { "failures.tsv".into() } else { format!("failures-{shard}.tsv") }
}

pub(super) struct FailureList<'a> {
    destination: &'a Destination,
    name: String,
    /// Begun with the first row.
    rows: Option<csv::Writer<PendingFile>>,
}

impl<'a> FailureList<'a> {
    pub fn new(destination: &'a Destination, shard: Shard) -> Self {
        Self { destination, name: name(shard), rows: None }
    }

    /// Adds a row if the document needs attention.
    pub fn add(&mut self, entry: &LedgerEntry) -> Result<()> {
        let (status, codes, message) = match &entry.outcome {
            Verdict::Failed { code, message, .. } => ("failed", code.to_string(), message),
            Verdict::Done(done) | Verdict::OtherOptions(done) => match &done.degraded {
                Some(why) => ("degraded", why.codes.clone(), &why.message),
                None => return Ok(()),
            },
        };
        // Every column begins with words of ours, a slash or a scheme, so a spreadsheet takes none for a formula.
        let name = format!("{NAME_COLUMN}{}", entry.name);
        let message = format!("why={}", message.replace(char::is_control, " "));
        self.write([&entry.source, status, &codes, &name, &message])
    }

    /// Replaces the report, or deletes it if there is nothing to report. Returns where it is.
    pub fn publish(self) -> Result<Option<String>> {
        let Some(rows) = self.rows else { return self.destination.delete(&[self.name]).map(|()| None) };
        let place = self.destination.show(&self.name);
        rows.into_inner().map_err(|error| io_error(&place, error.error()))?.publish()?;
        Ok(Some(place))
    }

    /// Publishes the report that is there again, without the documents of `shard`, which has its own.
    pub fn cede_to(mut self, shard: Shard) -> Result<()> {
        let Some(file) = self.destination.read(&self.name)? else { return Ok(()) };
        let mut has_changed = false;
        let mut format = csv::ReaderBuilder::new();
        for row in format.delimiter(b'\t').has_headers(false).flexible(true).from_reader(file).byte_records() {
            let row = row.map_err(|error| self.failed(error))?;
            let name = row.iter().find_map(|column| str::from_utf8(column).ok()?.strip_prefix(NAME_COLUMN));
            if name.is_some_and(|name| shard.holds(name)) {
                has_changed = true;
            } else {
                self.write(&row)?;
            }
        }
        if has_changed { self.publish().map(drop) } else { Ok(()) }
    }

    fn write(&mut self, row: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        let rows = match &mut self.rows {
            Some(rows) => rows,
            none => {
                let file = self.destination.begin(&self.name)?;
                none.insert(csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(file))
            }
        };
        rows.write_record(row).map_err(|error| self.failed(error))
    }

    fn failed(&self, error: csv::Error) -> Error {
        io_error(self.destination.show(&self.name), &error.into())
    }
}
