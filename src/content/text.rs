//! Places the glyphs of shown strings.

use super::buffer::Buffer;
use super::canvas::{FARTHEST, Presence, Span, TextPaint};
use super::color::is_pale;
use super::interpreter::Interpreter;
use super::marks::{Glyph, Run, Style};
use super::resources::FontId;
use super::state::State;
use crate::font::{Font, Meaning};
use crate::geometry::{Direction, Matrix};
use crate::pdf::lexer::{Lexer, Token};
use crate::{Result, limits};

/// Text with less alpha than this is faint.
const FAINT_ALPHA: f32 = 0.75;
/// How far the centre line of a vertical font lies from what layout takes as its baseline, in ems.
const CENTRE_TO_BASELINE: f64 = 0.3;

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

/// Lays out the strings of one operator along the x axis of their frame.
struct Pen {
    font: FontId,
    span: Span,
    /// Where the pen began, and how far it has moved since, in ems.
    start: f64,
    travel: f64,
    /// The length of an em along the baseline, on the page.
    em: f64,
    /// In ems.
    character_spacing: f64,
    word_spacing: f64,
    /// The movement for one unit of a `TJ` adjustment, in ems.
    adjustment: f64,
    /// An em of travel, in text space.
    step: (f64, f64),
}

impl Interpreter<'_> {
    #[inline]
    pub fn show(&mut self, string: Option<Token>) -> Result<()> {
        let Some(string) = string else { return Ok(()) };
        let mut pen = self.put_pen_down();
        let outcome = self.write(&mut pen, string);
        self.lift_pen(pen).and(outcome)
    }

    /// Runs the array whose `[` has been read, and moves past it. Only `TJ` takes an array with strings, so they
    /// are shown as they are met.
    pub fn show_array<'a>(&mut self, mut lexer: Lexer<'a>) -> Result<Lexer<'a>> {
        if let Some(length) = dash_pattern_length(lexer.rest()) {
            lexer.skip_bytes(length);
            return Ok(lexer);
        }
        let mut pen = self.put_pen_down();
        let mut depth = 1;
        let mut outcome = Ok(());
        while outcome.is_ok() {
            match lexer.next() {
                Some(Token::Integer(amount)) => pen.travel += amount as f64 * pen.adjustment,
                Some(Token::Real(amount)) => pen.travel += amount * pen.adjustment,
                Some(string @ (Token::PlainString(_) | Token::EscapedString(_) | Token::HexString(_))) => {
                    outcome = self.write(&mut pen, string);
                }
                Some(Token::ArrayEnd) => break,
                Some(Token::ArrayStart) => {
                    depth += 1;
                    outcome = limits::NESTING.check(depth);
                }
                Some(Token::Keyword(b"TJ")) | None => {
                    self.damaged("an array of text has no end");
                    break;
                }
                // Some producers repeat these inside the array, with a zero.
                Some(Token::Keyword(b"Tc" | b"Tw")) => {}
                Some(_) => self.damaged("an array of text is garbled"),
            }
        }
        self.lift_pen(pen).and(outcome).map(|()| lexer)
    }

    #[inline(always)]
    fn put_pen_down(&mut self) -> Pen {
        let id = match self.state.text.font {
            Some(id) => id,
            None => self.resources.missing_font(),
        };
        let font = &*self.resources.font(id).font;
        let text = &self.state.text;
        let to_page = self.cursor.line.then(self.state.ctm);
        // The em's sides in text space: along the line, and from the baseline towards the line before.
        let width = text.size * text.stretch;
        let (step, up) =
            if font.vertical { ((0.0, -text.size), (width, 0.0)) } else { ((width, 0.0), (0.0, text.size)) };
        let on_page = |(x, y): (f64, f64)| (x * to_page.a + y * to_page.c, x * to_page.b + y * to_page.d);
        let (mut along, mut up) = (on_page(step), on_page(up));
        let offset = on_page((self.cursor.x, self.cursor.y + text.rise));
        let mut start = (offset.0 + to_page.e, offset.1 + to_page.f);

        let direction = Direction::of(along.0, along.1);
        if direction != Direction::RIGHT {
            let frame = direction.page_to_frame();
            for (x, y) in [&mut along, &mut up, &mut start] {
                (*x, *y) = (*x * frame.a + *y * frame.c, *x * frame.b + *y * frame.d);
            }
        }
        let size = up.1.abs() * f64::from(font.em);
        let baseline = start.1 + if font.vertical { CENTRE_TO_BASELINE * size } else { 0.0 };
        let (style, mut paint) = appearance(&self.state, font, self.canvas.order());
        paint.is_loose |= up.1 > 0.0;
        let (mut baseline, mut size) = (baseline as f32, size as f32);
        if !(baseline.abs() < FARTHEST && size > 0.0 && size < FARTHEST) {
            (baseline, size, paint.presence) = (0.0, 1.0, Presence::Absent);
        } else if self.is_off {
            paint.presence = Presence::Absent;
        }

        let first = self.canvas.glyphs.len() as u32;
        // Spacing is added to a displacement that is negative in vertical writing.
        let sign = if font.vertical { -1.0 } else { 1.0 };
        let per_em = if text.size == 0.0 { 0.0 } else { sign / text.size };
        Pen {
            font: id,
            span: Span {
                run: Run { glyphs: first..first, baseline, size, direction, style, origin: self.origin },
                paint,
            },
            start: start.0,
            travel: 0.0,
            em: along.0,
            character_spacing: text.character_spacing * per_em,
            word_spacing: text.word_spacing * per_em,
            adjustment: -sign / 1000.0,
            step,
        }
    }

    #[inline(always)]
    fn write(&mut self, pen: &mut Pen, string: Token) -> Result<()> {
        let font = &*self.resources.font(pen.font).font;
        let glyphs = &mut self.canvas.glyphs;
        let bytes = string.string(&mut self.workspace.string).unwrap_or_default();
        glyphs.make_room(bytes.len().min(limits::GLYPHS.max), self.allowance)?;
        let Pen { start, em, character_spacing, word_spacing, mut travel, .. } = *pen;
        let mut is_full = false;
        let decoded = font.decode(bytes, self.document, self.allowance, |character| {
            let advance = f64::from(character.advance);
            let (from, to) = ((start + travel * em) as f32, (start + (travel + advance) * em) as f32);
            let (left, right) = if to < from { (to, from) } else { (from, to) };
            travel += advance + character_spacing + if character.takes_word_spacing { word_spacing } else { 0.0 };
            match character.meaning {
                _ if glyphs.len() >= limits::GLYPHS.max => is_full = true,
                Meaning::One(character) => glyphs.push(Glyph { left, right, character }),
                Meaning::Spelled(index) => spell_out(font.spell(index), left, right, glyphs),
            }
        });
        pen.travel = travel;
        self.findings.tolerate(decoded)?;
        if is_full { Err(limits::GLYPHS.exceeded()) } else { Ok(()) }
    }

    #[inline(always)]
    fn lift_pen(&mut self, mut pen: Pen) -> Result<()> {
        self.cursor.x += pen.travel * pen.step.0;
        self.cursor.y += pen.travel * pen.step.1;
        self.cursor.clips |= self.state.text.render_mode >= 4;
        pen.span.run.glyphs.end = self.canvas.glyphs.len() as u32;
        if pen.span.run.glyphs.is_empty() {
            return Ok(());
        }
        if let Some(fault) = &self.resources.font(pen.font).fault {
            self.findings.note(fault.clone());
        }
        self.canvas.add_span(pen.span, self.allowance)
    }
}

