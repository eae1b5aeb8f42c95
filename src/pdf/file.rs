//! The bytes of a document, and those that have been fetched ahead of need.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytes::Bytes;

use crate::Result;
use crate::budget::{Allowance, lock};
use crate::source::ByteSource;

/// A request costs about as much as this many bytes, so no unplanned one is smaller.
const LEAST_REMOTE_READ: u64 = 64 << 10;
/// Planned ranges this close together are fetched as one.
const BRIDGED_GAP: u64 = 16 << 10;

pub(super) struct File {
    source: Arc<dyn ByteSource>,
    size: u64,
    tail: Bytes,
    fetched: Mutex<Fetched>,
    /// The most bytes that `fetched` keeps.
    room: usize,
}

/// Ranges by their start, none inside another. The oldest goes first.
#[derive(Default)]
struct Fetched {
    ranges: BTreeMap<u64, Bytes>,
    order: VecDeque<u64>,
    bytes: usize,
}

impl File {
    pub fn new(source: Arc<dyn ByteSource>, room: usize) -> Self {
        Self { size: source.size(), tail: source.tail(), source, fetched: Mutex::default(), room }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The most that should be fetched ahead at one time.
    pub fn room(&self) -> u64 {
        self.room as u64
    }

    /// Whether some read could cost a round trip.
    pub fn is_distant(&self) -> bool {
        self.source.is_remote() && self.tail_start() > 0
    }

    pub fn tail_start(&self) -> u64 {
        self.size - self.tail.len() as u64
    }

    /// The bytes from `start` on that are already in memory.
    fn at_hand(&self, start: u64) -> Bytes {
        match start.checked_sub(self.tail_start()) {
            Some(skip) => self.tail.slice(skip.min(self.tail.len() as u64) as usize..),
            None if self.source.is_remote() => lock(&self.fetched).from(start),
            None => Bytes::new(),
        }
    }

    /// Whether all of `range` is in memory.
    pub fn holds(&self, range: &Range<u64>) -> bool {
        range.start.saturating_add(self.at_hand(range.start).len() as u64) >= range.end
    }

    /// At least `length` bytes from `start` on, unless the file ends first. It gives more if that costs nothing.
    pub fn read(&self, start: u64, length: usize) -> Result<Bytes> {
        let mut end = start.saturating_add(length as u64).min(self.size);
        let at_hand = self.at_hand(start);
        if start.saturating_add(at_hand.len() as u64) >= end {
            return Ok(at_hand);
        }
        if !self.source.is_remote() {
            return self.source.read(start..end);
        }
        end = end.max(start + LEAST_REMOTE_READ).min(self.size);
        let bytes = self.source.read(start..end)?;
        lock(&self.fetched).insert(start, bytes.clone(), self.room);
        Ok(bytes)
    }

    /// Fetches in one round trip those of `ranges` that are not at hand, up to `most` bytes, and says how many.
    pub fn fetch(&self, mut ranges: Vec<Range<u64>>, most: u64) -> Result<u64> {
        ranges.iter_mut().for_each(|range| range.end = range.end.min(self.size));
        ranges.retain(|range| !self.holds(range));
        ranges.sort_unstable_by_key(|range| range.start);
        let mut requests: Vec<Range<u64>> = Vec::new();
        let mut total = 0;
        for range in ranges {
            let near = requests.last_mut().filter(|last| range.start <= last.end + BRIDGED_GAP);
            let added = range.end.saturating_sub(near.as_ref().map_or(range.start, |last| last.end));
            if total + added > most {
                continue;
            }
            total += added;
            match near {
                Some(last) => last.end += added,
                None => requests.push(range),
            }
        }
        if !requests.is_empty() {
            // Room is made first, so that the old and the new are never held together.
            lock(&self.fetched).shrink_to(self.room.saturating_sub(total as usize));
            let answers = self.source.read_many(&requests)?;
            let mut fetched = lock(&self.fetched);
            requests.iter().zip(answers).for_each(|(range, bytes)| fetched.insert(range.start, bytes, self.room));
        }
        Ok(total)
    }

    /// Calls `parse` with ever more of the bytes from `start` on, until it has an answer. Its second argument says
    /// that there are no more, and then it must give one.
    pub fn parse_at<T>(
        &self,
        start: u64,
        allowance: &Allowance,
        mut parse: impl FnMut(&[u8], bool) -> Result<Option<T>>,
    ) -> Result<T> {
        let mut window = self.at_hand(start);
        let mut taken = 0;
        loop {
            let is_last = start.saturating_add(window.len() as u64) >= self.size;
            if (is_last || !window.is_empty())
                && let Some(answer) = parse(&window, is_last)?
            {
                allowance.give_back(taken);
                return Ok(answer);
            }
            if is_last {
                return Err(super::corrupt("the file is cut short"));
            }
            let length = (window.len() * 4).max(2048).min((self.size - start) as usize);
            drop(window);
            allowance.check_deadline()?;
            allowance.count_read(length)?;
            allowance.take(length - taken)?;
            taken = length;
            window = self.read(start, length)?;
        }
    }
}

impl Fetched {
    fn from(&self, start: u64) -> Bytes {
        match self.ranges.range(..=start).next_back() {
            Some((&first, bytes)) if start - first < bytes.len() as u64 => bytes.slice((start - first) as usize..),
            _ => Bytes::new(),
        }
    }

    fn insert(&mut self, start: u64, bytes: Bytes, room: usize) {
        if bytes.len() > room || self.from(start).len() >= bytes.len() {
            return;
        }
        let end = start + bytes.len() as u64;
        let covered = self.ranges.extract_if(start..end, |first, old| first + old.len() as u64 <= end);
        self.bytes -= covered.map(|(_, old)| old.len()).sum::<usize>();
        self.shrink_to(room - bytes.len());
        self.bytes += bytes.len();
        self.ranges.insert(start, bytes);
        self.order.push_back(start);
    }

    fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some(oldest) = self.order.pop_front()
        {
            self.bytes -= self.ranges.remove(&oldest).map_or(0, |old| old.len());
        }
    }
}
