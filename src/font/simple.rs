//! Simple fonts (Type 1, TrueType and Type 3), whose codes are single bytes.

use lopdf::Dictionary;

use super::descriptor::Descriptor;
use super::encoding::{BaseEncoding, Encoding};
use super::glyph_names;
use super::reader::{Reader, items};
use super::standard::Standard;
use super::symbols::Symbols;
use crate::Result;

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
    is_truetype: bool,
}

impl Simple {
    pub fn helvetica() -> Self {
        Self { is_truetype: true, ..Self::default() }
    }

    pub fn read(dict: &Dictionary, descriptor: &Descriptor, reader: Reader) -> Result<Self> {
        let subtype = reader.name(dict, b"Subtype")?;
        let is_type3 = subtype == b"Type3";
        let matrix = if is_type3 { reader.get(dict, b"FontMatrix")? } else { None };
        let scale = items(matrix.as_deref()).first().and_then(|scale| scale.as_float().ok()).unwrap_or(0.001);
        let listed = reader.get(dict, b"Widths")?;
        let listed = items(listed.as_deref());
        let mut widths = Vec::with_capacity(listed.len().min(256));
        for width in listed.iter().take(256) {
            widths.push(reader.float(width)?.unwrap_or(0.0) * scale);
        }
        Ok(Self {
            encoding: Encoding::read(dict, reader)?,
            first_code: reader.number(dict, b"FirstChar")?.unwrap_or(0.0) as usize,
            widths,
            missing_width: descriptor.missing_width * scale,
            metrics: descriptor.standard.unwrap_or_default(),
            is_type3,
            is_truetype: subtype == b"TrueType",
        })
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
        if let Some(name) = name {
            let text = match descriptor.symbols {
                Some(Symbols::Dingbats) => glyph_names::dingbat(name),
                _ => glyph_names::text(name),
            };
            // Pictorial TrueType fonts name their glyphs after the letters whose places they take.
            if text.is_some() && !matches!(descriptor.symbols, Some(Symbols::Wingdings | Symbols::Wingdings2)) {
                return Ok(text);
            }
        }
        if let Some(symbols) = descriptor.symbols.filter(|_| code >= b' ') {
            return Ok(Some(symbols.character(code).into()));
        }
        let usual = if self.is_truetype || self.is_type3 { BaseEncoding::WinAnsi } else { BaseEncoding::Standard };
        if let Some(name) = name {
            let code = glyph_names::code(name, code);
            return Ok(code.and_then(|code| self.encoding.base.unwrap_or(usual).character(code)).map(String::from));
        }
        if let Some(character) = self.encoding.base.and_then(|base| base.character(code)) {
            return Ok(Some(character.into()));
        }
        let guess = || usual.character(code).or(BaseEncoding::WinAnsi.character(code)).filter(|_| may_guess);
        Ok(descriptor.program(reader)?.text_of_code(code).or_else(|| guess().map(String::from)))
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.widths) + self.encoding.size()
    }
}
