//! The lines of a manifest, with a view of those to come.

use std::collections::VecDeque;
use std::io::{BufReader, Bytes, Read};

use encoding_rs_io::DecodeReaderBytes;

use crate::source::{Source, io_error};
use crate::{Error, ErrorCode, Result};

const LONGEST_LINE: usize = 1 << 20;

pub(super) struct Lines<'a, R> {
    bytes: Bytes<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    manifest: &'a Source,
    ahead: VecDeque<String>,
    /// How many have been taken.
    pub taken: usize,
    follows_return: bool,
}

impl<'a, R: Read> Lines<'a, R> {
    pub fn new(text: R, manifest: &'a Source) -> Self {
        let bytes = BufReader::new(DecodeReaderBytes::new(text)).bytes();
        Self { bytes, manifest, ahead: VecDeque::new(), taken: 0, follows_return: false }
    }

    /// The next `count` lines, or as many as are left.
    pub fn peek(&mut self, count: usize) -> Result<&[String]> {
        while self.ahead.len() < count
            && let Some(line) = self.read()?
        {
            self.ahead.push_back(line);
        }
        let ahead = self.ahead.make_contiguous();
        Ok(&ahead[..count.min(ahead.len())])
    }

    /// Takes `count` lines that have been peeked at.
    pub fn advance(&mut self, count: usize) {
        self.ahead.drain(..count);
        self.taken += count;
    }

    pub fn refuse(&self, number: usize, problem: &str) -> Error {
        ErrorCode::ValidationError.because(format!("line {number} of the manifest {} {problem}", self.manifest))
    }

    fn read(&mut self) -> Result<Option<String>> {
        let (mut line, number) = (Vec::new(), self.taken + self.ahead.len() + 1);
        loop {
            let byte = self.bytes.next().transpose().map_err(|error| io_error(self.manifest, &error))?;
            let follows_return = std::mem::replace(&mut self.follows_return, byte == Some(b'\r'));
            match byte {
                None if line.is_empty() => return Ok(None),
                Some(b'\n') if follows_return => {}
                None | Some(b'\n' | b'\r') => break,
                Some(byte) if byte != 0 && line.len() < LONGEST_LINE => line.push(byte),
                Some(_) => return Err(self.refuse(number, "is not text: save the list as CSV or plain text, in UTF-8")),
            }
        }
        String::from_utf8(line).map(Some).map_err(|_| self.refuse(number, "is not UTF-8 text: save the list as UTF-8"))
    }
}
