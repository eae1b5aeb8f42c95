//! A file on its way to the destination, where it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tempfile::{SpooledData, SpooledTempFile};

use crate::deadline::Deadline;
use crate::source::gcs::Bucket;
use crate::source::{io_error, temporary_file_error};
use crate::{Error, Result};

/// An object moves to a temporary file when it grows past this.
const OBJECT_IN_MEMORY: usize = 1 << 20;

/// For requests that no document's timeout covers. Retries still end them, and so can cancellation.
pub(in crate::batch) fn unhurried() -> Deadline {
    Deadline::after(Duration::from_secs(u32::MAX.into()))
}

/// Nothing is in the destination until it is published.
pub(in crate::batch) struct PendingFile {
    backing: Backing,
    pub size: u64,
    /// Why a write failed, whatever the writer above makes of it.
    pub failure: Option<Error>,
}

enum Backing {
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
pub(in crate::batch) struct Upload {
    pub bucket: Arc<Bucket>,
    pub name: String,
    pub bytes: Bytes,
}

impl PendingFile {
    /// It is written at `path`, and then renamed.
    pub(super) fn local(path: PathBuf, target: PathBuf) -> Result<Self> {
        let file = File::create(&path).map_err(|error| io_error(target.display(), &error))?;
        Ok(Self { backing: Backing::File { file, path: Leftover(Some(path)), target }, size: 0, failure: None })
    }

    pub(super) fn object(bucket: Arc<Bucket>, name: String) -> Self {
        let spool = SpooledTempFile::new(OBJECT_IN_MEMORY);
        Self { backing: Backing::Object { spool, bucket, name }, size: 0, failure: None }
    }

    pub fn publish(self) -> Result<()> {
        let deadline = unhurried();
        let Some(Upload { bucket, name, bytes }) = self.publish_or_defer(&deadline)? else { return Ok(()) };
        bucket.wait(&deadline, bucket.put(&name, bytes))
    }

    /// Publishes it once it and all that was published before would outlast a power cut, as an object always does.
    pub fn publish_after_sync(self) -> Result<()> {
        if let Backing::File { file, target, .. } = &self.backing {
            sync_file_system(file).map_err(|error| io_error(target.display(), &error))?;
        }
        self.publish()
    }

    /// Writes its own bytes through to the disk.
    pub(super) fn sync(&self) -> io::Result<()> {
        if let Backing::File { file, .. } = &self.backing { file.sync_data() } else { Ok(()) }
    }

    /// Publishes a file or a large object. A small object is handed back, so that no thread need wait for it.
    pub fn publish_or_defer(self, stop: &Deadline) -> Result<Option<Upload>> {
        match self.backing {
            Backing::File { file, mut path, target } => {
                // Network file systems send the bytes on close.
                drop(file);
                path.0.iter().try_for_each(|path| move_file(path, &target))?;
                path.0 = None;
            }
            Backing::Object { spool, bucket, name } => match spool.into_inner() {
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

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.backing {
            Backing::File { file, target, .. } => {
                file.write_all(bytes).map_err(|error| io_error(target.display(), &error))
            }
            Backing::Object { spool, .. } => spool.write_all(bytes).map_err(temporary_file_error),
        };
        written.map_err(|error| io::Error::other(self.failure.insert(error).clone()))?;
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Renames a file, making the folders above `to` if they are missing. They seldom are.
pub(super) fn move_file(from: &Path, to: &Path) -> Result<()> {
    let outcome = fs::rename(from, to).or_else(|error| match (error.kind(), to.parent()) {
        (ErrorKind::NotFound | ErrorKind::NotADirectory, Some(folder)) => {
            fs::create_dir_all(folder).and_then(|()| fs::rename(from, to))
        }
        _ => Err(error),
    });
    outcome.map_err(|error| io_error(to.display(), &error))
}

/// One call for thousands of results, where a sync of each would take longer than extracting it.
#[cfg(target_os = "linux")]
fn sync_file_system(file: &File) -> io::Result<()> {
    Ok(rustix::fs::syncfs(file)?)
}

#[cfg(not(target_os = "linux"))]
fn sync_file_system(file: &File) -> io::Result<()> {
    rustix::fs::sync();
    file.sync_all()
}
