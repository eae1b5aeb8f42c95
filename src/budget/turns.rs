//! A few things that threads take turns to use.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;
use std::thread::{self, Thread};

use super::lock;
use crate::Result;
use crate::deadline::Deadline;

/// A fixed number of `T`, made when first needed and lent in order of arrival.
pub(crate) struct Turns<T>(Mutex<Line<T>>);

struct Line<T> {
    free: usize,
    idle: Vec<T>,
    waiting: VecDeque<Thread>,
}

/// The use of one `T`, which ends on drop.
pub(crate) struct Turn<'a, T: Default> {
    turns: &'a Turns<T>,
    item: T,
}

impl<T: Default> Turns<T> {
    pub fn new(count: usize) -> Self {
        Self(Mutex::new(Line { free: count, idle: Vec::new(), waiting: VecDeque::new() }))
    }

    pub fn wait(&self, deadline: &Deadline) -> Result<Turn<'_, T>> {
        let me = thread::current();
        let mut line = lock(&self.0);
        line.waiting.push_back(me.clone());
        loop {
            let is_served = line.free > 0 && line.waiting.front().is_some_and(|first| first.id() == me.id());
            let in_time = deadline.check();
            if is_served || in_time.is_err() {
                line.waiting.retain(|waiter| waiter.id() != me.id());
                let turn = in_time.map(|()| self.begin(&mut line));
                line.call_next();
                return turn;
            }
            drop(line);
            thread::park_timeout(deadline.until_next_check());
            line = lock(&self.0);
        }
    }

    /// A turn that nobody is waiting for.
    pub fn spare(&self) -> Option<Turn<'_, T>> {
        let mut line = lock(&self.0);
        (line.free > line.waiting.len()).then(|| self.begin(&mut line))
    }

    fn begin(&self, line: &mut Line<T>) -> Turn<'_, T> {
        line.free -= 1;
        Turn { turns: self, item: line.idle.pop().unwrap_or_default() }
    }
}

impl<T> Line<T> {
    fn call_next(&self) {
        if let (1.., Some(next)) = (self.free, self.waiting.front()) {
            next.unpark();
        }
    }
}

impl<T: Default> Turn<'_, T> {
    /// Whether another thread is waiting for a turn.
    pub fn is_wanted(&self) -> bool {
        let line = lock(&self.turns.0);
        line.waiting.len() > line.free
    }
}

impl<T: Default> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        let item = std::mem::take(&mut self.item);
        let mut line = lock(&self.turns.0);
        line.free += 1;
        line.idle.push(item);
        line.call_next();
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