/// How text looks in `state`.
#[inline(always)]
fn appearance(state: &State, font: &Font, order: u32) -> (Style, TextPaint) {
    let mode = state.text.render_mode;
    let fills = matches!(mode, 0 | 2 | 4 | 6 | 8..) && state.alpha(state.fill) > 0.0;
    let strokes = matches!(mode, 1 | 2 | 5 | 6) && state.alpha(state.stroke) > 0.0;
    let ink = if fills { state.fill } else { state.stroke };
    // Text that clips shows whatever is painted next.
    let clips = matches!(mode, 4..=7);
    let has_two_colors = fills && strokes && state.fill.color != state.stroke.color;
    let is_plain = !(clips || has_two_colors || state.effects.any());
    let color = ink.color.filter(|_| is_plain && (fills || strokes));
    let faint = (fills || strokes) && (state.alpha(ink) < FAINT_ALPHA || color.is_some_and(is_pale));
    let presence = match (fills || strokes, clips) {
        (true, _) => Presence::Painted,
        (false, true) => Presence::Clipping,
        (false, false) => Presence::Unpainted,
    };
    (
        Style { bold: font.bold || (fills && strokes), italic: font.italic, faint },
        TextPaint { presence, color, clip: state.clip.bounds, order, is_loose: font.em != 1.0 },
    )
}

/// Adds the characters that one glyph stands for, which are in logical order.
fn spell_out(characters: &[char], left: f32, right: f32, glyphs: &mut Vec<Glyph>) {
    if characters.iter().copied().any(is_right_to_left) {
        spread(characters.iter().copied().rev(), left, right, glyphs);
    } else {
        spread(characters.iter().copied(), left, right, glyphs);
    }
}

/// Divides the extent from `left` to `right` evenly among `characters`.
pub(super) fn spread(characters: impl ExactSizeIterator<Item = char>, left: f32, right: f32, glyphs: &mut Vec<Glyph>) {
    let width = (right - left) / characters.len() as f32;
    glyphs.extend(characters.enumerate().map(|(place, character)| {
        let left = left + place as f32 * width;
        Glyph { left, right: left + width, character }
    }));
}

pub(super) fn is_right_to_left(character: char) -> bool {
    use unicode_bidi::BidiClass::{AL, R};
    character >= '\u{590}' && matches!(unicode_bidi::bidi_class(character), R | AL)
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
