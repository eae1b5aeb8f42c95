//! What a reply is wrapped in.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use bytes::Bytes;
use schemars::JsonSchema;
use serde::Serialize;

use super::Reply;
use crate::{Error, ErrorCode};

/// One request's name in logs and replies, and when it arrived.
#[derive(Debug, Clone)]
pub(crate) struct Trace {
    pub id: String,
    started: Instant,
}

impl Trace {
    /// Starts now, under the caller's `id` or a random one in the form that Cloud Trace uses.
    pub fn start(id: Option<&str>) -> Self {
        let random = || RandomState::new().hash_one(());
        let id = id.map_or_else(|| format!("{:016x}{:016x}", random(), random()), str::to_owned);
        Self { id, started: Instant::now() }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

/// The reply to an invocation.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(super) enum Envelope<'a> {
    Success {
        /// The output, serialised as a string.
        output: &'a str,
        metadata: SuccessMetadata<'a>,
    },
    Error {
        /// Always empty.
        output: &'a str,
        error_code: ErrorCode,
        error_message: &'a str,
        metadata: ErrorMetadata<'a>,
    },
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SuccessMetadata<'a> {
    trace_id: &'a str,
    processing_time_ms: u128,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ErrorMetadata<'a> {
    trace_id: &'a str,
    /// Whether the same request could succeed later.
    retryable: bool,
}

impl Envelope<'_> {
    fn line(&self) -> String {
        serde_json::to_string(self).expect("plain data serialises") + "\n"
    }
}

/// The envelope around a [quoted](super::Delivery::Quoted) reply, in pieces.
pub(crate) fn success(reply: Reply, trace: &Trace) -> Vec<Bytes> {
    let metadata = SuccessMetadata { trace_id: &trace.id, processing_time_ms: trace.elapsed().as_millis() };
    let mut after = Bytes::from(Envelope::Success { output: "", metadata }.line());
    let before = after.split_to(r#"{"status":"success","output":""#.len());
    [before].into_iter().chain(reply.into_pieces()).chain([after]).collect()
}

/// The envelope of an error.
pub(crate) fn failure(error: &Error, trace: &Trace) -> String {
    let metadata = ErrorMetadata { trace_id: &trace.id, retryable: error.code().is_retryable() };
    Envelope::Error { output: "", error_code: error.code(), error_message: error.message(), metadata }.line()
}

/// The HTTP status that goes with `code`.
pub(crate) fn http_status(code: ErrorCode) -> u16 {
    use ErrorCode::*;
    match code {
        ValidationError => 400,
        Unauthenticated => 401,
        SourceNotAllowed | PermissionDenied => 403,
        NotFound => 404,
        LimitExceeded => 413,
        NotAPdf | CorruptPdf | PasswordRequired | WrongPassword | UnsupportedPdf | Degraded => 422,
        Internal => 500,
        Overloaded | StorageUnavailable | SourceChanged => 503,
        Timeout => 504,
    }
}
