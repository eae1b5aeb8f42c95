//! Stops work that has run out of time or is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::{ErrorCode, Result};

/// When the work on one document must end. Clones share their cancellation and extension.
#[derive(Debug, Clone)]
pub struct Deadline {
    started: Instant,
    timeout: Duration,
    changes: Arc<Changes>,
    /// The deadline of which this is a part, and how long before it this one falls.
    whole: Option<(Arc<Self>, Duration)>,
    cancellation: Option<Cancellation>,
}

/// Stops extractions from another thread. Clones share their state.
///
/// Put a clone in the [`Selection`](crate::Selection) of each. Once it is cancelled, they fail within moments, with
/// [`ErrorCode::Timeout`].
///
/// ```
/// use pdf_parser::{Cancellation, Extractor, Options, Resources, Selection, Source};
///
/// let cancellation = Cancellation::default();
/// let selection = Selection::default().with_cancellation(cancellation.clone());
/// let work = std::thread::spawn(move || {
///     let source = Source::parse("fixtures/annual-report.pdf")?;
///     Extractor::new(Resources::default())?.extract(&source, &selection, Options::default())
/// });
/// cancellation.cancel();
/// match work.join().unwrap() {
///     Ok(_) => println!("it had finished already"),
///     Err(error) => assert_eq!(error.message(), "the work was cancelled"),
/// }
/// ```
#[derive(Debug, Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Stops all the work that has it, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Debug, Default)]
struct Changes {
    cancelled: AtomicBool,
    added_microseconds: AtomicU64,
}

impl Deadline {
    /// A deadline that falls `timeout` from now.
    pub fn after(timeout: Duration) -> Self {
        Self { started: Instant::now(), timeout, changes: Arc::default(), whole: None, cancellation: None }
    }

    /// This deadline, which also falls when a caller's `cancellation` is used.
    pub(crate) fn or_at(self, cancellation: Option<&Cancellation>) -> Self {
        Self { cancellation: cancellation.cloned(), ..self }
    }

    /// A deadline that falls `margin` before this one, and can be cancelled by itself.
    pub(crate) fn part(&self, margin: Duration) -> Self {
        Self { whole: Some((Arc::new(self.clone()), margin)), ..Self::after(self.timeout) }
    }

    /// Makes up for `time` that does not count.
    pub(crate) fn extend(&self, time: Duration) {
        self.changes.added_microseconds.fetch_add(time.as_micros() as u64, Ordering::Relaxed);
    }

    /// Makes the work stop at its next check.
    pub fn cancel(&self) {
        self.changes.cancelled.store(true, Ordering::Relaxed);
    }

    /// The time that is left.
    pub fn remaining(&self) -> Duration {
        let added = Duration::from_micros(self.changes.added_microseconds.load(Ordering::Relaxed));
        match &self.whole {
            Some((whole, margin)) => whole.remaining().saturating_sub(*margin),
            None => self.timeout.saturating_add(added).saturating_sub(self.started.elapsed()),
        }
    }

    /// How long a thread may sleep before it must look for a cancellation again.
    pub fn until_next_check(&self) -> Duration {
        self.remaining().min(Duration::from_millis(50))
    }

    /// Fails with `TIMEOUT` once the time is up or the work is cancelled.
    pub fn check(&self) -> Result<()> {
        self.whole.iter().try_for_each(|(whole, _)| whole.check())?;
        if self.changes.cancelled.load(Ordering::Relaxed) || self.cancellation.iter().any(Cancellation::is_cancelled) {
            Err(ErrorCode::Timeout.because("the work was cancelled"))
        } else if self.remaining().is_zero() {
            let timeout = humantime::format_duration(self.timeout);
            Err(ErrorCode::Timeout.because(format!("not finished within the timeout of {timeout}")))
        } else {
            Ok(())
        }
    }
}
