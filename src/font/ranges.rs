//! A map from ranges of codes to values, which costs the same however wide the ranges are.

use std::collections::BinaryHeap;

#[derive(Debug, Clone, Copy)]
struct Range<T> {
    first: u32,
    last: u32,
    /// Where the range began before another cut into it.
    origin: u32,
    /// Its place among the ranges as they were given.
    order: u32,
    value: T,
}

/// Filled by [`RangeMap::push`], and ready for [`RangeMap::get`] after [`RangeMap::finish`].
#[derive(Debug)]
pub(super) struct RangeMap<T>(Vec<Range<T>>);

impl<T> Default for RangeMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> RangeMap<T> {
    /// The bytes that a range may need at the worst moment.
    pub const BYTES_PER_RANGE: usize = 4 * size_of::<Range<T>>();

    #[inline]
    pub fn push(&mut self, first: u32, last: u32, value: T) {
        if first <= last {
            self.0.push(Range { first, last, origin: first, order: self.0.len() as u32, value });
        }
    }

    /// Adds `code` to the range that was pushed last, if it ends just before and its value `suits`.
    #[inline]
    pub fn extend_last(&mut self, code: u32, suits: impl FnOnce(T) -> bool) -> bool {
        let last = self.0.last_mut().filter(|last| last.last.checked_add(1) == Some(code) && suits(last.value));
        last.map(|last| last.last = code).is_some()
    }

    /// Sorts the ranges. Where they overlap, the later one wins.
    pub fn finish(&mut self) {
        self.0.sort_unstable_by_key(|range| range.first);
        if self.0.windows(2).any(|pair| pair[0].last >= pair[1].first) {
            self.0 = without_overlaps(&self.0);
        }
        self.0.shrink_to_fit();
    }

    /// The value of the range that holds `code`, and how far into the range `code` is.
    pub fn get(&self, code: u32) -> Option<(T, u32)> {
        let range = self.0.get(self.0.partition_point(|range| range.last < code))?;
        (range.first <= code).then(|| (range.value, code - range.origin))
    }

    /// How many codes have a value.
    pub fn code_count(&self) -> usize {
        self.0.iter().map(|range| (range.last - range.first) as usize + 1).sum()
    }

    pub fn size(&self) -> usize {
        self.0.capacity() * size_of::<Range<T>>()
    }
}

/// Sweeps over ranges sorted by their first code, keeping at each code the latest range that covers it.
fn without_overlaps<T: Copy>(sorted: &[Range<T>]) -> Vec<Range<T>> {
    let mut pieces = Vec::with_capacity(sorted.len());
    let mut open = BinaryHeap::new();
    for (index, range) in sorted.iter().enumerate() {
        open.push((range.order, index));
        let end = sorted.get(index + 1).map_or(1 << 32, |next| u64::from(next.first));
        let mut code = u64::from(range.first);
        while let Some(&(_, latest)) = open.peek().filter(|_| code < end) {
            let last = u64::from(sorted[latest].last).min(end - 1);
            if last < code {
                open.pop();
            } else {
                pieces.push(Range { first: code as u32, last: last as u32, ..sorted[latest] });
                code = last + 1;
            }
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_range_cuts_into_an_earlier_one() {
        let mut map = RangeMap::default();
        for (first, last, value) in [(5, 5, 'a'), (0, u32::MAX, 'b'), (10, 19, 'c'), (15, 15, 'd'), (9, 3, 'e')] {
            map.push(first, last, value);
        }
        map.finish();
        let found = [5, 10, 15, 16, 20, u32::MAX].map(|code| map.get(code).unwrap());
        assert_eq!(found, [('b', 5), ('c', 0), ('d', 0), ('c', 6), ('b', 20), ('b', u32::MAX)]);
    }
}
