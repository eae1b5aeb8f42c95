//! Finds and parses objects on demand.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::cache::Cache;
use super::crypt::Crypt;
use super::file::File;
use super::hole::HOLE;
use super::lexer::Lexer;
use super::object_stream::ObjectStream;
use super::parser::{Parsed, Parser, object_header};
use super::scan::FileScan;
use super::stream::Reach;
use super::table::{Entry, XrefTable};
use super::{Dictionary, Object, ObjectId, Resolved, corrupt};
use crate::budget::Allowance;
use crate::{Error, Result};

/// A reference may lead to another, but a chain of this length is a loop.
const LONGEST_CHAIN: usize = 16;

/// An open PDF, shared by the threads that read its pages.
pub struct Document {
    pub(super) file: File,
    /// Pays for what lasts as long as the document.
    pub(super) allowance: Allowance,
    pub(super) cache_allowance: usize,
    pub(super) table: XrefTable,
    /// Whether `table` comes from a scan.
    pub(super) is_rebuilt: bool,
    /// A scan, made when an entry of `table` first turns out to be wrong. It serves the wrong entries only, so that
    /// no object depends on which was read first.
    pub(super) rescue: OnceLock<Result<XrefTable>>,
    /// The offsets of all objects, rising, if the fetch plan has needed them.
    pub(super) offsets: OnceLock<Vec<u64>>,
    pub(super) is_suspect: AtomicBool,
    pub(super) trailer: Dictionary,
    pub(super) catalog: Dictionary,
    pub(super) crypt: Option<Crypt>,
    pub(super) objects: Cache<Object>,
    pub(super) object_streams: Cache<ObjectStream>,
}

impl Document {
    pub fn catalog(&self) -> &Dictionary {
        &self.catalog
    }

    /// Whether any object had to be found by scanning the file.
    pub fn is_repaired(&self) -> bool {
        self.is_rebuilt || self.rescue.get().is_some()
    }

    /// Whether any object may be changed or out of date, with nothing to say which: it came from a damaged object
    /// stream, or from a file that has lost part of an update.
    pub fn is_suspect(&self) -> bool {
        self.is_suspect.load(Ordering::Relaxed)
    }

    /// The most that a cache of things made from this document, such as its fonts, should keep.
    pub fn cache_allowance(&self) -> usize {
        self.cache_allowance
    }

