//! A cache of bounded size that keeps what was used lately.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Allowance, lock};

/// How many values are on trial at a time, and how many are remembered to have been.
const ON_TRIAL: usize = 8;
const TRIED: usize = 1024;

/// Values by object number, in two generations: when the young one is full, the old one is dropped.
pub(super) struct Cache<V> {
    generation_bytes: usize,
    generations: Mutex<Generations<V>>,
}

struct Generations<V> {
    young: FxHashMap<u32, (Arc<V>, usize)>,
    young_bytes: usize,
    old: FxHashMap<u32, (Arc<V>, usize)>,
    outsized: FxHashMap<u32, Weak<V>>,
    /// See [`Cache::offer`]. The latest to be used is last.
    on_trial: VecDeque<(u32, Arc<V>)>,
    tried: FxHashSet<u32>,
}

impl<V: Send + Sync + 'static> Cache<V> {
    pub fn new(bytes: usize) -> Self {
        let generations = Generations {
            young: FxHashMap::default(),
            young_bytes: 0,
            old: FxHashMap::default(),
            outsized: FxHashMap::default(),
            on_trial: VecDeque::new(),
            tried: FxHashSet::default(),
        };
        Self { generation_bytes: bytes / 2, generations: Mutex::new(generations) }
    }

    pub fn clear(&mut self) {
        *self = Self::new(2 * self.generation_bytes);
    }

    pub fn get(&self, number: u32) -> Option<Arc<V>> {
        let mut generations = lock(&self.generations);
        if let Some((value, _)) = generations.young.get(&number) {
            return Some(value.clone());
        }
        if let Some(place) = generations.on_trial.iter().rposition(|entry| entry.0 == number) {
            let entry = generations.on_trial.remove(place)?;
            generations.on_trial.push_back(entry.clone());
            return Some(entry.1);
        }
        let Some((value, bytes)) = generations.old.remove(&number) else {
            return generations.outsized.get(&number)?.upgrade();
        };
        drop(generations);
        self.make_young(number, &value, bytes);
        Some(value)
    }

    pub fn fits(&self, bytes: usize) -> bool {
        bytes <= self.generation_bytes
    }

    /// A value that does not fit lasts only as long as the work that has paid for it from `allowance`.
    pub fn insert(&self, number: u32, value: V, bytes: usize, allowance: &Allowance) -> Arc<V> {
        let value = Arc::new(value);
        if self.fits(bytes) {
            self.make_young(number, &value, bytes);
        } else {
            lock(&self.generations).outsized.insert(number, Arc::downgrade(&value));
            allowance.keep(value.clone(), bytes);
        }
        value
    }

    /// Like [`Cache::insert`], but a value stays only for a moment unless it is offered twice. Most objects serve one
    /// page, and memory that is freed at once is used again while the processor still has it cached.
    pub fn offer(&self, number: u32, value: V, bytes: usize, allowance: &Allowance) -> Arc<V> {
        let mut generations = lock(&self.generations);
        if generations.tried.len() >= TRIED {
            generations.tried.clear();
        }
        if !self.fits(bytes.saturating_mul(4 * ON_TRIAL)) || !generations.tried.insert(number) {
            drop(generations);
            return self.insert(number, value, bytes, allowance);
        }
        let value = Arc::new(value);
        let is_full = generations.on_trial.len() == ON_TRIAL;
        let _evicted = generations.on_trial.pop_front_if(|_| is_full);
        generations.on_trial.push_back((number, value.clone()));
        drop(generations);
        value
    }

    fn make_young(&self, number: u32, value: &Arc<V>, bytes: usize) {
        // Declared first so that it is freed after the lock is released.
        let _evicted;
        let generations = &mut *lock(&self.generations);
        if generations.young_bytes + bytes > self.generation_bytes {
            _evicted = std::mem::replace(&mut generations.old, std::mem::take(&mut generations.young));
            generations.young_bytes = 0;
        }
        generations.young_bytes += bytes;
        generations.young.insert(number, (value.clone(), bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_outlives_what_is_not() {
        let cache = Cache::new(100);
        for number in 0..100 {
            cache.insert(number, number, 10, &Allowance::default());
            assert_eq!(cache.get(0).as_deref(), Some(&0));
        }
        assert!(cache.get(1).is_none());
    }
}
