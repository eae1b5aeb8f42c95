//! The fonts that a document's pages share.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Font, Salvaged};
use crate::budget::{Allowance, lock};
use crate::pdf::{Document, Object, ObjectId};
use crate::{ErrorCode, Result};

/// A font is idle once this many requests for each font in the cache have passed it by.
const ROUNDS_TO_IDLE: usize = 8;

/// The fonts of one document, each decoded once and shared by its pages.
///
/// Past the document's allowance, only idle fonts make room for new ones. Pages that need more fonts than fit then
/// read the surplus again, where dropping the oldest would have them read every one again.
#[derive(Default)]
pub struct Fonts(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    /// Each font, and the number of the last request for it.
    fonts: FxHashMap<ObjectId, (Salvaged<Arc<Font>>, usize)>,
    bytes: usize,
    requests: usize,
    next_review: usize,
}

impl Fonts {
    /// The font that `entry` describes or refers to, unless that is null.
    pub fn load(
        &self,
        document: &Document,
        entry: &Object,
        allowance: &Allowance,
    ) -> Result<Option<Salvaged<Arc<Font>>>> {
        // The dictionary is not even looked at again: with its widths, it may be far larger than the font.
        let id = entry.as_reference();
        if let Some(font) = id.and_then(|id| lock(&self.0).get(id)) {
            return Ok(Some(font));
        }
        let dict = document.resolve(entry)?;
        if dict.is_null() {
            return Ok(None);
        }
        allowance.check_deadline()?;
        // No lock is held here: reading a font twice costs less than waiting for another page's storage.
        let entries = dict.dict().ok_or_else(|| ErrorCode::CorruptPdf.because("a font is not a dictionary"))?;
        let font = Salvaged::read(document, allowance, |reader| Font::read(entries, reader).map(Arc::new))?;
        allowance.take(font.parts().0.memo.size())?;
        if let Some(id) = id {
            lock(&self.0).offer(id, &font, document.cache_allowance());
        }
        Ok(Some(font))
    }
}

impl Cached {
    fn get(&mut self, id: ObjectId) -> Option<Salvaged<Arc<Font>>> {
        self.requests += 1;
        let (font, last_request) = self.fonts.get_mut(&id)?;
        *last_request = self.requests;
        Some(font.clone())
    }

    /// Keeps `font` unless the others take more than `room` bytes.
    fn offer(&mut self, id: ObjectId, font: &Salvaged<Arc<Font>>, room: usize) {
        // Fonts grow as they are used, so their sizes are taken anew, less often as there are more of them.
        if self.requests >= self.next_review {
            if self.bytes > room {
                let since = self.requests.saturating_sub(ROUNDS_TO_IDLE * self.fonts.len());
                self.fonts.retain(|_, (_, last_request)| *last_request >= since);
            }
            self.bytes = self.fonts.values().map(|(font, _)| font.parts().0.size()).sum();
            self.next_review = self.requests + self.fonts.len() / 16;
        }
        if self.bytes <= room {
            self.bytes += font.parts().0.size();
            self.fonts.entry(id).or_insert_with(|| (font.clone(), self.requests));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of the requests for `numbers` miss a cache that has room for four fonts.
    fn misses(cache: &mut Cached, numbers: impl Iterator<Item = u32>) -> usize {
        let font = Font::substitute(ErrorCode::CorruptPdf.because("a stand-in"));
        let room = 3 * font.parts().0.size();
        numbers
            .filter(|&number| cache.get((number, 0)).ok_or_else(|| cache.offer((number, 0), &font, room)).is_err())
            .count()
    }

    #[test]
    fn only_the_fonts_that_do_not_fit_are_read_again() {
        assert_eq!(misses(&mut Cached::default(), (0..6).cycle().take(600)), 4 + 2 * 100);
    }

    #[test]
    fn fonts_that_have_fallen_out_of_use_make_room() {
        let mut cache = Cached::default();
        misses(&mut cache, (0..4).chain((4..8).cycle().take(100)));
        assert_eq!(misses(&mut cache, 4..8), 0);
    }
}
