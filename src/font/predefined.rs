//! Adobe's predefined CMaps for Chinese, Japanese and Korean, each decoded once per process.

use std::sync::{Mutex, PoisonError};

use hayro_cmap::{BfString, CMap, CMapName, load_embedded};

use super::codespace::{Code, CodeRange};

#[derive(Clone, Copy)]
pub(super) struct Predefined(&'static CMap);

impl Predefined {
    pub fn named(name: &[u8]) -> Option<Self> {
        static LOADED: Mutex<Vec<(Vec<u8>, Predefined)>> = Mutex::new(Vec::new());
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cmap)) = loaded.iter().find(|(known, _)| known == name) {
            return Some(*cmap);
        }
        let cmap = CMap::parse(load_embedded(CMapName::from_bytes(name))?, load_embedded)?;
        let cmap = Self(Box::leak(Box::new(cmap)));
        loaded.push((name.to_vec(), cmap));
        Some(cmap)
    }

    /// The map from the CIDs of a character collection, such as `GB1`, to their text.
    pub fn of_collection(ordering: &[u8]) -> Option<Self> {
        Self::named(&[b"Adobe-", ordering, b"-UCS2"].concat())
    }

    /// The map to text for the CIDs that this CMap gives.
    pub fn collection(self) -> Option<Self> {
        Self::named(self.0.metadata().character_collection.as_ref()?.family.ucs2_cmap()?.to_bytes())
    }

    pub fn codespace(self) -> impl Iterator<Item = CodeRange> {
        let ranges = std::iter::successors(Some(self.0), |cmap| cmap.base()).flat_map(CMap::codespace_ranges);
        ranges.map(|range| {
            let code = |value| Code { value, length: range.byte_len() };
            CodeRange::new(code(range.low()), code(range.high()))
        })
    }

    pub fn cid(self, code: Code) -> Option<u32> {
        self.0.lookup_cid_code(code.value, code.length)
    }

    pub fn text(self, cid: u32) -> Option<String> {
        Some(match self.0.lookup_bf_string(cid)? {
            BfString::Char(one) => one.into(),
            BfString::String(several) => several,
        })
    }
}
