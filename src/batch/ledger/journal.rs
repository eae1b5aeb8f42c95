//! Makes outcomes last while a run is going, so that a kill costs little.

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use super::Entry;
use super::files::LedgerFile;
use crate::Result;
use crate::batch::destination::{Destination, with_folders};
use crate::batch::sorter::write_line;
use crate::source::{Source, io_error};

/// An object cannot be added to, so each save makes a new one. The pause between saves grows with the run, which
/// keeps the objects few and what a kill can cost to a twentieth of the work.
const PAUSE_SHARE: u32 = 20;
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const MOST_UNSAVED: usize = 512 << 10;

pub(super) struct Journal {
    /// Has the name of each part, but for its number.
    template: LedgerFile,
    pub parts: Vec<LedgerFile>,
    /// In a folder there is one part, which gets each entry at once.
    file: Option<File>,
    unsaved: Vec<u8>,
    started: Instant,
    due: Instant,
}

impl Journal {
    pub fn new(template: LedgerFile) -> Self {
        let now = Instant::now();
        Self { template, parts: Vec::new(), file: None, unsaved: Vec::new(), started: now, due: now }
    }

    pub fn add(&mut self, entry: &Entry) {
        write_line(&mut self.unsaved, entry).expect("an entry is JSON, and a vector takes any write");
    }

    pub fn save_if_due(&mut self, destination: &Destination) -> Result<()> {
        if self.unsaved.is_empty() || (Instant::now() < self.due && self.unsaved.len() < MOST_UNSAVED) {
            return Ok(());
        }
        let lines = std::mem::take(&mut self.unsaved);
        if self.file.is_none() {
            let part = LedgerFile { part: format!("{}.jsonl", self.parts.len()), ..self.template.clone() };
            let name = part.name();
            self.parts.push(part);
            if let Source::File(path) = destination.locate(&name) {
                self.file = Some(with_folders(&path, || File::create(&path))?);
            } else {
                self.due = Instant::now() + (self.started.elapsed() / PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
                return destination.write(&name, &lines);
            }
        }
        let written = self.file.iter().try_for_each(|mut file| file.write_all(&lines));
        written.map_err(|error| io_error(destination.show(&self.parts[0].name()), &error))
    }
}
