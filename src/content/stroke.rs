//! Writes glyphs along a baseline. These are the innermost loops of reading a page.

use std::mem;

use super::boxes::spread;
use super::canvas::Canvas;
use super::marks::Glyph;
use super::pen::Pen;
use crate::budget::Allowance;
use crate::bytewise::length_before;
use crate::font::{Character, Font, KnownCodes, Meaning};
use crate::geometry::{Extremes, Point};
use crate::pdf::Document;
use crate::pdf::lexer::plain::{self, Hexadecimal, Literal, Notation};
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

/// What the quick loops write with, and where. They give up at whatever would need a call, even to grow `glyphs`.
pub(super) struct GlyphWriter<'w> {
    pub pen: &'w Pen,
    pub known: KnownCodes<'w>,
    pub glyphs: &'w mut Vec<Glyph>,
}

impl GlyphWriter<'_> {
    /// Writes the string that `rest` begins with if it is quick, and gives the bytes after it.
    #[inline(always)]
    pub fn string<'a>(self, stroke: &mut Stroke, rest: &'a [u8]) -> Option<&'a [u8]> {
        let Self { pen, known, glyphs } = self;
        match known.length {
            Some(1) => stroke.write_string::<1>(pen, known, rest, glyphs),
            Some(2) => stroke.write_string::<2>(pen, known, rest, glyphs),
            _ => None,
        }
    }

    /// Runs the numbers and strings of an array for as long as they are quick, and gives the bytes after them.
    #[inline(always)]
    pub fn items<'a>(self, stroke: &mut Stroke, rest: &'a [u8]) -> &'a [u8] {
        match self.known.length {
            Some(1) => self.items_of_codes::<1>(stroke, rest),
            Some(2) => self.items_of_codes::<2>(stroke, rest),
            _ => rest,
        }
    }

    #[inline(never)]
    fn items_of_codes<'a, const N: usize>(self, stroke: &mut Stroke, mut rest: &'a [u8]) -> &'a [u8] {
        // As locals, these can stay in registers.
        let (mut moving, mut glyphs) = (*stroke, mem::take(self.glyphs));
        loop {
            let start = rest.len();
            rest = moving.write_string::<N>(self.pen, self.known, rest, &mut glyphs).unwrap_or(rest);
            rest = rest.strip_prefix(b" ").unwrap_or(rest);
            match plain::number(rest) {
                Some((amount, after)) => {
                    moving.adjust(self.pen, amount);
                    rest = after;
                }
                None if rest.len() == start => break,
                None => {}
            }
        }
        (*stroke, *self.glyphs) = (moving, glyphs);
        rest
    }

    /// Runs [`Step`]s for as long as they are quick, and adds their lengths to `moved`. It gives the digits of the
    /// string that is not, if that is why it stopped, and the bytes after the last step.
    #[inline(never)]
    pub fn steps<'a>(self, stroke: &mut Stroke, mut rest: &'a [u8], moved: &mut f64) -> (Option<&'a [u8]>, &'a [u8]) {
        let Self { pen, known, .. } = self;
        let (per_em, mut moving, mut glyphs, mut sum) = (pen.step.0.recip(), *stroke, mem::take(self.glyphs), *moved);
        let mut unwritten = None;
        while let Some(Step { length, string, after }) = Step::read(rest) {
            (sum, rest) = (sum + length, after);
            moving.travel = (sum * per_em) as f32;
            if (GlyphWriter { pen, known, glyphs: &mut glyphs }).string(&mut moving, string).is_none() {
                unwritten = Some(&string[1..string.len() - 1]);
                break;
            }
        }
        (*stroke, *self.glyphs, *moved) = (moving, glyphs, sum);
        (unwritten, rest)
    }
}

impl Stroke {
    /// Moves by a number of an array.
    #[inline(always)]
    pub fn adjust(&mut self, pen: &Pen, amount: f64) {
        self.travel += amount as f32 * pen.adjustment;
    }

    /// Writes all of the string that `rest` begins with, in which each code takes `N` bytes, or else nothing.
    #[inline(always)]
    fn write_string<'a, const N: usize>(
        &mut self,
        pen: &Pen,
        known: KnownCodes,
        rest: &'a [u8],
        glyphs: &mut Vec<Glyph>,
    ) -> Option<&'a [u8]> {
        let (travel, count) = (self.travel, glyphs.len());
        let after = match rest {
            [b'(', codes @ ..] => self.write_codes::<N, Literal>(pen, known, codes, glyphs),
            [b'<', codes @ ..] => self.write_codes::<N, Hexadecimal>(pen, known, codes, glyphs),
            _ => return None,
        };
        if after.is_none() {
            self.travel = travel;
            glyphs.truncate(count);
        }
        after
    }

    #[inline(always)]
    fn write_codes<'a, const N: usize, S: Notation>(
        &mut self,
        pen: &Pen,
        known: KnownCodes,
        mut rest: &'a [u8],
        glyphs: &mut Vec<Glyph>,
    ) -> Option<&'a [u8]> {
        while *rest.first()? != S::END {
            rest = self.write_code::<N, S>(pen, known, rest, glyphs)?;
        }
        Some(&rest[1..])
    }

    /// Writes one code, if it is known to stand for one character and there is room.
    #[inline(always)]
    fn write_code<'a, const N: usize, S: Notation>(
        &mut self,
        pen: &Pen,
        known: KnownCodes,
        mut rest: &'a [u8],
        glyphs: &mut Vec<Glyph>,
    ) -> Option<&'a [u8]> {
        let mut code = [0; N];
        for byte in &mut code {
            (*byte, rest) = S::byte(rest)?;
        }
        match known.plain(code)? {
            code @ Character { meaning: Meaning::One(character), .. } if glyphs.len() != glyphs.capacity() => {
                let (left, right) = self.advance(pen, code);
                glyphs.push(Glyph { left, right, character });
                Some(rest)
            }
            _ => None,
        }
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

/// `7.2 0 Td <0044> Tj`, which is how browsers show each glyph or word. A line of these is read as one array is.
pub(super) struct Step<'a> {
    length: f64,
    /// With its angle brackets.
    string: &'a [u8],
    after: &'a [u8],
}

impl<'a> Step<'a> {
    /// Reads the step that follows a `Tj` and its line end.
    #[inline(always)]
    pub fn read(rest: &'a [u8]) -> Option<Self> {
        let (length, rest) = plain::number(rest)?;
        let rest = rest.strip_prefix(b"0 Td ")?;
        let end = match rest {
            [b'<', _, _, _, _, b'>', ..] => 5,
            [b'<', ..] => length_before(rest, |octet| octet.equal_to(b'>')),
            _ => return None,
        };
        let (string, rest) = rest.split_at_checked(end + 1)?;
        Some(Self { length, string, after: rest.strip_prefix(b" Tj\n")? })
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
