//! Reads request bodies, and cuts off those that are too large or too slow.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio::time::{Instant, timeout_at};

use super::Server;
use crate::limits::REQUEST_BYTES;
use crate::skill::Charge;
use crate::{Error, ErrorCode, Result};

/// A body has to arrive at this many bytes a second, on average.
const SLOWEST_RATE: f64 = 16384.0;

/// Reads a body of JSON.
pub(super) async fn json(server: &Server, body: Body) -> Result<Vec<u8>> {
    REQUEST_BYTES.check(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?;
    let (mut body, mut json) = (Paced::new(body, server.idle_timeout), Vec::new());
    while let Some(data) = body.next().await? {
        REQUEST_BYTES.check(json.len() + data.len())?;
        json.extend_from_slice(&data);
    }
    Ok(json)
}

/// Reads an uploaded document. Until there is room for it, it stays in the caller's hands.
pub(super) async fn upload(server: &Server, body: Body) -> Result<Bytes> {
    let skill = &server.skill;
    let (mut document, mut charge) = (Vec::new(), Charge::default());
    let mut make_room = async |document: &mut Vec<u8>, size: usize| {
        skill.queue.wait_for(skill.uploads.grow(&mut charge, size)).await?;
        document.reserve_exact(size - document.len());
        Ok::<_, Error>(())
    };
    match body.size_hint().exact() {
        Some(size) if size > server.max_upload as u64 => return Err(upload_too_large(server)),
        Some(size) => make_room(&mut document, size as usize).await?,
        None => make_room(&mut document, skill.uploads.small().min(server.max_upload)).await?,
    }
    let mut body = Paced::new(body, server.idle_timeout);
    while let Some(data) = body.next().await? {
        if document.len() + data.len() > server.max_upload {
            return Err(upload_too_large(server));
        }
        if document.len() + data.len() > document.capacity() {
            // One of unknown length takes all that it may need, so that two cannot wait for each other's halves.
            make_room(&mut document, server.max_upload).await?;
            body.restart();
        }
        document.extend_from_slice(&data);
    }
    Ok(Arc::new(charge).attach(document))
}

fn upload_too_large(server: &Server) -> Error {
    ErrorCode::LimitExceeded.because(format!(
        "the upload passed the limit of {} bytes (--max-upload, and at most 8% of --memory); \
         a document in a bucket may be of any size",
        server.max_upload
    ))
}

/// A body in which each byte buys a little more time, up to the idle timeout.
struct Paced {
    body: Body,
    idle_timeout: Duration,
    deadline: Instant,
}

impl Paced {
    fn new(body: Body, idle_timeout: Duration) -> Self {
        Self { body, idle_timeout, deadline: Instant::now() + idle_timeout }
    }

    fn restart(&mut self) {
        self.deadline = Instant::now() + self.idle_timeout;
    }

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let too_slow = |_| ErrorCode::Timeout.because("the request's body arrived too slowly (--idle-timeout)");
        let Some(frame) = timeout_at(self.deadline, self.body.frame()).await.map_err(too_slow)? else {
            return Ok(None);
        };
        let frame = frame.map_err(|_| ErrorCode::ValidationError.because("the request's body is incomplete"))?;
        let data = frame.into_data().unwrap_or_default();
        let earned = Duration::from_secs_f64(data.len() as f64 / SLOWEST_RATE);
        self.deadline = (self.deadline + earned).min(Instant::now() + self.idle_timeout);
        Ok(Some(data))
    }
}
