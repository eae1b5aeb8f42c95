//! CMaps that are embedded in the file: ToUnicode maps, and the encodings of composite fonts.

use super::clean::ICON;
use super::codespace::{Code, CodeRange};
use super::glyph_names;
use super::ranges::RangeMap;
use super::reader::Reader;
use crate::Result;
use crate::budget::Allowance;
use crate::limits::CMAP_RANGES;
use crate::pdf::lexer::{Lexer, Token, is_space};
use crate::pdf::{Dictionary, Document, Object};

/// What the specification allows: 512 bytes of text for a code, and 100 entries in a block.
const TEXT_UNITS: usize = 256;
const CODESPACE_RANGES: usize = 100;
/// Memory is accounted for this many ranges at a time.
const RANGES_PER_CHARGE: usize = 256;

#[derive(Default)]
pub(super) struct CMap {
    pub codespace: Vec<CodeRange>,
    /// The name of the predefined CMap that this one is or extends.
    pub base: Vec<u8>,
    pub is_vertical: bool,
    /// Whether some of the stream could not be decoded.
    pub is_damaged: bool,
    cids: RangeMap<u32>,
    texts: RangeMap<RangeText>,
    /// UTF-16.
    units: Vec<u16>,
}

/// Where the text of a range is among the `units`.
#[derive(Clone, Copy)]
enum RangeText {
    /// That of its first code. The last unit counts up from there.
    Counted { start: u32, length: u16 },
    /// One unit for each code.
    Listed { start: u32 },
}

impl CMap {
    /// The CMap under `key`, which is empty if there is none.
    pub fn read(font: &Dictionary, key: &[u8], reader: Reader) -> Result<Self> {
        let mut cmap = Self::default();
        let entry = font.get(key).unwrap_or(&Object::Null);
        let is_cmap = |value: &Object| matches!(value, Object::Name(_) | Object::Stream(_));
        match reader.essential(font, key, is_cmap)?.as_deref() {
            Some(Object::Name(name)) => cmap.base = name.to_vec(),
            Some(Object::Stream(stream)) => {
                cmap.is_vertical = reader.number(&stream.dict, b"WMode")? == Some(1.0);
                cmap.base = reader.name(&stream.dict, b"UseCMap")?;
                if let Some(parent) = stream.dict.get(b"UseCMap").filter(|_| cmap.base.is_empty()) {
                    cmap.parse(parent, reader)?;
                }
                cmap.parse(entry, reader)?;
            }
            _ => cmap.is_damaged = entry.as_reference().is_some(),
        }
        cmap.cids.finish();
        cmap.texts.finish();
        Ok(cmap)
    }

    pub fn cid(&self, code: u32) -> Option<u32> {
        self.cids.get(code).and_then(|(first, offset)| first.checked_add(offset))
    }

    pub fn text(&self, code: u32) -> Option<String> {
        let (before, last) = match self.texts.get(code)? {
            (RangeText::Listed { start }, offset) => (&[][..], *self.units.get((start + offset) as usize)?),
            (RangeText::Counted { start, length }, offset) => {
                let units = &self.units[start as usize..][..length.into()];
                let Some((&last, before)) = units.split_last() else { return Some(String::new()) };
                (before, last.checked_add(offset.try_into().ok()?)?)
            }
        };
        if let (true, Some(only)) = (before.is_empty(), char::from_u32(last.into())) {
            return Some(only.into());
        }
        // Some producers pad the text with zeros, and some keep only the first half of an emoji.
        let before = before.iter().copied().filter(|&unit| unit != 0);
        let text = char::decode_utf16(before.chain([last])).collect::<Result<_, _>>().ok();
        text.or_else(|| (0xd83c..=0xd83e).contains(&last).then(|| ICON.into()))
    }

    /// How many codes have text.
    pub fn text_count(&self) -> usize {
        self.texts.code_count()
    }

    pub fn size(&self) -> usize {
        self.cids.size() + self.texts.size() + size_of_val(&*self.units)
    }

    fn parse(&mut self, stream: &Object, reader: Reader) -> Result<()> {
        let (data, allowance) = (reader.data(stream, Document::decode_syntax)?, reader.allowance);
        let bytes = &data.bytes[..];
        self.is_damaged |= data.is_damaged;
        // A stream that has lost the name of its filter is still compressed.
        if !bytes.is_ascii() && memchr::memmem::find(bytes, b"begin").is_none() {
            self.is_damaged = true;
            reader.lose("a CMap is garbled");
        }
        // The text of the entries is never longer than their source.
        allowance.take(bytes.len())?;
        let mut parser = CmapParser { cmap: self, lexer: Lexer::new(bytes), string: Vec::new(), entries: 0, allowance };
        parser.run()?;
        allowance.give_back(bytes.len().saturating_sub(size_of_val(&*self.units)));
        Ok(())
    }
}

/// A kind of block, by what its entries map to.
#[derive(Clone, Copy, PartialEq)]
enum BlockContents {
    Codespace,
    Cids,
    Texts,
}

/// Reads what it can: a bad entry costs that entry alone.
struct CmapParser<'a> {
    cmap: &'a mut CMap,
    lexer: Lexer<'a>,
    string: Vec<u8>,
    entries: usize,
    allowance: &'a Allowance,
}

