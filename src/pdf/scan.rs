//! Finds objects by reading the whole file, for when its cross-references cannot be trusted.

use bytes::Bytes;
use memchr::memmem;

use super::file::File;
use super::hole::HOLE;
use super::lexer::{Lexer, Token, is_space};
use super::parser::{Parser, object_header};
use super::stream::{END_LOOKAHEAD, begins_with_end, find_end};
use super::table::{Entry, XrefTable};
use super::xref::fill_trailer;
use super::{Dictionary, Object, ObjectId, hole};
use crate::budget::Allowance;
use crate::{Result, limits};

/// How much of an object is looked at to learn what it is.
const HEAD_BYTES: usize = 16 << 10;
/// Chunks overlap by this much, so that no header is split.
const OVERLAP: usize = 64;

/// What was found. Where the file has two of a thing, the later one counts.
#[derive(Default)]
pub(super) struct FileScan {
    /// The objects that stand in the file itself.
    pub table: XrefTable,
    /// The offsets and numbers of the object streams, in the file's order.
    pub object_streams: Vec<(u64, u32)>,
    pub trailer: Dictionary,
    /// Whether part of an update is lost, so that older versions of its objects may have been found instead.
    pub has_broken_update: bool,
    /// Whether a whole version of the file has been passed.
    is_in_update: bool,
    /// Whether objects have come since the last cross-references.
    is_open: bool,
}

/// The first `12 0 obj` in `bytes`: where it starts, where it ends, and what it says.
pub(super) fn next_header(bytes: &[u8]) -> Option<(usize, usize, ObjectId)> {
    memchr::memchr_iter(b'j', bytes).find_map(|last| {
        let mut before = bytes[..last].strip_suffix(b"ob")?;
        for _number in 0..2 {
            let spaces = before.iter().rev().take_while(|&&byte| is_space(byte)).count();
            before = &before[..before.len() - spaces];
            let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            before = &before[..before.len() - digits];
        }
        let id = object_header(&mut Lexer::new(&bytes[before.len()..=last]))?;
        Some((before.len(), last + 1, id))
    })
}

impl FileScan {
    pub fn of(file: &File, allowance: &Allowance) -> Result<Self> {
        let mut scan = Self::default();
        let mut chunks = ForwardReader::new(file, allowance);
        let mut offset = 0;
        while offset < file.size() {
            allowance.count_read(0)?;
            let bytes = chunks.from(offset)?;
            let header = next_header(&bytes);
            let before = &bytes[..header.map_or(bytes.len(), |(start, ..)| start)];
            scan.note_trailers(before, allowance);
            scan.note_versions(before, header.is_some());
            let Some((start, end, (number, _))) = header else {
                offset = chunks.next_start();
                continue;
            };
            let start = offset + start as u64;
            offset += end as u64;
            // A wild number is damage to that object alone.
            if number as usize > limits::OBJECTS.max {
                continue;
            }
            scan.table.set(number, Entry::At(start), allowance)?;
            if let Some((dict, data)) = stream_head(&chunks.from(offset)?, offset, allowance) {
                if dict.has_name(b"Type", b"ObjStm") {
                    allowance.take(2 * size_of::<(u64, u32)>())?;
                    scan.object_streams.push((start, number));
                } else if dict.has_name(b"Type", b"XRef") {
                    scan.note_trailer(&dict);
                    scan.is_open = false;
                }
                // The data is skipped, since it may hold another PDF.
                let length = dict.get(b"Length").and_then(Object::as_count);
                offset = chunks.stream_end(data, length)?;
                if let Some(end) = length.map(|length| data + length).filter(|&end| scan.is_in_update && end < offset) {
                    scan.has_broken_update |= file.read(end, HOLE.len())?.starts_with(HOLE);
                }
            }
        }
        scan.has_broken_update |= scan.is_in_update && scan.is_open;
        Ok(scan)
    }

    /// Follows where versions of the file end, in `bytes` that come before an object or else end a chunk.
    fn note_versions(&mut self, bytes: &[u8], is_before_object: bool) {
        if let Some(found) = memmem::rfind(bytes, b"xref") {
            // The first part of a linearized file ends like a version, but with an offset of 0.
            let offset = Lexer::new(&bytes[found + b"xref".len()..]).next();
            self.is_in_update |= bytes[..found].ends_with(b"start") && offset != Some(Token::Integer(0));
            self.is_open = false;
        }
        self.has_broken_update |= self.is_in_update && is_before_object && hole::is_in_object(bytes);
        self.is_open |= is_before_object;
    }

