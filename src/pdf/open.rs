//! Opens a document: by its cross-references if they hold, and otherwise by a scan.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cache::Cache;
use super::crypt::Crypt;
use super::file::File;
use super::scan::{FileScan, ForwardReader};
use super::table::{Entry, XrefTable};
use super::{Dictionary, Document, Object, Pages, Resolved, corrupt, unless_damaged, xref};
use crate::budget::Allowance;
use crate::source::ByteSource;
use crate::{ErrorCode, Result, limits};

/// How far into the file the header may be.
const HEADER_SEARCH: usize = 64 << 10;
const USUAL_CACHE_BYTES: usize = 16 << 20;

impl Document {
    /// Opens the PDF in `source` and finds the `wanted` pages, which need not all exist.
    /// What it holds is charged to `allowance`, but for a few mebibytes of caches.
    pub fn open(
        source: Arc<dyn ByteSource>,
        password: Option<&str>,
        wanted: Range<usize>,
        allowance: &Allowance,
    ) -> Result<(Self, Pages)> {
        Self::open_with_caches(source, password, wanted, USUAL_CACHE_BYTES, allowance)
    }

    /// [`Document::open`] with caches that keep `cache_bytes` in all, [`Document::cache_allowance`] included.
    pub(crate) fn open_with_caches(
        source: Arc<dyn ByteSource>,
        password: Option<&str>,
        wanted: Range<usize>,
        cache_bytes: usize,
        allowance: &Allowance,
    ) -> Result<(Self, Pages)> {
        let fifth = cache_bytes / 5;
        let file = File::new(source, 2 * fifth);
        // What a distant file spends on fetched ranges, any other can spend on what is made from them.
        let fifths = if file.is_distant() { 1 } else { 2 };
        let mut document = Self {
            file,
            cache_allowance: fifths * fifth,
            allowance: allowance.clone(),
            table: XrefTable::default(),
            is_rebuilt: false,
            rescue: OnceLock::new(),
            offsets: OnceLock::new(),
            is_suspect: false.into(),
            trailer: Dictionary::default(),
            catalog: Dictionary::default(),
            crypt: None,
            objects: Cache::new(fifth),
            object_streams: Cache::new(fifths * fifth),
        };
        // Repair reads a file a few times over, and object streams expand.
        allowance.allow_reading(document.most_decoded());
        let pages = allowance.cover(|| match unless_damaged(document.open_as_written(password, wanted.clone()))? {
            Some(pages) => Ok(pages),
            None => {
                document.start_over(XrefTable::default(), Dictionary::default());
                allowance.reset();
                document.open_by_scan(password, wanted)
            }
        })?;
        // A scan or a fetch plan may yet need as much as the table, and it is too late to start again by then.
        _ = allowance.lend(|| allowance.take(2 * document.table.bytes()));
        Ok((document, pages))
    }

    fn open_as_written(&mut self, password: Option<&str>, wanted: Range<usize>) -> Result<Pages> {
        // The header is not worth a round trip until offsets that count from the first byte have failed.
        let (table, trailer) = match unless_damaged(xref::read(self, 0))? {
            Some(found) => found,
            None => match self.header_offset()? {
                Some(origin @ 1..) => xref::read(self, origin)?,
                _ => return Err(corrupt("the cross-reference table is damaged")),
            },
        };
        self.start_over(table, trailer);
        self.fetch_roots()?;
        self.unlock(password)?;
        self.catalog = self.stated_catalog()?.ok_or_else(|| corrupt("the catalog is missing"))?;
        Pages::find(self, wanted, &self.allowance)
    }

