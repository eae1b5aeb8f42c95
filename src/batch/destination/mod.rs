//! The folder or prefix that a backfill writes to.

mod pending;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use self::pending::move_file;
pub(super) use self::pending::{PendingFile, Upload, unhurried};
use super::named_source::{STATE, as_prefix};
use super::shard::Shard;
use crate::deadline::Deadline;
use crate::extract::Extractor;
use crate::source::gcs::{Bucket, Listing, ObjectFinder};
use crate::source::{Source, in_order, io_error};
use crate::{ErrorCode, Result};

/// Shards that would write the same object take turns this far apart, so that as a rule only the first does.
const BETWEEN_TURNS: Duration = Duration::from_millis(400);
const TURNS: u32 = 10;

pub(super) struct Destination {
    store: Store,
    shard: Shard,
    extractor: Arc<Extractor>,
}

enum Store {
    Folder { root: PathBuf, drafts: PathBuf, drafts_made: AtomicU64 },
    Prefix { bucket: Arc<Bucket>, bucket_name: String, prefix: String },
}

/// Finds the size of a result, if it exists.
pub(super) type Sizes<'a> = Box<dyn FnMut(&str) -> Result<Option<u64>> + Send + 'a>;

impl Destination {
    pub fn new(destination: &Source, shard: Shard, extractor: Arc<Extractor>) -> Result<Self> {
        let store = match destination {
            Source::File(root) => {
                let drafts = root.join(format!("{STATE}/drafts/{shard}"));
                Store::Folder { root: root.clone(), drafts, drafts_made: AtomicU64::new(0) }
            }
            Source::Object { bucket, name } => Store::Prefix {
                bucket: extractor.storage().bucket(bucket)?,
                bucket_name: bucket.clone(),
                prefix: as_prefix(name),
            },
            Source::Memory(_) | Source::Stdin => {
                return Err(ErrorCode::ValidationError.because("--out must be a folder or a gs:// prefix"));
            }
        };
        Ok(Self { store, shard, extractor })
    }

    /// Makes the folder, keeps other runs of this shard out of it while the result lives, and clears what a killed
    /// run left. A bucket needs none of that.
    pub fn claim(&self) -> Result<Option<File>> {
        let Store::Folder { root, drafts, .. } = &self.store else { return Ok(None) };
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

    fn locate(&self, name: &str) -> Source {
        match &self.store {
            Store::Folder { root, .. } => Source::File(root.join(name)),
            Store::Prefix { bucket_name, prefix, .. } => {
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
        match &self.store {
            Store::Folder { root, .. } => {
                let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into());
                let names = fs::read_dir(root.join(folder)).and_then(|entries| entries.map(name).collect());
                Ok(if_exists(names).map_err(|error| io_error(self.show(folder), &error))?.unwrap_or_default())
            }
            Store::Prefix { bucket, prefix, .. } => {
                let folder = format!("{prefix}{folder}");
                let listing = Listing::new(bucket.clone(), &folder, &unhurried());
                listing.map(|listed| Ok(listed?.name.strip_prefix(&folder).unwrap_or_default().into())).collect()
            }
        }
    }

    /// Deletes those of `names` that exist.
    pub fn delete(&self, names: &[String]) -> Result<()> {
        match &self.store {
            Store::Folder { root, .. } => names.iter().try_for_each(|name| {
                if_exists(fs::remove_file(root.join(name))).map(drop).map_err(|error| io_error(self.show(name), &error))
            }),
            Store::Prefix { bucket, prefix, .. } => {
                bucket.delete(&names.iter().map(|name| format!("{prefix}{name}")).collect::<Vec<_>>(), &unhurried())
            }
        }
    }

    pub fn sizes(&self, stop: &Deadline) -> Sizes<'_> {
        match &self.store {
            Store::Folder { root, .. } => {
                Box::new(|name| Ok(fs::metadata(root.join(name)).ok().map(|file| file.len())))
            }
            Store::Prefix { bucket, prefix, .. } => {
                let mut finder = ObjectFinder::new(bucket.clone(), prefix, stop);
                Box::new(move |name| Ok(finder.find(&format!("{prefix}{name}"))?.map(|stat| stat.size)))
            }
        }
    }

    /// Begins the file `name`.
    pub fn begin(&self, name: &str) -> Result<PendingFile> {
        match &self.store {
            Store::Folder { root, drafts, drafts_made } => {
                let number = drafts_made.fetch_add(1, Ordering::Relaxed);
                PendingFile::local(drafts.join(number.to_string()), root.join(name))
            }
            Store::Prefix { bucket, prefix, .. } => Ok(PendingFile::object(bucket.clone(), format!("{prefix}{name}"))),
        }
    }

    /// Writes a small file that must outlast a power cut, and that every shard may be writing at this moment.
    pub fn write_in_common(&self, name: &str, bytes: Vec<u8>) -> Result<()> {
        if let Store::Prefix { bucket, prefix, .. } = &self.store {
            let delay = BETWEEN_TURNS * self.shard.index().min(TURNS);
            return bucket.wait(&unhurried(), bucket.put_in_common(&format!("{prefix}{name}"), bytes.into(), delay));
        }
        let mut file = self.begin(name)?;
        file.write_all(&bytes).and_then(|()| file.sync()).map_err(|error| io_error(self.show(name), &error))?;
        file.publish()
    }

    /// Writes the names in `folder` through to the disk.
    pub fn sync_names(&self, folder: &str) -> Result<()> {
        let Store::Folder { root, .. } = &self.store else { return Ok(()) };
        match File::open(root.join(folder)).and_then(|folder| folder.sync_all()) {
            // Some network file systems cannot, and have no need to.
            Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
            outcome => outcome.map_err(|error| io_error(self.show(folder), &error)),
        }
    }

    /// Moves the result `name` out of the results, if there is one, and returns where it is now.
    pub fn set_aside(&self, name: &str, run: u64) -> Result<Option<String>> {
        // The ending keeps it out of a wildcard over the results.
        let aside = format!("{STATE}/stale/{run}/{name}.old");
        match &self.store {
            Store::Folder { root, .. } if !root.join(name).is_file() => return Ok(None),
            Store::Folder { root, .. } => move_file(&root.join(name), &root.join(&aside))?,
            // Through this process, since a server that lacks Google's copy would store an empty object.
            Store::Prefix { .. } => {
                let mut result = match self.read(name) {
                    Ok(Some(result)) => result,
                    Err(error) if error.code() != ErrorCode::ValidationError => return Err(error),
                    _ => return Ok(None),
                };
                let mut copy = self.begin(&aside)?;
                io::copy(&mut result, &mut copy).map_err(|error| io_error(self.show(name), &error))?;
                copy.publish()?;
                self.delete(&[name.into()])?;
            }
        }
        Ok(Some(self.show(&aside)))
    }
}

fn if_exists<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    outcome.map(Some).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
}
