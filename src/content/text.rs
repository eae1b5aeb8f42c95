//! Places the glyphs of shown strings.

use super::boxes::spread;
use super::buffer::Buffer;
use super::canvas::{Canvas, FARTHEST, Presence, ROUNDING};
use super::color::BLACK;
use super::interpreter::Interpreter;
use super::marks::Glyph;
use super::pen::{Pen, turn};
use crate::budget::Allowance;
use crate::font::{Character, Font, Meaning};
use crate::geometry::{Matrix, Point};
use crate::pdf::Document;
use crate::pdf::lexer::{Lexer, Token, hex_byte};
use crate::text::is_right_to_left;
use crate::{Result, limits};

/// Where the next glyph goes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cursor {
    /// The text line matrix.
    line: Matrix,
    /// How far the pen has moved from the start of the line, in text space.
    x: f64,
    y: f64,
    /// Whether glyphs were added to the clip in this text object.
    pub clips: bool,
}

impl Cursor {
    pub const START: Self = Self { line: Matrix::IDENTITY, x: 0.0, y: 0.0, clips: false };

    #[inline]
    pub fn set(&mut self, line: Matrix) {
        (self.line, self.x, self.y) = (line, 0.0, 0.0);
    }

    #[inline]
    pub fn next_line(&mut self, x: f64, y: f64) {
        let Matrix { a, b, c, d, e, f } = self.line;
        self.set(Matrix { e: x * a + y * c + e, f: x * b + y * d + f, ..self.line });
    }
}

/// The progress of one operator along its baseline.
#[derive(Clone, Copy)]
struct Stroke {
    /// Where it began, in the frame of its direction.
    start: Point,
    first_glyph: u32,
    /// How far the pen has moved since, in ems.
    travel: f32,
}

impl Stroke {
    /// Moves past one glyph, and returns its left and right.
    #[inline(always)]
    fn advance(&mut self, pen: &Pen, Character { advance, takes_word_spacing, .. }: Character) -> (f32, f32) {
        let from = self.start.x + self.travel * pen.em;
        let to = from + advance * pen.em;
        self.travel += advance + pen.spacing[usize::from(takes_word_spacing)];
        (if to < from { to } else { from }, if to < from { from } else { to })
    }

