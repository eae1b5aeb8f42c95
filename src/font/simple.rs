//! Simple fonts (Type 1, TrueType and Type 3), whose codes are single bytes.

use lopdf::Dictionary;

use super::descriptor::Descriptor;
use super::encoding::{BaseEncoding, Encoding};
use super::glyph_names;
use super::reader::{Reader, float, items};
use super::standard::Standard;
use super::symbols::Symbols;
use crate::Result;
use crate::pdf::Resolved;

/// The width of an average letter, as a share of the em.
const AVERAGE_WIDTH: f32 = 0.55;

#[derive(Default)]
pub(super) struct Simple {
    encoding: Encoding,
    first_code: usize,
    /// As shares of the font size.
    widths: Vec<f32>,
    missing_width: f32,
    /// Whose widths serve if the font lists none.
    metrics: Standard,
    is_type3: bool,
    /// The encoding that such a font has if it names none.
    usual: BaseEncoding,
    /// Whether its codes are known to follow no encoding.
    is_renumbered: bool,
}

impl Simple {
    pub fn helvetica() -> Self {
        Self { usual: BaseEncoding::WinAnsi, ..Self::default() }
    }

    pub fn read(dict: &Dictionary, descriptor: &Descriptor, reader: Reader) -> Result<Self> {
        let subtype = reader.name(dict, b"Subtype")?;
        let (is_type3, is_truetype) = (subtype == b"Type3", subtype == b"TrueType");
        let matrix = if is_type3 { reader.get(dict, b"FontMatrix")? } else { None };
        let scale = items(matrix.as_deref()).first().and_then(float).unwrap_or(0.001);
        let listed = reader.get(dict, b"Widths")?;
        let listed = items(listed.as_deref());
        let mut widths = Vec::with_capacity(listed.len().min(256));
        for width in listed.iter().take(256) {
            widths.push(reader.float(width)?.unwrap_or(0.0) * scale);
        }
        let font = Self {
            encoding: Encoding::read(dict, reader)?,
            first_code: reader.number(dict, b"FirstChar")?.unwrap_or(0.0) as usize,
            widths,
            missing_width: descriptor.missing_width * scale,
            metrics: descriptor.standard.unwrap_or_default(),
            is_type3,
            usual: if is_type3 || is_truetype && descriptor.is_embedded() {
                BaseEncoding::WinAnsi
            } else {
                BaseEncoding::Standard
            },
            is_renumbered: false,
        };
        Ok(Self { is_renumbered: (is_type3 || is_truetype) && is_renumbered(dict, &font, reader)?, ..font })
    }

    /// A Type 3 font draws at any scale it likes and states no em, so an unusual one is judged from its widths.
    pub fn em(&self) -> f32 {
        if !self.is_type3 {
            return 1.0;
        }
        let widths = self.widths.iter().map(|width| width.abs()).filter(|width| width.is_normal());
        let average = widths.clone().sum::<f32>() / widths.count() as f32;
        if !average.is_normal() || (0.15..1.6).contains(&average) { 1.0 } else { average / AVERAGE_WIDTH }
    }

    pub fn advance(&self, code: u8, text: Option<&str>) -> f32 {
        let listed = usize::from(code).checked_sub(self.first_code).and_then(|index| self.widths.get(index));
        match (listed, text) {
            (Some(&width), _) => width,
            (None, Some(text)) if self.missing_width == 0.0 && !self.is_type3 => {
                let width = |character| self.metrics.width(character).map_or(AVERAGE_WIDTH, |width| width / 1000.0);
                text.chars().map(width).sum()
            }
            (None, _) => self.missing_width,
        }
    }

    /// The text of a code that ToUnicode does not explain. With `may_guess`, a code that nothing else explains is
    /// read in the encoding that such fonts usually have.
    pub fn text(&self, code: u8, descriptor: &Descriptor, may_guess: bool, reader: Reader) -> Result<Option<String>> {
        let name = self.encoding.name(code);
        let named = match descriptor.symbols {
            Some(Symbols::Dingbats) => name.and_then(glyph_names::dingbat),
            // These name their glyphs after the letters whose places they take.
            Some(Symbols::Wingdings | Symbols::Wingdings2) => None,
            _ => name.and_then(glyph_names::text),
        };
        if named.is_some() {
            return Ok(named);
        }
        if let Some(symbols) = descriptor.symbols.filter(|_| code >= b' ' && !self.is_renumbered) {
            return Ok(Some(symbols.character(code).into()));
        }
        if let Some(name) = name {
            return Ok(self.by_made_up_name(name, code));
        }
        if let Some(character) = self.encoding.base.and_then(|base| base.character(code)) {
            return Ok(Some(character.into()));
        }
        if descriptor.standard.is_some() && !descriptor.is_embedded() && self.widths.is_empty() {
            // The viewer supplies this font, and it has no glyph outside its encoding.
            return Ok(Some(self.usual_character(code).into_iter().collect()));
        }
        let program = descriptor.program(reader)?;
        if let Some(name) = program.name_of_code(code) {
            return Ok(glyph_names::text(name).or_else(|| self.by_made_up_name(name, code)));
        }
        let guess = || self.usual_character(code).filter(|_| may_guess).map(String::from);
        Ok(program.glyph_of_code(code).and_then(|glyph| program.text(glyph, descriptor.symbols)).or_else(guess))
    }

    fn by_made_up_name(&self, name: &[u8], place: u8) -> Option<String> {
        let code = glyph_names::code(name, place)?;
        // TeX's mathematical fonts have their punctuation elsewhere.
        let has = |code| self.encoding.name(code).is_some();
        let is_tex_text = self.is_type3 && !self.is_renumbered && has(b'e') && (has(b',') || has(b'.'));
        let special = glyph_names::tex_text(code).filter(|_| is_tex_text);
        special.map(String::from).or_else(|| self.usual_character(code).map(String::from))
    }

    fn usual_character(&self, code: u8) -> Option<char> {
        let character =
            self.encoding.base.unwrap_or(self.usual).character(code).or(BaseEncoding::WinAnsi.character(code));
        character.filter(|_| !(self.is_renumbered || self.is_type3 && code < b' '))
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.widths) + self.encoding.size()
    }
}

/// Whether a subset gives out its codes from the bottom, as its glyphs came up. An ordinary font has nothing there.
fn is_renumbered(dict: &Dictionary, font: &Simple, reader: Reader) -> Result<bool> {
    if font.first_code > 1 || font.encoding.base.is_some() && !font.is_type3 {
        return Ok(false);
    }
    if font.is_type3 {
        // Ghostscript's bitmap fonts, which also leave out widths.
        let glyphs = if font.widths.contains(&0.0) { reader.get(dict, b"CharProcs")? } else { None };
        let glyphs = glyphs.as_ref().and_then(Resolved::dict);
        return Ok(glyphs.is_some_and(|glyphs| [b"a0", b"a1", b"a2", b"a3"].iter().all(|name| glyphs.has(*name))));
    }
    let low = &font.widths[..font.widths.len().min(8)];
    let vary = font.first_code == 1 || low.windows(2).skip(1).any(|pair| pair[0] != pair[1]);
    Ok(font.widths.len() < 255 && vary && low.iter().skip(1).all(|&width| width > 0.0))
}
