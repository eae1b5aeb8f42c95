//! Splits PDF syntax into tokens. File objects, content streams and CMaps all go through this one loop.

use std::borrow::Cow;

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
                return Some(self.number(start));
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
    fn number(&mut self, start: usize) -> Token<'a> {
        let rest = &self.bytes[start..];
        if let Some(window) = rest.first_chunk()
            && let Some((token, length)) = plain_number(window)
        {
            self.position = start + length;
            return token;
        }
        let (token, length) = any_number(rest);
        self.position = start + length;
        token
    }

    #[inline(always)]
    fn literal_string(&mut self) -> Token<'a> {
        let start = self.position;
        let (mut depth, mut escaped) = (1_usize, false);
        let mut end = start;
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
        let length = rest.iter().position(|&byte| byte == b'>').unwrap_or(rest.len());
        self.skip_bytes(length + 1);
        Token::HexString(&rest[..length])
    }
}

/// The most digits on either side of the point that [`plain_number`] reads.
const PLAIN_DIGITS: usize = 9;

/// The number that `bytes` begin with and its length, if it is written in the usual way. Since they are more than
/// enough, no index needs a check.
#[inline(always)]
fn plain_number(bytes: &[u8; 2 * PLAIN_DIGITS + 4]) -> Option<(Token<'static>, usize)> {
    const POWERS_OF_TEN: [f64; PLAIN_DIGITS + 1] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    let mut value = 0;
    let is_odd_end = |byte: u8| ENDS_NO_NUMBER[usize::from(byte)];
    let sign = usize::from(bytes[0] == b'-');
    let point = sign + add_digits(&bytes[sign..], &mut value);
    if bytes[point] != b'.' {
        return (!is_odd_end(bytes[point])).then_some((Token::Integer(if sign == 0 { value } else { -value }), point));
    }
    let decimals = add_digits(&bytes[point + 1..], &mut value);
    let length = point + 1 + decimals;
    let value = if sign == 0 { value } else { -value };
    (!is_odd_end(bytes[length])).then(|| (Token::Real(value as f64 / POWERS_OF_TEN[decimals]), length))
}

/// Appends the digits that `bytes` begin with to `value`, and returns how many it took.
#[inline(always)]
fn add_digits(bytes: &[u8], value: &mut i64) -> usize {
    for (count, byte) in bytes[..PLAIN_DIGITS].iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..=9 => *value = *value * 10 + i64::from(digit),
            _ => return count,
        }
    }
    PLAIN_DIGITS
}

/// The bytes that may be more of a number.
static ENDS_NO_NUMBER: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'0'..=b'9' | b'-' | b'+' | b'e' | b'E');
        byte += 1;
    }
    table
};

/// The number that `bytes` begin with, and its length.
#[cold]
fn any_number(bytes: &[u8]) -> (Token<'static>, usize) {
    let past = |from: usize, is_wanted: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| is_wanted(byte)).count()
    };
    // Some producers double the sign.
    let start = past(0, |byte| matches!(byte, b'-' | b'+'));
    let point = past(start, u8::is_ascii_digit);
    let mut end = if bytes.get(point) == Some(&b'.') { past(point + 1, u8::is_ascii_digit) } else { point };
    // PDF has no exponents, but some producers print `6.1e-17` all the same.
    if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] = bytes[end..] {
        end = past(end + 2, u8::is_ascii_digit);
    }
    let text = str::from_utf8(&bytes[start..end]).unwrap_or_default();
    let sign = if bytes[0] == b'-' { -1 } else { 1 };
    let token = match text.parse::<i64>() {
        Ok(value) => Token::Integer(sign * value),
        Err(_) if text.is_empty() => Token::Integer(0),
        Err(_) => Token::Real(sign as f64 * text.parse().unwrap_or(0.0)),
    };
    (token, end)
}

static HEX_VALUES: [u8; 256] = {
    let mut values = [u8::MAX; 256];
    let mut byte = 0;
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

#[inline]
fn hex_value(digit: u8) -> Option<u8> {
    Some(HEX_VALUES[usize::from(digit)]).filter(|&value| value < 16)
}

/// The byte that two hexadecimal digits spell.
#[inline(always)]
pub fn hex_byte(high: u8, low: u8) -> Option<u8> {
    let (high, low) = (HEX_VALUES[usize::from(high)], HEX_VALUES[usize::from(low)]);
    (high | low < 16).then_some(high << 4 | low)
}

/// Appends the bytes that `digits` spell. Other characters are skipped, and an odd last digit is followed by 0.
#[inline(always)]
pub fn decode_hex(mut digits: &[u8], out: &mut Vec<u8>) {
    while let [high, low, rest @ ..] = digits
        && let Some(byte) = hex_byte(*high, *low)
    {
        out.push(byte);
        digits = rest;
    }
    if !digits.is_empty() {
        decode_untidy_hex(digits, out);
    }
}

fn decode_untidy_hex(digits: &[u8], out: &mut Vec<u8>) {
    let mut values = digits.iter().filter_map(|&digit| hex_value(digit));
    while let Some(high) = values.next() {
        out.push(high << 4 | values.next().unwrap_or(0));
    }
}

/// Appends the value of a literal string.
pub fn unescape_string(raw: &[u8], out: &mut Vec<u8>) {
    let mut bytes = raw.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            out.push(byte);
            continue;
        }
        match bytes.next() {
            Some(b'n') => out.push(b'\n'),
            Some(b'r') => out.push(b'\r'),
            Some(b't') => out.push(b'\t'),
            Some(b'b') => out.push(0x08),
            Some(b'f') => out.push(0x0c),
            Some(first @ b'0'..=b'7') => {
                let more = std::iter::from_fn(|| bytes.next_if(|digit| (b'0'..=b'7').contains(digit))).take(2);
                out.push(more.fold(first - b'0', |value, digit| value << 3 | (digit - b'0')));
            }
            Some(b'\r') => _ = bytes.next_if_eq(&b'\n'),
            Some(b'\n') | None => {}
            Some(other) => out.push(other),
        }
    }
}

/// The value of a name, with each `#xx` replaced.
#[inline]
pub fn unescape_name(raw: &[u8]) -> Cow<'_, [u8]> {
    if !raw.contains(&b'#') {
        return Cow::Borrowed(raw);
    }
    let mut name = Vec::with_capacity(raw.len());
    let mut rest = raw;
    while let [byte, after @ ..] = rest {
        rest = after;
        if let (b'#', [high, low, after @ ..]) = (byte, after)
            && let Some(escaped) = hex_byte(*high, *low)
        {
            name.push(escaped);
            rest = after;
        } else {
            name.push(*byte);
        }
    }
    Cow::Owned(name)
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

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_quick_way_reads_the_same_number(text in r"[-+.0-9][0-9]{0,11}\.?[0-9]{0,11}[-+. eT]?[0-9]? {22}") {
            let quick = text.as_bytes().first_chunk().and_then(plain_number);
            match (quick, any_number(text.as_bytes())) {
                (Some((Real(quick), length)), (Real(exact), exact_length)) => {
                    assert!((quick - exact).abs() <= exact.abs() * 1e-15 && length == exact_length);
                }
                (quick, exact) => assert!(quick.is_none_or(|quick| quick == exact)),
            }
        }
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
