//! The skill through every transport, driving the real program.

mod invoke;
mod mcp;
mod operation;
mod pressure;
mod safety;
#[cfg(feature = "ocr")]
mod scans;
mod schemas;
mod upload;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use crate::support::fake_gcs::FakeGcs;
use crate::support::{binary, pdf};

const INVOKE: &str = "/v1/skills/pdf_parser/invoke";
/// Three pages, each of which says its number.
const REPORT: &str = "gs://docs/report.pdf";
/// Only a fault takes this long, however busy the machine is.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running `pdf-parser serve` that may read the bucket `docs` of its own fake storage.
struct Service {
    gcs: FakeGcs,
    child: Child,
    address: SocketAddr,
    log: Arc<Mutex<Vec<String>>>,
    agent: ureq::Agent,
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: String,
}

impl Service {
    fn start(args: &[&str]) -> Self {
        Self::start_with(|command| command.args(args))
    }

    fn start_with(configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let gcs = FakeGcs::start();
        gcs.put(REPORT, numbered_pages(3));
        let mut command = gcs.command(["serve"]);
        let mut child = configure(command.env("PORT", "0").env("GCS_BUCKET_NAME", "docs")).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let first = lines.next().expect("the service says where it listens");
        let announced: Value = serde_json::from_str(&first).expect(&first);
        let port = announced["address"].as_str().unwrap().parse::<SocketAddr>().unwrap().port();
        let log = Arc::new(Mutex::new(vec![first]));
        let lines_so_far = Arc::clone(&log);
        thread::spawn(move || lines.for_each(|line| lines_so_far.lock().unwrap().push(line)));
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_idle_connections(0);
        let agent = config.timeout_global(Some(PATIENCE)).build().into();
        Self { gcs, child, address: ([127, 0, 0, 1], port).into(), log, agent }
    }

    fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (head, mut body) = self.agent.run(request.body(body).unwrap()).unwrap().into_parts();
        let body = body.with_config().read_to_string().unwrap();
        Answer { status: head.status.as_u16(), headers: head.headers, body }
    }

    fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], b"")
    }

    fn invoke(&self, input: Value) -> Answer {
        self.invoke_with(&[], input)
    }

    fn invoke_with(&self, headers: &[(&str, &str)], input: Value) -> Answer {
        self.send("POST", INVOKE, headers, json!({ "input": input }).to_string().as_bytes())
    }

    /// Sends the head of a POST and `body`, which may be less than `length`, and leaves the connection open.
    fn begin(&self, path: &str, length: usize, body: &[u8]) -> TcpStream {
        let mut stream = self.connect();
        let kinds = "Content-Type: application/json\r\nAccept: application/json, text/event-stream";
        let head = format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{kinds}");
        write!(stream, "{head}\r\nContent-Length: {length}\r\n\r\n").unwrap();
        stream.write_all(body).unwrap();
        stream
    }

    fn begin_invoke(&self, input: Value) -> TcpStream {
        let body = json!({ "input": input }).to_string();
        self.begin(INVOKE, body.len(), body.as_bytes())
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The value of a series, such as `errors_total{code="TIMEOUT"}`, or 0 if it is absent.
    fn metric(&self, series: &str) -> f64 {
        let prefix = format!("pdf_parser_{series} ");
        self.get("/metrics").body.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok()).unwrap_or(0.0)
    }

    #[track_caller]
    fn await_metric(&self, series: &str, value: f64) {
        eventually(|| (self.metric(series) == value).then_some(()));
    }

    #[track_caller]
    fn log_line(&self, trace_id: &str) -> Value {
        eventually(|| {
            let log = self.log.lock().unwrap();
            log.iter()
                .map(|line| serde_json::from_str::<Value>(line).unwrap())
                .find(|line| line["trace_id"] == trace_id)
        })
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Answer {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).expect(&self.body)
    }

    /// The output inside a successful envelope.
    #[track_caller]
    fn output(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(self.json()["output"].as_str().unwrap()).unwrap()
    }

    /// Asserts a failure's status and code, and returns its message.
    #[track_caller]
    fn failed(&self, status: u16, code: &str) -> String {
        let envelope = self.json();
        assert_eq!((self.status, envelope["error_code"].as_str()), (status, Some(code)), "{}", self.body);
        assert_eq!((&envelope["status"], &envelope["output"]), (&json!("error"), &json!("")));
        assert_eq!(envelope["metadata"]["retryable"], status >= 503);
        assert_eq!(self.headers.contains_key("retry-after"), status == 503);
        envelope["error_message"].as_str().unwrap().into()
    }
}

#[track_caller]
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

/// All that the service sends until it closes the connection.
fn rest_of(mut stream: TcpStream) -> String {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

fn numbered_pages(count: usize) -> Vec<u8> {
    pdf::pages((1..=count).map(|number| pdf::text(72, 400, &format!("This is \"page\" {number}."))))
}

/// A document with some 4 KB of text on each page.
fn dense_pages(count: usize) -> Vec<u8> {
    let line = "The supplier shall deliver the goods to the place that the buyer names in each order.";
    let mut pdf = pdf::Pdf::new();
    let content = pdf.stream("", (0..50).map(|row| pdf::text(72, 720 - 12 * row, line)).collect::<String>());
    (0..count).for_each(|_| _ = pdf.raw_page(&format!("/Contents {content}")));
    pdf.bytes()
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/cases/{name}.pdf", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The password that opens the case `file-password-right`.
fn right_password() -> String {
    let case = include_str!("../../../fixtures/cases/file-password-right.json");
    serde_json::from_str::<Value>(case).unwrap()["args"][1].as_str().unwrap().into()
}

/// Runs `command` to its end with `input` on stdin.
fn run_with_input(command: &mut Command, input: &str) -> binary::Finished {
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    binary::finish(child)
}
