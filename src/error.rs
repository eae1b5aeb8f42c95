//! The one error type, and the codes that callers branch on.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a document could not be extracted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    ValidationError,
    Unauthenticated,
    SourceNotAllowed,
    PermissionDenied,
    NotFound,
    LimitExceeded,
    NotAPdf,
    CorruptPdf,
    PasswordRequired,
    WrongPassword,
    UnsupportedPdf,
    Degraded,
    Internal,
    Overloaded,
    StorageUnavailable,
    SourceChanged,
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
        Error { code: self, message: message.into().into() }
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A failure: a code for programs and a message for people.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Error {
    code: ErrorCode,
    message: Box<str>,
}

impl Error {
    /// The code that callers branch on.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// What went wrong, in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the fault lies in the file's own bytes, so that a page which meets it can be reported and the
    /// rest read. Any other error, such as a storage failure or a deadline, ends the whole document.
    pub fn is_local_to_page(&self) -> bool {
        matches!(self.code, ErrorCode::CorruptPdf | ErrorCode::UnsupportedPdf | ErrorCode::LimitExceeded)
    }
}
