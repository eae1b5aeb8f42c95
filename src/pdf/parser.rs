//! Tokens to objects.

use lopdf::{Dictionary, Object, ObjectId, Stream};

use super::lexer::{Lexer, Token, unescape_name};
use super::{corrupt, hole};
use crate::budget::Allowance;
use crate::{Error, Result, limits};

/// What a dictionary spends on each entry besides the value: the key, its hash and its index.
const ENTRY_OVERHEAD: usize = 56;
/// Enough for a box or a matrix.
const FIRST_ITEMS: usize = 6;
/// An object is charged to the allowance whenever it has grown by this much.
const CHARGE_STEP: usize = 32 << 10;

/// An object and the memory that it takes, which has been charged to the allowance.
pub(super) struct Parsed {
    pub object: Object,
    pub bytes: usize,
}

pub(super) struct Parser<'a> {
    lexer: Lexer<'a>,
    allowance: &'a Allowance,
    bytes: usize,
    charged: usize,
}

/// Reads `12 0 obj`.
pub(super) fn object_header(lexer: &mut Lexer) -> Option<ObjectId> {
    let (Token::Integer(number), Token::Integer(generation)) = (lexer.next()?, lexer.next()?) else { return None };
    // Some producers put no space between the keyword and a number.
    let Token::Keyword([b'o', b'b', b'j', glued @ ..]) = lexer.next()? else { return None };
    lexer.seek(Lexer::position(lexer) - glued.len());
    Some((number.try_into().ok()?, generation as u16))
}

impl<'a> Parser<'a> {
    pub fn new(lexer: Lexer<'a>, allowance: &'a Allowance) -> Self {
        Self { lexer, allowance, bytes: size_of::<Object>() + ENTRY_OVERHEAD, charged: 0 }
    }

    /// Parses one object, from bytes that hold all of it.
    pub fn object(mut self) -> Result<Parsed> {
        self.allowance.count_read(0)?;
        let object = self.next_value();
        self.allowance.count_read(self.lexer.position())?;
        self.finish(object?)
    }

    /// Parses one object and the `stream` keyword after it, from bytes that begin at `offset` in the file. It is
    /// `None` if the answer could change with more bytes, and `is_last` says that there are none.
    pub fn object_in_file(mut self, offset: u64, is_last: bool) -> Result<Option<Parsed>> {
        self.allowance.count_read(0)?;
        let bytes = self.lexer.rest();
        let object = self.next_value();
        let has_hole = hole::is_in_object(&bytes[..bytes.len() - self.lexer.rest().len()]);
        let follower = self.lexer.next();
        self.allowance.count_read(self.lexer.position())?;
        // Two more bytes settle how the line after `stream` ends, and a digit may be part of a reference.
        let is_open = self.lexer.rest().len() < 2 || matches!(follower, Some(Token::Integer(_)) if self.is_near_end());
        if is_open && !is_last {
            self.allowance.give_back(self.charged);
            return Ok(None);
        }
        let object = match (object?, follower) {
            _ if has_hole => return Err(corrupt("an object is overwritten with zeros")),
            (Object::Dictionary(dict), Some(Token::Keyword([b's', b't', b'r', b'e', b'a', b'm', glued @ ..]))) => {
                self.lexer.seek(self.lexer.position() - glued.len());
                let start = offset as usize + self.lexer.position() + line_end(self.lexer.rest());
                Object::Stream(Stream::with_position(dict, start))
            }
            (object, Some(Token::Keyword(b"endobj" | b"xref" | b"startxref") | Token::Integer(_))) => object,
            (Object::Dictionary(dict), _) if dict.has(b"Length") => return Err(corrupt("a stream has lost its data")),
            (object, _) => object,
        };
        self.finish(object).map(Some)
    }

    fn is_near_end(&self) -> bool {
        self.lexer.clone().next().is_none()
    }