impl<'a> CmapParser<'a> {
    fn run(&mut self) -> Result<()> {
        let mut previous = Token::ArrayEnd;
        while let Some(token) = self.lexer.next() {
            match (previous, token) {
                (_, Token::Keyword(b"begincodespacerange")) => self.block(BlockContents::Codespace, 1)?,
                (_, Token::Keyword(b"begincidchar")) => self.block(BlockContents::Cids, 1)?,
                (_, Token::Keyword(b"begincidrange")) => self.block(BlockContents::Cids, 2)?,
                (_, Token::Keyword(b"beginbfchar")) => self.block(BlockContents::Texts, 1)?,
                (_, Token::Keyword(b"beginbfrange")) => self.block(BlockContents::Texts, 2)?,
                (Token::Name(name), Token::Keyword(b"usecmap")) => self.cmap.base = name.to_vec(),
                (Token::Name(b"WMode"), Token::Integer(mode)) => self.cmap.is_vertical = mode == 1,
                _ => {}
            }
            previous = token;
        }
        Ok(())
    }

    /// Reads entries of `arity` codes and a target, up to the end of the block.
    fn block(&mut self, block: BlockContents, arity: usize) -> Result<()> {
        let mut codes = [Code { value: 0, length: 1 }; 2];
        let mut count = 0;
        loop {
            let position = self.lexer.position();
            // An entry that lacks a part would shift every later one, and so give each the wrong text.
            if count > 0 && strings_on_next_line(self.lexer.rest()) == Some(arity + 1) {
                count = 0;
            }
            match self.lexer.next() {
                None => return Ok(()),
                Some(Token::Keyword(word)) if word.starts_with(b"end") || word.starts_with(b"begin") => {
                    self.lexer.seek(position);
                    return Ok(());
                }
                Some(target) if count == arity => {
                    self.entry(block, codes[0], codes[arity - 1], target)?;
                    count = 0;
                }
                Some(token) => match self.code(token) {
                    Some(code) => {
                        codes[count] = code;
                        count += 1;
                    }
                    None => count = 0,
                },
            }
        }
    }

    fn entry(&mut self, block: BlockContents, first: Code, last: Code, target: Token<'a>) -> Result<()> {
        self.count_entry()?;
        match (block, target) {
            (BlockContents::Codespace, _) => {
                let high = self.code(target).filter(|_| self.cmap.codespace.len() < CODESPACE_RANGES);
                self.cmap.codespace.extend(high.map(|high| CodeRange::new(first, high)));
            }
            (BlockContents::Cids, Token::Integer(cid)) => self.cmap.cids.push(first.value, last.value, cid as u32),
            (BlockContents::Cids, _) => {}
            (BlockContents::Texts, Token::ArrayStart) => {
                let mut codes = first.value..=last.value;
                while let Some(item) =
                    self.lexer.next().filter(|item| !matches!(item, Token::ArrayEnd | Token::Keyword(_)))
                {
                    self.count_entry()?;
                    if let Some(code) = codes.next() {
                        self.text(code, code, item);
                    }
                }
            }
            (BlockContents::Texts, _) => self.text(first.value, last.value, target),
        }
        Ok(())
    }

    fn text(&mut self, first: u32, last: u32, target: Token<'a>) {
        if first > last {
            return;
        }
        let units = &mut self.cmap.units;
        let start = units.len();
        match (target, target.string(&mut self.string)) {
            (_, Some(&[byte])) => units.push(byte.into()),
            (_, Some(bytes)) => units.extend(bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair))),
            (Token::Integer(unit @ 0..=0xffff), _) => units.push(unit as u16),
            (Token::Name(name), _) => match glyph_names::text(name) {
                Some(text) => units.extend(text.encode_utf16()),
                None => return,
            },
            _ => return,
        }
        units.truncate(start + TEXT_UNITS);
        let (start, length, texts) = (start as u32, (units.len() - start) as u16, &mut self.cmap.texts);
        if first < last || length != 1 {
            texts.push(first, last, RangeText::Counted { start, length });
        } else if !texts.extend_last(first, |text| matches!(text, RangeText::Listed { .. })) {
            texts.push(first, last, RangeText::Listed { start });
        }
    }

    fn code(&mut self, token: Token<'a>) -> Option<Code> {
        token.string(&mut self.string).filter(|bytes| matches!(bytes.len(), 1..=4)).map(Code::of)
    }

    fn count_entry(&mut self) -> Result<()> {
        self.entries += 1;
        if self.entries.is_multiple_of(RANGES_PER_CHARGE) {
            self.allowance.take(RANGES_PER_CHARGE * RangeMap::<RangeText>::BYTES_PER_RANGE)?;
        }
        CMAP_RANGES.check(self.entries)
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// How many strings the next line has before any array, if this line has ended.
fn strings_on_next_line(rest: &[u8]) -> Option<usize> {
    const LONGEST_ENTRY: usize = 80;
    rest.iter().take_while(|&&byte| is_space(byte)).find(|byte| is_line_end(byte))?;
    let line = rest.trim_ascii_start().iter().take(LONGEST_ENTRY).take_while(|byte| !is_line_end(byte));
    Some(line.take_while(|&&byte| byte != b'[').filter(|&&byte| byte == b'<').count())
}
