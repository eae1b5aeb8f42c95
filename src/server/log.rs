//! One JSON object a line on stderr, as Cloud Logging reads it.
//!
//! Libraries' own logs are left out, since they may quote a request and so its password.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde_json::{Value, json};

use crate::skill::Trace;

/// Lines past this many are dropped, and counted, so that a stderr which nobody reads cannot stop the service.
const BACKLOG: usize = 1024;

/// How much a line matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Severity {
    Info,
    Warning,
    Error,
}

enum Message {
    Line(String),
    /// Its receiver wakes once all earlier lines are written.
    Flush(mpsc::Sender<()>),
}

/// Sends lines to the thread that writes them.
#[derive(Clone)]
pub(crate) struct Log {
    level: Severity,
    /// The Google Cloud project whose traces the lines link to.
    project: Option<Arc<str>>,
    messages: mpsc::SyncSender<Message>,
    dropped: Arc<AtomicUsize>,
}

impl Log {
    /// Starts the log of this process, which also takes over its panic messages: those may quote a document.
    pub fn start(level: Severity, project: Option<&str>) -> Self {
        let (messages, received) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || {
            for message in received {
                match message {
                    Message::Line(line) => _ = io::stderr().write_all(line.as_bytes()),
                    Message::Flush(done) => _ = done.send(()),
                }
            }
        });
        let project = project.map(str::trim).filter(|project| !project.is_empty()).map(Arc::from);
        let log = Self { level, project, messages, dropped: Arc::default() };
        let for_panics = log.clone();
        std::panic::set_hook(Box::new(move |panic| {
            let location = panic.location().map(ToString::to_string);
            for_panics.write(Severity::Error, "panicked", None, json!({ "location": location }));
        }));
        log
    }

    /// Writes a line with `fields`, an object, unless it is below the level.
    pub fn write(&self, severity: Severity, message: &str, trace: Option<&Trace>, fields: Value) {
        if severity >= self.level {
            self.always(severity, message, trace, fields);
        }
    }

    /// Writes a line at any level.
    pub fn always(&self, severity: Severity, message: &str, trace: Option<&Trace>, fields: Value) {
        let dropped = self.dropped.swap(0, Ordering::Relaxed);
        let mut line = json!({
            "severity": severity,
            "time": humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            "message": message,
            "trace_id": trace.map(|trace| &trace.id),
            "logging.googleapis.com/trace":
                self.project.as_ref().zip(trace).map(|(project, trace)| format!("projects/{project}/traces/{}", trace.id)),
            "lines_dropped": (dropped > 0).then_some(dropped),
        });
        if let (Value::Object(line), Value::Object(fields)) = (&mut line, fields) {
            line.extend(fields);
            line.retain(|_, value| !value.is_null());
        }
        if self.messages.try_send(Message::Line(format!("{line}\n"))).is_err() {
            self.dropped.fetch_add(dropped + 1, Ordering::Relaxed);
        }
    }

    /// Gives the lines that wait a moment to be written.
    pub fn flush(&self) {
        let (done, finished) = mpsc::channel();
        if self.messages.try_send(Message::Flush(done)).is_ok() {
            _ = finished.recv_timeout(Duration::from_secs(2));
        }
    }
}