    /// Writes a string that has ligatures, or codes that are new to its font.
    #[cold]
    fn write_slowly(
        mut self,
        pen: &Pen,
        font: &Font,
        bytes: &[u8],
        canvas: &mut Canvas,
        document: &Document,
        allowance: &Allowance,
    ) -> (Self, Result<()>) {
        let Canvas { glyphs, has_unknown_glyphs, .. } = canvas;
        let decoded = font.decode(bytes, document, allowance, |character| {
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
        });
        (self, decoded)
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

impl Interpreter<'_> {
    /// Shows `string` with `pen`, which is `None` if the state may have changed since it was made.
    #[inline(always)]
    pub fn show(&mut self, pen: &mut Option<Pen>, string: Option<Token>) -> Result<()> {
        let Some(string) = string else { return Ok(()) };
        let pen = pen.get_or_insert_with(|| self.new_pen());
        let mut stroke = self.begin_stroke(pen);
        self.write(pen, &mut stroke, string)?;
        self.end_stroke(pen, stroke)
    }

    #[inline(never)]
    pub fn show_once(&mut self, string: Option<Token>) -> Result<()> {
        self.show(&mut None, string)
    }

    /// Runs the array whose `[` has been read, and moves past it. Only `TJ` takes an array with strings, so they
    /// are shown as they are met, and taken back if it does not follow.
    pub fn show_array<'a>(&mut self, pen: &mut Option<Pen>, mut lexer: Lexer<'a>) -> Result<Lexer<'a>> {
        if let Some(length) = dash_pattern_length(lexer.rest()) {
            self.state.line.is_dashed = lexer.rest().trim_ascii_start().first() != Some(&b']');
            lexer.skip_bytes(length);
            return Ok(lexer);
        }
        let pen = pen.get_or_insert_with(|| self.new_pen());
        let mut stroke = self.begin_stroke(pen);
        let mut depth = 1;
        while depth <= limits::NESTING.max {
            match lexer.next() {
                Some(Token::Integer(amount)) => stroke.travel += amount as f32 * pen.adjustment,
                Some(Token::Real(amount)) => stroke.travel += amount as f32 * pen.adjustment,
                Some(string @ (Token::PlainString(_) | Token::EscapedString(_) | Token::HexString(_))) => {
                    self.write(pen, &mut stroke, string)?;
                }
                Some(Token::ArrayEnd) if matches!(lexer.rest(), [b'T', b'J', ..] | [b' ', b'T', b'J', ..]) => break,
                Some(Token::ArrayEnd) if lexer.clone().next() == Some(Token::Keyword(b"TJ")) => break,
                Some(Token::ArrayEnd) => return Ok(self.take_back(stroke, lexer)),
                Some(Token::ArrayStart) => depth += 1,
                Some(Token::Keyword(b"TJ")) | None => {
                    self.damaged("an array of text has no end");
                    break;
                }
                // Some producers repeat these inside the array, with a zero.
                Some(Token::Keyword(b"Tc" | b"Tw")) => {}
                Some(_) => self.damaged("an array of text is garbled"),
            }
        }
        self.end_stroke(pen, stroke)?;
        limits::NESTING.check(depth).map(|()| lexer)
    }

    #[cold]
    fn take_back<'a>(&mut self, stroke: Stroke, lexer: Lexer<'a>) -> Lexer<'a> {
        if self.canvas.glyphs.len() > stroke.first_glyph as usize {
            self.canvas.glyphs.truncate(stroke.first_glyph as usize);
            self.lost_string();
        }
        lexer
    }

    /// Runs what follows a `Tj` for as long as it is a [`Step`], and moves past it.
    #[inline(never)]
    pub fn show_steps<'a>(&mut self, pen: &mut Pen, mut lexer: Lexer<'a>) -> Result<Lexer<'a>> {
        self.cursor.next_line(0.0, 0.0);
        let (mut stroke, mut moved, per_em) = (self.begin_stroke(pen), 0.0, pen.step.0.recip());
        while let Some(step) = Step::read(lexer.clone()) {
            (moved, lexer) = (moved + step.length, step.rest);
            stroke.travel = (moved * per_em) as f32;
            self.write(pen, &mut stroke, Token::PlainString(&step.code))?;
        }
        self.end_stroke(pen, stroke)?;
        let past_last_step = self.cursor.x - moved;
        self.cursor.next_line(moved, 0.0);
        self.cursor.x = past_last_step;
        Ok(lexer)
    }

    #[inline(never)]
    fn new_pen(&mut self) -> Pen {
        let id = self.state.text.font.unwrap_or_else(|| self.resources.missing_font());
        let font = self.resources.font(id).0;
        let mut pen = Pen::new(id, font, &self.state, &self.cursor.line, self.origin, self.canvas.order());
        // Black shows on bare paper whoever chose it, so most pages need not read the glyphs.
        if font.is_type3
            && (pen.model.paint.color != Some(BLACK) || !self.canvas.areas.is_empty())
            && font.has_own_colors(self.document, self.allowance).unwrap_or(true)
        {
            (pen.model.paint.color, pen.model.run.style.faint) = (None, false);
        }
        if self.is_off {
            pen.model.paint.presence = Presence::Absent;
        }
        self.cursor.clips |= self.state.text.render_mode >= 4;
        pen
    }

    #[inline(always)]
    fn begin_stroke(&self, pen: &Pen) -> Stroke {
        let Cursor { line, x, y, .. } = &self.cursor;
        let (x, y) = turn(line, (*x, y + self.state.text.rise));
        Stroke {
            start: pen.to_frame.apply(line.e + x, line.f + y),
            first_glyph: self.canvas.glyphs.len() as u32,
            travel: 0.0,
        }
    }

    #[inline(always)]
    fn write(&mut self, pen: &Pen, stroke: &mut Stroke, string: Token) -> Result<()> {
        let font = self.resources.font(pen.font).0;
        let glyphs = &mut self.canvas.glyphs;
        let bytes = string.string(&mut self.workspace.string).unwrap_or_default();
        if glyphs.capacity() - glyphs.len() < bytes.len() {
            glyphs.make_room(bytes.len().min((limits::GLYPHS.max + 1).saturating_sub(glyphs.len())), self.allowance)?;
        }
        let mut moving = *stroke;
        // With no chance of growth, this loop calls nothing and so stays in registers.
        let rest = font.decode_plain(
            bytes,
            #[inline(always)]
            |code| match code.meaning {
                Meaning::One(character) if glyphs.len() < glyphs.capacity() => {
                    let (left, right) = moving.advance(pen, code);
                    glyphs.push(Glyph { left, right, character });
                    true
                }
                _ => false,
            },
        );
        if !rest.is_empty() {
            let decoded;
            (moving, decoded) = moving.write_slowly(pen, font, rest, self.canvas, self.document, self.allowance);
            self.findings.tolerate(decoded)?;
        }
        stroke.travel = moving.travel;
        Ok(())
    }

    #[inline(always)]
    fn end_stroke(&mut self, pen: &mut Pen, stroke: Stroke) -> Result<()> {
        self.cursor.x += f64::from(stroke.travel) * pen.step.0;
        self.cursor.y += f64::from(stroke.travel) * pen.step.1;
        let end = self.canvas.glyphs.len();
        match self.canvas.spans.last_mut() {
            Some(last) if pen.has_written && (last.run.baseline - stroke.start.y).abs() < ROUNDING => {
                last.run.glyphs.end = end as u32;
            }
            _ => self.begin_span(pen, stroke.first_glyph, stroke.start.y)?,
        }
        if end > limits::GLYPHS.max { Err(self.canvas.cut_to_glyph_limit()) } else { Ok(()) }
    }

    #[inline(never)]
    fn begin_span(&mut self, pen: &mut Pen, first_glyph: u32, baseline: f32) -> Result<()> {
        let mut span = pen.model.clone();
        span.run.glyphs = first_glyph..self.canvas.glyphs.len() as u32;
        if span.run.glyphs.is_empty() {
            return Ok(());
        }
        pen.has_written = baseline.abs() < FARTHEST;
        match pen.has_written {
            true => span.run.baseline = baseline,
            false => span.paint.presence = Presence::Absent,
        }
        if let Some(fault) = self.resources.font(pen.font).1 {
            self.findings.note(fault.clone());
        }
        self.canvas.add_span(span, self.allowance)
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

/// The length of what is left of an array and its phase, if they are the operands of `d`.
#[inline]
fn dash_pattern_length(rest: &[u8]) -> Option<usize> {
    let is_numeric = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b' ' | b'\n' | b'\r' | b'\t');
    let inside = rest.iter().take_while(is_numeric).count();
    let after = rest[inside..].strip_prefix(b"]")?;
    let phase = after.iter().take_while(is_numeric).count();
    after[phase..].starts_with(b"d").then_some(inside + 1 + phase)
}
