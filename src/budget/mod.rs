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
//! Work never waits half done. When it outgrows its [`Allowance`] it is dropped, and begun again with a larger one.

pub(crate) mod allocator;
mod allowance;
mod pool;
mod shares;
mod turns;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use allowance::Allowance;
pub use pool::{Budget, Reservation};
pub(crate) use shares::Shares;
pub(crate) use turns::{Turn, Turns};

/// Locks `mutex` even if a holder panicked: one page's panic must not fail the others.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
