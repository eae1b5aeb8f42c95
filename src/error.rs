//! The one error type, and the codes that callers branch on.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a document could not be extracted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum ErrorCode {
    /// A field or setting is wrong.
    ValidationError,
    /// The service's bearer token is missing or wrong.
    Unauthenticated,
    /// The source is outside the service's buckets and folder.
    SourceNotAllowed,
    /// The file system, storage or the service refused.
    PermissionDenied,
    /// There is no such object, file or attachment.
    NotFound,
    /// The document needs more than a limit allows.
    LimitExceeded,
    /// The file is of another kind.
    NotAPdf,
    /// The file is damaged past repair.
    CorruptPdf,
    /// The file is encrypted, and no password was given.
    PasswordRequired,
    /// The password does not open the file.
    WrongPassword,
    /// The file needs something that is not implemented, such as a certificate.
    UnsupportedPdf,
    /// Some content is missing, and a strict result was asked for.
    Degraded,
    /// A fault of the program or its surroundings.
    Internal,
    /// No room came free in time.
    Overloaded,
    /// Storage kept failing.
    StorageUnavailable,
    /// The source was overwritten during the read.
    SourceChanged,
    /// The deadline passed, or the work was cancelled.
    Timeout,
}

impl ErrorCode {
    /// Whether the same request could succeed later.
    pub fn is_retryable(self) -> bool {
        matches!(self, Self::Overloaded | Self::StorageUnavailable | Self::SourceChanged | Self::Timeout)
    }

    /// An error with this code. The message names the cause, and never holds a password or document text.
    #[cold]
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, details: Arc::new(Details { message: message.into(), source: None }) }
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A failure: a code for programs and a message for people.
///
/// The message is complete by itself. Where the file system or storage failed, [`source`](std::error::Error::source)
/// has that error too. It has no part in comparisons.
///
/// ```
/// use std::error::Error;
///
/// use pdf_parser::{ErrorCode, Extractor, Options, Resources, Selection, Source};
///
/// let extractor = Extractor::new(Resources::default())?;
/// let error = extractor.extract(&Source::parse("absent.pdf")?, &Selection::default(), Options::default()).unwrap_err();
/// assert_eq!(error.code(), ErrorCode::NotFound);
/// assert!(error.source().is_some_and(|source| source.is::<std::io::Error>()));
/// # Ok::<(), pdf_parser::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Error {
    code: ErrorCode,
    /// Behind a pointer, to keep every [`Result`] small.
    details: Arc<Details>,
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug)]
struct Details {
    message: String,
    source: Option<Cause>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.details.source.as_deref().map(|source| source as _)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.code, self.message()) == (other.code, other.message())
    }
}

impl Eq for Error {}

impl Error {
    /// The code that callers branch on.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// What went wrong, in words.
    pub fn message(&self) -> &str {
        &self.details.message
    }

    /// This error, with the failure of the system or of a library that led to it.
    #[cold]
    pub(crate) fn with_source(self, source: impl Into<Cause>) -> Self {
        Self { details: Arc::new(Details { message: self.message().into(), source: Some(source.into()) }), ..self }
    }

    /// Whether the fault lies in the file's own bytes, so that a page which meets it can be reported and the
    /// rest read. Any other error, such as a storage failure or a deadline, ends the whole document.
    pub fn is_local_to_page(&self) -> bool {
        matches!(self.code, ErrorCode::CorruptPdf | ErrorCode::UnsupportedPdf | ErrorCode::LimitExceeded)
    }
}

/// `error` and all that caused it.
pub(crate) fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}
