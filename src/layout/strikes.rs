//! Splits a word where a line that strikes out a part of it begins or ends, as in a redline.

use super::{Place, Ruling, Word, across};
use crate::content::Glyph;

/// No more lines than this are looked at for one word.
const MOST_STRIKES: usize = 16;

/// The horizontal rules at the height where they would strike out text in `place`.
pub fn through(rulings: &[Ruling], place: Place) -> &[Ruling] {
    across(rulings, place.baseline - 0.5 * place.size..place.baseline - 0.15 * place.size)
}

/// Whether some rule is at the height to strike out `row`.
pub fn may_cross(row: &[Word], rulings: &[Ruling]) -> bool {
    row.first().is_some_and(|first| !through(rulings, first.place).is_empty())
}

/// Splits the words of `row` that are partly struck out, and marks those parts.
pub fn split_words(row: &mut Vec<Word>, rulings: &[Ruling], glyphs: &[Glyph], text: &str) {
    if !may_cross(row, rulings) {
        return;
    }
    for word in std::mem::take(row) {
        let own = &glyphs[word.glyphs.0 as usize..word.glyphs.1 as usize];
        let strikes = through(rulings, word.place);
        let first = strikes.partition_point(|strike| strike.at == strikes[0].at && strike.to < word.place.x0);
        let strikes = &strikes[first..strikes.len().min(first + MOST_STRIKES)];
        let is_struck = |glyph: &Glyph| strikes.iter().any(|strike| strike.covers((glyph.left + glyph.right) * 0.5));
        // A word whose characters were rewritten cannot be cut by its glyphs.
        let is_as_painted = word.text(text).chars().eq(own.iter().map(|glyph| glyph.character));
        if !is_as_painted || own.iter().all(is_struck) || !own.iter().any(is_struck) {
            row.push(word);
            continue;
        }
        let mut part = Word { text: (0, word.text.0), glyphs: (0, word.glyphs.0), ..word };
        for stretch in own.chunk_by(|a, b| is_struck(a) == is_struck(b)) {
            let bytes: usize = stretch.iter().map(|glyph| glyph.character.len_utf8()).sum();
            part.text = (part.text.1, part.text.1 + bytes as u32);
            part.glyphs = (part.glyphs.1, part.glyphs.1 + stretch.len() as u32);
            (part.place.x0, part.place.x1) = (stretch[0].left, stretch[stretch.len() - 1].right);
            row.push(Word { struck: is_struck(&stretch[0]), ..part });
            part.spaced = false;
        }
    }
}
