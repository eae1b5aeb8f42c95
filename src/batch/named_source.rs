//! One document of a backfill, and the rules for names.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::output::Format;
use crate::source::gcs::Stat;
use crate::source::io_error;
use crate::{Error, ErrorCode, Result};

/// The folder, in the destination, of everything that is not a result or a report.
pub(super) const STATE: &str = ".pdf-parser";

/// Where a document is, and what its result is called. Ordered by name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct NamedSource {
    /// Its result's path below the destination, less the format's extension.
    pub name: String,
    /// An absolute path or a `gs://` URL.
    pub source: String,
    /// What is wrong, where finding it showed that it cannot be read.
    pub problem: Option<(ErrorCode, String)>,
    /// Known when it came from a listing.
    #[serde(skip)]
    pub stat: Option<Stat>,
}

impl NamedSource {
    pub fn new(name: impl Into<String>, source: String) -> Self {
        Self { name: name.into(), source, problem: None, stat: None }
    }

    pub fn local(name: &Path, path: &Path) -> Self {
        let document = Self::new(name.to_string_lossy(), path.to_string_lossy().into());
        match path.to_str() {
            Some(_) => document,
            None => document.with_problem(ErrorCode::ValidationError.because("its path is not UTF-8: rename it")),
        }
    }

    pub fn with_problem(self, error: Error) -> Self {
        Self { problem: Some((error.code(), error.message().into())), ..self }
    }

    pub fn result(&self, format: Format) -> String {
        format!("{}.{}", self.name, format.extension())
    }

    /// Fails unless it can be read, and its result lies among the destination's results.
    pub fn check(&self) -> Result<()> {
        if let Some((code, message)) = &self.problem {
            return Err(code.because(message));
        }
        let is_plain = |part| !matches!(part, "" | "." | "..");
        let is_reserved = self.name.split('/').next().is_some_and(|first| first.eq_ignore_ascii_case(STATE));
        if is_reserved || !self.name.split('/').all(is_plain) {
            return Err(ErrorCode::ValidationError.because(format!(
                "{:?} cannot name a result: it has an empty, `.` or `..` part, or begins with {STATE}",
                self.name
            )));
        }
        Ok(())
    }
}

pub(super) fn is_pdf(name: &[u8]) -> bool {
    name.last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".pdf"))
}

/// An object name as the start of the names below it.
pub(super) fn as_prefix(name: &str) -> String {
    if name.is_empty() || name.ends_with('/') { name.into() } else { format!("{name}/") }
}

/// The version includes the time of the last change to the inode, which `cp -p` and `mv` cannot set back.
pub(super) fn stat_file(path: &Path) -> Result<Stat> {
    let file = fs::metadata(path).map_err(|error| io_error(path.display(), &error))?;
    if !file.is_file() {
        return Err(ErrorCode::ValidationError.because(format!("{} is not a regular file", path.display())));
    }
    let version = format!("{}-{}-{}.{:09}", file.len(), file.mtime(), file.ctime(), file.ctime_nsec());
    Ok(Stat { size: file.len(), version })
}
