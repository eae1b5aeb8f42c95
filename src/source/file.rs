//! Files and pipes. Files are read and never mapped: mapped pages count as resident, and a mapped file that shrinks
//! kills the process.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use bytes::Bytes;

use super::memory::InMemory;
use super::{ByteSource, SMALL_DOCUMENT};
use crate::budget::{Budget, lock};
use crate::deadline::Deadline;
use crate::{Error, ErrorCode, Result};

/// Enough of a file's end to hold its trailer and, if it has few pages, its cross-references.
const TAIL: u64 = 16 << 10;
/// No read is shorter, since what is needed next mostly follows.
const BLOCK: u64 = 32 << 10;
const RECENT_BLOCKS: usize = 4;

/// The error for a failure of the file system at `place`.
pub(crate) fn io_error(place: impl Display, error: &io::Error) -> Error {
    if let Some(error) = error.get_ref().and_then(|cause| cause.downcast_ref::<Error>()) {
        return error.clone();
    }
    let code = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => ErrorCode::NotFound,
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => ErrorCode::PermissionDenied,
        ErrorKind::IsADirectory | ErrorKind::AlreadyExists | ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
            ErrorCode::ValidationError
        }
        _ => ErrorCode::StorageUnavailable,
    };
    let copy = error
        .raw_os_error()
        .map_or_else(|| io::Error::new(error.kind(), error.to_string()), io::Error::from_raw_os_error);
    code.because(format!("{place}: {error}")).with_source(copy)
}

pub(crate) fn temporary_file_error(error: io::Error) -> Error {
    let folder = std::env::temp_dir();
    ErrorCode::StorageUnavailable
        .because(format!("a temporary file in {} (set TMPDIR): {error}", folder.display()))
        .with_source(error)
}

/// One spelling for a path, from whichever folder it was typed. Links are resolved only as far as `..` needs.
pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).map_err(|error| io_error(path.display(), &error))?.components() {
        resolved.push(part);
        if part == Component::ParentDir {
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

pub(super) fn open(path: &Path, budget: &Budget, deadline: &Deadline) -> Result<Box<dyn ByteSource>> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| io_error(&name, &error))?;
    from_file(file, name, budget, deadline)
}

/// Reads a file that is open already, and is called `name` in errors.
pub(crate) fn from_file(file: File, name: String, budget: &Budget, deadline: &Deadline) -> Result<Box<dyn ByteSource>> {
    let opened = file.metadata().map_err(|error| io_error(&name, &error))?;
    if opened.is_file() {
        PinnedFile { file, name, opened }.with_tail(budget, deadline)
    } else {
        open_stream(file, &name, budget, deadline)
    }
}

/// Reads a stream to its end, where a PDF's index is. A long one goes to a temporary file.
pub(super) fn open_stream(
    mut stream: impl Read,
    name: &str,
    budget: &Budget,
    deadline: &Deadline,
) -> Result<Box<dyn ByteSource>> {
    let reservation = budget.reserve(SMALL_DOCUMENT, deadline)?;
    let mut chunk = Vec::with_capacity(SMALL_DOCUMENT);
    let mut refill = |chunk: &mut Vec<u8>| {
        chunk.clear();
        stream.by_ref().take(SMALL_DOCUMENT as u64).read_to_end(chunk).map_err(|error| io_error(name, &error))
    };
    if refill(&mut chunk)? < SMALL_DOCUMENT {
        return Ok(Box::new(InMemory::new(chunk.into(), 0, reservation)));
    }

    let mut file = tempfile::tempfile().map_err(temporary_file_error)?;
    while !chunk.is_empty() {
        deadline.check()?;
        file.write_all(&chunk).map_err(temporary_file_error)?;
        refill(&mut chunk)?;
    }
    drop((chunk, reservation));
    let opened = file.metadata().map_err(temporary_file_error)?;
    PinnedFile { file, name: name.into(), opened }.with_tail(budget, deadline)
}

/// A file whose reads fail once it differs from what was opened.
struct PinnedFile {
    file: File,
    name: String,
    opened: Metadata,
}

impl PinnedFile {
    fn with_tail(self, budget: &Budget, deadline: &Deadline) -> Result<Box<dyn ByteSource>> {
        let size = self.opened.len();
        if size <= SMALL_DOCUMENT as u64 {
            let reservation = budget.reserve(size as usize, deadline)?;
            return Ok(Box::new(InMemory::new(self.read_whole()?, 0, reservation)));
        }
        let reservation = budget.reserve((TAIL + BLOCK * RECENT_BLOCKS as u64) as usize, deadline)?;
        let tail = InMemory::new(self.read(size - TAIL..size)?, size - TAIL, reservation);
        Ok(Box::new(LargeFile { file: self, tail, recent: Mutex::default() }))
    }

    /// This spares filling the buffer with zeros first, which only a read at the file's own position can.
    fn read_whole(&self) -> Result<Bytes> {
        let (mut file, mut bytes) = (&self.file, Vec::with_capacity(self.opened.len() as usize));
        let outcome = file.rewind().and_then(|()| file.take(self.opened.len()).read_to_end(&mut bytes));
        self.confirm(outcome.map(|_| bytes))
    }

    fn read(&self, range: Range<u64>) -> Result<Bytes> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let outcome = self.file.read_exact_at(&mut bytes, range.start);
        self.confirm(outcome.map(|()| bytes))
    }

    /// What was just read, if the file is still as it was opened.
    fn confirm(&self, read: io::Result<Vec<u8>>) -> Result<Bytes> {
        let now = self.file.metadata().map_err(|error| io_error(&self.name, &error))?;
        if now.len() != self.opened.len() || now.modified().ok() != self.opened.modified().ok() {
            return Err(ErrorCode::SourceChanged.because(format!("{} changed while it was being read", self.name)));
        }
        read.map(Bytes::from).map_err(|error| io_error(&self.name, &error))
    }
}

struct LargeFile {
    file: PinnedFile,
    tail: InMemory,
    /// Blocks with their offsets, the latest first.
    recent: Mutex<VecDeque<(u64, Bytes)>>,
}

impl LargeFile {
    fn read_in_block(&self, range: Range<u64>) -> Result<Bytes> {
        let part_of = |(start, block): &(u64, Bytes)| {
            let (from, to) = (range.start.checked_sub(*start)? as usize, (range.end - start) as usize);
            (to <= block.len()).then(|| block.slice(from..to))
        };
        if let Some(bytes) = lock(&self.recent).iter().find_map(part_of) {
            return Ok(bytes);
        }
        let block = self.file.read(range.start..self.size().min(range.start + BLOCK))?;
        let mut recent = lock(&self.recent);
        recent.truncate(RECENT_BLOCKS - 1);
        recent.push_front((range.start, block.clone()));
        Ok(block.slice(..(range.end - range.start) as usize))
    }
}

impl ByteSource for LargeFile {
    fn size(&self) -> u64 {
        self.tail.size()
    }

    fn read(&self, range: Range<u64>) -> Result<Bytes> {
        match self.tail.get(&range)? {
            Some(bytes) => Ok(bytes),
            None if range.end - range.start <= BLOCK => self.read_in_block(range),
            None => self.file.read(range),
        }
    }

    fn tail(&self) -> Bytes {
        self.tail.tail()
    }
}
