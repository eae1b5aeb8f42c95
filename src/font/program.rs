//! Embedded font programs, the last place to look for what a glyph means.

use read_fonts::ps::cff::CffFontRef;
use read_fonts::tables::cmap::{CmapSubtable, PlatformId};
use read_fonts::types::{GlyphId, Tag};
use read_fonts::{FontRef, TableProvider};
use rustc_hash::FxHashMap;

use super::clean::is_private_use;
use super::encoding::{BaseEncoding, Encoding};
use super::symbols::Symbols;
use super::{glyph_names, substitutions};
use crate::Result;
use crate::budget::Allowance;
use crate::pdf::lexer::{Lexer, Token};

/// More pairs than any real `cmap` subtable has. A crafted one can claim billions.
const CMAP_PAIRS: usize = 1 << 17;
const CMAP_SUBTABLES: usize = 16;
/// Ligatures of ligatures could otherwise grow without end.
const LIGATURE_BYTES: usize = 24;

/// What a program says about its glyphs. The outlines are not kept.
#[derive(Default)]
pub(super) struct Program {
    /// The built-in encoding of a Type 1 or CFF font.
    encoding: Encoding,
    /// The built-in encoding of a TrueType font: a glyph number for each code, or nothing.
    glyphs_by_code: Vec<u32>,
    codes: Codes,
    /// By glyph number.
    characters: Vec<Option<char>>,
    /// The glyphs that stand for several characters.
    ligatures: FxHashMap<u32, String>,
}

/// What the codes of a TrueType font's own encoding are.
#[derive(Default, PartialEq)]
enum Codes {
    /// Numbers that a subset has given out anew.
    #[default]
    Arbitrary,
    /// Those of a Windows symbol font.
    Symbol,
    MacRoman,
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
            if let Ok(table) = font.gsub() {
                substitutions::visit(&table, |glyph, replaced| program.derive_glyph(glyph, replaced));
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
        let symbols = symbols.filter(|_| self.codes == Codes::Symbol);
        let pictured = symbols.and_then(|symbols| Some(symbols.character(self.code_of_glyph(glyph)?)));
        pictured.map(String::from).or_else(|| self.own_text(glyph))
    }

    /// The text of a glyph if the font's table of Macintosh codes means what it says, as that of a subset may not.
    pub fn macintosh_text(&self, glyph: u32) -> Option<String> {
        let code = self.code_of_glyph(glyph).filter(|_| self.codes == Codes::MacRoman)?;
        BaseEncoding::MacRoman.character(code).map(String::from)
    }

    pub fn size(&self) -> usize {
        let ligatures = self.ligatures.capacity() * 2 * size_of::<(u32, String)>();
        self.encoding.size() + size_of_val(&*self.glyphs_by_code) + size_of_val(&*self.characters) + ligatures
    }

    fn code_of_glyph(&self, glyph: u32) -> Option<u8> {
        (b' '..=u8::MAX).find(|&code| glyph != 0 && self.glyph_of_code(code) == Some(glyph))
    }

    fn character(&self, glyph: u32) -> Option<char> {
        *self.characters.get(glyph as usize)?
    }

    fn own_text(&self, glyph: u32) -> Option<String> {
        self.ligatures.get(&glyph).cloned().or_else(|| self.character(glyph).map(String::from))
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
        if keeps_codes {
            self.codes = if symbol.is_some() { Codes::Symbol } else { Codes::MacRoman };
        }
    }

    fn is_explained(&self, glyph: u32) -> bool {
        self.character(glyph).is_some_and(|character| !is_private_use(character)) || self.ligatures.contains_key(&glyph)
    }

    fn name_glyph(&mut self, glyph: usize, name: &[u8]) {
        if !self.is_explained(glyph as u32) {
            self.explain_glyph(glyph as u32, glyph_names::text(name));
        }
    }

    /// A glyph that the font puts in the place of others means what they do.
    fn derive_glyph(&mut self, glyph: u32, replaced: &[u32]) {
        if !self.is_explained(glyph) {
            self.explain_glyph(glyph, replaced.iter().map(|&part| self.own_text(part)).collect());
        }
    }

    fn explain_glyph(&mut self, glyph: u32, text: Option<String>) {
        let Some(text) = text.filter(|text| text.len() <= LIGATURE_BYTES) else { return };
        match text.parse() {
            Ok(character) => self.describe_glyph(glyph as usize, Some(character)),
            Err(_) => _ = self.ligatures.insert(glyph, text),
        }
    }

    /// Of several characters for one glyph, the first is the everyday one, unless it is a radical or of private use.
    fn describe_glyph(&mut self, glyph: usize, character: Option<char>) {
        let Some(character) = character.filter(|c| !c.is_control() && (1..=0xffff).contains(&glyph)) else { return };
        if self.characters.len() <= glyph {
            self.characters.resize(glyph + 1, None);
        }
        if matches!(self.characters[glyph], None | Some('\u{2e80}'..='\u{2fd5}' | '\u{e000}'..='\u{f8ff}')) {
            self.characters[glyph] = Some(character);
        }
    }
}
