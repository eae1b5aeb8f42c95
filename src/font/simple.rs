//! Simple fonts (Type 1, TrueType and Type 3), whose codes are single bytes.

use super::cmap::CMap;
use super::descriptor::Descriptor;
use super::encoding::{BaseEncoding, Encoding};
use super::glyph_names;
use super::reader::{Reader, is_array};
use super::standard::{AVERAGE_WIDTH, Standard};
use super::symbols::{Symbols, private_code};
use super::type3::Type3;
use crate::Result;
use crate::pdf::{Dictionary, items};

#[derive(Default)]
pub(super) struct Simple {
    encoding: Encoding,
    first_code: usize,
    /// As shares of the font size.
    widths: Vec<f32>,
    missing_width: f32,
    /// Whose widths serve if the font lists none.
    metrics: Standard,
    pub type3: Option<Box<Type3>>,
    /// Whether its glyphs are drawn from right to left, which the text matrix usually undoes.
    pub is_mirrored: bool,
    /// The encoding that such a font has if it names none.
    usual: BaseEncoding,
    is_truetype: bool,
}

impl Simple {
    pub fn helvetica() -> Self {
        Self { usual: BaseEncoding::WinAnsi, ..Self::default() }
    }

    pub fn read(dict: &Dictionary, descriptor: &Descriptor, reader: Reader) -> Result<Self> {
        let subtype = reader.name(dict, b"Subtype")?;
        let is_truetype = subtype == b"TrueType";
        let type3 = (subtype == b"Type3").then(|| Type3::read(dict, reader).map(Box::new)).transpose()?;
        let listed = reader.essential(dict, b"Widths", is_array)?;
        let listed = items(listed.as_deref());
        let mut widths = Vec::with_capacity(listed.len().min(256));
        for width in listed.iter().take(256) {
            widths.push(reader.float(width)?.unwrap_or(0.0));
        }
        let scale = type3.as_ref().map_or(0.001, |font| font.scale);
        let is_mirrored = scale < 0.0 && widths.iter().any(|&width| width > 0.0);
        let scale = if is_mirrored { -scale } else { scale };
        widths.iter_mut().for_each(|width| *width *= scale);
        Ok(Self {
            encoding: Encoding::read(dict, reader)?,
            first_code: reader.number(dict, b"FirstChar")?.unwrap_or(0.0) as usize,
            widths,
            missing_width: descriptor.missing_width * scale,
            metrics: descriptor.standard.unwrap_or_default(),
            usual: if type3.is_some() || is_truetype && descriptor.is_embedded() {
                BaseEncoding::WinAnsi
            } else {
                BaseEncoding::Standard
            },
            type3,
            is_mirrored,
            is_truetype,
        })
    }

    /// Whether its codes are known to follow no encoding.
    fn is_renumbered(&self, descriptor: &Descriptor, reader: Reader) -> Result<bool> {
        Ok(match &self.type3 {
            // Those fonts also leave out widths.
            Some(type3) => self.first_code <= 1 && self.widths.contains(&0.0) && type3.is_numbered_from_zero(reader)?,
            None => self.is_truetype && self.encoding.base.is_none() && self.has_codes_in_order_of_use(descriptor),
        })
    }

    /// Whether a subset gives out its codes from the bottom, or from the first printable one, as its glyphs came up.
    fn has_codes_in_order_of_use(&self, descriptor: &Descriptor) -> bool {
        let low = &self.widths[..self.widths.len().min(8)];
        let is_dense = self.widths.len() < 255 && low.iter().skip(1).all(|&width| width > 0.0);
        match self.first_code {
            // An ordinary font has nothing there.
            0 => is_dense && low.windows(2).skip(1).any(|pair| pair[0] != pair[1]),
            1 => is_dense,
            // No text has all of `!"#$%&'(`, and a font that lists every width begins with the space.
            33 => is_dense && descriptor.is_embedded() && !self.has_widths_of_ascii(),
            _ => false,
        }
    }

    /// Whether its widths, from that of `!` on, are those of a text font or of all of a monospaced one.
    fn has_widths_of_ascii(&self) -> bool {
        let listed: Vec<_> = ('!'..='~').zip(self.widths.iter().copied()).filter(|&(_, width)| width > 0.0).collect();
        let is_monospaced = listed.len() == ('!'..='~').count() && listed.windows(2).all(|pair| pair[0].1 == pair[1].1);
        is_monospaced || Standard::any_resembles(&listed)
    }

    /// Whether all its glyphs are as wide, and there are more than the digits, which are so in any font.
    pub fn has_one_width(&self) -> bool {
        let widths = || self.widths.iter().filter(|&&width| width > 0.0);
        widths().zip(widths().skip(1)).all(|(one, next)| one == next) && widths().count() > 12
    }

    pub fn lists_widths(&self) -> bool {
        !self.widths.is_empty()
    }

    /// A Type 3 font draws at any scale it likes and states no em, so an unusual one is judged from its widths.
    pub fn em(&self) -> Option<f32> {
        if self.type3.is_none() {
            return Some(1.0);
        }
        let widths = self.widths.iter().map(|width| width.abs()).filter(|width| width.is_normal());
        let average = widths.clone().sum::<f32>() / widths.count() as f32;
        average.is_normal().then(|| if (0.15..1.6).contains(&average) { 1.0 } else { average / AVERAGE_WIDTH })
    }

