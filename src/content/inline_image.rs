//! Finds the end of an inline image, whose data has no stated length and may hold any bytes.

use memchr::memmem;

use super::interpreter::Interpreter;
use super::resources::{Image, first_pixel_paints};
use crate::Result;
use crate::pdf::lexer::{Lexer, Token, is_regular, is_space};

/// How many bytes after an `EI` must look like content for it to be the image's end.
const LOOK_AHEAD: usize = 24;

/// What an image's dictionary says about the length of its data.
#[derive(Default)]
struct ImageHeader<'a> {
    width: usize,
    height: usize,
    bits: usize,
    is_mask: bool,
    is_inverted: bool,
    components: Option<usize>,
    filter: Option<&'a [u8]>,
    length: Option<usize>,
}

impl Interpreter<'_> {
    /// Paints the image whose `BI` has been read, and moves past it.
    pub fn inline_image<'a>(&mut self, mut lexer: Lexer<'a>) -> Result<Lexer<'a>> {
        let header = ImageHeader::read(&mut lexer);
        let length = header.as_ref().and_then(|header| header.end_of(lexer.rest()));
        if length.is_none() {
            self.damaged("an inline image has no end");
        }
        if let Some(ImageHeader { width, height, bits, is_mask, is_inverted, filter, .. }) = header {
            let is_box =
                is_mask && (width, height, filter) == (1, 1, None) && first_pixel_paints(lexer.rest(), is_inverted);
            self.paint_image(Image {
                pixels: (width as f64, height as f64),
                is_bilevel: bits == 1,
                is_masked: is_mask,
                is_box,
            })?;
        }
        lexer.skip_bytes(length.unwrap_or(lexer.rest().len()));
        Ok(lexer)
    }
}

/// Moves past the image whose `BI` has been read.
pub(super) fn skip(lexer: &mut Lexer) {
    let length = ImageHeader::read(lexer).and_then(|header| header.end_of(lexer.rest()));
    lexer.skip_bytes(length.unwrap_or(usize::MAX));
}

impl<'a> ImageHeader<'a> {
    /// Reads up to the start of the data.
    fn read(lexer: &mut Lexer<'a>) -> Option<Self> {
        let mut header = Self { bits: 1, ..Self::default() };
        let mut key: &[u8] = b"";
        loop {
            match (key, lexer.next()?) {
                (_, Token::Keyword([b'I', b'D', data @ ..])) => {
                    // One white-space byte should come before the data.
                    lexer.seek(Lexer::position(lexer) - data.len());
                    lexer.skip_bytes(usize::from(lexer.rest().first().copied().is_some_and(is_space)));
                    return Some(header);
                }
                (_, Token::ArrayStart) => continue,
                (b"W" | b"Width", Token::Integer(width)) => header.width = width as usize,
                (b"H" | b"Height", Token::Integer(height)) => header.height = height as usize,
                (b"BPC" | b"BitsPerComponent", Token::Integer(bits)) => header.bits = bits as usize,
                (b"L" | b"Length", Token::Integer(length)) => header.length = Some(length as usize),
                (b"IM" | b"ImageMask", Token::Keyword(b"true")) => {
                    (header.is_mask, header.components) = (true, Some(1))
                }
                (b"D" | b"Decode", first) => header.is_inverted = matches!(first, Token::Integer(1) | Token::Real(1.0)),
                (b"F", Token::Name(filter)) => header.filter = Some(filter),
                (b"Filter", Token::Name(filter)) => header.filter = header.filter.or(Some(filter)),
                (b"CS" | b"ColorSpace", Token::Name(space)) => {
                    header.components = match space {
                        b"G" | b"DeviceGray" | b"I" | b"Indexed" => Some(1),
                        b"RGB" | b"DeviceRGB" => Some(3),
                        b"CMYK" | b"DeviceCMYK" => Some(4),
                        _ => None,
                    }
                }
                (_, Token::Name(name)) => {
                    key = name;
                    continue;
                }
                _ => {}
            }
            key = b"";
        }
    }

    /// The offset in `data` just past the `EI`.
    fn end_of(&self, data: &[u8]) -> Option<usize> {
        let end_after = |length: usize| {
            let rest = data.get(length..)?;
            let gap = rest.iter().take(LOOK_AHEAD).take_while(|&&byte| is_space(byte)).count();
            let after = rest[gap..].strip_prefix(b"EI")?;
            (!after.first().copied().is_some_and(is_regular)).then_some(length + gap + 2)
        };
        let raw_length = |components: usize| {
            self.width.checked_mul(components)?.checked_mul(self.bits)?.div_ceil(8).checked_mul(self.height)
        };
        let stated = match (self.filter, self.components) {
            _ if self.length.is_some() => self.length.and_then(end_after),
            (None, Some(components)) => raw_length(components).and_then(end_after),
            (None, None) => [1, 3, 4].into_iter().find_map(|components| end_after(raw_length(components)?)),
            (Some(_), _) => None,
        };
        stated.or_else(|| {
            // Encoded as text, the data itself looks like content. It ends with a `>`.
            let is_text = matches!(self.filter, Some(b"A85" | b"ASCII85Decode" | b"AHx" | b"ASCIIHexDecode"));
            let is_end = |&at: &usize| {
                let before = data[..at].iter().rev().take(LOOK_AHEAD).find(|&&byte| !is_space(byte));
                let is_closed = match self.filter {
                    Some(b"A85" | b"ASCII85Decode") => data[..at].trim_ascii_end().ends_with(b"~>"),
                    _ => !is_text || before.is_none_or(|byte| *byte == b'>' || byte.is_ascii_hexdigit()),
                };
                is_closed && looks_like_content(&data[at + 2..])
            };
            memmem::find_iter(data, b"EI").find(is_end).map(|at| at + 2)
        })
    }
}

/// Whether `bytes`, which follow an `EI`, are white space and then text up to an operator or a string.
fn looks_like_content(bytes: &[u8]) -> bool {
    let ahead = &bytes[..bytes.len().min(LOOK_AHEAD)];
    let mut before_strings = ahead.iter().take_while(|&&byte| byte != b'(' && byte != b'%');
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    match ahead {
        [] => true,
        [first, ..] if !first.is_ascii_whitespace() => false,
        // Another image's data may follow closely, but never before a first operator.
        _ => matches!(ahead.trim_ascii_start(), [b'Q', b' ' | b'\n' | b'\r', ..]) || before_strings.all(is_text),
    }
}
