//! The one way to wait for anything scarce: bytes of memory, or turns. Threads and tasks stand in the same queue.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

use bytes::Bytes;
use bytesize::ByteSize;

use super::balance::{Balance, Grant, Route};
use super::lock;
use crate::deadline::Deadline;
use crate::{ErrorCode, Result};

/// An amount that many share. Clones draw on the same one.
#[derive(Debug, Clone)]
pub struct Budget(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    total: usize,
    main: usize,
    balance: Mutex<Balance>,
}

/// A part of a [`Budget`], given back on drop.
#[derive(Debug)]
pub struct Reservation {
    budget: Budget,
    grant: Grant,
    route: Route,
}

/// A wait for a [`Reservation`]. It joins the queue when it is first polled, and leaves it on drop.
#[derive(Debug)]
pub(crate) struct Claim<'a> {
    budget: &'a Budget,
    amount: usize,
    route: Route,
    ticket: Option<u64>,
}

impl Budget {
    /// A budget of `bytes`. Claims are served in order of arrival, but a quarter is kept for those that fit it at
    /// once, so that neither large nor small ones starve.
    pub fn new(bytes: usize) -> Self {
        Self::with_express(bytes, bytes / 4)
    }

    /// A budget that serves strictly in order of arrival, and can give all of itself to one claim.
    pub(crate) fn in_order(amount: usize) -> Self {
        Self::with_express(amount, 0)
    }

    fn with_express(total: usize, express: usize) -> Self {
        let main = total - express;
        Self(Arc::new(Shared { total, main, balance: Mutex::new(Balance::new(main, express)) }))
    }

    /// Blocks until `bytes` are free. More than the budget could ever give is `LIMIT_EXCEEDED` at once.
    ///
    /// Hold no other reservation of this budget while waiting.
    pub fn reserve(&self, bytes: usize, deadline: &Deadline) -> Result<Reservation> {
        if bytes > self.largest() {
            let [bytes, most] = [bytes, self.largest()].map(|size| ByteSize(size as u64));
            let message = format!("needs {bytes} at once, past the limit of {most}; raise --memory");
            return Err(ErrorCode::LimitExceeded.because(message));
        }
        self.try_reserve(bytes).map_or_else(|| self.claim(bytes, Route::Either).block(deadline), Ok)
    }

    /// Takes `bytes` only if that needs no wait.
    pub fn try_reserve(&self, bytes: usize) -> Option<Reservation> {
        self.try_claim(bytes, Route::Either)
    }

    /// Waits for `amount`, which the part that `route` names must be able to give.
    pub(crate) fn claim(&self, amount: usize, route: Route) -> Claim<'_> {
        Claim { budget: self, amount, route, ticket: None }
    }

    /// [`Budget::claim`], only if that needs no wait.
    pub(crate) fn try_claim(&self, amount: usize, route: Route) -> Option<Reservation> {
        let grant = self.balance().grant(amount, route)?;
        Some(Reservation { budget: self.clone(), grant, route })
    }

    /// Whether anyone is waiting.
    pub(crate) fn is_wanted(&self) -> bool {
        self.balance().has_waiters()
    }

    /// What is reserved now.
    pub fn in_use(&self) -> usize {
        self.0.total - self.balance().free()
    }

    /// What there is in all.
    pub fn total(&self) -> usize {
        self.0.total
    }

    /// The most that one reservation can be.
    pub fn largest(&self) -> usize {
        self.0.main
    }

    fn balance(&self) -> MutexGuard<'_, Balance> {
        lock(&self.0.balance)
    }
}

impl Reservation {
    /// How much is reserved.
    pub fn bytes(&self) -> usize {
        self.grant.amount
    }

    /// Becomes a reservation of `bytes` by `route` if that needs no wait, and says whether it did.
    ///
    /// One that has queued for the main part goes before those who wait there, since they are waiting for it to finish.
    pub(crate) fn try_resize(&mut self, bytes: usize, route: Route) -> bool {
        let grant = self.budget.balance().exchange(self.grant, bytes, route, self.route == Route::Main);
        grant.map(|grant| (self.grant, self.route) = (grant, route)).is_some()
    }

    /// Gives back all but `bytes`.
    pub(crate) fn shrink_to(&mut self, bytes: usize) {
        let spare = self.grant.amount.saturating_sub(bytes);
        self.grant.amount -= spare;
        self.budget.balance().release(Grant { amount: spare, ..self.grant });
    }

