//! Type 3 fonts, whose glyphs are content streams.

use std::sync::OnceLock;

use super::reader::{Reader, Salvaged, is_array};
use crate::Result;
use crate::pdf::lexer::{Lexer, Token};
use crate::pdf::{Dictionary, Document, Object, Resolved, items};

/// No code can reach more.
const MOST_GLYPHS: usize = 256;

pub(super) struct Type3 {
    /// From the units of its widths to shares of the font size.
    pub scale: f32,
    /// The dictionary of glyphs, or a reference to it.
    glyphs: Object,
    has_own_colors: OnceLock<Salvaged<bool>>,
}

impl Type3 {
    pub fn read(font: &Dictionary, reader: Reader) -> Result<Self> {
        let matrix = reader.essential(font, b"FontMatrix", is_array)?;
        Ok(Self {
            scale: items(matrix.as_deref()).first().and_then(Object::as_float).unwrap_or(0.001),
            glyphs: font.get(b"CharProcs").cloned().unwrap_or(Object::Null),
            has_own_colors: OnceLock::new(),
        })
    }

    /// Whether it is one of Ghostscript's bitmap fonts, which number their glyphs as they come up.
    pub fn is_numbered_from_zero(&self, reader: Reader) -> Result<bool> {
        let glyphs = reader.resolve(&self.glyphs)?;
        Ok(glyphs.dict().is_some_and(|glyphs| [b"a0", b"a1", b"a2", b"a3"].iter().all(|name| glyphs.has(*name))))
    }

    /// Whether any glyph paints in other colours than that of the text.
    pub fn has_own_colors(&self, reader: Reader) -> Result<bool> {
        let read = |reader: Reader| {
            let glyphs = reader.resolve(&self.glyphs)?;
            for (_, glyph) in Resolved::dict(&glyphs).into_iter().flatten().take(MOST_GLYPHS) {
                if sets_colors(&reader.data(glyph, Document::decode)?.bytes) {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        reader.once(&self.has_own_colors, read).copied()
    }

    pub fn size(&self) -> usize {
        size_of::<Self>() + self.glyphs.as_dict().map_or(0, |glyphs| 2 * glyphs.len() * size_of::<Object>())
    }
}

/// A glyph that begins with `d1` is only a shape, and its colours are ignored.
fn sets_colors(glyph: &[u8]) -> bool {
    let mut tokens = Lexer::new(glyph).take_while(|&token| token != Token::Keyword(b"d1"));
    tokens.any(|token| {
        matches!(
            token,
            Token::Keyword(
                b"g" | b"rg"
                    | b"k"
                    | b"cs"
                    | b"sc"
                    | b"scn"
                    | b"S"
                    | b"s"
                    | b"B"
                    | b"b"
                    | b"sh"
                    | b"Do"
                    | b"BI"
                    | b"gs"
            )
        )
    })
}
