//! Tests eight bytes at once. Strings are short and of any length, so a loop over their bytes spends
//! most of its time on guessing wrongly where it ends.

/// Eight bytes, the first of them lowest.
#[derive(Clone, Copy)]
pub(crate) struct Octet(u64);

/// The bytes of an [`Octet`] that passed a test, by their top bits. Only the first is certain.
#[derive(Clone, Copy)]
pub(crate) struct Hits(u64);

const ONES: u64 = u64::MAX / 255;
const TOPS: u64 = ONES << 7;

impl Octet {
    #[inline(always)]
    fn of(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub fn below(self, limit: u8) -> Hits {
        Hits(self.0.wrapping_sub(ONES * u64::from(limit)) & !self.0 & TOPS)
    }

    #[inline(always)]
    pub fn equal_to(self, byte: u8) -> Hits {
        Self(self.0 ^ (ONES * u64::from(byte))).below(1)
    }
}

impl Hits {
    /// The index of the first, or 8.
    #[inline(always)]
    fn first(self) -> usize {
        self.0.trailing_zeros() as usize / 8
    }
}

impl std::ops::BitOr for Hits {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How many of `bytes` come before the first that `test` hits.
#[inline(always)]
pub(crate) fn length_before(bytes: &[u8], test: impl Fn(Octet) -> Hits) -> usize {
    let mut rest = bytes;
    while let Some((octet, after)) = rest.split_first_chunk() {
        match test(Octet::of(*octet)) {
            Hits(0) => rest = after,
            hits => return bytes.len() - rest.len() + hits.first(),
        }
    }
    let last = Octet(rest.iter().rfold(0, |octet, &byte| octet << 8 | u64::from(byte)));
    bytes.len().min(bytes.len() - rest.len() + test(last).first())
}

/// The parts of `text` between spaces and line ends.
#[inline(always)]
pub(crate) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let parts = std::iter::from_fn(move || {
        let word =
            text.get(..length_before(text.as_bytes(), |octet| octet.below(b'!'))).filter(|_| !text.is_empty())?;
        text = text.get(word.len() + 1..).unwrap_or_default();
        Some(word)
    });
    parts.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_parted_by_any_white_space() {
        assert_eq!(Vec::from_iter(words(" Große  Überschrift\n一 ")), ["Große", "Überschrift", "一"]);
    }

    #[test]
    fn a_byte_is_found_at_every_offset() {
        for (length, place) in (0..20).flat_map(|length| (0..=length).map(move |place| (length, place))) {
            let bytes: Vec<u8> = (0..length).map(|index| if index == place { b'>' } else { 0xbe }).collect();
            assert_eq!(length_before(&bytes, |octet| octet.equal_to(b'>')), place);
            assert_eq!(length_before(&bytes, |octet| octet.below(b' ')), length);
        }
    }
}
