//! Character codes to Unicode and widths.
//!
//! Loading a font reads only its dictionaries and its ToUnicode map. What a code means is worked out when the code
//! is first shown, and remembered. A meaning depends on the font alone, so it does not matter which page asks first.

mod cache;
mod clean;
mod cmap;
mod codespace;
mod composite;
mod descriptor;
mod encoding;
mod glyph_names;
mod memo;
mod predefined;
mod program;
mod ranges;
mod reader;
mod simple;
mod standard;
mod symbols;

use std::sync::{Arc, LazyLock};

use lopdf::Dictionary;

pub use self::cache::Fonts;
pub use self::clean::clean;
use self::cmap::CMap;
use self::codespace::{Code, Codespace};
use self::composite::Composite;
use self::descriptor::Descriptor;
use self::memo::{Memo, Spellings};
use self::reader::Reader;
use self::simple::Simple;
use crate::Result;
use crate::budget::Allowance;
use crate::pdf::Document;

/// What is needed to read the strings that are shown in one font.
pub struct Font {
    pub bold: bool,
    pub italic: bool,
    pub monospace: bool,
    /// A hash of its family's name.
    pub typeface: u8,
    /// Whether glyphs advance downwards.
    pub vertical: bool,
    /// The height of the em as a share of the font size: 1, but for Type 3 fonts with a scale of their own.
    pub em: f32,
    codespace: Codespace,
    memo: Memo,
    spellings: Spellings,
    to_unicode: CMap,
    descriptor: Descriptor,
    kind: Kind,
}

enum Kind {
    Simple(Simple),
    Composite(Box<Composite>),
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
    /// Helvetica, which viewers show in place of a font that is missing.
    pub fn substitute() -> Arc<Self> {
        static HELVETICA: LazyLock<Arc<Font>> = LazyLock::new(|| {
            Arc::new(Font::new(Kind::Simple(Simple::helvetica()), Descriptor::default(), CMap::default()))
        });
        Arc::clone(&HELVETICA)
    }

    /// Calls `each` for every character of `string`, in order.
    ///
    /// A code that is new to the font may need its embedded program, which is read from `document`.
    #[inline(always)]
    pub fn decode(
        &self,
        string: &[u8],
        document: &Document,
        allowance: &Allowance,
        mut each: impl FnMut(Character),
    ) -> Result<()> {
        let mut rest = string;
        while let [first, after @ ..] = rest {
            let plain = match (&self.codespace, after) {
                (Codespace::OneByte, _) => self.memo.plain(Code::of(&[*first])).map(|found| (found, after)),
                (Codespace::TwoBytes, [second, after @ ..]) => {
                    self.memo.plain(Code::of(&[*first, *second])).map(|found| (found, after))
                }
                _ => None,
            };
            let character;
            (character, rest) = match plain {
                Some(found) => found,
                None => self.decode_first(rest, Reader { document, allowance })?,
            };
            each(character);
        }
        Ok(())
    }

