//! Reads the chain of cross-reference sections, from the newest to the oldest.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::filter::Output;
use super::lexer::{Lexer, Token};
use super::object::one_or_many;
use super::parser::Parser;
use super::scan::next_header;
use super::stream::Reach;
use super::table::{Entry, XrefTable};
use super::{Dictionary, Document, Object, corrupt};
use crate::budget::Allowance;
use crate::{Error, Result, limits};

/// How far from the end `startxref` is looked for: first where it belongs, then behind any padding.
const END_SEARCHES: [u64; 2] = [1 << 10, 1 << 20];

/// Reads the table and the trailer of `document`, which has neither yet. Offsets count from `origin`.
pub(super) fn read(document: &Document, origin: u64) -> Result<(XrefTable, Dictionary)> {
    let allowance = &document.allowance;
    let mut reader = XrefReader { document, allowance, origin, table: XrefTable::default() };
    let mut trailer = Dictionary::default();
    let mut seen = FxHashSet::default();
    let mut next = Some(last_section(document)?);
    while let Some(offset) = next.filter(|&offset| offset > 0) {
        if !seen.insert(offset) {
            return Err(corrupt("the cross-reference sections form a loop"));
        }
        limits::XREF_SECTIONS.check(seen.len())?;
        allowance.check_deadline()?;
        let section = reader.section(offset.saturating_add(origin))?;
        next = section.get(b"Prev").map(|offset| offset.as_count().ok_or_else(malformed)).transpose()?;
        fill_trailer(&mut trailer, &section);
    }
    Ok((reader.table, trailer))
}

/// Copies what `trailer` still lacks from `other`.
pub(super) fn fill_trailer(trailer: &mut Dictionary, other: &Dictionary) {
    for key in [&b"Root"[..], b"Info", b"Encrypt", b"ID"] {
        if let (None, Some(value)) = (trailer.get(key), other.get(key)) {
            trailer.set(key, value.clone());
        }
    }
}

fn last_section(document: &Document) -> Result<u64> {
    for length in END_SEARCHES {
        let end = document.file.read(document.file.size().saturating_sub(length), length as usize)?;
        if let Some(found) = memmem::rfind(&end, b"startxref") {
            let rest = &end[found + b"startxref".len()..];
            // An object after it belongs to an update that was cut short.
            return match (Lexer::new(rest).next(), next_header(rest)) {
                (Some(Token::Integer(offset @ 1..)), None) => Ok(offset as u64),
                _ => Err(malformed()),
            };
        }
    }
    Err(malformed())
}

fn malformed() -> Error {
    corrupt("the cross-reference table is damaged")
}

struct XrefReader<'a> {
    document: &'a Document,
    allowance: &'a Allowance,
    origin: u64,
    table: XrefTable,
}