    /// Follows references. A free or absent object is `Null`; one that cannot be read is an error.
    /// Strings come decrypted. A stream comes with its dictionary only: [`Document::decode`] reads its data.
    #[inline]
    pub fn resolve<'a>(&self, object: &'a Object) -> Result<Resolved<'a>> {
        self.resolve_within(Reach::All, object)
    }

    /// The value of `key`, resolved, or `None` if it is absent or null.
    pub fn get<'a>(&self, dict: &'a Dictionary, key: &[u8]) -> Result<Option<Resolved<'a>>> {
        self.get_within(Reach::All, dict, key)
    }

    /// The value of `key` if it is a number.
    pub fn number(&self, dict: &Dictionary, key: &[u8]) -> Result<Option<f64>> {
        Ok(self.get(dict, key)?.as_deref().and_then(Object::as_number))
    }

    /// The value of `key` if it is an array of `N` numbers.
    pub fn numbers<const N: usize>(&self, dict: &Dictionary, key: &[u8]) -> Result<Option<[f64; N]>> {
        let value = self.get(dict, key)?;
        let Some(Object::Array(items)) = value.as_deref() else { return Ok(None) };
        if items.len() != N {
            return Ok(None);
        }
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            let Some(value) = self.resolve(item)?.as_number() else { return Ok(None) };
            *number = value;
        }
        Ok(Some(numbers))
    }

    pub(super) fn get_within<'a>(
        &self,
        reach: Reach,
        dict: &'a Dictionary,
        key: &[u8],
    ) -> Result<Option<Resolved<'a>>> {
        let value = dict.get(key).map(|value| self.resolve_within(reach, value)).transpose()?;
        Ok(value.filter(|value| !value.is_null()))
    }

    #[inline]
    pub(super) fn resolve_within<'a>(&self, reach: Reach, object: &'a Object) -> Result<Resolved<'a>> {
        match *object {
            Object::Reference(id) => self.follow(reach, id),
            _ => Ok(Resolved::Direct(object)),
        }
    }

    pub(super) fn follow(&self, reach: Reach, mut id: ObjectId) -> Result<Resolved<'static>> {
        for _ in 0..LONGEST_CHAIN {
            if reach == Reach::Unpacked && matches!(self.table.get(id.0), Some(Entry::Packed(_))) {
                return Err(corrupt("an object stream depends on another"));
            }
            let object = match self.objects.get(id.0) {
                Some(object) => object,
                None => {
                    let allowance = Allowance::current();
                    let Parsed { object, bytes } = self.load(id.0, &allowance)?;
                    self.objects.offer(id.0, object, bytes, &allowance)
                }
            };
            match *object {
                Object::Reference(next) => id = next,
                _ => return Ok(Resolved::Indirect(id, object)),
            }
        }
        Err(corrupt("references form a loop"))
    }

    /// Parses an object afresh.
    pub(super) fn load(&self, number: u32, allowance: &Allowance) -> Result<Parsed> {
        let offset = match self.table.get(number) {
            Some(Entry::At(offset)) => offset,
            Some(Entry::Packed(stream)) => {
                let stream = self.object_stream(stream, allowance)?;
                if stream.is_damaged {
                    self.is_suspect.store(true, Ordering::Relaxed);
                }
                return stream.parse(number, allowance);
            }
            // In a damaged file, what is not there has probably been lost.
            None if self.is_rebuilt => return Err(missing(number)),
            Some(Entry::Free) | None => return Ok(Parsed { object: Object::Null, bytes: 2 * size_of::<Object>() }),
        };
        let (id, mut parsed) = match self.parse_object(offset, Some(number), allowance)? {
            Some(found) => found,
            // A search could only find a version that this one had replaced.
            None if self.is_overwritten(offset)? => return Err(missing(number)),
            None => self.rescue(number, allowance)?.ok_or_else(|| missing(number))?,
        };
        if let Some(crypt) = &self.crypt {
            crypt.decrypt_strings(id, &mut parsed.object);
        }
        Ok(parsed)
    }

    fn is_overwritten(&self, offset: u64) -> Result<bool> {
        Ok(offset < self.file.size() && self.file.read(offset, HOLE.len())?.starts_with(HOLE))
    }

    fn rescue(&self, number: u32, allowance: &Allowance) -> Result<Option<(ObjectId, Parsed)>> {
        let table = self.rescue.get_or_init(|| Ok(FileScan::of(&self.file, &self.allowance)?.table));
        match table.as_ref().map_err(Error::clone)?.get(number) {
            Some(Entry::At(offset)) => self.parse_object(offset, Some(number), allowance),
            _ => Ok(None),
        }
    }

    /// Parses the object at `offset`, or gives `None` if there is none or it has another number than expected.
    pub(super) fn parse_object(
        &self,
        offset: u64,
        expected: Option<u32>,
        allowance: &Allowance,
    ) -> Result<Option<(ObjectId, Parsed)>> {
        self.file.parse_at(offset, allowance, |bytes, is_last| {
            const LONGEST_HEADER: usize = 1024;
            let mut lexer = Lexer::new(&bytes[..bytes.len().min(LONGEST_HEADER)]);
            let header = object_header(&mut lexer).filter(|id| expected.is_none_or(|number| id.0 == number));
            let Some(id) = header else { return Ok((is_last || bytes.len() >= LONGEST_HEADER).then_some(None)) };
            let body = Parser::new(Lexer::new(&bytes[lexer.position()..]), allowance);
            Ok(body.object_in_file(offset + lexer.position() as u64, is_last)?.map(|parsed| Some((id, parsed))))
        })
    }
}

pub(super) fn missing(number: u32) -> Error {
    corrupt(format!("object {number} is missing"))
}
