//! Finds holes: the runs of zeros that a failed copy or a bad disk leaves in a file.
//!
//! Zero is white space to PDF, so what stands around a hole often parses, less the keys or the text that were there.
//! Compressed data needs no such search, since it has a checksum.

use memchr::memmem;

use super::lexer::{Lexer, Token, is_space};

/// A few producers write a zero between tokens, but none writes a run of them.
pub(super) const HOLE: &[u8] = &[0; 3];
/// Text in two-byte codes has zeros of its own.
const HOLE_IN_TEXT: &[u8] = &[0; 8];

/// Whether the syntax of an object has a hole. Its strings may hold any bytes.
#[inline]
pub(super) fn is_in_object(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some() && search(bytes, |_| false)
}

/// Whether a content stream or a CMap has a hole. Zeros at its end are padding.
pub(super) fn is_in_stream(bytes: &[u8]) -> bool {
    let end = bytes.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1);
    has(&bytes[..end], HOLE) && search(&bytes[..end], |string| has(string, HOLE_IN_TEXT))
}

fn has(bytes: &[u8], zeros: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some_and(|first| memmem::find(&bytes[first..], zeros).is_some())
}

#[cold]
fn search(bytes: &[u8], is_in_string: impl Fn(&[u8]) -> bool) -> bool {
    let mut lexer = Lexer::new(bytes);
    loop {
        let start = lexer.position();
        let token = lexer.next();
        let mut read = &bytes[start..lexer.position()];
        match token {
            Some(Token::PlainString(string) | Token::EscapedString(string)) if !is_in_string(string) => {
                read = &read[..read.len().saturating_sub(string.len() + 1)];
            }
            // The data of an inline image, which may seem to end several times.
            Some(Token::Keyword([b'I', b'D', ..])) => {
                let data = lexer.rest();
                let is_end = |&at: &usize| data.get(at + 2).is_none_or(u8::is_ascii_whitespace);
                lexer.skip_bytes(memmem::find_iter(data, b"EI").find(is_end).unwrap_or(data.len()));
            }
            _ => {}
        }
        if has(read, HOLE) || token.is_none() {
            return has(read, HOLE);
        }
    }
}
