//! Stops work that has run out of time or is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{ErrorCode, Result};

/// When the work on one document must end. Clones share their cancellation.
#[derive(Debug, Clone)]
pub struct Deadline {
    started: Instant,
    timeout: Duration,
    cancelled: Arc<AtomicBool>,
}

impl Deadline {
    /// A deadline that falls `timeout` from now.
    pub fn after(timeout: Duration) -> Self {
        Self { started: Instant::now(), timeout, cancelled: Arc::default() }
    }

    /// Makes the work stop at its next check.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// The time that is left.
    pub fn remaining(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    /// How long a thread may sleep before it must look for a cancellation again.
    pub fn until_next_check(&self) -> Duration {
        self.remaining().min(Duration::from_millis(50))
    }

    /// Fails with `TIMEOUT` once the time is up or the work is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(ErrorCode::Timeout.because("the work was cancelled"))
        } else if self.remaining().is_zero() {
            let timeout = humantime::format_duration(self.timeout);
            Err(ErrorCode::Timeout.because(format!("not finished within the timeout of {timeout}")))
        } else {
            Ok(())
        }
    }
}
