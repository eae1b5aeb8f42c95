//! Tokens to objects.

use super::lexer::{Lexer, Token, unescape_name};
use super::{Dictionary, Name, Object, ObjectId, Stream, corrupt, hole};
use crate::budget::Allowance;
use crate::{Error, Result, limits};

/// What a cache spends on an object besides the object.
const OVERHEAD: usize = 56;
/// Enough for a box, a matrix or the head of a stream.
const FIRST_ITEMS: usize = 8;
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
        Self { lexer, allowance, bytes: size_of::<Object>() + OVERHEAD, charged: 0 }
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
                let start = offset + (self.lexer.position() + line_end(self.lexer.rest())) as u64;
                self.spend(size_of::<Stream>())?;
                Object::Stream(Box::new(Stream { dict, start }))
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
            Token::Name(raw) => Object::Name(self.name(raw)),
            Token::PlainString(raw) | Token::EscapedString(raw) | Token::HexString(raw) => {
                self.spend(raw.len())?;
                Object::String(token.string(&mut Vec::new()).unwrap_or_default().to_vec())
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

    /// It is charged for with whatever comes next.
    #[inline(always)]
    fn name(&mut self, raw: &[u8]) -> Name {
        self.bytes += raw.len();
        Name::from(&*unescape_name(raw))
    }

    /// Reads the `0 R` that makes `number` a reference, if it follows.
    #[inline]
    fn reference(&mut self, number: i64) -> Option<ObjectId> {
        let rest = self.lexer.rest();
        if let Some(after) = rest.strip_prefix(b" 0 R") {
            self.lexer.skip_bytes(rest.len() - after.len());
            return Some((number.try_into().unwrap_or(0), 0));
        }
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
            let item = match self.token()? {
                Token::ArrayEnd => return Ok(items),
                // Most numbers here are widths, so a reference is put together only when its end is met.
                Token::Integer(value) => Object::Integer(value),
                Token::Keyword([b'R', glued @ ..]) => {
                    self.lexer.seek(self.lexer.position() - glued.len());
                    Object::Reference(pop_reference(&mut items).ok_or_else(malformed)?)
                }
                token => self.value(token, depth)?,
            };
            self.make_room(&mut items)?;
            items.push(item);
        }
    }

    fn dictionary(&mut self, depth: usize) -> Result<Dictionary> {
        limits::NESTING.check(depth)?;
        let mut entries: Vec<(Name, Object)> = Vec::new();
        loop {
            let key = match self.token()? {
                Token::DictEnd => return Ok(entries.into()),
                Token::Name(raw) => self.name(raw),
                // Names are written with bare spaces in them, as in `/BaseFont /Times New Roman`.
                Token::Keyword(word) if is_part_of_name(word, entries.last().map(|(_, value)| value)) => continue,
                _ => return Err(malformed()),
            };
            let token = self.token()?;
            // A last key may lack its value, but a garbled one has probably swallowed it.
            if matches!(token, Token::DictEnd) && key.iter().all(u8::is_ascii_alphabetic) {
                return Ok(entries.into());
            }
            self.make_room(&mut entries)?;
            entries.push((key, self.value(token, depth)?));
        }
    }

    #[inline(always)]
    fn make_room<T>(&mut self, items: &mut Vec<T>) -> Result<()> {
        if items.len() == items.capacity() {
            let more = items.len().max(FIRST_ITEMS);
            self.spend(more * size_of::<T>())?;
            items.reserve_exact(more);
        }
        Ok(())
    }
}

/// Takes the number and the generation off the end of `items`.
fn pop_reference(items: &mut Vec<Object>) -> Option<ObjectId> {
    let (generation, number) = (items.pop()?.as_integer()?, items.pop()?.as_integer()?);
    Some((number.try_into().unwrap_or(0), generation.try_into().ok()?))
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
    use super::*;
    use crate::ErrorCode;

    fn parse(text: &str, is_last: bool) -> Result<Option<Object>> {
        let allowance = Allowance::default();
        let parsed = Parser::new(Lexer::new(text.as_bytes()), &allowance).object_in_file(100, is_last)?;
        Ok(parsed.map(|parsed| parsed.object))
    }

    #[test]
    fn references_are_told_from_numbers() {
        let items = vec![Object::Integer(1), Object::Reference((2, 0)), Object::Integer(3), Object::Integer(4)];
        let dict = [("A", Object::Array(items)), ("B", Object::Reference((5, 1)))].into();
        assert_eq!(parse("<</A[1 2 0 R3 4]/B 5 1 R>>", true), Ok(Some(Object::Dictionary(dict))));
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
