//! The fonts that a document's pages share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lopdf::ObjectId;
use rustc_hash::FxHashMap;

use super::Font;
use super::reader::Reader;
use crate::budget::Allowance;
use crate::pdf::{Document, Resolved};
use crate::{ErrorCode, Result};

/// Past this, or the document's allowance, the cache starts afresh. Files with more fonts are merged ones, whose later
/// pages have no use for the fonts of the earlier.
const CACHED_FONTS: usize = 512;

/// The fonts of one document, each decoded once and shared by its pages.
#[derive(Default)]
pub struct Fonts(Mutex<FxHashMap<ObjectId, Arc<Font>>>);

impl Fonts {
    /// The font that `dict` describes.
    pub fn load(&self, document: &Document, dict: &Resolved, allowance: &Allowance) -> Result<Arc<Font>> {
        if let Some(font) = dict.id().and_then(|id| self.cached().get(&id).cloned()) {
            return Ok(font);
        }
        allowance.check_deadline()?;
        // No lock is held here: reading a font twice costs less than waiting for another page's storage.
        let entries = dict.dict().ok_or_else(|| ErrorCode::CorruptPdf.because("a font is not a dictionary"))?;
        let font = Arc::new(Font::read(entries, Reader { document, allowance })?);
        allowance.take(font.memo.size())?;
        let Some(id) = dict.id() else { return Ok(font) };
        let mut cached = self.cached();
        // Fonts grow as they are used, so their sizes are taken anew.
        let bytes: usize = cached.values().map(|font| font.size()).sum();
        if cached.len() >= CACHED_FONTS || bytes > document.cache_allowance() {
            cached.clear();
        }
        Ok(Arc::clone(cached.entry(id).or_insert(font)))
    }

    fn cached(&self) -> MutexGuard<'_, FxHashMap<ObjectId, Arc<Font>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
