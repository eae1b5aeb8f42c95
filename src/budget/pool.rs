//! Bytes that many threads queue for.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};

use bytesize::ByteSize;

use super::lock;
use crate::deadline::Deadline;
use crate::{ErrorCode, Result};

/// Memory that all documents share. Clones draw on the same bytes.
///
/// Requests are served in order of arrival, but a quarter is kept for small ones, so that neither kind starves.
#[derive(Debug, Clone)]
pub struct Budget(Arc<Mutex<Ledger>>);

/// Bytes taken from the [`Budget`], given back on drop.
#[derive(Debug)]
pub struct Reservation {
    budget: Budget,
    bytes: usize,
}

#[derive(Debug)]
struct Ledger {
    total: usize,
    held_by_small: usize,
    held_by_large: usize,
    queue: VecDeque<(Thread, usize)>,
}

impl Budget {
    /// A budget of `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Mutex::new(Ledger { total: bytes, held_by_small: 0, held_by_large: 0, queue: VecDeque::new() })))
    }

    /// Waits until `bytes` are free. More than the budget could ever give is `LIMIT_EXCEEDED` at once.
    ///
    /// Hold no other reservation of this budget while waiting: use [`Budget::try_reserve`] for a second one.
    pub fn reserve(&self, bytes: usize, deadline: &Deadline) -> Result<Reservation> {
        let mut ledger = lock(&self.0);
        if bytes > ledger.largest() {
            let [bytes, most] = [bytes, ledger.largest()].map(|size| ByteSize(size as u64));
            let message = format!("needs {bytes} at once, past the limit of {most}; raise --memory");
            return Err(ErrorCode::LimitExceeded.because(message));
        }
        let me = thread::current();
        ledger.queue.push_back((me.clone(), bytes));
        ledger.serve_queue();
        while let Some(place) = ledger.queue.iter().position(|(waiter, _)| waiter.id() == me.id()) {
            if let Err(error) = deadline.check() {
                ledger.queue.remove(place);
                ledger.serve_queue();
                return Err(error);
            }
            drop(ledger);
            thread::park_timeout(deadline.until_next_check());
            ledger = lock(&self.0);
        }
        Ok(Reservation { budget: self.clone(), bytes })
    }

    /// Takes `bytes` only if they are free now. It goes before those who wait, since its caller may be the one
    /// that they are waiting for.
    pub fn try_reserve(&self, bytes: usize) -> Option<Reservation> {
        lock(&self.0).grant(bytes, true).then(|| Reservation { budget: self.clone(), bytes })
    }

    /// The bytes that are reserved now.
    pub fn in_use(&self) -> usize {
        let ledger = lock(&self.0);
        ledger.held_by_small + ledger.held_by_large
    }

    /// The bytes that there are in all.
    pub fn total(&self) -> usize {
        lock(&self.0).total
    }

    /// The most that one reservation can be.
    pub fn largest(&self) -> usize {
        lock(&self.0).largest()
    }
}

impl Reservation {
    /// How much is reserved.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut ledger = lock(&self.budget.0);
        *ledger.held_like(self.bytes) -= self.bytes;
        ledger.serve_queue();
    }
}

impl Ledger {
    fn kept_for_small(&self) -> usize {
        self.total / 4
    }

    fn largest(&self) -> usize {
        self.total - self.kept_for_small()
    }

    fn is_small(&self, bytes: usize) -> bool {
        bytes <= self.kept_for_small()
    }

    fn held_like(&mut self, bytes: usize) -> &mut usize {
        if self.is_small(bytes) { &mut self.held_by_small } else { &mut self.held_by_large }
    }

    fn grant(&mut self, bytes: usize, is_first: bool) -> bool {
        let granted = bytes <= self.total - self.held_by_small - self.held_by_large
            && if self.is_small(bytes) {
                is_first || self.held_by_small + bytes <= self.kept_for_small()
            } else {
                is_first && self.held_by_large + bytes <= self.largest()
            };
        if granted {
            *self.held_like(bytes) += bytes;
        }
        granted
    }

    fn serve_queue(&mut self) {
        let mut queue = std::mem::take(&mut self.queue);
        let mut is_first = true;
        queue.retain(|(waiter, bytes)| {
            let granted = self.grant(*bytes, is_first);
            if granted {
                waiter.unpark();
            }
            is_first &= granted;
            !granted
        });
        self.queue = queue;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn patient() -> Deadline {
        Deadline::after(Duration::from_secs(600))
    }

    #[test]
    fn what_can_never_fit_is_refused_at_once() {
        assert_eq!(Budget::new(100).reserve(76, &patient()).unwrap_err().code(), ErrorCode::LimitExceeded);
    }

    #[test]
    fn a_wait_ends_at_the_deadline_and_leaves_nothing_behind() {
        let budget = Budget::new(100);
        let held = budget.reserve(75, &patient()).unwrap();
        let error = budget.reserve(30, &Deadline::after(Duration::from_millis(5))).unwrap_err();
        assert_eq!(error.code(), ErrorCode::Timeout);
        drop(held);
        assert_eq!(budget.in_use(), 0);
    }

    #[test]
    fn small_requests_pass_a_waiting_large_one_without_starving_it() {
        let budget = Budget::new(100);
        let first = budget.reserve(50, &patient()).unwrap();
        thread::scope(|scope| {
            let second = scope.spawn(|| budget.reserve(75, &patient()).unwrap());
            while lock(&budget.0).queue.is_empty() {
                thread::yield_now();
            }
            let _small = budget.reserve(25, &patient()).unwrap();
            assert!(budget.reserve(1, &Deadline::after(Duration::ZERO)).is_err());
            drop(first);
            assert_eq!(second.join().unwrap().bytes(), 75);
        });
    }
}
