//! Weighs what a font's ToUnicode map says about a code against what the rest of the font does.

use super::clean::{is_placeholder, is_private_use};
use super::codespace::Code;
use super::descriptor::Family;
use super::reader::Reader;
use super::symbols::private_code;
use super::{Font, FontKind, glyph_order};
use crate::Result;

/// The number of Calibri's `e`, by which that font is known when it has lost its name.
const CALIBRI_E: u32 = 286;

impl Font {
    /// ToUnicode has the first word, unless it is damaged or its producer plainly did not know the text.
    pub(super) fn text(&self, code: Code, reader: Reader) -> Result<Option<String>> {
        let Some(mapped) = self.to_unicode.text(code.value).filter(|text| is_text(text)) else {
            return Ok(self.own_text(code, reader)?.or_else(|| self.omitted_ligature(code).map(String::from)));
        };
        let better = if self.to_unicode.is_damaged {
            self.own_text(code, reader)?
        } else if let Some(symbols) = self.descriptor.symbols
            && let Some(echoed) = symbols.echoed_code(&mapped)
        {
            // A letter in a pictorial font is the picture's code, or else the number of its glyph.
            match self.kind {
                FontKind::Composite(_) if u32::from(echoed) == code.value => return self.own_text(code, reader),
                _ => Some(symbols.character(echoed).into()),
            }
        } else if self.is_private(&mapped) {
            self.named_text(code, reader)?
        } else {
            self.echoed_ligature(code, &mapped).map(String::from)
        };
        Ok(better.or(Some(mapped)))
    }

    /// The text of a code, leaving ToUnicode aside.
    fn own_text(&self, code: Code, reader: Reader) -> Result<Option<String>> {
        reader.allowance.check_deadline()?;
        let text = match &self.kind {
            FontKind::Simple(font) => font.text(code.value as u8, &self.descriptor, &self.to_unicode, reader)?,
            FontKind::Composite(font) => font.text(code, &self.descriptor, reader)?,
        };
        Ok(text.filter(|text| is_text(text)))
    }

    /// What the glyph's name or the font program says, with no guess from its code.
    fn named_text(&self, code: Code, reader: Reader) -> Result<Option<String>> {
        reader.allowance.check_deadline()?;
        let text = match &self.kind {
            FontKind::Simple(font) => font.named_text(code.value as u8, &self.descriptor, reader)?,
            FontKind::Composite(font) => font.named_text(code, &self.descriptor, reader)?,
        };
        Ok(text.filter(|text| is_text(text)))
    }

    /// Whether `text` is of private use, as ligatures and variants often are. The names in a pictorial font would
    /// only mislead: they are those of the letters whose places its pictures take.
    fn is_private(&self, text: &str) -> bool {
        // Apple's fonts have `fi` and `fl` where no symbol font has a glyph.
        let is_pictured = |character| private_code(character).is_some_and(|code| code >= b' ');
        !self.descriptor.has_only_icons
            && text.chars().any(|character| is_private_use(character) && !is_pictured(character))
            && self.cleaned(text).into_iter().any(is_private_use)
    }

    /// macOS maps every glyph of a subset but the ligatures that Unicode lacks, and so their widths tell which they are.
    fn omitted_ligature(&self, code: Code) -> Option<&'static str> {
        let FontKind::Simple(font) = &self.kind else { return None };
        let is_mapped = self.to_unicode.text_count() > 0 && !self.to_unicode.is_damaged;
        let advance =
            (is_mapped && self.descriptor.family == Family::Calibri).then(|| font.advance(code.value as u8, None));
        glyph_order::calibri_ligature_of_width(advance?)
    }

    /// Windows' PDF printer maps a ligature to the character that has its glyph's number: `informaƟon`.
    fn echoed_ligature(&self, code: Code, mapped: &str) -> Option<&'static str> {
        let letters = glyph_order::calibri_ligature(code.value)?;
        let is_calibri = self.descriptor.family == Family::Calibri || self.to_unicode.text(CALIBRI_E)? == "e";
        let is_glyph_number = self.to_unicode.text(u32::from(b'e')).is_none_or(|text| text != "e");
        (is_calibri && is_glyph_number && mapped.parse().map(|one: char| u32::from(one)) == Ok(code.value))
            .then_some(letters)
    }
}

fn is_text(text: &str) -> bool {
    !text.chars().any(is_placeholder)
}
