//! How the memory of the process is divided.

use bytesize::ByteSize;

use crate::{ErrorCode, Result};

const MIB: usize = 1 << 20;

/// The parts of the memory, in bytes. What they leave is for the program itself, stacks and the allocator's slack.
///
/// Only `slots` and `page` depend on the thread count, and neither changes a result.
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
}

impl Shares {
    const LEAST_MEMORY: usize = 48 * MIB;
    const PROGRAM: usize = 16 * MIB;

    pub fn of(memory: usize, threads: usize) -> Result<Self> {
        if memory < Self::LEAST_MEMORY {
            let least = ByteSize(Self::LEAST_MEMORY as u64);
            return Err(ErrorCode::ValidationError.because(format!("memory must be at least {least}")));
        }
        if threads == 0 {
            return Err(ErrorCode::ValidationError.because("threads must be at least 1"));
        }
        let sixteenth = (memory - Self::PROGRAM) / 16;
        let all_slots = 2 * sixteenth;
        let page = (all_slots / threads / 2).clamp(MIB, 32 * MIB);
        let slots = threads.min(all_slots / (2 * page));
        Ok(Self { buffers: 4 * sixteenth, documents: 4 * sixteenth, lane: 5 * sixteenth, slots, page })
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
        for memory in [48, 128, 512, 65_536].map(|mib| mib * MIB) {
            for threads in [1, 2, 16, 1000] {
                let Shares { buffers, documents, lane, slots, page } = Shares::of(memory, threads).unwrap();
                assert!((1..=threads).contains(&slots) && page < lane);
                assert!(Shares::PROGRAM + buffers + documents + lane + slots * 2 * page < memory);
            }
        }
    }
}
