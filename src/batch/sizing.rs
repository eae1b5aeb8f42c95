//! How a run divides its threads and the memory that the extractor leaves for buffers.

use crate::budget::Budget;

const MIB: usize = 1 << 20;
/// For the sorters, a page of each listing, and the documents that are planned.
const BOOKKEEPING: usize = 4 * MIB;
/// For the result that a worker is writing.
const WORKER: usize = MIB;
/// Enough to keep a core busy when a request takes a tenth of a second.
const TRANSFERS_PER_THREAD: usize = 48 * MIB;

/// Each stage has a budget of its own, so that a download which waits for a worker never holds memory that the
/// worker is waiting for.
pub(super) struct Sizing {
    pub workers: usize,
    pub downloads: Budget,
    /// For the documents that workers open themselves.
    pub sources: Budget,
    pub uploads: Budget,
}

impl Sizing {
    pub fn new(threads: usize, buffers: usize, remote: bool) -> Self {
        // Spare workers use the cores while others wait for a disk or for ranges of a large object.
        let wanted = if remote { threads.saturating_mul(3) } else { threads.saturating_mul(2) - 1 };
        let workers = wanted.min(buffers / (6 * WORKER)).max(1);
        let rest = buffers.saturating_sub(BOOKKEEPING + workers * WORKER).max(3 * MIB);
        let transfers = if remote { (rest / 8 * 5).min(threads.saturating_mul(TRANSFERS_PER_THREAD)) } else { 0 };
        Self {
            workers,
            downloads: Budget::new(transfers / 4 * 3),
            sources: Budget::new((rest - transfers).max(2 * MIB)),
            uploads: Budget::new(transfers / 4),
        }
    }
}
