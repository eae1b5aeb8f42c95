//! How the memory of the process is divided.

use bytesize::ByteSize;

use crate::{ErrorCode, Result};

const MIB: usize = 1 << 20;

/// The parts of the memory, in bytes. What they leave is for the program itself, stacks and the allocator's slack.
///
/// Only `slots`, `page` and `scans_at_once` depend on the thread count, and none changes a result.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shares {
    pub buffers: usize,
    pub documents: usize,
    /// The most that any page may use.
    pub lane: usize,
    /// How many pages are worked on at once.
    pub slots: usize,
    /// The allowance of an ordinary page. A slot may keep as much again in buffers from earlier pages.
    pub page: usize,
    /// For the pages that OCR is reading, or zero.
    pub scans: usize,
    pub scans_at_once: usize,
}

impl Shares {
    const LEAST_MEMORY: usize = 48 * MIB;
    const PROGRAM: usize = 16 * MIB;
    pub const OCR_WEIGHTS: usize = 12 * MIB;
    /// Enough for an A4 page at 300 dpi.
    const SCAN: usize = 84 * MIB;

    /// With `ocr`, that gets two fifths of the memory, if so much will do for a page.
    pub fn of(memory: usize, threads: usize, ocr: bool) -> Result<Self> {
        if memory < Self::LEAST_MEMORY {
            let least = ByteSize(Self::LEAST_MEMORY as u64);
            return Err(ErrorCode::ValidationError.because(format!("memory must be at least {least}")));
        }
        if threads == 0 {
            return Err(ErrorCode::ValidationError.because("threads must be at least 1"));
        }
        let for_ocr = (memory - Self::PROGRAM) / 5 * 2;
        let for_ocr = if ocr && for_ocr >= Self::OCR_WEIGHTS + Self::SCAN { for_ocr } else { 0 };
        let scans = for_ocr.saturating_sub(Self::OCR_WEIGHTS);
        let scans_at_once = threads.min(scans / Self::SCAN);
        let sixteenth = (memory - Self::PROGRAM - for_ocr) / 16;
        let all_slots = 2 * sixteenth;
        let page = (all_slots / threads / 2).clamp(MIB, 32 * MIB);
        let slots = threads.min(all_slots / (2 * page));
        Ok(Self {
            buffers: 4 * sixteenth,
            documents: 4 * sixteenth,
            lane: 5 * sixteenth,
            slots,
            page,
            scans,
            scans_at_once,
        })
    }

    /// What a document of `size` bytes is offered first. Eight ordinary ones can be open at once, or two long ones.
    pub fn first_offer(&self, size: u64) -> usize {
        const ORDINARY_SIZE: u64 = 4 << 20;
        if size <= ORDINARY_SIZE {
            (MIB + 32 * size as usize).min(self.documents / 8).min(32 * MIB)
        } else {
            (self.documents * 3 / 8).min(64 * MIB)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_fit_the_whole_at_any_thread_count() {
        for memory in [48, 128, 256, 512, 65_536].map(|mib| mib * MIB) {
            for (threads, ocr) in [1, 2, 16, 1000].into_iter().flat_map(|threads| [(threads, false), (threads, true)]) {
                let Shares { buffers, documents, lane, slots, page, scans, .. } =
                    Shares::of(memory, threads, ocr).unwrap();
                assert!((1..=threads).contains(&slots) && page < lane);
                let for_ocr = if scans > 0 { Shares::OCR_WEIGHTS + scans } else { 0 };
                assert!(Shares::PROGRAM + buffers + documents + lane + slots * 2 * page + for_ocr < memory);
            }
        }
    }

    #[test]
    fn one_scan_fits_in_256_mib_and_two_in_512() {
        let at_once = [255, 256, 512].map(|mib| Shares::of(mib * MIB, 8, true).unwrap().scans_at_once);
        assert_eq!(at_once, [0, 1, 2]);
    }
}
