//! Where requests wait, in bounded numbers and for a bounded time.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{ErrorCode, Result};

/// Hands out turns at extraction, first come, first served.
pub(crate) struct Queue {
    turns: Arc<Semaphore>,
    concurrency: usize,
    places: Semaphore,
    size: usize,
    timeout: Duration,
}

impl Queue {
    pub fn new(concurrency: usize, size: usize, timeout: Duration) -> Self {
        let [concurrency, size] = [concurrency, size].map(|count| count.min(Semaphore::MAX_PERMITS));
        Self { turns: Arc::new(Semaphore::new(concurrency)), concurrency, places: Semaphore::new(size), size, timeout }
    }

    /// The requests that are waiting.
    pub fn depth(&self) -> usize {
        self.size - self.places.available_permits()
    }

    /// The requests that have a turn.
    pub fn running(&self) -> usize {
        self.concurrency - self.turns.available_permits()
    }

    /// Waits for a turn, which lasts until it is dropped.
    pub async fn turn(&self) -> Result<OwnedSemaphorePermit> {
        Ok(self.wait_for(Arc::clone(&self.turns).acquire_owned()).await?.expect("the semaphore is never closed"))
    }

    /// Waits in the queue for `room`, unless it is there at once.
    pub async fn wait_for<T>(&self, room: impl Future<Output = T>) -> Result<T> {
        let mut room = pin!(room);
        if let Some(room) = room.as_mut().now_or_never() {
            return Ok(room);
        }
        let _place = self.places.try_acquire().map_err(|_| {
            ErrorCode::Overloaded.because(format!("the queue is full at {} requests (--queue-size)", self.size))
        })?;
        tokio::time::timeout(self.timeout, room).await.map_err(|_| {
            let timeout = humantime::format_duration(self.timeout);
            ErrorCode::Overloaded.because(format!("no room after {timeout} in the queue (--queue-timeout)"))
        })
    }
}
