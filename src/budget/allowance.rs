//! What one piece of work may spend.

use std::any::Any;
use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytesize::ByteSize;

use super::lock;
use crate::deadline::Deadline;
use crate::{Error, ErrorCode, Result, limits};

/// What the work on one page, or on opening one document, may still spend: memory and time. Clones share it.
#[derive(Debug, Clone)]
pub struct Allowance(Arc<Account>);

#[derive(Debug)]
struct Account {
    limit: usize,
    used: AtomicUsize,
    /// Whether a larger allowance can be had by starting again.
    provisional: AtomicBool,
    outgrown: AtomicBool,
    deadline: Deadline,
    /// How many more bytes may be parsed or decoded.
    unread: AtomicUsize,
    kept: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    /// The part of `used` that is spent on `kept`.
    kept_bytes: AtomicUsize,
    /// The part of `used` that outlasts a reset.
    set_aside: AtomicUsize,
}

thread_local! {
    static CURRENT: RefCell<Option<Allowance>> = const { RefCell::new(None) };
}

impl Default for Allowance {
    /// An allowance with no bound on memory, and no deadline.
    fn default() -> Self {
        Self::new(usize::MAX, &Deadline::after(Duration::MAX))
    }
}

impl Allowance {
    /// The most that the work can get: to pass it is `LIMIT_EXCEEDED`.
    pub fn new(bytes: usize, deadline: &Deadline) -> Self {
        Self(Arc::new(Account {
            limit: bytes,
            used: AtomicUsize::new(0),
            provisional: AtomicBool::new(false),
            outgrown: AtomicBool::new(false),
            deadline: deadline.clone(),
            unread: AtomicUsize::new(limits::READ_BYTES.max),
            kept: Mutex::default(),
            kept_bytes: AtomicUsize::new(0),
            set_aside: AtomicUsize::new(0),
        }))
    }

    /// A first offer: to pass it is an error that nothing recovers from, so that the work ends and can start again.
    pub(crate) fn provisional(bytes: usize, deadline: &Deadline) -> Self {
        let allowance = Self::new(bytes, deadline);
        allowance.0.provisional.store(true, Relaxed);
        allowance
    }

    /// Makes a provisional allowance final, once the work can no longer start again.
    pub(crate) fn settle(&self) {
        self.0.provisional.store(false, Relaxed);
    }

    /// Accounts for `bytes` that are about to be allocated for this page. Call it per buffer growth, not per item.
    pub fn take(&self, bytes: usize) -> Result<()> {
        let fits = |used: usize| used.checked_add(bytes).filter(|&total| total <= self.0.limit);
        self.0.used.fetch_update(Relaxed, Relaxed, fits).map(drop).map_err(|_| self.refuse())
    }

    /// Accounts for `bytes` that were taken and have been freed.
    pub fn give_back(&self, bytes: usize) {
        _ = self.0.used.fetch_update(Relaxed, Relaxed, |used| Some(used.saturating_sub(bytes)));
    }

    /// Fails once the document's deadline has passed. Call it now and then in any loop that a file can make long.
    pub fn check_deadline(&self) -> Result<()> {
        self.0.deadline.check()
    }

    /// Accounts for the time that parsing or decoding `bytes` takes: a small file can name one large stream many times.
    pub(crate) fn count_read(&self, bytes: usize) -> Result<()> {
        let before = self.0.unread.update(Relaxed, Relaxed, |unread| unread.saturating_sub(bytes));
        if before > bytes { Ok(()) } else { Err(limits::READ_BYTES.exceeded()) }
    }

    /// Lets the work read `bytes` more than one page may.
    pub(crate) fn allow_reading(&self, bytes: usize) {
        self.0.unread.update(Relaxed, Relaxed, |unread| unread.saturating_add(bytes));
    }

    pub(crate) fn limit(&self) -> usize {
        self.0.limit
    }

    pub(crate) fn used(&self) -> usize {
        self.0.used.load(Relaxed)
    }

    /// Whether a provisional allowance has refused anything, which makes the work's result void.
    pub(crate) fn is_outgrown(&self) -> bool {
        self.0.outgrown.load(Relaxed)
    }

    /// Keeps `value`, for which `bytes` have been taken, as long as the work lasts.
    pub(crate) fn keep(&self, value: Arc<dyn Any + Send + Sync>, bytes: usize) {
        lock(&self.0.kept).push(value);
        self.0.kept_bytes.fetch_add(bytes, Relaxed);
    }

    /// Takes `bytes` for good: those of the file itself, when it was decoded from another.
    pub(crate) fn set_aside(&self, bytes: usize) -> Result<()> {
        self.take(bytes).map(|()| _ = self.0.set_aside.fetch_add(bytes, Relaxed))
    }

    /// Gives back everything else, for work that starts again from nothing.
    pub(crate) fn reset(&self) {
        lock(&self.0.kept).clear();
        self.0.kept_bytes.store(0, Relaxed);
        self.0.used.store(self.0.set_aside.load(Relaxed), Relaxed);
    }

    /// Runs `work`, which frees all that it takes and does not [`Allowance::keep`].
    pub(crate) fn lend<T>(&self, work: impl FnOnce() -> T) -> T {
        let passing = || self.used().saturating_sub(self.0.kept_bytes.load(Relaxed));
        let before = passing();
        let result = work();
        self.give_back(passing().saturating_sub(before));
        result
    }

    /// Runs `work` with this as the thread's [`Allowance::current`].
    pub(crate) fn cover<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Allowance>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }

    /// The allowance that pays for the objects which this thread parses. Any look into a dictionary may parse one,
    /// so it is not handed down from call to call.
    pub(crate) fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    #[cold]
    fn refuse(&self) -> Error {
        if self.0.provisional.load(Relaxed) {
            self.0.outgrown.store(true, Relaxed);
            return ErrorCode::Overloaded.because("the work must start again with more memory");
        }
        let limit = ByteSize(self.0.limit as u64);
        ErrorCode::LimitExceeded.because(format!("passed the limit of {limit} of working memory; raise --memory"))
    }
}
