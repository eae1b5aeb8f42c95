//! Adobe's predefined CMaps for Chinese, Japanese and Korean, in the tables that `build.rs` makes of them.

use super::codespace::{Code, CodeRange};

static ENCODINGS: &[Predefined] = include!(concat!(env!("OUT_DIR"), "/encodings.rs"));
static COLLECTIONS: &[Collection] = include!(concat!(env!("OUT_DIR"), "/collections.rs"));

/// A map from codes to CIDs.
pub(super) struct Predefined {
    name: &'static [u8],
    /// The name of the CMap that this one extends, if any.
    base: &'static [u8],
    /// The collection that its CIDs belong to.
    pub ordering: &'static [u8],
    /// Each range's length in bytes, lowest code and highest code.
    codespace: &'static [(u8, u32, u32)],
    /// Sorted, big-endian: the key of a range's first code in four bytes, how many codes follow in two, its CID in two.
    ranges: &'static [u8],
}

impl Predefined {
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        ENCODINGS.iter().find(|cmap| cmap.name == name)
    }

    /// The UTF-16 CMap of the same collection and direction as a Unicode one, such as `UniJIS2004-UTF32-V`.
    pub fn in_utf16(name: &[u8]) -> Option<&'static Self> {
        let is_kin = |cmap: &&Self| {
            let stem = cmap.name.split_last().filter(|(direction, _)| name.last() == Some(direction));
            stem.and_then(|(_, stem)| stem.strip_suffix(b"-UTF16-")).is_some_and(|stem| name.starts_with(stem))
        };
        ENCODINGS.iter().find(is_kin)
    }

    pub fn codespace(&self) -> impl Iterator<Item = CodeRange> {
        let range = |&(length, low, high)| CodeRange::new(Code { value: low, length }, Code { value: high, length });
        self.codespace.iter().map(range)
    }

    pub fn cid(&self, code: Code) -> Option<u32> {
        self.own_cid(code).or_else(|| Self::named(self.base)?.cid(code))
    }

    fn own_cid(&self, code: Code) -> Option<u32> {
        let ranges = self.ranges.as_chunks().0;
        let key = |range: &[u8; 8]| (u64::from_be_bytes(*range) >> 32) as u32;
        let range = ranges[..ranges.partition_point(|range| key(range) <= code.key())].last()?;
        let offset = code.value - (key(range) >> (32 - 8 * code.length));
        let field = |at: usize| u32::from(u16::from_be_bytes([range[at], range[at + 1]]));
        (offset <= field(4)).then(|| field(6) + offset)
    }
}

/// A map from the CIDs of a character collection to their text.
pub(super) struct Collection {
    ordering: &'static [u8],
    /// UTF-8.
    text: &'static [u8],
    /// Where each CID starts in `text`, in four bytes, big-endian.
    starts: &'static [u8],
}

impl Collection {
    /// The collection with an ordering such as `GB1`.
    pub fn named(ordering: &[u8]) -> Option<&'static Self> {
        COLLECTIONS.iter().find(|collection| collection.ordering == ordering)
    }

    pub fn text(&self, cid: u32) -> Option<&'static str> {
        let bounds = self.starts.as_chunks().0.get(cid as usize..)?.first_chunk()?;
        let [start, end] = bounds.map(|bound| u32::from_be_bytes(bound) as usize);
        str::from_utf8(&self.text[start..end]).ok().filter(|text| !text.is_empty())
    }
}
