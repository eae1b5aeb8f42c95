//! Character codes to Unicode and widths.
//!
//! Loading a font reads only its dictionaries and its ToUnicode map. What a code means is worked out when the code
//! is first shown, and remembered. A meaning depends on the font alone, so it does not matter which page asks first.

mod cache;
mod character_sets;
mod clean;
mod cmap;
mod codespace;
mod composite;
mod descriptor;
mod encoding;
mod glyph_names;
mod glyph_order;
mod meaning;
mod memo;
mod predefined;
mod program;
mod ranges;
mod reader;
mod simple;
mod standard;
mod substitutions;
mod symbols;
mod type3;
mod unicode_form;
mod widths;

use std::sync::{Arc, LazyLock};

use tinyvec::{TinyVec, tiny_vec};

pub use self::cache::Fonts;
pub use self::clean::{FIRST_UNMAPPED, ICON, clean, is_private_use};
use self::cmap::CMap;
use self::codespace::{Code, Codespace};
use self::composite::Composite;
use self::descriptor::{Descriptor, Family};
pub use self::memo::KnownCodes;
use self::memo::{Memo, Spellings};
use self::reader::Reader;
pub use self::reader::Salvaged;
use self::simple::Simple;
use crate::budget::Allowance;
use crate::pdf::{Dictionary, Document};
use crate::{Error, Result};

/// What is needed to read the strings that are shown in one font.
pub struct Font {
    pub bold: bool,
    pub italic: bool,
    pub monospace: bool,
    /// A hash of its family's name.
    pub typeface: u8,
    /// Whether glyphs advance downwards.
    pub vertical: bool,
    /// Whether glyphs are drawn, and advance, from right to left.
    pub mirrored: bool,
    /// Whether its glyphs are content streams. They are filled in any mode, and may choose their own colours.
    pub is_type3: bool,
    /// Whether its widths are lost or left out, so that its glyphs are only near where we put them.
    pub guesses_widths: bool,
    /// The height of the em as a share of the font size: 1, but for Type 3 fonts with a scale of their own.
    pub em: f32,
    /// False for a Type 3 font with no widths to judge its scale from.
    pub is_em_known: bool,
    codespace: Codespace,
    memo: Memo,
    spellings: Spellings,
    to_unicode: CMap,
    descriptor: Descriptor,
    kind: FontKind,
}

enum FontKind {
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
/// space is `' '`, and there are no control characters.
#[derive(Debug, Clone, Copy)]
pub enum Meaning {
    One(char),
    /// No text that we know of: a character of private use, the file's own or one from [`FIRST_UNMAPPED`] on.
    Private(char),
    /// None or several characters, which [`Font::spell`] gives.
    Spelled(u32),
}

impl Font {
    /// Helvetica, which viewers show in place of a font that `loss` has cost.
    pub fn substitute(loss: Error) -> Salvaged<Arc<Self>> {
        static HELVETICA: LazyLock<Arc<Font>> = LazyLock::new(|| {
            Arc::new(Font::new(FontKind::Simple(Simple::helvetica()), Descriptor::default(), CMap::default(), true))
        });
        Salvaged::stand_in(Arc::clone(&HELVETICA), loss)
    }

    /// Calls `each` for every character of `string`, in order.
    ///
    /// A code that is new to the font may need its embedded program, which is read from `document`. If that is
    /// damaged, the string is read to its end and the damage is the error.
    #[inline(always)]
    pub fn decode(
        &self,
        string: &[u8],
        document: &Document,
        allowance: &Allowance,
        mut each: impl FnMut(Character),
    ) -> Result<()> {
        let (mut rest, mut outcome) = (string, Ok(()));
        while !rest.is_empty() {
            let code;
            (code, rest) = self.codespace.split(rest);
            each(match self.memo.get(code) {
                Some(known) => known,
                None => self.meet(code, document, allowance, &mut outcome)?,
            });
        }
        outcome
    }

    /// What is known of its codes so far, for a loop that cannot afford [`Font::decode`].
    #[inline(always)]
    pub fn known_codes(&self) -> KnownCodes<'_> {
        self.memo.known_codes()
    }

    /// The characters of a [`Meaning::Spelled`], in logical order.
    pub fn spell(&self, index: u32) -> &[char] {
        self.spellings.get(index)
    }

    /// Whether some glyph paints in other colours than that of the text. The first call reads every glyph.
    pub fn has_own_colors(&self, document: &Document, allowance: &Allowance) -> Result<bool> {
        let FontKind::Simple(Simple { type3: Some(font), .. }) = &self.kind else { return Ok(false) };
        let answer = Salvaged::read(document, allowance, |reader| font.has_own_colors(reader))?;
        // A glyph that cannot be read might.
        let (&has_own_colors, loss) = answer.parts();
        Ok(has_own_colors || loss.is_some())
    }

