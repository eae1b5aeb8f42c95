//! Just enough HTTP/1.1, written by hand so that an answer can be cut short or malformed.

use std::collections::HashMap;
use std::io::{self, BufRead, Write};

pub struct Incoming {
    pub method: String,
    /// Decoded, without its first slash.
    pub path: String,
    pub query: HashMap<String, String>,
    /// Names in lower case.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Incoming {
    /// `None` once the client has gone.
    pub fn read(connection: &mut impl BufRead) -> Option<Self> {
        let mut lines = connection.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let (method, rest) = first.split_once(" /")?;
        let target = rest.rsplit_once(' ')?.0;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let query = query.split('&').filter_map(|pair| pair.split_once('='));
        let query = query.map(|(key, value)| (key.into(), decode(&value.replace('+', " ")))).collect();
        let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()));
        let headers: HashMap<String, String> = lines.filter_map(header).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        connection.read_exact(&mut body).ok()?;
        Some(Self { method: method.into(), path: decode(path), query, headers, body })
    }
}

fn decode(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap());
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

#[derive(Default)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
    pub chunked: bool,
}

impl Answer {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, body: body.into(), ..Self::default() }
    }

    /// Sends the head and the first `length` bytes of the body.
    pub fn write(&self, length: usize, connection: &mut impl Write) -> io::Result<()> {
        let mut head = format!("HTTP/1.1 {} Fake\r\n", self.status);
        head.extend(self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        let total = self.body.len();
        head += &match self.chunked {
            true if length > 0 => format!("Transfer-Encoding: chunked\r\n\r\n{total:x}\r\n"),
            _ => format!("Content-Length: {total}\r\n\r\n"),
        };
        connection.write_all(head.as_bytes())?;
        connection.write_all(&self.body[..length])?;
        connection.write_all(if self.chunked && length == total { b"\r\n0\r\n\r\n" } else { b"" })
    }
}
