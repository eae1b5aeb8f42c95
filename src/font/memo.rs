//! What a font has learnt about its codes, shared between threads without locks.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::codespace::{Code, Codespace};
use super::{Character, Meaning};
use crate::Result;
use crate::budget::Allowance;

/// A direct-mapped cache of the characters of one- and two-byte codes.
///
/// From the top, a slot holds the advance in 32 bits, a tag in 10 and the meaning in 22. The code's low byte is in the
/// slot's index and the rest of it in the tag, which is never 0.
pub(super) struct Memo {
    slots: Box<[AtomicU64]>,
    code_length: Option<u8>,
}

/// A view of a font's memo that fits in registers.
#[derive(Clone, Copy)]
pub struct KnownCodes<'a> {
    slots: &'a [AtomicU64],
    /// The bytes in each code, if all have as many.
    pub length: Option<u8>,
}

const MEANING_BITS: u32 = 22;
/// Not the value of any `char`.
const SPELLED: u32 = (1 << MEANING_BITS) - 1;
/// Added to a `char`, it makes a value that is none.
const PRIVATE: u32 = 1 << (MEANING_BITS - 1);

impl Memo {
    /// `expected_codes` is 0 if nothing is known.
    pub fn new(codespace: &Codespace, expected_codes: usize) -> Self {
        let slots = match (codespace, expected_codes) {
            (Codespace::OneByte, _) => 256,
            (_, 0) => 4096,
            (_, codes) => (codes.min(1024) * 4).next_power_of_two().max(256),
        };
        let code_length = match codespace {
            Codespace::OneByte => Some(1),
            Codespace::TwoBytes => Some(2),
            Codespace::Mixed(_) => None,
        };
        Self { slots: (0..slots).map(|_| AtomicU64::new(0)).collect(), code_length }
    }

    #[inline(always)]
    pub fn known_codes(&self) -> KnownCodes<'_> {
        KnownCodes { slots: &self.slots, length: self.code_length }
    }

    #[inline]
    pub fn get(&self, code: Code) -> Option<Character> {
        self.known_codes().find(code, Ordering::Acquire, |meaning| match meaning {
            SPELLED => Some(Meaning::Spelled(code.key())),
            PRIVATE.. => char::from_u32(meaning - PRIVATE).map(Meaning::Private),
            _ => char::from_u32(meaning).map(Meaning::One),
        })
    }

    pub fn set(&self, code: Code, character: Character) {
        let Some((slot, tag)) = self.known_codes().slot(code) else { return };
        let meaning = match character.meaning {
            Meaning::One(one) => one.into(),
            Meaning::Private(one) => PRIVATE + u32::from(one),
            Meaning::Spelled(_) => SPELLED,
        };
        let entry = u64::from(character.advance.to_bits()) << 32 | u64::from(tag << MEANING_BITS | meaning);
        slot.store(entry, Ordering::Release);
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.slots)
    }
}

impl<'a> KnownCodes<'a> {
    /// The character of `code` if its meaning is known to be a single `char`, as nearly all are.
    #[inline(always)]
    pub fn plain<const N: usize>(self, code: [u8; N]) -> Option<Character> {
        // Unlike a spelling, it refers to nothing that another thread has written.
        self.find(Code::of(&code), Ordering::Relaxed, |meaning| char::from_u32(meaning).map(Meaning::One))
    }

    /// If the slot holds another code, `read` gets a number that is larger than any meaning.
    #[inline(always)]
    fn find(self, code: Code, ordering: Ordering, read: impl Fn(u32) -> Option<Meaning>) -> Option<Character> {
        let (slot, tag) = self.slot(code)?;
        let entry = slot.load(ordering);
        let meaning = read(entry as u32 ^ tag << MEANING_BITS)?;
        Some(Character { advance: f32::from_bits((entry >> 32) as u32), meaning, takes_word_spacing: code.is_space() })
    }

    #[inline(always)]
    fn slot(self, code: Code) -> Option<(&'a AtomicU64, u32)> {
        let index = match code.length {
            1 => code.value as usize,
            2 => code.value as usize & (self.slots.len().wrapping_sub(1)),
            _ => return None,
        };
        Some((self.slots.get(index)?, u32::from(code.length) << 8 | code.value >> 8))
    }
}

/// The text of codes that are not one character, in a tree that branches on the key's bits and only ever grows.
#[derive(Default)]
pub(super) struct Spellings {
    root: OnceLock<Box<Spelling>>,
    size: AtomicUsize,
}

struct Spelling {
    key: u32,
    text: Vec<char>,
    children: [OnceLock<Box<Spelling>>; 2],
}

impl Spellings {
    pub fn get(&self, key: u32) -> &[char] {
        self.place(key).get().map_or(&[], |spelling| &spelling.text)
    }

    pub fn insert(&self, key: u32, text: Vec<char>, allowance: &Allowance) -> Result<()> {
        let size = size_of::<Spelling>() + size_of_val(&*text);
        let mut spelling = Box::new(Spelling { key, text, children: Default::default() });
        loop {
            let place = self.place(key);
            if place.get().is_some_and(|found| found.key == key) {
                return Ok(());
            }
            allowance.take(size)?;
            match place.set(spelling) {
                Ok(()) => break,
                Err(outrun) => spelling = outrun,
            }
        }
        self.size.fetch_add(size, Ordering::Relaxed);
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.size.load(Ordering::Relaxed)
    }

    /// Where `key` is, or would go.
    fn place(&self, key: u32) -> &OnceLock<Box<Spelling>> {
        let (mut place, mut path) = (&self.root, key.swap_bytes());
        while let Some(other) = place.get().filter(|spelling| spelling.key != key) {
            place = &other.children[path as usize & 1];
            path >>= 1;
        }
        place
    }
}
