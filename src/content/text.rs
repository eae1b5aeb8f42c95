//! The operators that show strings.

use super::buffer::Buffer;
use super::canvas::{FARTHEST, Presence, ROUNDING};
use super::interpreter::Interpreter;
use super::pen::{Pen, turn};
use super::stroke::{GlyphWriter, Step, Stroke};
use crate::geometry::Matrix;
use crate::pdf::lexer::{Lexer, Token, is_space};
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

impl Interpreter<'_> {
    /// Runs the operation that `rest` begins with if it is a string and its `Tj`, and quick. It gives the bytes after
    /// it. `pen` is `None` if the state may have changed since it was made.
    #[inline(never)]
    pub fn show_quickly<'a>(&mut self, pen: &mut Option<Pen>, rest: &'a [u8]) -> Result<Option<&'a [u8]>> {
        let pen = self.fitting(pen);
        let mut stroke = self.begin_stroke(pen);
        let Some(after) = self.writer(pen).string(&mut stroke, rest).and_then(|after| after_operator(after, b"Tj"))
        else {
            self.canvas.glyphs.truncate(stroke.first_glyph as usize);
            return Ok(None);
        };
        self.end_stroke(pen, stroke)?;
        self.show_steps(pen, after).map(Some)
    }

    /// Shows any `string`.
    #[inline(never)]
    pub fn show(&mut self, pen: &mut Option<Pen>, string: Option<Token>) -> Result<()> {
        let Some(string) = string else { return Ok(()) };
        let pen = self.fitting(pen);
        let mut stroke = self.begin_stroke(pen);
        self.write(pen, &mut stroke, string)?;
        self.end_stroke(pen, stroke)
    }

    /// Runs the array whose `[` has been read, and gives the bytes after it. Only `TJ` takes an array with strings, so
    /// they are shown as they are met, and taken back if it does not follow.
    #[inline(never)]
    pub fn show_array<'a>(&mut self, pen: &mut Option<Pen>, mut rest: &'a [u8]) -> Result<&'a [u8]> {
        if let Some(length) = dash_pattern_length(rest) {
            self.state.line.is_dashed = rest.trim_ascii_start().first() != Some(&b']');
            return Ok(&rest[length..]);
        }
        let pen = self.fitting(pen);
        let mut stroke = self.begin_stroke(pen);
        let mut depth = 1;
        while depth <= limits::NESTING.max {
            rest = self.writer(pen).items(&mut stroke, rest);
            if let Some(after) = rest.strip_prefix(b"]").and_then(|after| after_operator(after, b"TJ")) {
                rest = after;
                break;
            }
            let mut lexer = Lexer::new(rest);
            let token = lexer.next();
            rest = lexer.rest();
            match token {
                Some(Token::Integer(amount)) => stroke.adjust(pen, amount as f64),
                Some(Token::Real(amount)) => stroke.adjust(pen, amount),
                Some(string @ (Token::PlainString(_) | Token::EscapedString(_) | Token::HexString(_))) => {
                    self.write(pen, &mut stroke, string)?;
                }
                Some(Token::ArrayEnd) if matches!(lexer.next(), Some(Token::Keyword([b'T', b'J', ..]))) => break,
                Some(Token::ArrayEnd) => {
                    self.take_back(stroke);
                    return Ok(rest);
                }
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
        limits::NESTING.check(depth).map(|()| rest)
    }

    #[cold]
    fn take_back(&mut self, stroke: Stroke) {
        if self.canvas.glyphs.len() > stroke.first_glyph as usize {
            self.canvas.glyphs.truncate(stroke.first_glyph as usize);
            self.lost_string();
        }
    }

    /// Runs what follows a `Tj` for as long as it is a [`Step`], and gives the bytes after that.
    #[inline(always)]
    pub fn show_steps<'a>(&mut self, pen: &mut Pen, rest: &'a [u8]) -> Result<&'a [u8]> {
        if pen.step.0 != 0.0 && Step::read(rest).is_some() { self.show_line_of_steps(pen, rest) } else { Ok(rest) }
    }

    #[inline(never)]
    fn show_line_of_steps<'a>(&mut self, pen: &mut Pen, mut rest: &'a [u8]) -> Result<&'a [u8]> {
        self.cursor.next_line(0.0, 0.0);
        let (mut stroke, mut moved) = (self.begin_stroke(pen), 0.0);
        loop {
            let unwritten;
            (unwritten, rest) = self.writer(pen).steps(&mut stroke, rest, &mut moved);
            let Some(digits) = unwritten else { break };
            self.write(pen, &mut stroke, Token::HexString(digits))?;
        }
        self.end_stroke(pen, stroke)?;
        let past_last_step = self.cursor.x - moved;
        self.cursor.next_line(moved, 0.0);
        self.cursor.x = past_last_step;
        Ok(rest)
    }

    #[inline(always)]
    fn writer<'w>(&'w mut self, pen: &'w Pen) -> GlyphWriter<'w> {
        GlyphWriter { pen, known: self.resources.font(pen.font).0.known_codes(), glyphs: &mut self.canvas.glyphs }
    }

    /// The pen for the present state: the last one, unless it is gone or the text has been turned or scaled since.
    #[inline(always)]
    fn fitting<'a>(&mut self, pen: &'a mut Option<Pen>) -> &'a mut Pen {
        if pen.as_ref().is_some_and(|last| !last.suits(&self.cursor.line)) {
            *pen = None;
        }
        match pen {
            Some(last) => last,
            None => self.renew(pen),
        }
    }

    #[inline(never)]
    fn renew<'a>(&mut self, slot: &'a mut Option<Pen>) -> &'a mut Pen {
        let id = self.state.text.font.unwrap_or_else(|| self.resources.missing_font());
        let font = self.resources.font(id).0;
        let pen = slot.insert(Pen::new(id, font, &self.state, &self.cursor.line, self.origin, self.canvas.order()));
        // The glyphs are read only where the text's colour would hide it or make it faint.
        if font.is_type3
            && (pen.model.run.style.faint
                || pen.model.paint.color.is_some_and(|color| self.canvas.backgrounds.may_match(color)))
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

    /// Writes a string that the quick loops have refused.
    #[inline(never)]
    fn write(&mut self, pen: &Pen, stroke: &mut Stroke, string: Token) -> Result<()> {
        let font = self.resources.font(pen.font).0;
        let glyphs = &mut self.canvas.glyphs;
        let bytes = string.string(&mut self.workspace.string).unwrap_or_default();
        glyphs.make_room(bytes.len().min((limits::GLYPHS.max + 1).saturating_sub(glyphs.len())), self.allowance)?;
        let decoded = stroke.write_slowly(pen, font, bytes, self.canvas, self.document, self.allowance);
        self.findings.tolerate(decoded).map(drop)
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

/// The bytes after `operator` and the space that ends it, if `rest` begins with it.
#[inline(always)]
fn after_operator<'a>(rest: &'a [u8], operator: &[u8; 2]) -> Option<&'a [u8]> {
    let rest = rest.strip_prefix(b" ").unwrap_or(rest).strip_prefix(operator)?;
    rest.split_first().filter(|&(&end, _)| is_space(end)).map(|(_, after)| after)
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
