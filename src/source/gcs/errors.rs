//! Turns the storage client's failures into codes, and messages that say what to do.

use object_store::{Error as StoreError, RetryError};

use crate::error::causes;
use crate::{Error, ErrorCode};

/// The first cause, on one line of a sane length: it may quote a whole error page.
fn root_cause(error: &StoreError) -> String {
    let cause = causes(error).last().map(ToString::to_string).unwrap_or_default();
    cause.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(400).collect()
}

/// The error for a failed request about `url`.
pub(super) fn from_request(url: &str, error: &StoreError) -> Error {
    let cause = root_cause(error);
    // A failure to resume a broken body wraps the error that says why.
    let innermost = causes(error).filter_map(|cause| cause.downcast_ref()).last().unwrap_or(error);
    let or_unavailable = |code| if is_bad_request(error) { code } else { ErrorCode::StorageUnavailable };
    match innermost {
        StoreError::NotFound { .. } if cause.contains("NoSuchBucket") => {
            ErrorCode::NotFound.because(format!("the bucket of {url} does not exist"))
        }
        StoreError::NotFound { .. } => ErrorCode::NotFound.because(format!("{url} does not exist")),
        StoreError::PermissionDenied { .. } => {
            ErrorCode::PermissionDenied.because(format!("access to {url} was denied: {cause}"))
        }
        // UNAUTHENTICATED would tell a caller of the service that its own token is wrong.
        StoreError::Unauthenticated { .. } => {
            ErrorCode::PermissionDenied.because(format!("the storage credentials were refused for {url}: {cause}"))
        }
        // These come as 400, and no retry can help.
        _ if cause.contains("UserProjectMissing") => {
            ErrorCode::PermissionDenied.because(format!("{url} is in a Requester Pays bucket, which is not supported"))
        }
        _ if cause.contains("EncryptedWithCustomerEncryptionKey") => {
            ErrorCode::PermissionDenied.because(format!("{url} has a customer-supplied key, which is not supported"))
        }
        StoreError::Precondition { .. } => changed(url),
        _ if error.to_string().contains("token request") => {
            or_unavailable(ErrorCode::PermissionDenied).because(format!(
                "no access token for {url}: use Workload Identity, set GOOGLE_APPLICATION_CREDENTIALS or run \
             `gcloud auth application-default login` ({cause})"
            ))
        }
        _ => or_unavailable(ErrorCode::ValidationError).because(format!("{url}: {cause}")),
    }
}

/// Whether the service found fault with the request itself, so that sending it again cannot help.
fn is_bad_request(error: &StoreError) -> bool {
    let Some(answer) = causes(error).find_map(|cause| cause.downcast_ref::<RetryError>()) else { return false };
    // An upload that stalled gets 400 too.
    answer.status().is_some_and(|status| matches!(status.as_u16(), 400 | 405 | 411 | 413 | 414 | 431))
        && !answer.body().is_some_and(|body| body.contains("RequestTimeout"))
}

pub(super) fn changed(url: &str) -> Error {
    ErrorCode::SourceChanged.because(format!("{url} was replaced or deleted while it was being read"))
}

/// The error for a client that could not be made.
pub(super) fn from_setup(error: &StoreError) -> Error {
    let cause = root_cause(error);
    ErrorCode::PermissionDenied.because(if cause.contains("external_account") {
        "external_account credential files are not supported: use Workload Identity, a service account key or \
         `gcloud auth application-default login`"
            .into()
    } else {
        format!("the storage client cannot load its credentials or CA certificates: {cause}")
    })
}
