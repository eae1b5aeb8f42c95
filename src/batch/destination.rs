//! The folder or prefix that a backfill writes to. A file appears there whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use tempfile::{SpooledData, SpooledTempFile};

use super::inputs::as_prefix;
use super::{Shard, unhurried};
use crate::deadline::Deadline;
use crate::extract::Extractor;
use crate::source::gcs::{Bucket, Finder, Listing};
use crate::source::{Source, in_order, io_error, temporary_file_error};
use crate::{Error, ErrorCode, Result};

/// The folder, in the destination, of everything that is not a result or a report.
pub(super) const STATE: &str = ".pdf-parser";

/// A draft for a bucket moves to a temporary file when it grows past this.
const DRAFT_IN_MEMORY: usize = 1 << 20;

pub(super) struct Destination {
    place: Place,
    extractor: Arc<Extractor>,
}

enum Place {
    Folder { root: PathBuf, drafts: PathBuf, drafts_made: AtomicU64 },
    Prefix { bucket: Arc<Bucket>, bucket_name: String, prefix: String },
}

/// Finds the size of a result, if it exists.
pub(super) type Sizes<'a> = Box<dyn FnMut(&str) -> Result<Option<u64>> + Send + 'a>;

impl Destination {
    pub fn new(destination: &Source, shard: Shard, extractor: Arc<Extractor>) -> Result<Self> {
        let place = match destination {
            Source::File(root) => {
                let drafts = root.join(format!("{STATE}/drafts/{shard}"));
                Place::Folder { root: root.clone(), drafts, drafts_made: AtomicU64::new(0) }
            }
            Source::Object { bucket, name } => Place::Prefix {
                bucket: extractor.storage().bucket(bucket)?,
                bucket_name: bucket.clone(),
                prefix: as_prefix(name),
            },
            Source::Memory(_) | Source::Stdin => {
                return Err(ErrorCode::ValidationError.because("--out must be a folder or a gs:// prefix"));
            }
        };
        Ok(Self { place, extractor })
    }

    /// Makes the folder, keeps other runs of this shard out of it while the result lives, and clears what a killed
    /// run left. A bucket needs none of that.
    pub fn claim(&self) -> Result<Option<File>> {
        let Place::Folder { root, drafts, .. } = &self.place else { return Ok(None) };
        let failed = |error| io_error(root.display(), &error);
        let lock = fs::create_dir_all(drafts).and_then(|()| File::open(drafts)).map_err(failed)?;
        // Some network file systems have no locks, and are used without.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(ErrorCode::Overloaded.because(format!("another run is writing to {}", root.display())));
        }
        fs::read_dir(drafts)
            .and_then(|mut all| all.try_for_each(|draft| fs::remove_file(draft?.path())))
            .map_err(failed)?;
        Ok(Some(lock))
    }

    pub fn locate(&self, name: &str) -> Source {
        match &self.place {
            Place::Folder { root, .. } => Source::File(root.join(name)),
            Place::Prefix { bucket_name, prefix, .. } => {
                Source::Object { bucket: bucket_name.clone(), name: format!("{prefix}{name}") }
            }
        }
    }

    pub fn show(&self, name: &str) -> String {
        self.locate(name).to_string()
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<impl Read + use<>>> {
        match self.extractor.storage().open(&self.locate(name), self.extractor.budget(), &unhurried()) {
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            opened => Ok(Some(in_order(opened?))),
        }
    }

    /// The names in `folder`, which ends in a slash.
    pub fn list(&self, folder: &str) -> Result<Vec<String>> {
        match &self.place {
            Place::Folder { root, .. } => {
                let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into());
                let names = fs::read_dir(root.join(folder)).and_then(|entries| entries.map(name).collect());
                Ok(if_exists(names).map_err(|error| io_error(self.show(folder), &error))?.unwrap_or_default())
            }
            Place::Prefix { bucket, prefix, .. } => {
                let folder = format!("{prefix}{folder}");
                let listing = Listing::new(bucket.clone(), &folder, &unhurried());
                listing.map(|listed| Ok(listed?.name.strip_prefix(&folder).unwrap_or_default().into())).collect()
            }
        }
    }

    /// Deletes those of `names` that exist.
    pub fn delete(&self, names: &[String]) -> Result<()> {
        match &self.place {
            Place::Folder { root, .. } => names.iter().try_for_each(|name| {
                if_exists(fs::remove_file(root.join(name))).map(drop).map_err(|error| io_error(self.show(name), &error))
            }),
            Place::Prefix { bucket, prefix, .. } => {
                bucket.delete(&names.iter().map(|name| format!("{prefix}{name}")).collect::<Vec<_>>(), &unhurried())
            }
        }
    }

    pub fn sizes(&self, stop: &Deadline) -> Sizes<'_> {
        match &self.place {
            Place::Folder { root, .. } => {
                Box::new(|name| Ok(fs::metadata(root.join(name)).ok().map(|file| file.len())))
            }
            Place::Prefix { bucket, prefix, .. } => {
                let mut finder = Finder::new(bucket.clone(), prefix, stop);
                Box::new(move |name| Ok(finder.find(&format!("{prefix}{name}"))?.map(|stat| stat.size)))
            }
        }
    }

    /// Begins the file `name`. Nothing is there until it is published.
    pub fn draft(&self, name: &str) -> Result<Draft> {
        let body = match &self.place {
            Place::Folder { root, drafts, drafts_made } => {
                let path = drafts.join(drafts_made.fetch_add(1, Ordering::Relaxed).to_string());
                let file = File::create(&path).map_err(|error| io_error(self.show(name), &error))?;
                Body::File { file, path: Leftover(Some(path)), target: root.join(name) }
            }
            Place::Prefix { bucket, prefix, .. } => {
                let spool = SpooledTempFile::new(DRAFT_IN_MEMORY);
                Body::Object { spool, bucket: bucket.clone(), name: format!("{prefix}{name}") }
            }
        };
        Ok(Draft { body, size: 0, failure: None })
    }

    /// Writes a small file that must outlast a power cut.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut draft = self.draft(name)?;
        let mut written = draft.write_all(bytes);
        if let Body::File { file, .. } = &draft.body {
            written = written.and_then(|()| file.sync_data());
        }
        written.map_err(|error| io_error(self.show(name), &error))?;
        draft.publish()
    }
}

