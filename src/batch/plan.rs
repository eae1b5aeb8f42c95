//! Decides what to do with each document, by comparing it with the ledger.

use std::collections::HashMap;

use clap::ValueEnum;

use super::destination::{Destination, Sizes};
use super::ledger::{History, LedgerEntry, Means, Verdict};
use super::named_source::{NamedSource, stat_file};
use super::settings::Batch;
use super::sorter::Sorted;
use crate::deadline::Deadline;
use crate::output::Format;
use crate::source::gcs::{ObjectFinder, Stat};
use crate::source::{Source, Storage};
use crate::{Error, ErrorCode, Result};

pub(super) enum Decision {
    /// Its result is up to date. The entry is there if it must be written again, to cancel a later failure.
    Skip(Option<LedgerEntry>),
    Extract(NamedSource, Predecessor),
    Refuse(NamedSource, Error),
}

/// What an earlier run has left in the destination for a document that is to be extracted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predecessor {
    /// Nothing, or a file that the ledger does not show to be of this source and these options.
    Doubtful,
    /// A result of this very source and these options, which is worth keeping if the new attempt fails.
    Sound,
    /// A result in another format, which the new one will not replace.
    OtherFormat(Format),
}

/// What is known of the name that is being planned.
#[derive(Default)]
struct NameState {
    name: String,
    /// The source that its result belongs to.
    owner: Option<String>,
    /// The entry of the result that is in the destination, if that was made with these options.
    result: Option<LedgerEntry>,
    other_format: Option<Format>,
    has_failures: bool,
    last_source: String,
}

pub(super) struct Plan<'a> {
    batch: &'a Batch,
    means: Means,
    documents: Sorted<NamedSource>,
    history: History,
    result_sizes: Sizes<'a>,
    storage: &'a Storage,
    /// For the objects that manifests name, by bucket.
    finders: HashMap<String, ObjectFinder>,
    stop: Deadline,
    state: Option<NameState>,
}

impl<'a> Plan<'a> {
    pub fn new(
        batch: &'a Batch,
        means: Means,
        documents: Sorted<NamedSource>,
        history: History,
        destination: &'a Destination,
        storage: &'a Storage,
        stop: &Deadline,
    ) -> Self {
        let (result_sizes, finders) = (destination.sizes(stop), HashMap::new());
        Self { batch, means, documents, history, result_sizes, storage, finders, stop: stop.clone(), state: None }
    }

    /// `None` for a document that was given twice.
    fn decide(&mut self, document: NamedSource) -> Result<Option<Decision>> {
        let mut state = match self.state.take() {
            Some(state) if state.name == document.name => state,
            _ => self.look_up(&document)?,
        };
        let step = (state.last_source != document.source).then(|| {
            state.last_source.clone_from(&document.source);
            self.step(&mut state, document)
        });
        self.state = Some(state);
        Ok(step)
    }

    fn look_up(&mut self, document: &NamedSource) -> Result<NameState> {
        let standing = self.history.advance_to(&document.name)?;
        let mut state = NameState {
            name: document.name.clone(),
            has_failures: !standing.failures.is_empty(),
            ..NameState::default()
        };
        let Some(entry) = standing.result else { return Ok(state) };
        let format = self.batch.options.format;
        let mut size_of = |format| (self.result_sizes)(&document.result(format));
        match &entry.outcome {
            Verdict::Done(done) if size_of(format)? == Some(done.size) => {
                state.owner = (!self.batch.overwrite).then(|| entry.source.clone());
                state.result = Some(entry);
            }
            Verdict::OtherOptions(done) => {
                for &other in Format::value_variants().iter().filter(|&&other| other != format) {
                    if size_of(other)? == Some(done.size) {
                        state.other_format = Some(other);
                    }
                }
            }
            _ => {}
        }
        Ok(state)
    }

    fn step(&mut self, state: &mut NameState, mut document: NamedSource) -> Decision {
        if let Err(error) = document.check() {
            return Decision::Refuse(document, error);
        }
        let owner = state.owner.get_or_insert_with(|| document.source.clone());
        if *owner != document.source {
            let result = document.result(self.batch.options.format);
            let problem = format!("its result, {result}, is that of {owner}; give each its own --out");
            return Decision::Refuse(document, ErrorCode::ValidationError.because(problem));
        }
        if let Some(entry @ LedgerEntry { outcome: Verdict::Done(done), .. }) = &state.result {
            document.stat = document.stat.take().or_else(|| self.stat(&document.source));
            let is_same = |stat: &Stat| entry.source == document.source && stat.version == done.version;
            if document.stat.as_ref().is_some_and(is_same) {
                let Batch { overwrite, upgrade, .. } = *self.batch;
                if overwrite || (upgrade && done.is_older()) || done.could_gain_from(self.means) {
                    return Decision::Extract(document, Predecessor::Sound);
                }
                return Decision::Skip(state.has_failures.then(|| entry.clone()));
            }
        }
        Decision::Extract(document, state.other_format.map_or(Predecessor::Doubtful, Predecessor::OtherFormat))
    }

    /// Any trouble gives `None`, and is met again and reported when the document is read.
    fn stat(&mut self, source: &str) -> Option<Stat> {
        let Source::Object { bucket: bucket_name, name } = Source::parse(source).ok()? else {
            return stat_file(source.as_ref()).ok();
        };
        let bucket = self.storage.bucket(&bucket_name).ok()?;
        let finder =
            self.finders.entry(bucket_name).or_insert_with(|| ObjectFinder::new(bucket.clone(), "", &self.stop));
        // An account may be allowed to read objects and not to list them.
        finder.find(&name).unwrap_or_else(|_| bucket.wait(&self.stop, bucket.stat(&name)).ok())
    }
}

impl Iterator for Plan<'_> {
    type Item = Result<Decision>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let document = self.documents.next()?;
            if let Some(step) = document.and_then(|document| self.decide(document)).transpose() {
                return Some(step);
            }
        }
    }
}