    /// The same `bytes`, which keep this reservation for as long as anything refers to them.
    pub(crate) fn attach(self: &Arc<Self>, bytes: impl AsRef<[u8]> + Send + 'static) -> Bytes {
        struct Attached<T> {
            bytes: T,
            _room: Arc<Reservation>,
        }
        impl<T: AsRef<[u8]>> AsRef<[u8]> for Attached<T> {
            fn as_ref(&self) -> &[u8] {
                self.bytes.as_ref()
            }
        }
        Bytes::from_owner(Attached { bytes, _room: Arc::clone(self) })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.balance().release(self.grant);
    }
}

impl Claim<'_> {
    /// Waits on this thread, until `deadline`.
    fn block(mut self, deadline: &Deadline) -> Result<Reservation> {
        struct Unpark(Thread);
        impl Wake for Unpark {
            fn wake(self: Arc<Self>) {
                self.0.unpark();
            }
        }
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        loop {
            if let Poll::Ready(reservation) = Pin::new(&mut self).poll(&mut Context::from_waker(&waker)) {
                return Ok(reservation);
            }
            deadline.check()?;
            thread::park_timeout(deadline.until_next_check());
        }
    }
}

impl Future for Claim<'_> {
    type Output = Reservation;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Reservation> {
        let Self { budget, amount, route, ticket } = *self;
        let mut balance = budget.balance();
        let grant = match ticket {
            Some(ticket) => balance.collect(ticket, context.waker()),
            None => balance.grant(amount, route),
        };
        let Some(grant) = grant else {
            self.ticket.get_or_insert_with(|| balance.enqueue(amount, route, context.waker().clone()));
            return Poll::Pending;
        };
        self.ticket = None;
        Poll::Ready(Reservation { budget: budget.clone(), grant, route })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        if let Some(ticket) = self.ticket {
            self.budget.balance().withdraw(ticket);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use futures_util::FutureExt;

    use super::*;

    fn patient() -> Deadline {
        Deadline::after(Duration::from_secs(600))
    }

    /// A claim that has joined the queue.
    fn waiting(budget: &Budget, amount: usize) -> Claim<'_> {
        let mut claim = budget.claim(amount, Route::Either);
        assert!((&mut claim).now_or_never().is_none());
        claim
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
    fn a_thread_wakes_when_its_turn_comes() {
        let budget = Budget::in_order(1);
        let first = budget.try_reserve(1).unwrap();
        thread::scope(|scope| {
            let second = scope.spawn(|| budget.reserve(1, &patient()).unwrap());
            while !budget.is_wanted() {
                thread::yield_now();
            }
            drop(first);
            assert!(budget.try_reserve(1).is_none());
            assert_eq!(second.join().unwrap().bytes(), 1);
        });
    }

    #[test]
    fn small_claims_pass_a_large_one_without_starving_it() {
        let budget = Budget::new(1000);
        let first = budget.try_reserve(500).unwrap();
        let large = waiting(&budget, 750);
        let _medium = budget.try_reserve(200).unwrap();
        assert!(budget.try_reserve(50).is_none());
        let _small = budget.try_reserve(10).unwrap();
        drop(first);
        assert_eq!(large.now_or_never().unwrap().bytes(), 750);
    }

    #[test]
    fn a_claim_that_is_given_up_passes_its_grant_on() {
        let budget = Budget::in_order(1);
        let first = budget.try_reserve(1).unwrap();
        let (second, third) = (waiting(&budget, 1), waiting(&budget, 1));
        drop(first);
        drop(second);
        assert!(third.now_or_never().is_some());
        assert_eq!(budget.in_use(), 0);
    }

    #[test]
    fn only_a_holder_of_the_main_part_grows_ahead_of_those_who_wait() {
        let budget = Budget::new(1000);
        let mut long = budget.try_claim(300, Route::Main).unwrap();
        let mut short = budget.try_reserve(10).unwrap();
        let _large = waiting(&budget, 750);
        assert!(!short.try_resize(300, Route::Either) && !short.try_resize(20, Route::Main));
        assert!(short.try_resize(100, Route::Either) && long.try_resize(700, Route::Main));
        assert_eq!(budget.in_use(), 800);
    }

    #[test]
    fn a_reservation_lasts_as_long_as_its_bytes() {
        let budget = Budget::new(100);
        let mut room = budget.try_reserve(50).unwrap();
        room.shrink_to(4);
        let slice = Arc::new(room).attach([0; 4]).slice(1..2);
        assert_eq!(budget.in_use(), 4);
        drop(slice);
        assert_eq!(budget.in_use(), 0);
    }
}