    fn open_by_scan(&mut self, password: Option<&str>, wanted: Range<usize>) -> Result<Pages> {
        if self.header_offset()?.is_none() {
            let cause = if self.file.size() == 0 { "the file is empty" } else { "the file has no %PDF header" };
            return Err(ErrorCode::NotAPdf.because(cause));
        }
        let FileScan { table, object_streams, trailer, has_broken_update, .. } =
            FileScan::of(&self.file, &self.allowance)?;
        self.start_over(table, trailer);
        self.is_rebuilt = true;
        *self.is_suspect.get_mut() |= has_broken_update;
        if self.trailer.get(b"Root").is_none()
            && let Some(number) = self.find_all(b"Filter", b"Standard")?.pop()
        {
            self.trailer.set(b"Encrypt", Object::Reference((number, 0)));
        }
        self.unlock(password).map_err(|error| match error.code() {
            ErrorCode::PasswordRequired | ErrorCode::WrongPassword if !self.trailer.has(b"ID") => {
                corrupt("the file is encrypted, and has lost the trailer that its key depends on")
            }
            _ => error,
        })?;
        self.index_object_streams(&object_streams)?;
        if unless_damaged(self.stated_catalog())?.flatten().is_none()
            && let Some(number) = self.find_all(b"Type", b"Catalog")?.pop()
        {
            self.trailer.set(b"Root", Object::Reference((number, 0)));
        }
        self.catalog = unless_damaged(self.stated_catalog())?.flatten().unwrap_or_default();
        Pages::find(self, wanted, &self.allowance)
    }

    /// Takes up a new table, and forgets all that came from the old one.
    fn start_over(&mut self, table: XrefTable, trailer: Dictionary) {
        (self.table, self.trailer, self.crypt) = (table, trailer, None);
        (self.rescue, self.offsets) = Default::default();
        self.objects.clear();
        self.object_streams.clear();
    }

    fn header_offset(&self) -> Result<Option<u64>> {
        let head = self.file.read(0, HEADER_SEARCH)?;
        Ok(memchr::memmem::find(&head[..head.len().min(HEADER_SEARCH)], b"%PDF-").map(|offset| offset as u64))
    }

    fn unlock(&mut self, password: Option<&str>) -> Result<()> {
        if let Some(encrypt) = self.get(&self.trailer, b"Encrypt")? {
            let encrypt = encrypt.dict().ok_or_else(|| corrupt("the encryption dictionary is damaged"))?;
            self.crypt = Some(Crypt::unlock(self, encrypt, password)?);
            self.objects.clear();
        }
        Ok(())
    }

    fn stated_catalog(&self) -> Result<Option<Dictionary>> {
        let root = self.get(&self.trailer, b"Root")?;
        Ok(root.as_ref().and_then(Resolved::dict).filter(|root| root.has(b"Pages")).cloned())
    }

    /// Adds the members of each object stream to the table, unless the file has a later version of them.
    fn index_object_streams(&mut self, streams: &[(u64, u32)]) -> Result<()> {
        for &(offset, stream) in streams {
            self.allowance.check_deadline()?;
            if self.table.get(stream) != Some(Entry::At(offset)) {
                continue;
            }
            let Some(members) = unless_damaged(self.object_stream(stream, &self.allowance))? else { continue };
            for number in members.numbers().filter(|&number| number as usize <= limits::OBJECTS.max) {
                if !matches!(self.table.get(number), Some(Entry::At(other)) if other >= offset) {
                    self.table.set(number, Entry::Packed(stream), &self.allowance)?;
                }
            }
        }
        self.objects.clear();
        Ok(())
    }

    /// The numbers of all dictionaries whose `key` is `name`, in the order in which they stand in the file.
    pub(super) fn find_all(&self, key: &[u8], name: &[u8]) -> Result<Vec<u32>> {
        let borrowed = 2 * self.table.bytes();
        self.allowance.take(borrowed)?;
        let places = self.table.iter().filter_map(|(number, _)| Some((self.table.offset(number)?, number)));
        let mut places: Vec<(u64, u32)> = places.collect();
        places.sort_unstable();
        let mut found = Vec::new();
        let (mut chunks, word) = (ForwardReader::new(&self.file, &self.allowance), memchr::memmem::Finder::new(name));
        for (offset, number) in places {
            self.allowance.check_deadline()?;
            if self.table.get(number) == Some(Entry::At(offset)) && !chunks.may_mention(offset, &word)? {
                continue;
            }
            match self.allowance.lend(|| self.load(number, &self.allowance)).map(|parsed| parsed.object) {
                Ok(Object::Dictionary(dict)) if dict.has_name(key, name) => found.push(number),
                Err(error) if !error.is_local_to_page() => return Err(error),
                _ => self.allowance.count_read(0)?,
            }
        }
        self.allowance.give_back(borrowed);
        Ok(found)
    }
}
