//! Embedded font programs, the last place to look for what a glyph means.

use read_fonts::ps::cff::CffFontRef;
use read_fonts::tables::cmap::{CmapSubtable, PlatformId};
use read_fonts::types::{GlyphId, Tag};
use read_fonts::{FontRef, TableProvider};

use super::encoding::{BaseEncoding, Encoding};
use super::glyph_names;
use super::symbols::Symbols;
use crate::Result;
use crate::budget::Allowance;
use crate::pdf::lexer::{Lexer, Token};

/// More pairs than any real `cmap` subtable has. A crafted one can claim billions.
const CMAP_PAIRS: usize = 1 << 17;
const CMAP_SUBTABLES: usize = 16;

/// What a program says about its glyphs. The outlines are not kept.
#[derive(Default)]
pub(super) struct Program {
    /// The built-in encoding of a Type 1 or CFF font.
    encoding: Encoding,
    /// The built-in encoding of a TrueType font: a glyph number for each code, or nothing.
    glyphs_by_code: Vec<u32>,
    /// Whether those are the codes of a Windows symbol font, and not of a subset that has numbered them anew.
    has_symbol_codes: bool,
    /// By glyph number.
    characters: Vec<Option<char>>,
}

impl Program {
    /// Goes by the bytes, because files mislabel their programs. One that cannot be read says nothing.
    pub fn parse(bytes: &[u8], allowance: &Allowance) -> Result<Self> {
        let mut program = Self::default();
        if let Ok(font) = FontRef::from_index(bytes, 0) {
            program.read_truetype(&font);
            if let Some(table) = font.table_data(Tag::new(b"CFF ")) {
                program.read_cff(table.as_bytes());
            }
        } else if bytes.first() == Some(&1) {
            program.read_cff(bytes);
        } else {
            program.read_type1(bytes);
        }
        allowance.take(program.size())?;
        Ok(program)
    }

    pub fn name_of_code(&self, code: u8) -> Option<&[u8]> {
        self.encoding.name(code)
    }

    pub fn glyph_of_code(&self, code: u8) -> Option<u32> {
        self.glyphs_by_code.get(usize::from(code)).copied()
    }

    /// The text of a glyph. In a pictorial font, the code that Windows gives the glyph says most.
    pub fn text(&self, glyph: u32, symbols: Option<Symbols>) -> Option<String> {
        let pictured = symbols.filter(|_| glyph != 0 && self.has_symbol_codes).and_then(|symbols| {
            Some(symbols.character((b' '..=u8::MAX).find(|&code| self.glyph_of_code(code) == Some(glyph))?))
        });
        pictured.or_else(|| *self.characters.get(glyph as usize)?).map(String::from)
    }

    pub fn size(&self) -> usize {
        self.encoding.size() + size_of_val(&*self.glyphs_by_code) + size_of_val(&*self.characters)
    }

    /// Reads the lines `dup 65 /A put` of the part that is not encrypted.
    fn read_type1(&mut self, bytes: &[u8]) {
        let start = memchr::memmem::find(bytes, b"/Encoding").unwrap_or(bytes.len());
        let mut previous = [Token::ArrayEnd; 2];
        for token in Lexer::new(&bytes[start..]) {
            match (previous, token) {
                ([Token::Integer(code), Token::Name(name)], Token::Keyword(b"put")) => {
                    self.encoding.set_name(code, name)
                }
                (_, Token::Keyword(b"def" | b"eexec")) => break,
                _ => {}
            }
            previous = [previous[1], token];
        }
    }

    fn read_cff(&mut self, bytes: &[u8]) -> Option<()> {
        let font = CffFontRef::new_cff(bytes, 0, None).ok().filter(|font| !font.is_cid())?;
        let names: Vec<_> = font.charset()?.iter().map(|(_, name)| font.string(name).unwrap_or_default()).collect();
        for (glyph, name) in names.iter().enumerate() {
            self.name_glyph(glyph, name);
        }
        let encoding = font.encoding()?;
        for code in 0..=u8::MAX {
            if let Some(name) = encoding.map(code).and_then(|glyph| names.get(glyph.to_u32() as usize)) {
                self.encoding.set_name(code.into(), name);
            }
        }
        Some(())
    }

    fn read_truetype(&mut self, font: &FontRef) {
        let subtable = |wanted: &dyn Fn(PlatformId, u16) -> bool| {
            let cmap = font.cmap().ok()?;
            let records = cmap.encoding_records().iter().take(CMAP_SUBTABLES).rev();
            let mut records = records.filter(|record| wanted(record.platform_id(), record.encoding_id()));
            records.find_map(|record| {
                record.subtable(cmap.offset_data()).ok().filter(|table| table.iter().next().is_some())
            })
        };
        let unicode = subtable(&|platform, id| {
            matches!((platform, id), (PlatformId::Unicode, _) | (PlatformId::Windows, 1 | 10))
        });
        let symbol = subtable(&|platform, id| (platform, id) == (PlatformId::Windows, 0));
        let macintosh = subtable(&|platform, id| (platform, id) == (PlatformId::Macintosh, 0));

        for (character, glyph) in unicode.iter().flat_map(CmapSubtable::iter).take(CMAP_PAIRS) {
            self.describe_glyph(glyph.to_u32() as usize, char::from_u32(character));
        }
        if let Ok(post) = font.post() {
            for (glyph, name) in post.glyph_names() {
                self.name_glyph(glyph.to_u32() as usize, name.as_bytes());
            }
        }
        if let Some(table) = symbol.as_ref().or(macintosh.as_ref()) {
            let glyph = |code: u32| table.map_codepoint(0xf000 + code).or_else(|| table.map_codepoint(code));
            self.glyphs_by_code = (0..256).map(|code| glyph(code).map_or(0, GlyphId::to_u32)).collect();
        }
        // Subsetters number the codes of such a table as they please, but then they start below the space.
        let keeps_codes = self.glyphs_by_code.get(1..8).is_some_and(|low| low == [0; 7]);
        self.has_symbol_codes = keeps_codes && symbol.is_some();
        for code in (b' '..=u8::MAX).filter(|_| keeps_codes && symbol.is_none()) {
            self.describe_glyph(
                self.glyphs_by_code[usize::from(code)] as usize,
                BaseEncoding::MacRoman.character(code),
            );
        }
    }

    fn name_glyph(&mut self, glyph: usize, name: &[u8]) {
        if self.characters.get(glyph).is_none_or(Option::is_none) {
            let text = glyph_names::text(name).unwrap_or_default();
            self.describe_glyph(glyph, ligature(&text).or_else(|| text.parse().ok()));
        }
    }

    /// Of several characters for one glyph, the first is the everyday one, unless it is a radical.
    fn describe_glyph(&mut self, glyph: usize, character: Option<char>) {
        let Some(character) = character.filter(|c| !c.is_control() && (1..=0xffff).contains(&glyph)) else { return };
        if self.characters.len() <= glyph {
            self.characters.resize(glyph + 1, None);
        }
        if matches!(self.characters[glyph], None | Some('\u{2e80}'..='\u{2fd5}')) {
            self.characters[glyph] = Some(character);
        }
    }
}

/// The one character for the letters of a name such as `f_i`.
fn ligature(letters: &str) -> Option<char> {
    ["ff", "fi", "fl", "ffi", "ffl"]
        .into_iter()
        .zip('\u{fb00}'..)
        .find(|(known, _)| *known == letters)
        .map(|(_, one)| one)
}
