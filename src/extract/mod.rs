//! Runs a document through every stage, page-parallel and within the memory budget.

use std::ops::Range;
use std::time::Duration;

use crate::Result;
use crate::budget::Budget;
use crate::deadline::Deadline;
use crate::output::Sink;
use crate::source::{Source, Storage};

/// What the process may use.
#[derive(Debug, Clone)]
pub struct Resources {
    pub threads: usize,
    /// The bound on the peak resident size of the whole process, in bytes.
    pub memory: usize,
    /// For each document.
    pub timeout: Duration,
}

impl Default for Resources {
    /// What the container allows.
    fn default() -> Self {
        todo!()
    }
}

/// Which part of a document to read, and how to open it.
#[derive(Clone, Default)]
pub struct Selection {
    /// Zero-based, end excluded. `None` is every page.
    pub pages: Option<Range<usize>>,
    pub password: Option<String>,
}

/// The threads, the memory budget and the storage clients of a process. Make one and share it.
pub struct Extractor;

impl Extractor {
    pub fn new(_resources: Resources) -> Result<Self> {
        todo!()
    }

    pub fn budget(&self) -> &Budget {
        todo!()
    }

    pub fn storage(&self) -> &Storage {
        todo!()
    }

    /// A deadline for one document, starting now.
    pub fn deadline(&self) -> Deadline {
        todo!()
    }

    /// Sends the pages of `source` to `sink`, in order. It blocks, and any number of threads may call it at once:
    /// each waits for room in the budget, and no more than `threads` pages are worked on at a time.
    pub fn run(
        &self,
        _source: &Source,
        _selection: &Selection,
        _deadline: &Deadline,
        _sink: &mut dyn Sink,
    ) -> Result<()> {
        todo!()
    }
}
