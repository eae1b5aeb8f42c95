//! Splits a string into character codes.

/// A character code of one to four bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Code {
    pub value: u32,
    pub length: u8,
}

impl Code {
    /// `bytes` must be one to four.
    #[inline(always)]
    pub fn of(bytes: &[u8]) -> Self {
        Self { value: bytes.iter().fold(0, |value, &byte| value << 8 | u32::from(byte)), length: bytes.len() as u8 }
    }

    /// The bytes from the top down, which tells codes of different lengths apart.
    #[inline(always)]
    pub fn key(self) -> u32 {
        self.value << (32 - 8 * u32::from(self.length))
    }

    #[inline(always)]
    pub fn is_space(self) -> bool {
        self == Self { value: 32, length: 1 }
    }
}

/// Codes of one length, each of whose bytes lies between those of `low` and `high`.
#[derive(Debug, Clone, Copy)]
pub(super) struct CodeRange {
    low: [u8; 4],
    high: [u8; 4],
    length: usize,
}

impl CodeRange {
    pub fn new(low: Code, high: Code) -> Self {
        Self { low: low.key().to_be_bytes(), high: high.key().to_be_bytes(), length: low.length.into() }
    }

    /// How many of the first bytes of `string` fit.
    fn fit(&self, string: &[u8]) -> usize {
        let bounds = self.low.iter().zip(&self.high).take(self.length);
        bounds.zip(string).take_while(|&((low, high), byte)| (low..=high).contains(&byte)).count()
    }
}

/// The lengths that a font's codes have.
pub(super) enum Codespace {
    OneByte,
    TwoBytes,
    Mixed(Vec<CodeRange>),
}

impl Codespace {
    pub fn new(mut ranges: Vec<CodeRange>) -> Self {
        ranges.sort_by_key(|range| range.length);
        match (ranges.first().map(|range| range.length), ranges.last().map(|range| range.length)) {
            (None, _) | (Some(2), Some(2)) => Self::TwoBytes,
            (_, Some(1)) => Self::OneByte,
            _ => Self::Mixed(ranges),
        }
    }

    /// The first code of a string that is not empty, and the rest of the string.
    #[inline]
    pub fn split<'s>(&self, string: &'s [u8]) -> (Code, &'s [u8]) {
        let split_at = |length: usize| (Code::of(&string[..length]), &string[length..]);
        match self {
            Self::TwoBytes if string.len() >= 2 => split_at(2),
            Self::OneByte | Self::TwoBytes => split_at(1),
            Self::Mixed(ranges) => split_at(code_length(ranges, string).min(string.len())),
        }
    }
}

/// The length of the range that the start of `string` lies in, or else of the shortest that it comes closest to.
fn code_length(ranges: &[CodeRange], string: &[u8]) -> usize {
    let whole = ranges.iter().find(|range| range.fit(string) == range.length);
    whole.or_else(|| ranges.iter().rev().max_by_key(|range| range.fit(string))).map_or(1, |range| range.length)
}
