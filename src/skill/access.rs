//! Which documents a caller may name.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use percent_encoding::percent_decode_str;
use rustix::fs::OFlags;

use crate::source::{Source, io_error};
use crate::{Error, ErrorCode, Result};

/// The buckets and the folder that an operator has opened to callers.
pub(crate) struct Access {
    pub buckets: Vec<String>,
    /// With no symbolic link in it.
    pub root: Option<PathBuf>,
}

impl Access {
    pub fn new(buckets: impl IntoIterator<Item = String>, root: Option<&Path>) -> Result<Self> {
        let bucket = |text: String| {
            let name = text.trim().trim_start_matches("gs://").trim_end_matches('/');
            match Source::parse(format!("gs://{name}"))? {
                Source::Object { bucket, name } if name.is_empty() => Ok(bucket),
                _ => Err(ErrorCode::ValidationError.because(format!("{text} is more than a bucket's name"))),
            }
        };
        let folder = |root: &Path| {
            let folder = root.canonicalize().ok().filter(|root| root.is_dir());
            folder.ok_or_else(|| ErrorCode::ValidationError.because(format!("--root {} is no folder", root.display())))
        };
        let buckets = buckets.into_iter().filter(|text| !text.trim().is_empty()).map(bucket).collect::<Result<_>>()?;
        Ok(Self { buckets, root: root.map(folder).transpose()? })
    }

    /// Tells a model what it may ask for.
    pub fn describe(&self) -> String {
        let buckets = self.buckets.iter().map(|bucket| format!("objects in gs://{bucket}/"));
        let root = self.root.iter().map(|root| format!("files below {}, by absolute or relative path", root.display()));
        match buckets.chain(root).collect::<Vec<_>>() {
            places if places.is_empty() => {
                "This server has no --root and no --allow-bucket, so it can read nothing.".into()
            }
            places => format!("This server reads only {}.", places.join(", and ")),
        }
    }

    /// The source that `url` names. It touches no disk, so a file may yet be refused by [`Self::open`].
    pub fn locate(&self, url: &str) -> Result<Source> {
        let url = url.trim_start();
        let in_root = |path: &str| Some(Source::File(without_dots(&self.root.as_ref()?.join(path))));
        if let Some((scheme, rest)) = url.split_once("://")
            && scheme.eq_ignore_ascii_case("file")
        {
            let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
            return in_root(&path).filter(|_| path.starts_with('/')).ok_or_else(not_allowed);
        }
        match Source::parse(url) {
            Ok(Source::Object { bucket, name }) if self.buckets.contains(&bucket) => match name.is_empty() {
                true => Err(ErrorCode::ValidationError.because("file_url names a bucket, but no object in it")),
                false => Ok(Source::Object { bucket, name }),
            },
            Ok(Source::File(_)) => in_root(url).ok_or_else(not_allowed),
            _ => Err(not_allowed()),
        }
    }

    /// Opens the file at `path` if it is below the root. The step that opens it is the one that checks this, so no
    /// link can lead it out, even one that changes meanwhile.
    pub(super) fn open(&self, path: &Path) -> Result<File> {
        let root = self.root.as_deref().ok_or_else(not_allowed)?;
        // That step refuses every absolute link, even one to a place below the root, so those are resolved first.
        let resolved = path.ancestors().find_map(|ancestor| {
            let rest = path.components().skip(ancestor.components().count());
            Some(rest.fold(ancestor.canonicalize().ok()?, |path, component| path.join(component)))
        });
        let below = resolved.as_ref().and_then(|path| path.strip_prefix(root).ok()).ok_or_else(not_allowed)?;
        let root = Dir::open_ambient_dir(root, cap_std::ambient_authority()).map_err(|e| io_error("--root", &e))?;
        // To open a named pipe would otherwise wait for its writer.
        match root.open_with(below, OpenOptions::new().read(true).custom_flags(OFlags::NONBLOCK.bits() as i32)) {
            Ok(file) if file.metadata().is_ok_and(|metadata| metadata.is_file()) => Ok(file.into_std()),
            // A way out of the root is the library's own error, not the system's.
            Err(error) if error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none() => {
                Err(not_allowed())
            }
            Err(error) if io_error("", &error).code() != ErrorCode::NotFound => Err(io_error(path.display(), &error)),
            _ => Err(ErrorCode::NotFound.because(format!("there is no file at {}", path.display()))),
        }
    }
}

/// Resolves `..` as URLs do, without asking the disk about the folders that it passes.
fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, component| {
        match component {
            Component::ParentDir => _ = path.pop(),
            _ => path.push(component),
        }
        path
    })
}

/// The one refusal. It does not repeat the URL, which may be a signed one.
fn not_allowed() -> Error {
    ErrorCode::SourceNotAllowed.because(
        "file_url must be gs://bucket/object in an allowed bucket (--allow-bucket or GCS_BUCKET_NAME), \
         or a path or file:///path below the allowed folder (--root)",
    )
}