    fn finish(self, object: Object) -> Result<Parsed> {
        self.allowance.take(self.bytes - self.charged)?;
        Ok(Parsed { object, bytes: self.bytes })
    }

    #[inline]
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes - self.charged > CHARGE_STEP {
            self.allowance.take(self.bytes - self.charged)?;
            self.charged = self.bytes;
        }
        Ok(())
    }

    #[inline(always)]
    fn token(&mut self) -> Result<Token<'a>> {
        self.lexer.next().ok_or_else(|| corrupt("an object is cut short"))
    }

    fn next_value(&mut self) -> Result<Object> {
        match self.token()? {
            Token::Keyword(b"endobj") => Ok(Object::Null),
            Token::Keyword(word) if !matches!(word, b"true" | b"false" | b"null") => Err(malformed()),
            token => self.value(token, 0),
        }
    }

    #[inline(always)]
    fn value(&mut self, token: Token<'a>, depth: usize) -> Result<Object> {
        Ok(match token {
            Token::Integer(value) => self.reference(value).map_or(Object::Integer(value), Object::Reference),
            Token::Real(value) => Object::Real(value),
            Token::Name(raw) => Object::Name(self.name(raw)?),
            Token::PlainString(raw) | Token::EscapedString(raw) | Token::HexString(raw) => {
                self.spend(raw.len())?;
                Object::string_literal(token.string(&mut Vec::new()).unwrap_or_default())
            }
            Token::ArrayStart => Object::Array(self.array(depth + 1)?),
            Token::DictStart => Object::Dictionary(self.dictionary(depth + 1)?),
            Token::Keyword(b"true") => Object::Boolean(true),
            Token::Keyword(b"false") => Object::Boolean(false),
            // What printf makes of a number that is none, as well as the keyword itself.
            Token::Keyword(b"null" | b"nan" | b"NaN" | b"inf" | b"Infinity") => Object::Null,
            Token::Keyword(_) | Token::ArrayEnd | Token::DictEnd => return Err(malformed()),
        })
    }

    fn name(&mut self, raw: &[u8]) -> Result<Vec<u8>> {
        self.spend(raw.len())?;
        Ok(unescape_name(raw).into_owned())
    }

    /// Reads the `0 R` that makes `number` a reference, if it follows.
    #[inline]
    fn reference(&mut self, number: i64) -> Option<ObjectId> {
        let rest = self.lexer.rest();
        let generation = rest.trim_ascii_start();
        let digits = generation.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let [b'R', after @ ..] = generation[digits..].trim_ascii_start() else { return None };
        let id = (number.try_into().unwrap_or(0), str::from_utf8(&generation[..digits]).ok()?.parse().ok()?);
        self.lexer.seek(self.lexer.position() + rest.len() - after.len());
        Some(id)
    }

    fn array(&mut self, depth: usize) -> Result<Vec<Object>> {
        limits::NESTING.check(depth)?;
        let mut items = Vec::new();
        loop {
            let token = self.token()?;
            if token == Token::ArrayEnd {
                return Ok(items);
            }
            if items.len() == items.capacity() {
                // The estimate is asked for once, so that a wrong one costs no more than doubling does.
                let left = (items.len() == FIRST_ITEMS).then(|| self.plain_items_left()).flatten();
                let more = left.map_or(items.len().max(FIRST_ITEMS), |left| left + 1);
                self.spend(more * size_of::<Object>())?;
                items.reserve_exact(more);
            }
            // An object is large, so the usual ones are made in their place.
            match token {
                Token::Integer(value) => match self.reference(value) {
                    Some(id) => items.push(Object::Reference(id)),
                    None => items.push(Object::Integer(value)),
                },
                Token::Real(value) => items.push(Object::Real(value)),
                _ => items.push(self.value(token, depth)?),
            }
        }
    }

    /// How many items the current array has left, if they are only numbers and references. Objects are large,
    /// so it is worth a look ahead not to move them or to allocate too many.
    fn plain_items_left(&self) -> Option<usize> {
        let rest = self.lexer.rest();
        let rest = &rest[..memchr::memchr2(b']', b'[', rest).filter(|&end| rest[end] == b']')?];
        let starts = rest.iter().zip(rest.iter().skip(1)).filter(|&(&before, &byte)| before <= b' ' && byte > b' ');
        let references = rest.iter().filter(|&&byte| byte == b'R').count();
        memchr::memchr3(b'<', b'(', b'/', rest).is_none().then(|| starts.count().saturating_sub(2 * references))
    }

    fn dictionary(&mut self, depth: usize) -> Result<Dictionary> {
        limits::NESTING.check(depth)?;
        let mut dict = Dictionary::new();
        let entries = dict.as_hashmap_mut();
        loop {
            let key = match self.token()? {
                Token::DictEnd => return Ok(dict),
                Token::Name(raw) => self.name(raw)?,
                // Names are written with bare spaces in them, as in `/BaseFont /Times New Roman`.
                Token::Keyword(word) if is_part_of_name(word, entries.last().map(|(_, value)| value)) => continue,
                _ => return Err(malformed()),
            };
            let token = self.token()?;
            // A last key may lack its value, but a garbled one has probably swallowed it.
            if token == Token::DictEnd && key.iter().all(u8::is_ascii_alphabetic) {
                return Ok(dict);
            }
            if entries.len() == entries.capacity() {
                let more = entries.len().max(7);
                self.spend(more * (size_of::<Object>() + ENTRY_OVERHEAD))?;
                entries.reserve(more);
            }
            entries.insert(key, self.value(token, depth)?);
        }
    }
}

