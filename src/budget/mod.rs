//! One memory budget for the whole process.
//!
//! [`Shares`] divides the memory once, into parts that are always taken in this order, so that no two holders can
//! wait for each other:
//!
//! 1. *Buffers*, the [`Budget`] that callers see: uploads, downloads and responses.
//! 2. *Documents*: each reserves once, for its cross-references, its caches and its finished pages.
//! 3. The *lane*, for one outsized page at a time.
//! 4. The *slots*, one for each page that is being worked on.
//!
//! *Scans* have a part of their own, which is taken in place of the last two.
//!
//! Each is a [`Budget`], the only thing that anyone waits for. Nobody waits for more while holding what others need:
//! work that outgrows its room or its [`Allowance`] is dropped, and begun again with a larger one.

#[cfg(feature = "mimalloc")]
pub(crate) mod allocator;
mod allowance;
mod balance;
mod reservation;
mod shares;
mod turns;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use allowance::Allowance;
pub(crate) use balance::Route;
pub(crate) use reservation::Claim;
pub use reservation::{Budget, Reservation};
pub(crate) use shares::Shares;
pub(crate) use turns::{Turn, Turns};

/// Other allocators are left as they are.
#[cfg(not(feature = "mimalloc"))]
pub(crate) mod allocator {
    pub(crate) fn fit_to(_memory: usize) {}
    pub(crate) fn release_freed() {}
}

/// Locks `mutex` even if a holder panicked: one page's panic must not fail the others.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
