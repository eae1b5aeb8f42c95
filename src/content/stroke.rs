//! Writes glyphs along a baseline. These are the innermost loops of reading a page.

use super::boxes::spread;
use super::canvas::Canvas;
use super::marks::Glyph;
use super::pen::Pen;
use crate::budget::Allowance;
use crate::font::{Character, Font, Meaning};
use crate::geometry::Point;
use crate::pdf::Document;
use crate::pdf::lexer::{Lexer, Token, hex_byte};
use crate::text::is_right_to_left;
use crate::{Result, limits};

/// The progress of one operator along its baseline.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    /// Where it began, in the frame of its direction.
    pub start: Point,
    pub first_glyph: u32,
    /// How far the pen has moved since, in ems.
    pub travel: f32,
}

/// A token that the quick loops leave to their caller. Of a string, they have written the first `done` bytes.
#[derive(Clone, Copy)]
pub(super) struct Unwritten<'a> {
    pub token: Token<'a>,
    pub done: usize,
}

impl Stroke {
    /// Runs the numbers and strings of an array for as long as they are quick, and moves past the first that is not.
    #[inline(never)]
    pub fn write_items<'a>(
        &mut self,
        pen: &Pen,
        font: &Font,
        lexer: &mut Lexer<'a>,
        glyphs: &mut Vec<Glyph>,
    ) -> Option<Unwritten<'a>> {
        loop {
            match lexer.next()? {
                Token::Integer(amount) => self.travel += amount as f32 * pen.adjustment,
                Token::Real(amount) => self.travel += amount as f32 * pen.adjustment,
                token => {
                    if let rest @ Some(_) = self.write_quickly(pen, font, token, glyphs) {
                        return rest;
                    }
                }
            }
        }
    }

    /// Runs [`Step`]s for as long as they are quick, adds their lengths to `moved`, and returns the code that is not.
    #[inline(never)]
    pub fn write_steps(
        &mut self,
        pen: &Pen,
        font: &Font,
        lexer: &mut Lexer,
        moved: &mut f64,
        glyphs: &mut Vec<Glyph>,
    ) -> Option<[u8; 2]> {
        let per_em = pen.step.0.recip();
        loop {
            let Step { length, code, rest } = Step::read(lexer.clone())?;
            (*moved, *lexer) = (*moved + length, rest);
            let (travel, count) = ((*moved * per_em) as f32, glyphs.len());
            self.travel = travel;
            if self.write_plain(pen, font, code.into_iter(), glyphs) < code.len() {
                self.travel = travel;
                glyphs.truncate(count);
                return Some(code);
            }
        }
    }

    /// Writes as much of a string as needs no buffer and no slow step.
    #[inline(always)]
    pub fn write_quickly<'a>(
        &mut self,
        pen: &Pen,
        font: &Font,
        token: Token<'a>,
        glyphs: &mut Vec<Glyph>,
    ) -> Option<Unwritten<'a>> {
        match token {
            Token::PlainString(bytes) => {
                let done = self.write_plain(pen, font, bytes.iter().copied(), glyphs);
                (done < bytes.len()).then_some(Unwritten { token, done })
            }
            Token::HexString(digits) => {
                let bytes = digits.as_chunks().0.iter().map_while(|&[high, low]| hex_byte(high, low));
                let done = self.write_plain(pen, font, bytes, glyphs);
                (2 * done < digits.len()).then_some(Unwritten { token, done })
            }
            _ => Some(Unwritten { token, done: 0 }),
        }
    }

    /// Writes the codes that the font knows for one character each, while `glyphs` has room, and says how many bytes
    /// those are. With no chance of growth, this loop calls nothing and so stays in registers.
    #[inline(always)]
    pub fn write_plain(
        &mut self,
        pen: &Pen,
        font: &Font,
        bytes: impl Iterator<Item = u8>,
        glyphs: &mut Vec<Glyph>,
    ) -> usize {
        font.decode_plain(
            bytes,
            #[inline(always)]
            |code| match code.meaning {
                Meaning::One(character) if glyphs.len() < glyphs.capacity() => {
                    let (left, right) = self.advance(pen, code);
                    glyphs.push(Glyph { left, right, character });
                    true
                }
                _ => false,
            },
        )
    }

    /// Writes a string that has ligatures, or codes that are new to its font.
    #[cold]
    pub fn write_slowly(
        &mut self,
        pen: &Pen,
        font: &Font,
        bytes: &[u8],
        canvas: &mut Canvas,
        document: &Document,
        allowance: &Allowance,
    ) -> Result<()> {
        let Canvas { glyphs, has_unknown_glyphs, .. } = canvas;
        font.decode(bytes, document, allowance, |character| {
            let (left, right) = self.advance(pen, character);
            match character.meaning {
                _ if glyphs.len() > limits::GLYPHS.max => {}
                Meaning::One(character) => glyphs.push(Glyph { left, right, character }),
                Meaning::Private(character) => {
                    glyphs.push(Glyph { left, right, character });
                    *has_unknown_glyphs = true;
                }
                Meaning::Spelled(index) => spell_out(font.spell(index), left, right, glyphs),
            }
        })
    }

    /// Moves past one glyph, and returns its left and right.
    #[inline(always)]
    fn advance(&mut self, pen: &Pen, Character { advance, takes_word_spacing, .. }: Character) -> (f32, f32) {
        let from = self.start.x + self.travel * pen.em;
        let to = from + advance * pen.em;
        self.travel += advance + pen.spacing[usize::from(takes_word_spacing)];
        (if to < from { to } else { from }, if to < from { from } else { to })
    }
}

/// `7.2 0 Td <0044> Tj`, which is how browsers show every glyph. A line of these is read as one array is.
pub(super) struct Step<'a> {
    length: f64,
    code: [u8; 2],
    rest: Lexer<'a>,
}

impl<'a> Step<'a> {
    #[inline(always)]
    pub fn read(mut lexer: Lexer<'a>) -> Option<Self> {
        let length = match lexer.next()? {
            Token::Integer(length) => length as f64,
            Token::Real(length) => length,
            _ => return None,
        };
        const SHAPE: &[u8; 16] = b" 0 Td <0044> Tj\n";
        let next = lexer.rest().first_chunk::<16>()?;
        if next[..7] != SHAPE[..7] || next[11..] != SHAPE[11..] {
            return None;
        }
        lexer.skip_bytes(SHAPE.len());
        Some(Self { length, code: [hex_byte(next[7], next[8])?, hex_byte(next[9], next[10])?], rest: lexer })
    }
}

/// Adds the characters that one glyph stands for, which are in logical order.
fn spell_out(characters: &[char], left: f32, right: f32, glyphs: &mut Vec<Glyph>) {
    if characters.iter().copied().any(is_right_to_left) {
        spread(characters.iter().copied().rev(), left, right, glyphs);
    } else {
        spread(characters.iter().copied(), left, right, glyphs);
    }
}
