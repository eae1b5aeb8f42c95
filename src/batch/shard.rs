//! Divides a backfill between processes that never speak to each other.

use std::fmt;
use std::str::FromStr;

/// One of `count` disjoint parts of the documents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// Every document.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count`, counted from 0.
    pub fn new(index: u32, count: u32) -> Result<Self, String> {
        match count {
            0 => Err("the number of shards must be at least 1".into()),
            _ if index >= count => Err(format!("of {count} shards, the index runs from 0 to {}", count - 1)),
            _ => Ok(Self { index, count }),
        }
    }

    pub(super) fn index(self) -> u32 {
        self.index
    }

    pub(super) fn count(self) -> u32 {
        self.count
    }

    /// Whether this shard writes the result called `name`. Shards of different builds must agree, so the hash is a
    /// standard one: CRC-32, as in gzip.
    pub(super) fn holds(self, name: &str) -> bool {
        if self == Self::WHOLE {
            return true;
        }
        let mut crc = flate2::Crc::new();
        crc.update(name.as_bytes());
        // The low bits of a CRC repeat the patterns in serial names, so they are mixed first.
        let mixed = crc.sum().wrapping_mul(0x9E37_79B1);
        (u64::from(mixed) * u64::from(self.count)) >> 32 == u64::from(self.index)
    }

    /// Whether the two can have no document in common.
    pub(super) fn is_sibling_of(self, other: Self) -> bool {
        self.count == other.count && self.index != other.index
    }
}

/// As it appears in file names: `3-of-8`.
impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.index, self.count)
    }
}

/// Reads `3/8` or `3-of-8`.
impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').or_else(|| text.split_once("-of-"));
        match parts.map(|(index, count)| (index.trim().parse(), count.trim().parse())) {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => Err("expected an index and a count, such as 0/8".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shard_of(name: &str, count: u32) -> Vec<u32> {
        (0..count).filter(|&index| Shard { index, count }.holds(name)).collect()
    }

    #[test]
    fn the_hash_never_changes() {
        // CRC-32's check value is 0xCBF43926.
        assert_eq!(shard_of("123456789", 1000), [179]);
    }

    #[test]
    fn serial_names_are_spread_evenly() {
        let mut sizes = [0; 16];
        for number in 0..16_000 {
            let [index] = shard_of(&format!("2024/invoice-{number:06}.pdf"), 16)[..] else { panic!("not one shard") };
            sizes[index as usize] += 1;
        }
        assert!(sizes.iter().all(|size| (850..1150).contains(size)), "{sizes:?}");
    }
}