fn is_part_of_name(word: &[u8], last_value: Option<&Object>) -> bool {
    matches!(last_value, Some(Object::Name(_))) && !matches!(word, b"endobj" | b"stream" | b"R")
}

fn malformed() -> Error {
    corrupt("an object is malformed")
}

/// The length of the line end that `bytes` begin with, spaces before it included.
fn line_end(bytes: &[u8]) -> usize {
    let spaces = bytes.iter().take_while(|&&byte| byte == b' ').count();
    match bytes[spaces..] {
        [b'\r', b'\n', ..] => spaces + 2,
        [b'\r' | b'\n', ..] => spaces + 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use lopdf::dictionary;

    use super::*;
    use crate::ErrorCode;

    fn parse(text: &str, is_last: bool) -> Result<Option<Object>> {
        let allowance = Allowance::default();
        let parsed = Parser::new(Lexer::new(text.as_bytes()), &allowance).object_in_file(100, is_last)?;
        Ok(parsed.map(|parsed| parsed.object))
    }

    #[test]
    fn references_are_told_from_numbers() {
        let items = vec![1.into(), Object::Reference((2, 0)), 3.into(), 4.into()];
        assert_eq!(parse("<</A[1 2 0 R 3 4]>>", true), Ok(Some(dictionary! { "A" => items }.into())));
    }

    #[test]
    fn no_prefix_of_an_object_gives_another_answer() {
        for text in ["12 0 R endobj\n\n", "<</A (b) /C [1.5]>> stream\r\ndata", "1234 endobj\n\n"] {
            let whole = parse(text, true).unwrap();
            for length in 0..text.len() {
                let early = parse(&text[..length], false).unwrap();
                assert!(early.is_none() || early == whole, "{}", &text[..length]);
            }
        }
    }

    #[test]
    fn the_head_of_a_stream_does_not_pass_for_a_dictionary() {
        for text in ["<</Length 5>>", "<</Length 5>> str", "<</Length 5>> strxam\nabcde"] {
            assert_eq!(parse(text, true).unwrap_err().code(), ErrorCode::CorruptPdf, "{text}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert_eq!(parse(&"[".repeat(1000), true).unwrap_err().code(), ErrorCode::LimitExceeded);
    }
}