    fn read(dict: &Dictionary, reader: Reader) -> Result<Self> {
        let to_unicode = CMap::read(dict, b"ToUnicode", reader)?;
        let (kind, descriptor) = match composite::descendant(dict, reader)? {
            Some(descendant) => {
                let descendant = descendant.as_dict().unwrap_or(dict);
                let descriptor = Descriptor::read(descendant, reader)?;
                (FontKind::Composite(Box::new(Composite::read(dict, descendant, reader)?)), descriptor)
            }
            None => {
                let descriptor = Descriptor::read(dict, reader)?;
                if !descriptor.is_embedded() && to_unicode.text_count() == 0 && composite::is_gbk(dict, reader)? {
                    (FontKind::Composite(Box::new(Composite::gbk())), descriptor)
                } else {
                    (FontKind::Simple(Simple::read(dict, &descriptor, reader)?), descriptor)
                }
            }
        };
        Ok(Self::new(kind, descriptor, to_unicode, reader.has_lost()))
    }

    fn new(kind: FontKind, descriptor: Descriptor, to_unicode: CMap, is_damaged: bool) -> Self {
        let simple = if let FontKind::Simple(font) = &kind { Some(font) } else { None };
        let (codespace, vertical, em, expected_codes) = match &kind {
            FontKind::Simple(font) => (Codespace::OneByte, false, font.em(), 0),
            FontKind::Composite(font) => (font.codespace(), font.is_vertical(), Some(1.0), to_unicode.text_count()),
        };
        Self {
            bold: descriptor.bold,
            italic: descriptor.italic,
            monospace: descriptor.monospace || simple.is_some_and(Simple::has_one_width),
            typeface: descriptor.typeface,
            vertical,
            mirrored: simple.is_some_and(|font| font.is_mirrored),
            is_type3: simple.is_some_and(|font| font.type3.is_some()),
            guesses_widths: is_damaged
                || simple.is_some_and(|font| !font.lists_widths() && descriptor.standard.is_none()),
            em: em.unwrap_or(1.0),
            is_em_known: em.is_some(),
            memo: Memo::new(&codespace, expected_codes),
            spellings: Spellings::default(),
            codespace,
            to_unicode,
            descriptor,
            kind,
        }
    }

    /// The character of a code that is not in the memo. Any loss goes to `outcome`.
    #[cold]
    fn meet(
        &self,
        code: Code,
        document: &Document,
        allowance: &Allowance,
        outcome: &mut Result<()>,
    ) -> Result<Character> {
        let learnt = Salvaged::read(document, allowance, |reader| self.learn(code, reader))?;
        let (&character, loss) = learnt.parts();
        match loss {
            // It is not remembered, so that each page that shows it meets the loss.
            Some(loss) => *outcome = Err(loss.clone()),
            None => self.memo.set(code, character),
        }
        Ok(character)
    }

    fn learn(&self, code: Code, reader: Reader) -> Result<Character> {
        let text = self.text(code, reader)?;
        let advance = match &self.kind {
            FontKind::Simple(font) => font.advance(code.value as u8, text.as_deref()),
            FontKind::Composite(font) => font.advance(code, text.as_deref()),
        };
        let unmapped = char::from_u32(u32::from(FIRST_UNMAPPED) + (code.value & 0xffff)).unwrap_or(FIRST_UNMAPPED);
        let characters = text.map_or_else(|| tiny_vec!([char; 4] => unmapped), |text| self.cleaned(&text));
        let meaning = match (&characters[..], characters.iter().copied().find(|&one| is_private_use(one))) {
            (_, Some(_)) if self.descriptor.has_only_icons => Meaning::One(ICON),
            (&[one], None) => Meaning::One(one),
            (_, Some(private)) => Meaning::Private(private),
            _ => {
                self.spellings.insert(code.key(), characters.to_vec(), reader.allowance)?;
                Meaning::Spelled(code.key())
            }
        };
        let advance = if advance.is_finite() { advance } else { 0.0 };
        Ok(Character { advance, meaning, takes_word_spacing: code.is_space() })
    }

    fn cleaned(&self, text: &str) -> TinyVec<[char; 4]> {
        // A map that was made from dot leaders gives " ." for every full stop, decimal points included.
        let text = Some(text.trim()).filter(|rest| !rest.is_empty()).unwrap_or(text);
        let mut cleaned = TinyVec::new();
        for character in text.chars() {
            // Apple keeps its icons in that plane.
            let character = if character >= FIRST_UNMAPPED { ICON } else { character };
            let character =
                if (character, self.descriptor.family) == ('e', Family::Eurosym) { '€' } else { character };
            clean::push(symbols::from_private_use(character, self.descriptor.symbols), &mut cleaned);
        }
        cleaned
    }

    /// About how many bytes the font holds now.
    fn size(&self) -> usize {
        let kind = match &self.kind {
            FontKind::Simple(font) => font.size(),
            FontKind::Composite(font) => font.size(),
        };
        let parts = self.memo.size() + self.spellings.size() + self.to_unicode.size() + self.descriptor.size();
        size_of::<Self>() + kind + parts
    }
}
