//! The memory of one request, for its source and its response.
//!
//! A request that has a turn never waits for room. It takes more if that is free. If not, it ends, giving up its turn
//! and all that it holds, and queues for the [`Need`] that it has learnt of. Then it starts again.

use crate::budget::{Budget, Reservation, Route};
use crate::source::SMALL_DOCUMENT;
use crate::{ErrorCode, Result};

/// What a request is known to need.
#[derive(Debug, Clone, Copy)]
pub(super) struct Need {
    /// For what opening its source keeps in memory.
    pub source: usize,
    /// For the source and the response together.
    pub bytes: usize,
    /// [`Route::Main`] once it has proved to be long.
    pub route: Route,
}

impl Need {
    /// All that is known before the source is opened.
    pub const FIRST: Self = Self { source: SMALL_DOCUMENT, bytes: 0, route: Route::Either };
}

/// What one attempt at a request holds.
pub(super) struct Room {
    reservation: Reservation,
    largest: usize,
    need: Need,
    /// What the open source keeps in memory.
    source: usize,
    is_outgrown: bool,
}

impl Room {
    /// The room that `budget` has granted for `need`.
    pub fn new(budget: &Budget, reservation: Reservation, need: Need) -> Self {
        Self { reservation, largest: budget.largest(), need, source: 0, is_outgrown: false }
    }

    /// Has `open` read a source with a budget of its own, where it never waits. `size` says how much that kept.
    pub fn open<T>(&mut self, open: impl FnOnce(&Budget) -> Result<T>, size: impl Fn(&T) -> usize) -> Result<T> {
        self.grow(self.need.source, self.need.source, self.need.route)?;
        let opened = open(&Budget::in_order(self.need.source));
        match &opened {
            Ok(source) => self.source = size(source),
            // An object that is stored gzip-encoded has to be held whole.
            Err(error) if error.code() == ErrorCode::LimitExceeded && self.need.source < self.largest => {
                let source = self.largest.min(8 * self.need.source);
                (self.need, self.is_outgrown) = (Need { source, bytes: source, ..self.need }, true);
            }
            Err(_) => {}
        }
        opened
    }

    /// The most that the response could ever have.
    pub fn largest_response(&self) -> usize {
        self.largest.saturating_sub(self.source)
    }

    /// Makes sure of `bytes` for the response. If the room has to grow, it grows to what is `expected` in the end.
    pub fn cover(&mut self, bytes: usize, expected: usize) -> Result<()> {
        self.grow(self.source + bytes, self.source + expected.max(bytes), self.need.route)
    }

    /// Joins the long requests, which together never have all the turns or all the memory. It takes `share` at least,
    /// and room for the `expected` response now, while little would be lost by starting again.
    pub fn become_long(&mut self, share: usize, expected: usize) -> Result<()> {
        let bytes = share.max(self.source + expected).max(self.reservation.bytes());
        self.grow(bytes, bytes, Route::Main)
    }

    /// What to queue for, if this attempt ended for want of room.
    pub fn outgrown(&self) -> Option<Need> {
        self.is_outgrown.then_some(self.need)
    }

    /// Keeps only the `bytes` of a finished response.
    pub fn finish(mut self, bytes: usize) -> Reservation {
        self.reservation.shrink_to(bytes);
        self.reservation
    }

    fn grow(&mut self, least: usize, wanted: usize, route: Route) -> Result<()> {
        if route == self.need.route && least.min(self.largest) <= self.reservation.bytes() {
            return Ok(());
        }
        self.need = Need { bytes: wanted.min(self.largest), route, ..self.need };
        self.is_outgrown = !self.reservation.try_resize(self.need.bytes, route);
        self.need.bytes = self.need.bytes.max(self.need.source);
        match self.is_outgrown {
            true => Err(ErrorCode::Overloaded.because("the request must start again with more room")),
            false => Ok(()),
        }
    }
}