    pub fn advance(&self, code: u8, text: Option<&str>) -> f32 {
        let listed = usize::from(code).checked_sub(self.first_code).and_then(|index| self.widths.get(index));
        match (listed, text) {
            (Some(&width), _) => width,
            (None, _) if self.missing_width == 0.0 && (self.type3.is_none() || !self.lists_widths()) => {
                text.map_or(if self.lists_widths() { 0.0 } else { AVERAGE_WIDTH }, |text| self.metrics.measure(text))
            }
            (None, _) => self.missing_width,
        }
    }

    /// What the name of the glyph says, in the encoding or else in the font program.
    pub fn named_text(&self, code: u8, descriptor: &Descriptor, reader: Reader) -> Result<Option<String>> {
        if let Some(name) = self.encoding.name(code) {
            return Ok(match descriptor.symbols {
                Some(Symbols::Dingbats) => glyph_names::dingbat(name),
                None | Some(Symbols::Symbol) => glyph_names::text(name),
                // These name their glyphs after the letters whose places they take.
                Some(_) => None,
            });
        }
        let program = descriptor.program(reader)?;
        Ok(match program.name_of_code(code) {
            Some(name) => glyph_names::text(name),
            None => program.glyph_of_code(code).and_then(|glyph| program.text(glyph, descriptor.symbols)),
        })
    }

    /// The text of a code that `to_unicode` does not explain.
    pub fn text(&self, code: u8, descriptor: &Descriptor, to_unicode: &CMap, reader: Reader) -> Result<Option<String>> {
        let name = self.encoding.name(code);
        if name.is_some()
            && let Some(text) = self.named_text(code, descriptor, reader)?
        {
            return Ok(Some(text));
        }
        let is_renumbered = self.is_renumbered(descriptor, reader)?;
        if let Some(symbols) = descriptor.symbols.filter(|_| code >= b' ' && !is_renumbered) {
            return Ok(Some(symbols.character(code).into()));
        }
        let has_own_glyphs = descriptor.is_embedded() || self.type3.is_some();
        let codes_tell =
            !(is_renumbered || descriptor.has_only_icons || has_own_glyphs && self.is_at_odds_with(to_unicode));
        if let Some(name) = name {
            return Ok(self.by_made_up_name(name, code).filter(|_| codes_tell));
        }
        if let Some(character) = self.encoding.base.and_then(|base| base.character(code)).filter(|_| codes_tell) {
            return Ok(Some(character.into()));
        }
        if descriptor.standard.is_some() && !descriptor.is_embedded() && !self.lists_widths() {
            // The viewer supplies this font, and it has no glyph outside its encoding.
            return Ok(Some(self.usual_character(code).into_iter().collect()));
        }
        // What was lost may have been all that made sense of the codes.
        let may_guess = codes_tell && !to_unicode.is_damaged && !self.encoding.is_lost;
        let program = descriptor.program(reader)?;
        let guess = || match program.name_of_code(code) {
            Some(name) => self.by_made_up_name(name, code),
            None => (program.glyph_of_code(code).and_then(|glyph| program.macintosh_text(glyph)))
                .or_else(|| self.usual_character(code).map(String::from)),
        };
        let named = self.named_text(code, descriptor, reader)?;
        // A text font that calls itself symbolic gives each glyph no more than its code.
        let named =
            named.filter(|text| descriptor.symbols.is_some() || text.parse().ok().and_then(private_code).is_none());
        Ok(named.or_else(|| guess().filter(|_| may_guess)))
    }

    /// Whether most of the printable codes that `to_unicode` explains are not what the encoding would make them.
    fn is_at_odds_with(&self, to_unicode: &CMap) -> bool {
        let agreement = (b'!'..=b'~').filter_map(|code| {
            let character = to_unicode.text(code.into())?.parse::<char>().ok().filter(|c| c.is_alphanumeric())?;
            Some(if character == char::from(code) { 1 } else { -1 })
        });
        to_unicode.text_count() > 0 && agreement.sum::<i32>() < -2
    }

    fn by_made_up_name(&self, name: &[u8], place: u8) -> Option<String> {
        let code = glyph_names::code(name, place)?;
        // TeX's mathematical fonts have their punctuation elsewhere.
        let has = |code| self.encoding.name(code).is_some();
        let is_tex_text = self.type3.is_some() && has(b'e') && (has(b',') || has(b'.'));
        let special = glyph_names::tex_text(code, has).filter(|_| is_tex_text);
        special.map(String::from).or_else(|| self.usual_character(code).map(String::from))
    }

    fn usual_character(&self, code: u8) -> Option<char> {
        let character =
            self.encoding.base.unwrap_or(self.usual).character(code).or(BaseEncoding::WinAnsi.character(code));
        character.filter(|_| self.type3.is_none() || code >= b' ')
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.widths) + self.encoding.size() + self.type3.as_deref().map_or(0, Type3::size)
    }
}
