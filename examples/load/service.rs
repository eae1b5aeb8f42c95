//! The program under test, as a service and as a command.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use crate::Document;

/// The `pdf-parser` that was built with this example.
pub fn program() -> Command {
    let example = env::current_exe().unwrap();
    let mut command = Command::new(example.ancestors().nth(2).unwrap().join("pdf-parser"));
    command.env_clear().stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// How long `command` takes to succeed.
pub fn time(command: &mut Command) -> Duration {
    let started = Instant::now();
    assert!(command.status().expect("the program is built").success(), "{command:?} failed");
    started.elapsed()
}

/// How long one `batch` takes for `copies` of each document.
pub fn batch(documents: &[Document], copies: usize, args: &[&str]) -> Duration {
    let [input, output] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for (index, document) in documents.iter().cycle().take(copies * documents.len()).enumerate() {
        std::os::unix::fs::symlink(&document.path, input.path().join(format!("{index}.pdf"))).unwrap();
    }
    time(program().arg("batch").arg(input.path()).arg("--out").arg(output.path()).args(args))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transport {
    Invoke,
    Upload,
    Mcp,
}

impl Transport {
    pub const ALL: [Self; 3] = [Self::Invoke, Self::Upload, Self::Mcp];
}

/// A `pdf-parser serve` on loopback, with connections that are kept open.
pub struct Service {
    child: Child,
    url: String,
    agent: ureq::Agent,
}

impl Service {
    /// Starts one that may read the files beside `document`.
    pub fn start(document: &Document, args: &[&str]) -> Self {
        let mut command = program();
        command.args(["serve", "--listen", "127.0.0.1:0", "--root"]).arg(document.path.parent().unwrap()).args(args);
        let mut child = command.stderr(Stdio::piped()).spawn().expect("the program is built");
        let (mut log, mut first_line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut first_line).unwrap();
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        let address = serde_json::from_str::<Value>(&first_line).expect(&first_line)["address"].take();
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = config.max_idle_connections(64).max_idle_connections_per_host(64).build().into();
        Self { child, url: format!("http://{}", address.as_str().unwrap()), agent }
    }

    /// Extracts `document` with the skill's `arguments`, reads the whole response, and gives its status.
    pub fn call(&self, transport: Transport, document: &Document, arguments: &Value) -> u16 {
        let post = |path| self.agent.post(format!("{}{path}", self.url));
        let path = percent_encode(&document.path.as_os_str().as_encoded_bytes()[1..], NON_ALPHANUMERIC);
        let mut input = arguments.clone();
        input["file_url"] = format!("file:///{path}").into();
        let response = match transport {
            Transport::Invoke => post("/v1/skills/pdf_parser/invoke").send(json!({ "input": input }).to_string()),
            Transport::Upload => {
                let fields = arguments.as_object().into_iter().flatten();
                let query = fields.map(|(name, value)| (name, value.to_string().replace('"', "")));
                post("/v1/extract").query_pairs(query).send(&document.bytes)
            }
            Transport::Mcp => {
                // Its default size would end most results early.
                if input.get("query").or(input.get("outline")).is_none() {
                    input["max_chars"] = u32::MAX.into();
                }
                let params = json!({ "name": "pdf_parser", "arguments": input });
                let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
                let request = post("/mcp").header("Accept", "application/json, text/event-stream");
                request.content_type("application/json").send(call.to_string())
            }
        };
        let mut response = response.expect("the service answers");
        let body = response.body_mut().with_config().read_to_vec().expect("the response is whole");
        // MCP answers 200 to a failed call too, and a result that was cut short is not the same work.
        let end = &body[body.len().saturating_sub(1024)..];
        let has = |text: &str| memchr::memmem::find(end, text.as_bytes()).is_some();
        match response.status().as_u16() {
            200 if has(r#""isError":true"#) => {
                if has("OVERLOADED") {
                    503
                } else {
                    400
                }
            }
            200 if has("next_page_range") => 206,
            status => status,
        }
    }

    /// A connection on which `bytes` have been sent, and nothing more unless its holder does.
    pub fn begin(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).expect("the service listens");
        _ = stream.write_all(bytes);
        stream
    }

    /// A size that the kernel reports, such as `VmRSS`.
    pub fn mebibytes(&self, name: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let size = status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().nth(1)).unwrap();
        size.parse::<f64>().unwrap() / 1024.0
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