    fn note_trailers(&mut self, mut bytes: &[u8], allowance: &Allowance) {
        const KEYWORD: &[u8] = b"trailer";
        while let Some(found) = memmem::find(bytes, KEYWORD) {
            bytes = &bytes[found + KEYWORD.len()..];
            let own = &bytes[..memmem::find(bytes, KEYWORD).unwrap_or(bytes.len()).min(HEAD_BYTES)];
            let parsed = allowance.lend(|| Parser::new(Lexer::new(own), allowance).object());
            if let Ok(Object::Dictionary(dict)) = parsed.map(|parsed| parsed.object) {
                self.note_trailer(&dict);
            }
        }
    }

    fn note_trailer(&mut self, dict: &Dictionary) {
        let older = std::mem::take(&mut self.trailer);
        fill_trailer(&mut self.trailer, dict);
        fill_trailer(&mut self.trailer, &older);
    }
}

/// If the object that begins `bytes` is a stream, its dictionary and the offset of its data.
fn stream_head(bytes: &[u8], offset: u64, allowance: &Allowance) -> Option<(Dictionary, u64)> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    // Stopping at the next object keeps the scan linear, however many strings are left open.
    let head = &head[..next_header(head).map_or(head.len(), |(start, ..)| start)];
    memmem::find(head, b"stream")?;
    let parsed = allowance.lend(|| Parser::new(Lexer::new(head), allowance).object_in_file(offset, true));
    let Object::Stream(stream) = parsed.ok()??.object else { return None };
    Some((stream.dict, stream.start))
}

/// A PDF inside a stream has stream ends of its own.
fn find_end_of_attachment(bytes: &[u8]) -> Option<usize> {
    memmem::find_iter(bytes, b"%%EOF").find(|found| begins_with_end(&bytes[found + b"%%EOF".len()..]))
}

/// Reads a file forwards, in large pieces.
pub(super) struct ForwardReader<'a> {
    file: &'a File,
    allowance: &'a Allowance,
    start: u64,
    bytes: Bytes,
}

impl<'a> ForwardReader<'a> {
    pub fn new(file: &'a File, allowance: &'a Allowance) -> Self {
        Self { file, allowance, start: 0, bytes: Bytes::new() }
    }

    /// Whether the object at `offset` might have `word` in it, which is far quicker to tell than what it is.
    pub fn may_mention(&mut self, offset: u64, word: &memmem::Finder) -> Result<bool> {
        let bytes = self.from(offset)?;
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        let own = next_header(head).and_then(|(_, end, _)| Some(&head[..end + next_header(&head[end..])?.0]));
        Ok(own.is_none_or(|own| word.find(own).is_some()))
    }

    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// Where to go on after searching this chunk in vain.
    fn next_start(&self) -> u64 {
        if self.end() < self.file.size() { self.end() - OVERLAP as u64 } else { self.end() }
    }

    fn from(&mut self, offset: u64) -> Result<Bytes> {
        self.allowance.check_deadline()?;
        if offset < self.start || self.end() < (offset + HEAD_BYTES as u64).min(self.file.size()) {
            let length = (self.file.room() as usize / 2).clamp(8 * HEAD_BYTES, 8 << 20);
            (self.start, self.bytes) = (offset, self.file.read(offset, length)?);
        }
        Ok(self.bytes.slice(((offset - self.start) as usize).min(self.bytes.len())..))
    }

    fn stream_end(&mut self, mut offset: u64, length: Option<u64>) -> Result<u64> {
        if let Some(end) = length.map(|length| offset + length).filter(|&end| end < self.file.size()) {
            let is_near = end + (END_LOOKAHEAD as u64) < self.end();
            let after = if is_near {
                self.bytes.slice((end - self.start) as usize..)
            } else {
                self.file.read(end, END_LOOKAHEAD)?
            };
            if begins_with_end(&after) {
                return Ok(end);
            }
        }
        let find = if self.from(offset)?.starts_with(b"%PDF-") { find_end_of_attachment } else { find_end };
        while offset < self.file.size() {
            if let Some(found) = find(&self.from(offset)?) {
                return Ok(offset + found as u64);
            }
            offset = self.next_start();
        }
        Ok(offset)
    }
}
