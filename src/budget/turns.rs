//! A few things that threads take turns to use.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use super::{Budget, Reservation, lock};
use crate::Result;
use crate::deadline::Deadline;

/// A [`Budget`] of turns, each of which comes with a `T`. Those are made when first needed, and then kept.
pub(crate) struct Turns<T> {
    budget: Budget,
    idle: Mutex<Vec<T>>,
}

/// The use of one `T`, which ends on drop.
pub(crate) struct Turn<'a, T: Default> {
    turns: &'a Turns<T>,
    item: T,
    _place: Reservation,
}

impl<T: Default> Turns<T> {
    pub fn new(count: usize) -> Self {
        Self { budget: Budget::in_order(count), idle: Mutex::default() }
    }

    pub fn wait(&self, deadline: &Deadline) -> Result<Turn<'_, T>> {
        self.budget.reserve(1, deadline).map(|place| self.begin(place))
    }

    /// A turn that nobody is waiting for.
    pub fn spare(&self) -> Option<Turn<'_, T>> {
        self.budget.try_reserve(1).map(|place| self.begin(place))
    }

    fn begin(&self, place: Reservation) -> Turn<'_, T> {
        Turn { turns: self, item: lock(&self.idle).pop().unwrap_or_default(), _place: place }
    }
}

impl<T: Default> Turn<'_, T> {
    /// Whether another thread is waiting for a turn.
    pub fn is_wanted(&self) -> bool {
        self.turns.budget.is_wanted()
    }
}

impl<T: Default> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        lock(&self.turns.idle).push(std::mem::take(&mut self.item));
    }
}

impl<T: Default> Deref for Turn<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

impl<T: Default> DerefMut for Turn<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.item
    }
}
