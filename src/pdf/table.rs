//! Where each object is.

use crate::budget::Allowance;
use crate::{Result, limits};

/// Entries are allocated this many at a time, so that one wild object number costs little.
const BLOCK: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Free,
    /// At this offset in the file.
    At(u64),
    /// In the object stream of this number.
    Packed(u32),
}

/// Entries by object number, in eight bytes each: the kind in the two lowest bits, and 0 for none.
#[derive(Default)]
pub(super) struct XrefTable {
    blocks: Vec<Option<Box<[u64; BLOCK]>>>,
}

impl XrefTable {
    pub fn get(&self, number: u32) -> Option<Entry> {
        let number = number as usize;
        let packed = self.blocks.get(number / BLOCK)?.as_ref()?[number % BLOCK];
        match packed & 3 {
            0 => None,
            1 => Some(Entry::Free),
            2 => Some(Entry::At(packed >> 2)),
            _ => Some(Entry::Packed((packed >> 2) as u32)),
        }
    }

    /// Where an object is in the file, or else the object stream that holds it.
    pub fn offset(&self, number: u32) -> Option<u64> {
        let outermost = if let Entry::Packed(stream) = self.get(number)? { stream } else { number };
        if let Entry::At(offset) = self.get(outermost)? { Some(offset) } else { None }
    }

    /// The memory that the entries take.
    pub fn bytes(&self) -> usize {
        self.blocks.iter().flatten().count() * size_of::<[u64; BLOCK]>()
    }

    pub fn set(&mut self, number: u32, entry: Entry, allowance: &Allowance) -> Result<()> {
        let number = number as usize;
        limits::OBJECTS.check(number)?;
        if number / BLOCK >= self.blocks.len() {
            allowance.take((number / BLOCK + 1 - self.blocks.len()) * size_of::<usize>())?;
            self.blocks.resize(number / BLOCK + 1, None);
        }
        let block = &mut self.blocks[number / BLOCK];
        if block.is_none() {
            allowance.take(size_of::<[u64; BLOCK]>())?;
        }
        block.get_or_insert_with(|| Box::new([0; BLOCK]))[number % BLOCK] = match entry {
            Entry::Free => 1,
            Entry::At(offset) => offset << 2 | 2,
            Entry::Packed(stream) => u64::from(stream) << 2 | 3,
        };
        Ok(())
    }

    /// Every entry, by rising number.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Entry)> {
        let used = self.blocks.iter().enumerate().filter(|(_, block)| block.is_some());
        used.flat_map(|(index, _)| index * BLOCK..(index + 1) * BLOCK)
            .filter_map(|number| Some((number as u32, self.get(number as u32)?)))
    }
}
