//! Makes outcomes last while a run is going, so that a kill costs little.

use std::io::Write;
use std::time::{Duration, Instant};

use super::entry::LedgerEntry;
use super::files::LedgerFile;
use crate::Result;
use crate::batch::destination::Destination;
use crate::batch::sorter::write_line;
use crate::source::io_error;

/// Each save makes a new file, and in a folder waits for the disk. The pause between saves grows with the run, which
/// keeps them few and what a kill can cost to a twentieth of the work.
const PAUSE_SHARE: u32 = 20;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const MOST_UNSAVED: usize = 512 << 10;

pub(super) struct Journal {
    /// Has the name of each part, but for its number.
    template: LedgerFile,
    pub parts: Vec<LedgerFile>,
    unsaved: Vec<u8>,
    started: Instant,
    due: Instant,
}

impl Journal {
    pub fn new(template: LedgerFile) -> Self {
        let now = Instant::now();
        Self { template, parts: Vec::new(), unsaved: Vec::new(), started: now, due: now + SHORTEST_PAUSE }
    }

    pub fn add(&mut self, entry: &LedgerEntry) {
        write_line(&mut self.unsaved, entry).expect("an entry is JSON, and a vector takes any write");
    }

    pub fn save_if_due(&mut self, destination: &Destination) -> Result<()> {
        if self.unsaved.is_empty() || (Instant::now() < self.due && self.unsaved.len() < MOST_UNSAVED) {
            return Ok(());
        }
        // Not `.jsonl`, which a wildcard over the results would match.
        let part = LedgerFile { part: format!("{}.journal", self.parts.len()), ..self.template.clone() };
        let name = part.name();
        self.parts.push(part);
        let mut file = destination.begin(&name)?;
        file.write_all(&std::mem::take(&mut self.unsaved))
            .map_err(|error| io_error(destination.show(&name), &error))?;
        file.publish_after_sync()?;
        self.due = Instant::now() + (self.started.elapsed() / PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        Ok(())
    }
}
