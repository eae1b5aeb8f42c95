//! What the pipeline tells the tally, and the channel between them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Thread};

use super::ledger::{Done, LedgerEntry};
use super::named_source::NamedSource;
use crate::budget::Reservation;
use crate::source::Source;
use crate::{Error, ErrorCode};

/// Waking a thread takes a good part of the time of a short document, so it is done once for this many.
const EVENTS_A_WAKING: usize = 256;

/// An event about a document holds its place in the backlog until it has been taken.
pub(super) enum Event {
    Total(u64),
    Skipped(Option<LedgerEntry>, Reservation),
    Finished(NamedSource, Result<Success, Failure>, Reservation),
    PlanFailed(Error),
}

pub(super) struct Success {
    pub done: Done,
    pub pages: usize,
}

pub(super) struct Failure {
    pub error: Error,
    pub blame: Blame,
    /// Whether it was seen to that no result is left under the document's name.
    pub cleared: bool,
}

#[derive(PartialEq)]
pub(super) enum Blame {
    Document,
    /// Storage would not give the document, or would not take its result.
    Reading,
    Writing,
}

impl Failure {
    pub fn of_document(error: Error) -> Self {
        Self { error, blame: Blame::Document, cleared: false }
    }

    pub fn of_download(error: Error) -> Self {
        let refused =
            matches!(error.code(), ErrorCode::PermissionDenied | ErrorCode::StorageUnavailable | ErrorCode::Timeout);
        Self { error, blame: if refused { Blame::Reading } else { Blame::Document }, cleared: false }
    }

    pub fn of_extraction(error: Error, source: &Source) -> Self {
        let by_storage = matches!(source, Source::Object { .. }) && error.code() != ErrorCode::Timeout;
        if by_storage { Self::of_download(error) } else { Self::of_document(error) }
    }

    pub fn of_result(error: Error) -> Self {
        let blame = if error.code() == ErrorCode::ValidationError { Blame::Document } else { Blame::Writing };
        Self { error, blame, cleared: false }
    }
}

/// A channel to the calling thread, which is to park between looks at it. It is woken for a failure, for many
/// events, and when the last sender has gone.
pub(super) fn channel() -> (Events, Receiver<Event>) {
    let (sender, receiver) = mpsc::channel();
    (Events { sender, alarm: Arc::new(Alarm { reader: thread::current(), sent: AtomicUsize::new(0) }) }, receiver)
}

/// The sending end of a [`channel`].
#[derive(Clone)]
pub(super) struct Events {
    // Dropped before `alarm`, so that the reader wakes to a closed channel.
    sender: Sender<Event>,
    alarm: Arc<Alarm>,
}

struct Alarm {
    reader: Thread,
    sent: AtomicUsize,
}

impl Events {
    pub fn send(&self, event: Event) {
        let is_failure = matches!(event, Event::Finished(_, Err(_), _));
        // The tally listens until every sender has gone.
        let _ = self.sender.send(event);
        if is_failure || (self.alarm.sent.fetch_add(1, Ordering::Relaxed) + 1).is_multiple_of(EVENTS_A_WAKING) {
            self.alarm.reader.unpark();
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.reader.unpark();
    }
}
