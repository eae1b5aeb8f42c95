//! Bounds how many requests wait, and for how long.

use std::time::Duration;

use futures_util::FutureExt;

use crate::budget::{Budget, Claim, Reservation};
use crate::{ErrorCode, Result};

/// The operator's limits on waiting, whatever a request waits for.
pub(crate) struct Queue {
    places: Budget,
    timeout: Duration,
}

impl Queue {
    pub fn new(size: usize, timeout: Duration) -> Self {
        Self { places: Budget::in_order(size), timeout }
    }

    /// The requests that are waiting.
    pub fn depth(&self) -> usize {
        self.places.in_use()
    }

    /// Waits in the queue for `claim`, unless it is granted at once.
    pub async fn wait_for(&self, mut claim: Claim<'_>) -> Result<Reservation> {
        if let Some(reservation) = (&mut claim).now_or_never() {
            return Ok(reservation);
        }
        let _place = self.places.try_reserve(1).ok_or_else(|| {
            let size = self.places.total();
            ErrorCode::Overloaded.because(format!("the queue is full at {size} requests (--queue-size)"))
        })?;
        tokio::time::timeout(self.timeout, claim).await.map_err(|_| {
            let timeout = humantime::format_duration(self.timeout);
            ErrorCode::Overloaded.because(format!("no room after {timeout} in the queue (--queue-timeout)"))
        })
    }
}
