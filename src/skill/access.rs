//! Which documents a caller may name.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::source::Source;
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

    /// The source that `url` names. It touches no disk, so a file is still to be [confined](Self::confine).
    pub fn locate(&self, url: &str) -> Result<Source> {
        let (scheme, rest) = url.trim_start().split_once("://").ok_or_else(not_allowed)?;
        if scheme.eq_ignore_ascii_case("file") && self.root.is_some() {
            let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
            return path.starts_with('/').then(|| Source::File(without_dots(path.as_ref()))).ok_or_else(not_allowed);
        }
        match Source::parse(url.trim_start()) {
            Ok(Source::Object { bucket, name }) if self.buckets.contains(&bucket) => match name.is_empty() {
                true => Err(ErrorCode::ValidationError.because("file_url names a bucket, but no object in it")),
                false => Ok(Source::Object { bucket, name }),
            },
            _ => Err(not_allowed()),
        }
    }

    /// Follows a file's symbolic links, and refuses it unless it is then below the root.
    pub(super) fn confine(&self, source: Source) -> Result<Source> {
        let Source::File(path) = source else { return Ok(source) };
        // A link that leads nowhere is refused as well, so no answer depends on what exists outside the root.
        let (present, real) = (path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()))
            .and_then(|present| Some((present, present.canonicalize().ok()?)))
            .filter(|(_, real)| self.root.as_ref().is_some_and(|root| real.starts_with(root)))
            .ok_or_else(not_allowed)?;
        if present == path && real.is_file() {
            Ok(Source::File(real))
        } else if path.metadata().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
            Err(ErrorCode::PermissionDenied.because(format!("{} may not be read", path.display())))
        } else {
            Err(ErrorCode::NotFound.because(format!("there is no file at {}", path.display())))
        }
    }
}

/// Resolves `..` as URLs do, without asking the disk about the folders that it passes.
fn without_dots(path: &str) -> PathBuf {
    Path::new(path).components().fold(PathBuf::new(), |mut path, component| {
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
         or file:///path below the allowed folder (--root)",
    )
}
