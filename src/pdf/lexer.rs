//! Splits PDF syntax into tokens. File objects, content streams and CMaps all go through this one loop.

mod escapes;
mod number;

use self::escapes::unescape_string;
pub use self::escapes::{decode_hex, hex_byte, unescape_name};
use crate::bytewise::length_before;

/// One token. Names and strings borrow their bytes as written, so that a token nobody looks at costs nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Integer(i64),
    Real(f64),
    /// Without its slash. See [`unescape_name`].
    Name(&'a [u8]),
    /// A literal string with no escapes: its bytes are its value.
    PlainString(&'a [u8]),
    /// A literal string for [`unescape_string`].
    EscapedString(&'a [u8]),
    /// The digits between `<` and `>`, for [`decode_hex`].
    HexString(&'a [u8]),
    ArrayStart,
    ArrayEnd,
    DictStart,
    DictEnd,
    /// An operator, a word such as `obj` or `true`, or a stray delimiter.
    Keyword(&'a [u8]),
}

impl<'a> Token<'a> {
    /// The value of a string token, decoded into `buffer` only if it has to be.
    #[inline(always)]
    pub fn string<'b>(self, buffer: &'b mut Vec<u8>) -> Option<&'b [u8]>
    where
        'a: 'b,
    {
        buffer.clear();
        match self {
            Self::PlainString(bytes) => return Some(bytes),
            Self::EscapedString(raw) => unescape_string(raw, buffer),
            Self::HexString(digits) => decode_hex(digits, buffer),
            _ => return None,
        }
        Some(buffer)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Regular,
    Space,
    Delimiter,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Regular; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            0 | b'\t' | b'\n' | 0x0c | b'\r' | b' ' => Class::Space,
            b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%' => Class::Delimiter,
            _ => Class::Regular,
        };
        byte += 1;
    }
    classes
};

/// Whether `byte` is white space to PDF.
#[inline]
pub fn is_space(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == Class::Space
}

/// Whether `byte` can be part of a name or a keyword.
#[inline]
pub fn is_regular(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == Class::Regular
}

/// An iterator over the tokens of a slice. It never fails: whatever fits nothing else is a keyword.
#[derive(Debug, Clone)]
pub struct Lexer<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let (mut start, mut first) = (self.position, *self.bytes.get(self.position)?);
            while is_space(first) {
                start += 1;
                let Some(&next) = self.bytes.get(start) else {
                    self.position = start;
                    return None;
                };
                first = next;
            }
            self.position = start + 1;
            if matches!(first, b'0'..=b'9' | b'-' | b'+' | b'.') {
                let (token, length) = number::read(&self.bytes[start..]);
                self.position = start + length;
                return Some(token);
            }
            return Some(match first {
                b'/' => Token::Name(self.word(start + 1)),
                b'(' => self.literal_string(),
                b'[' => Token::ArrayStart,
                b']' => Token::ArrayEnd,
                b'<' if self.eat(b'<') => Token::DictStart,
                b'<' => self.hex_string(),
                b'>' if self.eat(b'>') => Token::DictEnd,
                b'%' => {
                    self.position += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
                    continue;
                }
                b')' | b'>' | b'{' | b'}' => Token::Keyword(&self.bytes[start..self.position]),
                _ => Token::Keyword(self.word(start)),
            });
        }
    }
}

impl<'a> Lexer<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The offset just past the last token.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn seek(&mut self, position: usize) {
        self.position = position.min(self.bytes.len());
    }

    pub fn skip_bytes(&mut self, count: usize) {
        self.seek(self.position.saturating_add(count));
    }

    /// The bytes that have not been read.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.bytes.get(self.position) == Some(&byte);
        self.position += usize::from(found);
        found
    }

    #[inline(always)]
    fn word(&mut self, start: usize) -> &'a [u8] {
        while self.bytes.get(self.position).is_some_and(|&byte| is_regular(byte)) {
            self.position += 1;
        }
        &self.bytes[start..self.position]
    }

    #[inline(always)]
    fn literal_string(&mut self) -> Token<'a> {
        let (start, rest) = (self.position, self.rest());
        let plain = length_before(rest, |octet| octet.equal_to(b')') | octet.equal_to(b'(') | octet.equal_to(b'\\'));
        if let Some((bytes, [b')', ..])) = rest.split_at_checked(plain) {
            self.position += plain + 1;
            return Token::PlainString(bytes);
        }
        let (mut depth, mut escaped) = (1_usize, false);
        let mut end = start + plain;
        while let Some(&byte) = self.bytes.get(end) {
            match byte {
                b')' if depth == 1 => break,
                b')' => depth -= 1,
                b'(' => depth += 1,
                b'\\' => (escaped, end) = (true, end + 1),
                _ => {}
            }
            end += 1;
        }
        let raw = &self.bytes[start..end.min(self.bytes.len())];
        self.seek(end + 1);
        if escaped { Token::EscapedString(raw) } else { Token::PlainString(raw) }
    }

    #[inline(always)]
    fn hex_string(&mut self) -> Token<'a> {
        let rest = self.rest();
        let length = length_before(rest, |octet| octet.equal_to(b'>'));
        self.seek(self.position + length + 1);
        Token::HexString(&rest[..length])
    }
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    fn tokens(text: &str) -> Vec<Token<'_>> {
        Lexer::new(text.as_bytes()).collect()
    }

    fn string(text: &str) -> Vec<u8> {
        tokens(text)[0].string(&mut Vec::new()).unwrap().to_vec()
    }

    #[test]
    fn numbers() {
        assert_eq!(tokens("12 -3 +.5 4. --2.25"), [Integer(12), Integer(-3), Real(0.5), Real(4.0), Real(-2.25)]);
        assert_eq!(tokens("1e2 -2.5E-1 7endobj"), [Real(100.0), Real(-0.25), Integer(7), Keyword(b"endobj")]);
        assert_eq!(tokens("-0.500000000000000000000001 0Td"), [Real(-0.5), Integer(0), Keyword(b"Td")]);
    }

    #[test]
    fn delimiters_and_comments() {
        assert_eq!(
            tokens("<</A[(5%)]>>% note\rTj"),
            [DictStart, Name(b"A"), ArrayStart, PlainString(b"5%"), ArrayEnd, DictEnd, Keyword(b"Tj")]
        );
    }

    #[test]
    fn strings_and_names() {
        assert_eq!(string(r"(a(b)\)\101\7\n\q)"), b"a(b))A\x07\nq");
        assert_eq!(string("(split\\\r\nline)"), b"splitline");
        assert_eq!(string("<41 4a5>"), b"AJP");
        assert_eq!(string(r"(cut\"), b"cut");
        assert_eq!(&*unescape_name(b"A#20B#"), b"A B#");
    }
}
