//! Reads one generation of an object by range.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use bytesize::ByteSize;
use flate2::read::MultiGzDecoder;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::{GetOptions, GetResult, ObjectMeta, ObjectStore};

use super::bucket::{Bucket, is_gzip};
use super::errors;
use crate::budget::Budget;
use crate::deadline::Deadline;
use crate::source::file::open_stream;
use crate::source::memory::InMemory;
use crate::source::sequential::ChunkReader;
use crate::source::{ByteSource, SMALL_DOCUMENT};
use crate::{Error, ErrorCode, Result};

/// The requests that one document may have in flight. Each needs a connection and its buffers.
const PARALLEL_READS: usize = 64;
const SPILLED_CHUNK: usize = 64 << 10;

/// One request for the object's end gives its size, its generation and the whole of most documents.
pub(in crate::source) fn open(
    bucket: Arc<Bucket>,
    name: &str,
    spill_limit: Option<usize>,
    budget: &Budget,
    deadline: &Deadline,
) -> Result<Box<dyn ByteSource>> {
    let reservation = budget.reserve(SMALL_DOCUMENT, deadline)?;
    let ranged = bucket.wait(deadline, async {
        let Some(tail) = bucket.get_tail(name, SMALL_DOCUMENT as u64).await? else { return Ok(None) };
        Ok(Some((tail.meta.clone(), tail.range.start, bucket.collect(name, tail).await?)))
    })?;
    let Some((opened, start, tail)) = ranged else {
        drop(reservation);
        return match spill_limit {
            Some(limit) => spill(&bucket, name, limit, budget, deadline),
            None => Ok(Box::new(download(&bucket, name, budget, deadline)?)),
        };
    };
    let tail = InMemory::new(tail, start, reservation);
    Ok(if start == 0 {
        Box::new(tail)
    } else {
        Box::new(RemoteObject { bucket, opened, tail, deadline: deadline.clone() })
    })
}

struct RemoteObject {
    bucket: Arc<Bucket>,
    opened: ObjectMeta,
    tail: InMemory,
    deadline: Deadline,
}

impl RemoteObject {
    async fn fetch(&self, range: Range<u64>) -> Result<Bytes> {
        if let Some(bytes) = self.tail.get(&range)? {
            return Ok(bytes);
        }
        let ObjectMeta { location, version, e_tag, .. } = &self.opened;
        let name = location.as_ref();
        // Servers that have no generations can still compare the ETag.
        let if_match = e_tag.clone().filter(|_| version.is_none());
        let options =
            GetOptions { range: Some(range.into()), version: version.clone(), if_match, ..Default::default() };
        let outcome = match self.bucket.store.get_opts(location, options).await {
            Ok(response) if response.meta.version == *version && response.meta.size == self.size() => {
                self.bucket.collect(name, response).await
            }
            Ok(_) => Err(errors::changed(&self.bucket.url(name))),
            Err(error) => Err(self.bucket.error(name, error)),
        };
        outcome.map_err(|error| match error.code() {
            ErrorCode::NotFound => errors::changed(&self.bucket.url(name)),
            _ => error,
        })
    }
}

impl ByteSource for RemoteObject {
    fn size(&self) -> u64 {
        self.tail.size()
    }

    fn read(&self, range: Range<u64>) -> Result<Bytes> {
        self.tail.get(&range)?.map_or_else(|| self.bucket.wait(&self.deadline, self.fetch(range)), Ok)
    }

    fn read_many(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        let reads = stream::iter(ranges).map(|range| self.fetch(range.clone())).buffered(PARALLEL_READS);
        self.bucket.wait(&self.deadline, reads.try_collect())
    }

    fn tail(&self) -> Bytes {
        self.tail.tail()
    }

    fn is_remote(&self) -> bool {
        true
    }
}

/// Reads the whole of an object that is stored gzip-encoded, and so has no ranges and no known length.
///
/// When the guess at its length is too small, this starts again with twice the room. Growing in place would mean
/// waiting for memory while holding some, and two documents that did so could wait for each other.
fn download(bucket: &Bucket, name: &str, budget: &Budget, deadline: &Deadline) -> Result<InMemory> {
    let path = bucket.path(name)?;
    let mut room = SMALL_DOCUMENT;
    loop {
        let reservation = budget.reserve(room, deadline)?;
        let response = bucket.ask(name, deadline, bucket.store.get_opts(&path, GetOptions::default()))?;
        let stored = response.meta.size as usize;
        if stored > room {
            room = stored.saturating_add(stored / 4);
            continue;
        }
        let bytes = WholeBody::of(response, bucket, name, deadline).read(room + 1)?;
        if bytes.len() <= room {
            return Ok(InMemory::new(bytes, 0, reservation));
        }
        room = room.saturating_mul(2);
    }
}

/// Reads such an object as one would a pipe, so that a long one takes a temporary file in place of memory.
fn spill(
    bucket: &Bucket,
    name: &str,
    limit: usize,
    budget: &Budget,
    deadline: &Deadline,
) -> Result<Box<dyn ByteSource>> {
    let response = bucket.ask(name, deadline, bucket.store.get_opts(&bucket.path(name)?, GetOptions::default()))?;
    let (mut content, url, mut length) = (WholeBody::of(response, bucket, name, deadline), bucket.url(name), 0);
    let chunks = ChunkReader::new(|| {
        let chunk = content.read(SPILLED_CHUNK)?;
        length += chunk.len();
        if length > limit {
            let limit = ByteSize(limit as u64);
            let problem = format!("{url} decompresses to more than the limit of {limit}; raise --memory");
            return Err(ErrorCode::LimitExceeded.because(problem));
        }
        Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
    });
    open_stream(chunks, &url, budget, deadline)
}

/// The body of a whole object, decompressed if the service has not done that.
struct WholeBody<'a> {
    stream: Box<dyn Read + 'a>,
    url: String,
}

impl<'a> WholeBody<'a> {
    fn of(response: GetResult, bucket: &'a Bucket, name: &'a str, deadline: &'a Deadline) -> Self {
        let compressed = is_gzip(&response);
        let mut body = response.into_stream();
        let body = ChunkReader::new(move || bucket.wait(deadline, bucket.next_chunk(name, &mut body)));
        let stream: Box<dyn Read> = if compressed { Box::new(MultiGzDecoder::new(body)) } else { Box::new(body) };
        Self { stream, url: bucket.url(name) }
    }

    /// Fewer than `most` bytes means that it has ended.
    fn read(&mut self, most: usize) -> Result<Bytes> {
        let mut bytes = Vec::with_capacity(most);
        self.stream.by_ref().take(most as u64).read_to_end(&mut bytes).map_err(|error| {
            error.downcast::<Error>().unwrap_or_else(|error| {
                let problem = format!("{} has Content-Encoding: gzip but is not valid gzip: {error}", self.url);
                ErrorCode::CorruptPdf.because(problem)
            })
        })?;
        Ok(bytes.into())
    }
}