impl XrefReader<'_> {
    /// Adds the entries of one section, and returns its trailer.
    fn section(&mut self, offset: u64) -> Result<Dictionary> {
        let start = self.document.file.read(offset, 64)?;
        let mut lexer = Lexer::new(&start);
        if lexer.next() != Some(Token::Keyword(b"xref")) {
            return self.stream(offset);
        }
        let mut freed = XrefTable::default();
        let trailer = self.classic(offset + lexer.position() as u64, &mut freed)?;
        // A hybrid file marks as free what only readers of its stream should see.
        if let Some(hidden) = trailer.get(b"XRefStm").and_then(Object::as_count) {
            self.stream(hidden.saturating_add(self.origin))?;
        }
        freed.iter().try_for_each(|(number, entry)| self.add(number.into(), entry))?;
        Ok(trailer)
    }

    fn add(&mut self, number: u64, entry: Entry) -> Result<()> {
        let number = number.try_into().unwrap_or(u32::MAX);
        if self.table.get(number).is_some() { Ok(()) } else { self.table.set(number, entry, self.allowance) }
    }

    fn in_use(&self, offset: u64) -> Entry {
        // Some producers list objects that they never wrote.
        if offset == 0 { Entry::Free } else { Entry::At(offset.saturating_add(self.origin)) }
    }

    fn classic(&mut self, mut offset: u64, freed: &mut XrefTable) -> Result<Dictionary> {
        const ENTRY_BYTES: u64 = 20;
        let file = &self.document.file;
        let (mut start, mut number, mut end) = (0_u64, 0_u64, 0_u64);
        loop {
            self.allowance.check_deadline()?;
            let wanted = (end - number).saturating_mul(ENTRY_BYTES).min(file.room()) + 4096;
            let window = file.read(offset, wanted as usize)?;
            let is_last = offset + window.len() as u64 >= file.size();
            let mut lexer = Lexer::new(&window);
            // A line that may be cut by the window's end is left for the next window.
            while is_last || lexer.rest().len() > 256 {
                if number < end
                    && let Some(at) = regular_entry(lexer.rest())
                {
                    lexer.seek(lexer.position() + ENTRY_BYTES as usize);
                    self.add(number, self.in_use(at))?;
                    number += 1;
                    continue;
                }
                let first = lexer.next();
                // The objects of any entries that are lost would pass for free ones.
                if first == Some(Token::Keyword(b"trailer")) && number == end {
                    return self.trailer(offset + lexer.position() as u64);
                }
                let (Some(Token::Integer(first @ 0..)), Some(Token::Integer(second @ 0..))) = (first, lexer.next())
                else {
                    return Err(malformed());
                };
                if number == end {
                    (start, number, end) = (first as u64, first as u64, first as u64 + second as u64);
                    continue;
                }
                match lexer.next() {
                    Some(Token::Keyword(b"n")) => self.add(number, self.in_use(first as u64))?,
                    // Some producers number the table from 1, though it begins with object 0 as ever.
                    Some(Token::Keyword(b"f")) if (start, number, first, second) == (1, 1, 0, 65535) => {
                        (start, number, end) = (0, 0, end - 1);
                    }
                    Some(Token::Keyword(b"f")) => freed.set(number as u32, Entry::Free, self.allowance)?,
                    _ => return Err(malformed()),
                }
                number += 1;
                let spaces = lexer.rest().len() - lexer.rest().trim_ascii_start().len();
                lexer.seek(lexer.position() + spaces.saturating_sub(1));
            }
            offset += lexer.position() as u64;
        }
    }

    fn trailer(&self, offset: u64) -> Result<Dictionary> {
        let parsed = self.document.file.parse_at(offset, self.allowance, |bytes, is_last| {
            Parser::new(Lexer::new(bytes), self.allowance).object_in_file(offset, is_last)
        })?;
        self.allowance.give_back(parsed.bytes);
        match parsed.object {
            Object::Dictionary(trailer) => Ok(trailer),
            _ => Err(malformed()),
        }
    }

    fn stream(&mut self, offset: u64) -> Result<Dictionary> {
        let before = self.allowance.used();
        let (id, parsed) = self.document.parse_object(offset, None, self.allowance)?.ok_or_else(malformed)?;
        let Object::Stream(stream) = parsed.object else { return Err(malformed()) };
        let counts = |key| stream.dict.get(key).map(|value| one_or_many(value).iter().map(Object::as_count).collect());
        let widths: Vec<u64> = counts(b"W").flatten().ok_or_else(malformed)?;
        let index: Vec<u64> = counts(b"Index").unwrap_or(Some(vec![0, u64::MAX])).ok_or_else(malformed)?;
        let (&[kind @ 0..=8, place @ 1..=8, extra @ 0..=8], true) =
            (&widths[..], stream.dict.has_name(b"Type", b"XRef"))
        else {
            return Err(malformed());
        };
        let mut data = Vec::new();
        self.document.decode_within(Reach::Unpacked, id, &stream, Output::new(&mut data, self.allowance))?;
        let borrowed = self.allowance.used() - before;

        let numbers = index.as_chunks().0.iter().flat_map(|&[first, count]| first..first.saturating_add(count));
        let field = |bytes: &[u8]| bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
        for (number, row) in numbers.zip(data.chunks_exact((kind + place + extra) as usize)) {
            let (kind, rest) = row.split_at(kind as usize);
            let place = field(&rest[..place as usize]);
            let entry = match if kind.is_empty() { 1 } else { field(kind) } {
                1 => self.in_use(place),
                2 => Entry::Packed(place as u32),
                _ => Entry::Free,
            };
            self.add(number, entry)?;
        }
        self.allowance.give_back(borrowed);
        Ok(stream.dict)
    }
}

/// The offset in an entry that is in use and written to the letter, after the last byte of the line before.
#[inline]
fn regular_entry(bytes: &[u8]) -> Option<u64> {
    let [b'\n' | b'\r', offset @ .., b' ', _, _, _, _, _, b' ', b'n', b' ' | b'\r', b'\n' | b'\r'] =
        bytes.first_chunk::<21>()?
    else {
        return None;
    };
    offset.iter().try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + u64::from(digit - b'0')))
}
