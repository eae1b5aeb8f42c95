//! Gives the pages that need OCR their memory.

use std::sync::atomic::{AtomicU64, Ordering};

use super::job::{Job, Slot};
use crate::Result;
use crate::budget::{Allowance, Budget, Shares, allocator};
use crate::deadline::Deadline;
use crate::ocr::OcrReader;
use crate::output::ExtractedPage;

/// Why no page can be read by OCR.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lack {
    Models,
    Memory,
}

impl Lack {
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Models if cfg!(feature = "ocr") => "to turn OCR on, run `pdf-parser models pull`",
            Self::Models => "this build lacks the feature `ocr`",
            Self::Memory => "OCR needs 256MiB, so raise --memory",
        }
    }
}

/// The OCR of a process, and its share of the memory.
pub(super) struct Scanner {
    pub reader: OcrReader,
    room: Budget,
    /// How many pages are read at once.
    pub seats: usize,
    pub pages_read: AtomicU64,
}

impl Scanner {
    pub fn new(reader: Option<OcrReader>, shares: &Shares) -> Result<Self, Lack> {
        match (reader, shares.scans) {
            (None, _) => Err(Lack::Models),
            (_, 0) => Err(Lack::Memory),
            (Some(reader), bytes) => Ok(Self {
                reader,
                room: Budget::in_order(bytes),
                seats: shares.scans_at_once,
                pages_read: AtomicU64::new(0),
            }),
        }
    }

    /// Waits for a seat, and works on the page there. One that outgrows its seat starts again with all the room.
    pub fn extract(&self, job: &Job, index: usize, deadline: &Deadline) -> Result<ExtractedPage> {
        let attempt = |allowance: &Allowance| {
            let _room = self.room.reserve(allowance.limit(), deadline)?;
            let page = job.extract_with(Some(&self.reader), index, &mut Slot::default(), allowance);
            allocator::release_freed();
            let page = page?.unwrap_or_default();
            self.pages_read.fetch_add(page.recognition.is_some().into(), Ordering::Relaxed);
            Ok(page)
        };
        if self.seats > 1 {
            let seat = Allowance::provisional(self.room.total() / self.seats, deadline);
            let page = attempt(&seat);
            if !seat.is_outgrown() {
                return page;
            }
        }
        attempt(&Allowance::new(self.room.total(), deadline))
    }
}
