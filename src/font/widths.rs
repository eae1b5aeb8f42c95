//! The advances that a composite font lists by CID.

use super::ranges::RangeMap;
use super::reader::{Reader, is_array};
use crate::Result;
use crate::limits::WIDTH_RANGES;
use crate::pdf::{Dictionary, Object, items};

/// A range of fewer CIDs than this takes less memory as a list.
const SHORTEST_RANGE: u32 = 6;

/// In thousandths of the font size, along the direction of writing.
#[derive(Default)]
pub(super) struct Widths {
    ranges: RangeMap<Advances>,
    listed: Vec<f32>,
}

/// Where the advances of a range are.
#[derive(Clone, Copy)]
enum Advances {
    Same(f32),
    /// One for each CID, from this place in `listed` on.
    Listed(u32),
}

impl Widths {
    /// The same advance for each of `ranges`.
    pub fn uniform(ranges: &[(u32, u32)], advance: f32) -> Self {
        let mut widths = Self::default();
        ranges.iter().for_each(|&(first, last)| widths.ranges.push(first, last, Advances::Same(advance)));
        widths.ranges.finish();
        widths
    }

    /// Reads a `W` or `W2` array, which has `stride` numbers for each glyph, the advance first.
    pub fn read(font: &Dictionary, key: &[u8], stride: usize, reader: Reader) -> Result<Self> {
        let mut widths = Self::default();
        let array = reader.essential(font, key, is_array)?;
        let (mut rest, mut entries) = (items(array.as_deref()), 0);
        while let [first, second, after @ ..] = rest
            && let Some(first) = reader.float(first)?.map(|first| first as u32)
        {
            let second = reader.resolve(second)?;
            if let Object::Array(list) = &*second {
                entries += list.len() / stride;
                WIDTH_RANGES.check(entries)?;
                for (cid, advance) in (first..=u32::MAX).zip(list.iter().step_by(stride)) {
                    widths.push(cid, reader.float(advance)?.unwrap_or(0.0));
                }
                rest = after;
            } else if let (Some(last), Some((numbers, after))) = (second.as_float(), after.split_at_checked(stride)) {
                entries += 1;
                WIDTH_RANGES.check(entries)?;
                widths.push_range(first, last as u32, reader.float(&numbers[0])?.unwrap_or(0.0));
                rest = after;
            } else {
                break;
            }
        }
        // A number or two that are left over describe no glyph.
        if rest.len() > 2 {
            reader.lose("its widths are garbled");
        }
        reader.allowance.take(widths.size())?;
        widths.ranges.finish();
        widths.listed.shrink_to_fit();
        Ok(widths)
    }

    pub fn get(&self, cid: u32) -> Option<f32> {
        match self.ranges.get(cid)? {
            (Advances::Same(advance), _) => Some(advance),
            (Advances::Listed(start), offset) => self.listed.get((start + offset) as usize).copied(),
        }
    }

    pub fn size(&self) -> usize {
        self.ranges.size() + self.listed.capacity() * size_of::<f32>()
    }

    #[inline]
    fn push(&mut self, cid: u32, advance: f32) {
        if !self.ranges.extend_last(cid, |source| matches!(source, Advances::Listed(_))) {
            self.ranges.push(cid, cid, Advances::Listed(self.listed.len() as u32));
        }
        self.listed.push(advance);
    }

    fn push_range(&mut self, first: u32, last: u32, advance: f32) {
        match last.saturating_sub(first) {
            ..SHORTEST_RANGE => (first..=last).for_each(|cid| self.push(cid, advance)),
            _ => self.ranges.push(first, last, Advances::Same(advance)),
        }
    }
}
