//! Reads request bodies, and cuts off those that are too large or too slow.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use http_body_util::BodyExt;
use tokio::time::{Instant, timeout_at};

use super::Server;
use crate::budget::Route;
use crate::limits::{Limit, REQUEST_BYTES};
use crate::skill::Skill;
use crate::{ErrorCode, Result};

/// A body has to arrive at this many bytes a second, on average.
const SLOWEST_RATE: f64 = 16384.0;
/// A body this small is covered by what each connection is allowed.
const TRIVIAL: usize = 4 << 10;
/// The first room for a body of unknown length.
const FIRST_ROOM: usize = 16 << 10;

/// Reads a body of JSON.
pub(super) async fn json(server: &Server, body: Body) -> Result<Bytes> {
    read(server, body, REQUEST_BYTES).await
}

/// Reads an uploaded document.
pub(super) async fn upload(server: &Server, body: Body) -> Result<Bytes> {
    let name = "bytes in an upload (--max-upload, and at most 8% of --memory); a document in a bucket may be larger";
    read(server, body, Limit { name, max: server.max_upload }).await
}

/// Until there is room for the body, it stays in the caller's hands.
///
/// A body of unknown length takes room as it arrives, in the express part of the budget. If that runs short, it moves
/// to the main part with all that it may need. So whoever has some of the main part never waits for more.
async fn read(server: &Server, body: Body, limit: Limit) -> Result<Bytes> {
    let Skill { queue, uploads, .. } = &*server.skill;
    let declared = body.size_hint().exact().map(|size| size.try_into().unwrap_or(usize::MAX));
    limit.check(declared.unwrap_or(0))?;
    let claim = match declared {
        Some(..=TRIVIAL) => uploads.claim(0, Route::Either),
        Some(size) => uploads.claim(size, Route::Either),
        None => uploads.claim(FIRST_ROOM, Route::Express),
    };
    let mut room = queue.wait_for(claim).await?;
    // Capacity takes no memory until it is written to, and growing would hold the bytes twice.
    let (mut body, mut bytes) =
        (Paced::new(body, server.idle_timeout), Vec::with_capacity(declared.unwrap_or(limit.max)));
    while let Some(data) = body.next().await? {
        let size = bytes.len() + data.len();
        limit.check(size)?;
        if size > room.bytes().max(TRIVIAL) && !room.try_resize(size, Route::Express) {
            room = queue.wait_for(uploads.claim(limit.max, Route::Main)).await?;
            body.restart();
        }
        bytes.extend_from_slice(&data);
    }
    room.shrink_to(bytes.len());
    Ok(Arc::new(room).attach(bytes))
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
