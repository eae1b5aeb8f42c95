//! The fonts that a document's pages share.

use std::sync::{Arc, Mutex};

use lopdf::ObjectId;
use rustc_hash::FxHashMap;

use super::Font;
use super::reader::Reader;
use crate::budget::{Allowance, lock};
use crate::pdf::{Document, Resolved};
use crate::{ErrorCode, Result};

/// The fonts of one document, each decoded once and shared by its pages. Past the document's allowance it starts
/// afresh: files with so many fonts are merged ones, whose later pages have no use for the fonts of the earlier.
#[derive(Default)]
pub struct Fonts(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    fonts: FxHashMap<ObjectId, Arc<Font>>,
    bytes: usize,
}

impl Fonts {
    /// The font that `dict` describes.
    pub fn load(&self, document: &Document, dict: &Resolved, allowance: &Allowance) -> Result<Arc<Font>> {
        if let Some(font) = dict.id().and_then(|id| lock(&self.0).fonts.get(&id).cloned()) {
            return Ok(font);
        }
        allowance.check_deadline()?;
        // No lock is held here: reading a font twice costs less than waiting for another page's storage.
        let entries = dict.dict().ok_or_else(|| ErrorCode::CorruptPdf.because("a font is not a dictionary"))?;
        let font = Arc::new(Font::read(entries, Reader { document, allowance })?);
        allowance.take(font.memo.size())?;
        let Some(id) = dict.id() else { return Ok(font) };
        let Cached { fonts, bytes } = &mut *lock(&self.0);
        // Fonts grow as they are used, so their sizes are taken anew, less often as there are more of them.
        if fonts.len().is_multiple_of(fonts.len().next_power_of_two().div_ceil(16)) {
            *bytes = fonts.values().map(|font| font.size()).sum();
        }
        if *bytes > document.cache_allowance() {
            fonts.clear();
            *bytes = 0;
        }
        *bytes += font.size();
        Ok(Arc::clone(fonts.entry(id).or_insert(font)))
    }
}
