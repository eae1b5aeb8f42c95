//! A document's bytes by range, wherever they are kept.
//!
//! A [`Source`] names a document, and [`Storage::open`] turns it into a [`ByteSource`] that is pinned to one version
//! of it. Nothing here starts a runtime or a TLS client until a `gs://` source is opened.

mod file;
#[cfg(feature = "gcs")]
pub(crate) mod gcs;
mod memory;
mod sequential;

use std::ffi::OsStr;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use bytes::Bytes;

pub(crate) use self::file::{absolute, from_file, io_error, temporary_file_error};
use self::memory::InMemory;
pub(crate) use self::sequential::in_order;
use crate::budget::Budget;
use crate::deadline::Deadline;
use crate::{ErrorCode, Result};

/// A document of up to this size is read in one go, since that costs less than choosing what to read.
pub(crate) const SMALL_DOCUMENT: usize = 1 << 20;

/// Where a PDF is.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A file on this machine, or a named pipe.
    File(PathBuf),
    /// An object in Google Cloud Storage, its name taken literally.
    Object {
        /// Without `gs://`.
        bucket: String,
        /// Without a leading slash.
        name: String,
    },
    /// Bytes that the caller already holds, and has accounted for.
    Memory(Bytes),
    /// The standard input of this process.
    Stdin,
}

impl Source {
    /// Reads what a user typed: `gs://bucket/object`, `-` for standard input, or a path.
    pub fn parse(text: impl AsRef<OsStr>) -> Result<Self> {
        let text = text.as_ref();
        match text.to_str().map(|text| (text, text.split_once("://"))) {
            Some(("-", _)) => Ok(Self::Stdin),
            Some(("", _)) => Err(ErrorCode::ValidationError.because("the path is empty")),
            Some((_, Some((scheme, rest)))) if scheme.eq_ignore_ascii_case("gs") => {
                let (bucket, name) = rest.split_once('/').unwrap_or((rest, ""));
                check_bucket_name(bucket)?;
                Ok(Self::Object { bucket: bucket.into(), name: name.into() })
            }
            Some((_, Some((scheme, _)))) if scheme.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                Err(ErrorCode::ValidationError
                    .because(format!("{scheme}:// is not supported: give a path or gs://bucket/object")))
            }
            _ => Ok(Self::File(text.into())),
        }
    }

    /// What names it from any folder, or `-` if nothing does.
    pub(crate) fn full_name(&self) -> String {
        match self {
            Self::File(path) => absolute(path).as_ref().unwrap_or(path).to_string_lossy().into(),
            Self::Object { .. } => self.to_string(),
            Self::Memory(_) | Self::Stdin => "-".into(),
        }
    }
}

fn check_bucket_name(name: &str) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    if name.starts_with(is_plain) && name.chars().all(|c| is_plain(c) || "-_.".contains(c)) {
        return Ok(());
    }
    Err(ErrorCode::ValidationError
        .because(format!("{name:?} is not a bucket name, which has lower-case letters, digits, '-', '_' and '.'")))
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Object { bucket, name } => write!(f, "gs://{bucket}/{name}"),
            Self::Memory(bytes) => write!(f, "{} bytes in memory", bytes.len()),
            Self::Stdin => f.write_str("standard input"),
        }
    }
}

/// One version of a document, readable in any order from any thread.
pub trait ByteSource: Send + Sync {
    /// The length of the whole document.
    fn size(&self) -> u64;

    /// Reads `range`, which lies within the document. The caller accounts for the memory.
    fn read(&self, range: Range<u64>) -> Result<Bytes>;

    /// Reads all of `ranges` in one round trip.
    fn read_many(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        ranges.iter().map(|range| self.read(range.clone())).collect()
    }

    /// The end of the document, or all of it, that is in memory since it was opened and costs nothing to read.
    fn tail(&self) -> Bytes;

    /// Whether a read is a network round trip, and so worth planning ahead.
    fn is_remote(&self) -> bool {
        false
    }
}

/// A whole document that someone else has accounted for.
pub(crate) fn in_memory(bytes: Bytes) -> Box<dyn ByteSource> {
    Box::new(InMemory::borrowed(bytes))
}

/// Opens sources, and keeps the clients and connections that they share.
///
/// The default finds credentials as Google's libraries do, or uses the emulator at `STORAGE_EMULATOR_HOST`.
#[derive(Default)]
pub struct Storage {
    #[cfg(feature = "gcs")]
    gcs: gcs::Gcs,
    #[cfg(feature = "gcs")]
    spill_limit: Option<usize>,
}

impl Storage {
    /// Opens `source`. Reads of the result block the calling thread, and end at `deadline`.
    #[doc(hidden)]
    pub fn open(&self, source: &Source, budget: &Budget, deadline: &Deadline) -> Result<Box<dyn ByteSource>> {
        match source {
            Source::File(path) => file::open(path, budget, deadline),
            #[cfg(feature = "gcs")]
            Source::Object { bucket, name } => {
                gcs::open(self.gcs.bucket(bucket)?, name, self.spill_limit, budget, deadline)
            }
            #[cfg(not(feature = "gcs"))]
            Source::Object { .. } => {
                Err(ErrorCode::ValidationError.because("gs:// needs pdf-parser to be built with the feature `gcs`"))
            }
            Source::Memory(bytes) => Ok(in_memory(bytes.clone())),
            Source::Stdin => file::open_stream(std::io::stdin().lock(), "standard input", budget, deadline),
        }
    }
}

#[cfg(feature = "gcs")]
impl Storage {
    /// Sends every `gs://` request to the emulator at `url`, unsigned.
    pub fn emulated(url: &str) -> Self {
        Self { gcs: gcs::Gcs::new(Some(url.into())), spill_limit: None }
    }

    /// Lets a gzip-encoded object of up to `limit` bytes go to a temporary file. Otherwise it must fit the budget.
    pub(crate) fn spilling_up_to(self, limit: usize) -> Self {
        Self { spill_limit: Some(limit), ..self }
    }

    pub(crate) fn bucket(&self, name: &str) -> Result<std::sync::Arc<gcs::Bucket>> {
        self.gcs.bucket(name)
    }

    /// The bytes of objects that have been downloaded so far.
    pub fn bytes_fetched(&self) -> u64 {
        self.gcs.bytes_fetched()
    }
}

/// The clients are left out, since they hold credentials.
impl fmt::Debug for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Storage").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn object_names_are_literal() {
        let name = "年报 2024/a#1?b=%20.pdf";
        let source = Source::parse(format!("gs://docs/{name}")).unwrap();
        assert_eq!(source, Source::Object { bucket: "docs".into(), name: name.into() });
    }

    #[test]
    fn anything_but_a_url_is_a_path() {
        assert_eq!(Source::parse("-").unwrap(), Source::Stdin);
        for path in ["a.pdf", "./-", "saved/https://example.com/a.pdf"] {
            assert_eq!(Source::parse(path).unwrap(), Source::File(path.into()));
        }
    }

    #[test]
    fn other_schemes_and_impossible_buckets_are_refused() {
        for text in ["", "s3://docs/a.pdf", "https://example.com/a.pdf", "gs://", "gs://../a.pdf", "gs://a b/c.pdf"] {
            assert_eq!(Source::parse(text).unwrap_err().code(), ErrorCode::ValidationError, "{text}");
        }
    }
}
