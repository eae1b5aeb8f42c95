//! Writes glyphs along a baseline. These are the innermost loops of reading a page.

use super::boxes::spread;
use super::canvas::Canvas;
use super::marks::Glyph;
use super::pen::Pen;
use crate::budget::Allowance;
use crate::font::{Character, Font, KnownCodes, Meaning};
use crate::geometry::{Extremes, Point};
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

impl Stroke {
    /// Runs the numbers and strings of an array for as long as they are quick, and reads the first that is not.
    #[inline(never)]
    pub fn write_items<'a>(
        &mut self,
        pen: &Pen,
        known: KnownCodes,
        lexer: &mut Lexer<'a>,
        glyphs: &mut Vec<Glyph>,
    ) -> Option<Token<'a>> {
        let (mut stroke, mut ahead) = (*self, lexer.clone());
        loop {
            let item = ahead.clone();
            let is_done = if ahead.eat(b'(') {
                ahead.plain_string().is_some_and(|bytes| stroke.write_bytes(pen, known, bytes, glyphs))
            } else if let Some(amount) = ahead.plain_number() {
                stroke.adjust(pen, amount);
                true
            } else if ahead.eat(b'<') {
                stroke.write_digits(pen, known, ahead.hex_string(), glyphs)
            } else {
                ahead.eat(b' ')
            };
            if !is_done {
                (*self, *lexer) = (stroke, item);
                return lexer.next();
            }
        }
    }

    /// Runs [`Step`]s for as long as they are quick, adds their lengths to `moved`, and returns the code that is not.
    #[inline(never)]
    pub fn write_steps<'a>(
        &mut self,
        pen: &Pen,
        known: KnownCodes,
        lexer: &mut Lexer<'a>,
        moved: &mut f64,
        glyphs: &mut Vec<Glyph>,
    ) -> Option<Token<'a>> {
        let (per_em, mut stroke, mut ahead, mut sum) = (pen.step.0.recip(), *self, lexer.clone(), *moved);
        let mut unwritten = None;
        while let Some(Step { length, digits, rest }) = Step::read(ahead.clone()) {
            (sum, ahead) = (sum + length, rest);
            stroke.travel = (sum * per_em) as f32;
            if !stroke.write_digits(pen, known, digits, glyphs) {
                unwritten = Some(Token::HexString(digits));
                break;
            }
        }
        (*self, *lexer, *moved) = (stroke, ahead, sum);
        unwritten
    }

    /// Moves by a number of an array.
    #[inline(always)]
    pub fn adjust(&mut self, pen: &Pen, amount: f64) {
        self.travel += amount as f32 * pen.adjustment;
    }

    /// Writes a string if all its codes are known and plain, and says whether they are.
    #[inline(always)]
    pub fn write_bytes(&mut self, pen: &Pen, known: KnownCodes, bytes: &[u8], glyphs: &mut Vec<Glyph>) -> bool {
        match known.length {
            Some(1) => self.write_plain(
                pen,
                bytes,
                glyphs,
                #[inline(always)]
                |code: [u8; 1]| known.plain(code),
            ),
            Some(2) => self.write_plain(
                pen,
                bytes,
                glyphs,
                #[inline(always)]
                |code: [u8; 2]| known.plain(code),
            ),
            _ => false,
        }
    }

    /// The same for a hexadecimal string.
    #[inline(always)]
    pub fn write_digits(&mut self, pen: &Pen, known: KnownCodes, digits: &[u8], glyphs: &mut Vec<Glyph>) -> bool {
        match known.length {
            Some(1) => self.write_plain(
                pen,
                digits,
                glyphs,
                #[inline(always)]
                |[a, b]| known.plain([hex_byte(a, b)?]),
            ),
            Some(2) => self.write_plain(
                pen,
                digits,
                glyphs,
                #[inline(always)]
                |[a, b, c, d]| known.plain([hex_byte(a, b)?, hex_byte(c, d)?]),
            ),
            _ => false,
        }
    }

    /// Writes all of `string`, in which each code takes `N` bytes, or else nothing. With no chance of growth, this
    /// loop calls nothing and so stays in registers.
    #[inline(always)]
    fn write_plain<const N: usize>(
        &mut self,
        pen: &Pen,
        string: &[u8],
        glyphs: &mut Vec<Glyph>,
        decode: impl Fn([u8; N]) -> Option<Character>,
    ) -> bool {
        let (mut moving, count) = (*self, glyphs.len());
        let (codes, []) = string.as_chunks() else { return false };
        for &code in codes {
            match decode(code) {
                Some(code @ Character { meaning: Meaning::One(character), .. }) if glyphs.len() < glyphs.capacity() => {
                    let (left, right) = moving.advance(pen, code);
                    glyphs.push(Glyph { left, right, character });
                }
                _ => {
                    glyphs.truncate(count);
                    return false;
                }
            }
        }
        *self = moving;
        true
    }

    /// Writes a string that has ligatures, or codes that are new to its font.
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
        (from.lesser(to), to.greater(from))
    }
}

/// `7.2 0 Td <0044> Tj`, which is how browsers show every glyph. A line of these is read as one array is.
pub(super) struct Step<'a> {
    length: f64,
    digits: &'a [u8; 4],
    rest: Lexer<'a>,
}

impl<'a> Step<'a> {
    /// Reads the step that follows a `Tj`.
    #[inline(always)]
    pub fn read(mut lexer: Lexer<'a>) -> Option<Self> {
        const SHAPE: &[u8; 15] = b" 0 Td <0044> Tj";
        lexer.eat(b'\n').then_some(())?;
        let length = lexer.plain_number()?;
        let [next @ .., b'\n'] = lexer.rest().first_chunk::<16>()? else { return None };
        if next[..7] != SHAPE[..7] || next[11..] != SHAPE[11..] {
            return None;
        }
        lexer.skip_bytes(SHAPE.len());
        Some(Self { length, digits: next[7..].first_chunk()?, rest: lexer })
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
