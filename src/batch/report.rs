//! The list of failed and degraded documents, which is also a manifest.

use super::Shard;
use super::destination::{Destination, Draft};
use super::ledger::{Done, Entry, Outcome};
use super::manifest::NAME_COLUMN;
use crate::Result;
use crate::source::io_error;

pub(super) fn name(shard: Shard) -> String {
    if shard == Shard::WHOLE { "failures.tsv".into() } else { format!("failures-{shard}.tsv") }
}

pub(super) struct Report<'a> {
    destination: &'a Destination,
    name: String,
    /// Begun with the first row.
    rows: Option<csv::Writer<Draft>>,
}

impl<'a> Report<'a> {
    pub fn new(destination: &'a Destination, shard: Shard) -> Self {
        Self { destination, name: name(shard), rows: None }
    }

    /// Adds a row if the document needs attention.
    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        let (status, codes, message) = match &entry.outcome {
            Outcome::Done(Done { degraded: None, .. }) => return Ok(()),
            Outcome::Done(Done { degraded: Some(why), .. }) => ("degraded", why.codes.clone(), &why.message),
            Outcome::Failed { code, message } => ("failed", code.to_string(), message),
        };
        let rows = match &mut self.rows {
            Some(rows) => rows,
            none => {
                none.insert(csv::WriterBuilder::new().delimiter(b'\t').from_writer(self.destination.draft(&self.name)?))
            }
        };
        // Every column begins with words of ours, a slash or a scheme, so a spreadsheet takes none for a formula.
        let name = format!("{NAME_COLUMN}{}", entry.name);
        let message = format!("why={}", message.replace(char::is_control, " "));
        let written = rows.write_record([&entry.source, status, &codes, &name, &message]);
        written.map_err(|error| io_error(self.destination.show(&self.name), &error.into()))
    }

    /// Returns where it is, or `None` if there is nothing to report.
    pub fn publish(self) -> Result<Option<String>> {
        let Some(rows) = self.rows else { return Ok(None) };
        let place = self.destination.show(&self.name);
        rows.into_inner().map_err(|error| io_error(&place, error.error()))?.publish()?;
        Ok(Some(place))
    }
}
