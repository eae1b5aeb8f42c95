//! The accounts of a [`Budget`](super::Budget): what is free, and who is served next.

use std::collections::VecDeque;
use std::task::Waker;

/// Which part of a budget may serve a claim.
///
/// ```text
/// |<---------------- main: three quarters ---------------->|<- express ->|
///   strictly in order of arrival, so no claim starves        whatever fits
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    /// The main part if it is the claim's turn there, or else the express part.
    Either,
    /// For a holder that will stay long, and so must leave the express part to others.
    Main,
    /// For a holder that may later wait for the main part, and so must hold none of it.
    Express,
}

/// What one holder has.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grant {
    pub amount: usize,
    pub is_express: bool,
}

#[derive(Debug)]
struct Waiter {
    ticket: u64,
    amount: usize,
    route: Route,
    waker: Waker,
}

#[derive(Debug)]
pub(super) struct Balance {
    free_main: usize,
    free_express: usize,
    next_ticket: u64,
    waiting: VecDeque<Waiter>,
    /// What has been granted to waiters that have not woken yet.
    uncollected: Vec<(u64, Grant)>,
}

impl Balance {
    pub fn new(main: usize, express: usize) -> Self {
        let (waiting, uncollected) = Default::default();
        Self { free_main: main, free_express: express, next_ticket: 0, waiting, uncollected }
    }

    pub fn free(&self) -> usize {
        self.free_main + self.free_express
    }

    pub fn has_waiters(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Grants `amount` if that passes nobody who waits for the main part.
    pub fn grant(&mut self, amount: usize, route: Route) -> Option<Grant> {
        self.take(amount, route, self.is_main_unclaimed())
    }

    /// Grants `amount` in exchange for `held`, or else changes nothing.
    pub fn exchange(&mut self, held: Grant, amount: usize, route: Route, may_overtake: bool) -> Option<Grant> {
        *self.part(held) += held.amount;
        let grant = self.take(amount, route, may_overtake || self.is_main_unclaimed());
        match grant {
            Some(_) => self.serve(),
            None => *self.part(held) -= held.amount,
        }
        grant
    }

    pub fn release(&mut self, grant: Grant) {
        *self.part(grant) += grant.amount;
        self.serve();
    }

    /// Joins the queue, and gives the ticket to [collect](Self::collect) with.
    pub fn enqueue(&mut self, amount: usize, route: Route, waker: Waker) -> u64 {
        self.next_ticket += 1;
        self.waiting.push_back(Waiter { ticket: self.next_ticket, amount, route, waker });
        self.next_ticket
    }

    /// What `ticket` has been granted. If it is still waiting, `waker` is woken when it has been.
    pub fn collect(&mut self, ticket: u64, waker: &Waker) -> Option<Grant> {
        if let Some(waiter) = self.waiting.iter_mut().find(|waiter| waiter.ticket == ticket) {
            waiter.waker.clone_from(waker);
        }
        let place = self.uncollected.iter().position(|&(owner, _)| owner == ticket)?;
        Some(self.uncollected.swap_remove(place).1)
    }

    /// Leaves the queue, and passes on whatever was granted meanwhile.
    pub fn withdraw(&mut self, ticket: u64) {
        self.waiting.retain(|waiter| waiter.ticket != ticket);
        match self.collect(ticket, Waker::noop()) {
            Some(grant) => self.release(grant),
            None => self.serve(),
        }
    }

    fn is_main_unclaimed(&self) -> bool {
        self.waiting.iter().all(|waiter| waiter.route == Route::Express)
    }

    fn part(&mut self, grant: Grant) -> &mut usize {
        if grant.is_express { &mut self.free_express } else { &mut self.free_main }
    }

    fn take(&mut self, amount: usize, route: Route, is_first: bool) -> Option<Grant> {
        let fits_main = route != Route::Express && is_first && amount <= self.free_main;
        // Each claim leaves an eighth of what it finds, so that a much smaller one always fits after it.
        let fits_express = route != Route::Main && amount <= self.free_express - self.free_express / 8;
        let grant = (fits_main || fits_express).then_some(Grant { amount, is_express: !fits_main })?;
        *self.part(grant) -= amount;
        Some(grant)
    }

    fn serve(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        let mut is_first = true;
        waiting.retain(|waiter| {
            let Some(grant) = self.take(waiter.amount, waiter.route, is_first) else {
                is_first &= waiter.route == Route::Express;
                return true;
            };
            self.uncollected.push((waiter.ticket, grant));
            waiter.waker.wake_by_ref();
            false
        });
        self.waiting = waiting;
    }
}
