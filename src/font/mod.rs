//! Character codes to Unicode and widths.

use std::sync::Arc;

use crate::Result;
use crate::budget::Allowance;
use crate::pdf::{Document, Resolved};

/// The fonts of one document, each decoded once and shared by its pages.
#[derive(Default)]
pub struct Fonts;

impl Fonts {
    /// The font that `dict` describes.
    pub fn load(&self, _document: &Document, _dict: &Resolved, _allowance: &Allowance) -> Result<Arc<Font>> {
        todo!()
    }
}

/// What is needed to read the strings that are shown in one font.
pub struct Font {
    pub bold: bool,
    pub italic: bool,
    /// Whether glyphs advance downwards.
    pub vertical: bool,
    /// The height of the em as a share of the font size: 1, but for Type 3 fonts with a scale of their own.
    pub em: f32,
}

/// One character code of a shown string.
#[derive(Debug, Clone, Copy)]
pub struct Character {
    /// How far the pen moves, as a share of the font size. It is positive in vertical fonts too.
    pub advance: f32,
    pub meaning: Meaning,
    /// Whether this is the single-byte code 32, to which word spacing applies.
    pub takes_word_spacing: bool,
}

/// The text of a character, ready for output: ligatures are letters, radicals are ideographs, every kind of
/// space is `' '`, and there are no control characters. A glyph with no recoverable meaning is U+FFFD.
#[derive(Debug, Clone, Copy)]
pub enum Meaning {
    One(char),
    /// None or several characters, which [`Font::spell`] gives.
    Spelled(u32),
}

impl Font {
    /// Calls `each` for every character of `string`, in order.
    #[inline]
    pub fn decode(&self, _string: &[u8], _each: impl FnMut(Character)) {
        todo!()
    }

    /// The characters of a [`Meaning::Spelled`], in logical order.
    pub fn spell(&self, _index: u32) -> &[char] {
        todo!()
    }
}

/// Appends `text` to `out`, cleaned as a [`Meaning`] is. For text that comes from no font, such as ActualText.
pub fn clean(_text: &str, _out: &mut Vec<char>) {
    todo!()
}
