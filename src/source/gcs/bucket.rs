//! Requests to one bucket.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use object_store::gcp::GoogleCloudStorage;
use object_store::path::Path;
use object_store::{Attribute, GetOptions, GetRange, GetResult, ObjectStore};

use super::transport::NoRanges;
use super::{Network, errors};
use crate::deadline::Deadline;
use crate::error::causes;
use crate::{Error, ErrorCode, Result};

/// How soon a waiting request notices that it was cancelled.
const CANCELLATION_POLL: Duration = Duration::from_millis(50);
const LONGEST_NAME: usize = 1024;

type ByteStream = BoxStream<'static, object_store::Result<Bytes>>;

pub(crate) struct Bucket {
    pub(super) name: String,
    pub(super) store: GoogleCloudStorage,
    pub(super) network: Arc<Network>,
    pub(super) fetched: Arc<AtomicU64>,
}

impl Bucket {
    pub fn url(&self, name: &str) -> String {
        format!("gs://{}/{name}", self.name)
    }

    /// Blocks this thread on `request`.
    pub fn wait<T>(&self, deadline: &Deadline, request: impl Future<Output = Result<T>>) -> Result<T> {
        self.network.handle.block_on(until(deadline, request))
    }

    /// Blocks this thread on a request of the client's about `name`.
    pub(super) fn ask<T>(
        &self,
        name: &str,
        deadline: &Deadline,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> Result<T> {
        self.wait(deadline, async { request.await.map_err(|error| self.error(name, error)) })
    }

    /// The client's form of `name`. It would quietly drop a slash at either end, and so name another object.
    pub(super) fn path(&self, name: &str) -> Result<Path> {
        let problem = match Path::parse(name) {
            _ if name.len() > LONGEST_NAME => "cannot be used: its name is longer than 1,024 bytes",
            Ok(path) if !name.is_empty() && path.as_ref() == name => return Ok(path),
            _ if name.is_empty() || name.ends_with('/') => "names a folder, not an object",
            _ => "cannot be used: its name has `//`, a `.` or `..` part, or a control character",
        };
        Err(ErrorCode::ValidationError.because(format!("{} {problem}", self.url(name))))
    }

    pub(super) fn error(&self, name: &str, error: object_store::Error) -> Error {
        errors::from_request(&self.url(name), &error).with_source(error)
    }

    /// Asks for the last `length` bytes. `None` is an object that has no ranges: it is empty or gzip-encoded.
    pub(super) async fn get_tail(&self, name: &str, length: u64) -> Result<Option<GetResult>> {
        let options = GetOptions { range: Some(GetRange::Suffix(length)), ..GetOptions::default() };
        match self.store.get_opts(&self.path(name)?, options).await {
            Ok(response) => Ok(Some(response).filter(|response| !is_gzip(response))),
            Err(error) if causes(&error).any(|cause| cause.is::<NoRanges>()) => Ok(None),
            Err(error) => Err(self.error(name, error)),
        }
    }

    pub(super) async fn next_chunk(&self, name: &str, body: &mut ByteStream) -> Result<Option<Bytes>> {
        let chunk = body.next().await.transpose().map_err(|error| self.error(name, error))?;
        self.fetched.fetch_add(chunk.as_ref().map_or(0, |chunk| chunk.len() as u64), Ordering::Relaxed);
        Ok(chunk)
    }

    /// Downloads a body that must have the length it announced.
    pub(super) async fn collect(&self, name: &str, response: GetResult) -> Result<Bytes> {
        let length = (response.range.end - response.range.start) as usize;
        let mut bytes = Vec::with_capacity(length);
        let mut body = response.into_stream();
        while bytes.len() <= length
            && let Some(chunk) = self.next_chunk(name, &mut body).await?
        {
            bytes.extend_from_slice(&chunk);
        }
        if bytes.len() != length {
            let url = self.url(name);
            return Err(ErrorCode::StorageUnavailable.because(format!("{url}: got {} of {length} bytes", bytes.len())));
        }
        Ok(bytes.into())
    }
}

pub(super) fn is_gzip(response: &GetResult) -> bool {
    response.attributes.get(&Attribute::ContentEncoding).is_some_and(|encoding| encoding.eq_ignore_ascii_case("gzip"))
}

/// Runs `request`, retries included, until `deadline` passes or is cancelled.
pub(crate) async fn until<T>(deadline: &Deadline, request: impl Future<Output = Result<T>>) -> Result<T> {
    let mut request = std::pin::pin!(request);
    loop {
        deadline.check()?;
        if let Ok(outcome) = tokio::time::timeout(deadline.remaining().min(CANCELLATION_POLL), &mut request).await {
            return outcome;
        }
    }
}