fn if_exists<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    outcome.map(Some).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

/// Runs `create`, making the folders above `path` if they are missing. They seldom are.
pub(super) fn with_folders<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> Result<T> {
    let outcome = create().or_else(|error| match (error.kind(), path.parent()) {
        (ErrorKind::NotFound | ErrorKind::NotADirectory, Some(folder)) => {
            fs::create_dir_all(folder).and_then(|()| create())
        }
        _ => Err(error),
    });
    outcome.map_err(|error| io_error(path.display(), &error))
}

/// A file on its way to the destination.
pub(super) struct Draft {
    body: Body,
    pub size: u64,
    /// Why a write failed, whatever the writer above makes of it.
    pub failure: Option<Error>,
}

enum Body {
    File { file: File, path: Leftover, target: PathBuf },
    Object { spool: SpooledTempFile, bucket: Arc<Bucket>, name: String },
}

/// A file that is removed on drop.
struct Leftover(Option<PathBuf>);

impl Drop for Leftover {
    fn drop(&mut self) {
        // If this fails, the next run removes it.
        let _ = self.0.take().map(fs::remove_file);
    }
}

/// A small object that remains to be sent.
pub(super) struct Upload {
    pub bucket: Arc<Bucket>,
    pub name: String,
    pub bytes: Bytes,
}

impl Draft {
    pub fn publish(self) -> Result<()> {
        let deadline = unhurried();
        let Some(Upload { bucket, name, bytes }) = self.publish_or_defer(&deadline)? else { return Ok(()) };
        bucket.wait(&deadline, bucket.put(&name, bytes))
    }

    /// Publishes a file or a large object. A small object is handed back, so that no thread need wait for it.
    pub fn publish_or_defer(self, stop: &Deadline) -> Result<Option<Upload>> {
        match self.body {
            Body::File { file, mut path, target } => {
                // Network file systems send the bytes on close.
                drop(file);
                with_folders(&target, || path.0.iter().try_for_each(|draft| fs::rename(draft, &target)))?;
                path.0 = None;
            }
            Body::Object { spool, bucket, name } => match spool.into_inner() {
                SpooledData::InMemory(bytes) => {
                    return Ok(Some(Upload { bucket, name, bytes: bytes.into_inner().into() }));
                }
                SpooledData::OnDisk(mut file) => {
                    file.rewind().map_err(temporary_file_error)?;
                    bucket.upload(&name, file, stop)?;
                }
            },
        }
        Ok(None)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.body {
            Body::File { file, target, .. } => {
                file.write_all(bytes).map_err(|error| io_error(target.display(), &error))
            }
            Body::Object { spool, .. } => spool.write_all(bytes).map_err(temporary_file_error),
        };
        written.map_err(|error| io::Error::other(self.failure.insert(error).clone()))?;
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
