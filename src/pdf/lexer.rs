//! Splits PDF syntax into tokens. File objects, content streams and CMaps all go through this one loop.

mod escapes;
mod number;
pub mod plain;

use self::escapes::unescape_string;
pub use self::escapes::{decode_hex, unescape_name};
use crate::bytewise::{Octet, length_before};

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
    /// The value of an integer or a real.
    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Integer(value) => Some(value as f64),
            Self::Real(value) => Some(value),
            _ => None,
        }
    }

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
    Space,
    /// A regular byte with which a number begins.
    Numeric,
    Regular,
    Delimiter,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Regular; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            0 | b'\t' | b'\n' | 0x0c | b'\r' | b' ' => Class::Space,
            b'0'..=b'9' | b'-' | b'+' | b'.' => Class::Numeric,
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
    matches!(CLASSES[usize::from(byte)], Class::Numeric | Class::Regular)
}

/// An iterator over the tokens of a slice. It never fails: whatever fits nothing else is a keyword.
#[derive(Debug, Clone)]
pub struct Lexer<'a> {
    bytes: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let (&first, after) = self.rest.split_first()?;
            let class = CLASSES[usize::from(first)];
            if class == Class::Space {
                self.rest = after;
                continue;
            }
            if class == Class::Numeric {
                let (token, length) = number::read(self.rest);
                self.skip_bytes(length);
                return Some(token);
            }
            if class == Class::Regular {
                return Some(Token::Keyword(self.word(1)));
            }
            let start = std::mem::replace(&mut self.rest, after);
            return Some(match first {
                b'/' => Token::Name(self.word(0)),
                b'(' => self.literal_string(),
                b'[' => Token::ArrayStart,
                b']' => Token::ArrayEnd,
                b'<' if self.eat(b'<') => Token::DictStart,
                b'<' => Token::HexString(self.hex_string()),
                b'>' if self.eat(b'>') => Token::DictEnd,
                b'%' => {
                    self.skip_bytes(length_before(after, |octet| octet.equal_to(b'\n') | octet.equal_to(b'\r')));
                    continue;
                }
                _ => Token::Keyword(&start[..1]),
            });
        }
    }
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, rest: bytes }
    }

    /// The offset just past the last token.
    #[inline]
    pub fn position(&self) -> usize {
        self.bytes.len() - self.rest.len()
    }

    #[inline]
    pub fn seek(&mut self, position: usize) {
        self.rest = self.bytes.get(position..).unwrap_or_default();
    }

    #[inline]
    pub fn skip_bytes(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }

    /// The bytes that have not been read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Moves past `byte` if it is next.
    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|after| self.rest = after).is_some()
    }

    /// Reads a literal string whose `(` has been read, if it has no escapes or brackets.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a [u8]> {
        let is_special = |octet: Octet| octet.equal_to(b')') | octet.equal_to(b'(') | octet.equal_to(b'\\');
        let (bytes, [b')', after @ ..]) = self.rest.split_at_checked(length_before(self.rest, is_special))? else {
            return None;
        };
        self.rest = after;
        Some(bytes)
    }

    /// Reads the digits of a hexadecimal string whose `<` has been read.
    #[inline(always)]
    fn hex_string(&mut self) -> &'a [u8] {
        let digits = &self.rest[..length_before(self.rest, |octet| octet.equal_to(b'>'))];
        self.skip_bytes(digits.len() + 1);
        digits
    }

    /// Reads a name or a keyword, of which `known` bytes have been looked at.
    #[inline(always)]
    fn word(&mut self, known: usize) -> &'a [u8] {
        let mut length = known;
        while self.rest.get(length).is_some_and(|&byte| is_regular(byte)) {
            length += 1;
        }
        self.rest.split_off(..length).unwrap_or_default()
    }

    #[inline(always)]
    fn literal_string(&mut self) -> Token<'a> {
        if let Some(bytes) = self.plain_string() {
            return Token::PlainString(bytes);
        }
        let (mut depth, mut escaped, mut end) = (1_usize, false, 0);
        while let Some(&byte) = self.rest.get(end) {
            match byte {
                b')' if depth == 1 => break,
                b')' => depth -= 1,
                b'(' => depth += 1,
                b'\\' => (escaped, end) = (true, end + 1),
                _ => {}
            }
            end += 1;
        }
        let raw = self.rest.get(..end).unwrap_or(self.rest);
        self.skip_bytes(end + 1);
        if escaped { Token::EscapedString(raw) } else { Token::PlainString(raw) }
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
