//! A stand-in for Google Cloud Storage's XML API on loopback: ranges, generations, listings, writes and faults.

mod api;
mod http;
mod object;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

pub use self::object::Object;

/// One request, as the log and the fault rules see it.
#[derive(Debug, Clone)]
pub struct Request {
    /// `GET`, `HEAD`, `PUT`, `POST`, `DELETE`, or `LIST` for a listing.
    pub method: String,
    /// `gs://bucket/name`, or `gs://bucket/prefix` for a listing.
    pub url: String,
    /// The bytes of objects in the answer.
    pub bytes: usize,
    pub authorization: Option<String>,
    arrived: Instant,
    answered: Instant,
}

/// What may happen to a request.
#[derive(Debug, Clone)]
pub enum Fault {
    Status(u16),
    /// The connection closes halfway through the body.
    CutBody,
    Delay(Duration),
    /// The object is overwritten just before the request is served.
    Replace(Object),
}

type Rule = Box<dyn FnMut(&Request) -> Option<Fault> + Send>;

#[derive(Default)]
struct State {
    /// By URL.
    objects: BTreeMap<String, Object>,
    /// The parts of multipart uploads, by URL and number.
    parts: BTreeMap<String, BTreeMap<u32, Vec<u8>>>,
    generation: u64,
    log: Vec<Request>,
    rule: Option<Rule>,
    latency: Duration,
    page_size: Option<usize>,
    stopped: bool,
}

impl State {
    fn put(&mut self, url: &str, object: Object) -> u64 {
        self.generation += 1;
        self.objects.insert(url.into(), object.with_generation(self.generation));
        self.generation
    }
}

/// The server. Every bucket exists. It stops when dropped.
pub struct FakeGcs {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Default for FakeGcs {
    fn default() -> Self {
        Self::start()
    }
}

impl FakeGcs {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let fake = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = fake.state.clone();
        thread::spawn(move || {
            for connection in listener.incoming().flatten().take_while(|_| !state.lock().unwrap().stopped) {
                let state = state.clone();
                thread::spawn(move || api::serve(connection, &state));
            }
        });
        fake
    }

    /// The value for `STORAGE_EMULATOR_HOST`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// `pdf-parser ARGS`, with this as its storage.
    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = super::binary::command(args);
        command.env("STORAGE_EMULATOR_HOST", self.url());
        command
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Stores bytes or an [`Object`] at a `gs://` URL, as a new generation.
    pub fn put(&self, url: &str, object: impl Into<Object>) {
        self.state().put(url, object.into());
    }

    pub fn get(&self, url: &str) -> Option<Vec<u8>> {
        self.state().objects.get(url).map(Object::bytes)
    }

    pub fn delete(&self, url: &str) {
        self.state().objects.remove(url);
    }

    /// The URLs that begin with `prefix`, in order.
    pub fn urls(&self, prefix: &str) -> Vec<String> {
        self.state().objects.keys().filter(|url| url.starts_with(prefix)).cloned().collect()
    }

    /// Delays every answer.
    pub fn set_latency(&self, latency: Duration) {
        self.state().latency = latency;
    }

    /// Sets the most names in a page of a listing, which is otherwise 1,000.
    pub fn set_page_size(&self, names: usize) {
        self.state().page_size = Some(names);
    }

    /// Has `rule` choose a fault for each request from now on, in place of any earlier rule.
    pub fn set_faults(&self, rule: impl FnMut(&Request) -> Option<Fault> + Send + 'static) {
        self.state().rule = Some(Box::new(rule));
    }

    /// The requests answered since the last call.
    pub fn take_log(&self) -> Log {
        Log(std::mem::take(&mut self.state().log))
    }
}

impl Drop for FakeGcs {
    fn drop(&mut self) {
        if let Ok(mut state) = self.state.lock() {
            state.stopped = true;
        }
        // Wakes the thread that is waiting to accept.
        let _ = TcpStream::connect(self.address);
    }
}

/// Requests, in the order in which they were answered.
#[derive(Debug)]
pub struct Log(pub Vec<Request>);

impl Log {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|request| request.bytes).sum()
    }

    /// The requests of `method` whose URL begins with `prefix`.
    pub fn count(&self, method: &str, prefix: &str) -> usize {
        self.0.iter().filter(|request| request.method == method && request.url.starts_with(prefix)).count()
    }

    /// The longest chain of requests that each arrived after the one before was answered. Set a latency, so that
    /// requests which are sent together overlap.
    pub fn round_trips(&self) -> usize {
        let mut last_answer = None;
        let waited = |request: &&Request| {
            let follows = last_answer.is_none_or(|answered| request.arrived >= answered);
            if follows {
                last_answer = Some(request.answered);
            }
            follows
        };
        self.0.iter().filter(waited).count()
    }
}