    /// A quick start for [`Font::decode`] that calls nothing but `each`. It stops at the first code that is new or
    /// is not one `char`, or for which `each` returns false, and returns the string from there.
    #[inline(always)]
    pub fn decode_plain<'s>(&self, mut string: &'s [u8], mut each: impl FnMut(Character) -> bool) -> &'s [u8] {
        match self.codespace {
            Codespace::OneByte => {
                while let [byte, rest @ ..] = string
                    && let Some(character) = self.memo.plain(Code::of(&[*byte]))
                    && each(character)
                {
                    string = rest;
                }
            }
            Codespace::TwoBytes => {
                while let [first, second, rest @ ..] = string
                    && let Some(character) = self.memo.plain(Code::of(&[*first, *second]))
                    && each(character)
                {
                    string = rest;
                }
            }
            Codespace::Mixed(_) => {}
        }
        string
    }

    /// The characters of a [`Meaning::Spelled`], in logical order.
    pub fn spell(&self, index: u32) -> &[char] {
        self.spellings.get(index)
    }

    fn read(dict: &Dictionary, reader: Reader) -> Result<Self> {
        let to_unicode = CMap::read(dict, b"ToUnicode", reader)?;
        let (kind, descriptor) = match composite::descendant(dict, reader)? {
            Some(descendant) => {
                let descendant = descendant.as_dict().unwrap_or(dict);
                let descriptor = Descriptor::read(descendant, reader)?;
                (Kind::Composite(Box::new(Composite::read(dict, descendant, reader)?)), descriptor)
            }
            None => {
                let descriptor = Descriptor::read(dict, reader)?;
                if !descriptor.is_embedded() && to_unicode.text_count() == 0 && composite::is_gbk(dict, reader)? {
                    (Kind::Composite(Box::new(Composite::gbk())), descriptor)
                } else {
                    (Kind::Simple(Simple::read(dict, &descriptor, reader)?), descriptor)
                }
            }
        };
        Ok(Self::new(kind, descriptor, to_unicode))
    }

    fn new(kind: Kind, descriptor: Descriptor, to_unicode: CMap) -> Self {
        let (codespace, vertical, em, expected_codes) = match &kind {
            Kind::Simple(font) => (Codespace::OneByte, false, font.em(), 0),
            Kind::Composite(font) => (font.codespace(), font.is_vertical(), 1.0, to_unicode.text_count()),
        };
        Self {
            bold: descriptor.bold,
            italic: descriptor.italic,
            monospace: descriptor.monospace,
            typeface: descriptor.typeface,
            vertical,
            em,
            memo: Memo::new(&codespace, expected_codes),
            spellings: Spellings::default(),
            codespace,
            to_unicode,
            descriptor,
            kind,
        }
    }

    /// The first character of a string that is not empty, and the rest of the string.
    #[cold]
    fn decode_first<'s>(&self, string: &'s [u8], reader: Reader) -> Result<(Character, &'s [u8])> {
        let (code, rest) = self.codespace.split(string);
        Ok((self.memo.get(code).map_or_else(|| self.learn(code, reader), Ok)?, rest))
    }

    fn learn(&self, code: Code, reader: Reader) -> Result<Character> {
        reader.allowance.check_deadline()?;
        let text = self.text(code, reader)?;
        let advance = match &self.kind {
            Kind::Simple(font) => font.advance(code.value as u8, text.as_deref()),
            Kind::Composite(font) => font.advance(code),
        };
        // A map that was made from dot leaders gives " ." for every full stop, decimal points included.
        let text = text
            .as_deref()
            .map_or("\u{fffd}", |text| Some(text.trim()).filter(|rest| !rest.is_empty()).unwrap_or(text));
        let mut cleaned = Vec::new();
        for character in text.chars() {
            clean::push(symbols::from_private_use(character, self.descriptor.symbols), &mut cleaned);
        }
        let meaning = match cleaned[..] {
            [one] => Meaning::One(one),
            _ => {
                self.spellings.insert(code.key(), cleaned, reader.allowance)?;
                Meaning::Spelled(code.key())
            }
        };
        let advance = if advance.is_finite() { advance } else { 0.0 };
        let character = Character { advance, meaning, takes_word_spacing: code.is_space() };
        self.memo.set(code, character);
        Ok(character)
    }

    /// ToUnicode has the first word, unless all that it offers is a placeholder.
    fn text(&self, code: Code, reader: Reader) -> Result<Option<String>> {
        let mapped = self.to_unicode.text(code.value).filter(|text| !text.chars().any(clean::is_placeholder));
        if mapped.is_some() {
            return Ok(mapped);
        }
        // A lost ToUnicode map may have been all that made sense of the codes.
        let may_guess = !self.to_unicode.is_damaged;
        let text = match &self.kind {
            Kind::Simple(font) => font.text(code.value as u8, &self.descriptor, may_guess, reader)?,
            Kind::Composite(font) => font.text(code, &self.descriptor, reader)?,
        };
        Ok(text.filter(|text| !text.chars().any(clean::is_placeholder)))
    }

    /// About how many bytes the font holds now.
    fn size(&self) -> usize {
        let kind = match &self.kind {
            Kind::Simple(font) => font.size(),
            Kind::Composite(font) => font.size(),
        };
        let parts = self.memo.size() + self.spellings.size() + self.to_unicode.size() + self.descriptor.size();
        size_of::<Self>() + kind + parts
    }
}
