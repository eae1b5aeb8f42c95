//! Lays out text that the file leaves to the viewer to draw, such as a field's value with no appearance.

use super::actual_text::write;
use super::canvas::{AreaKind, FARTHEST, Presence};
use super::color::{BLACK, Rgb, Space};
use super::interpreter::Interpreter;
use super::operands::Operands;
use super::pen::MICROSCOPIC;
use crate::font::clean;
use crate::geometry::{Direction, Rect};
use crate::pdf::lexer::plain::PlainOperands;
use crate::pdf::lexer::{Lexer, Token};
use crate::pdf::{Dictionary, Object, text_string};
use crate::text::is_cjk;
use crate::{Result, limits};

/// The size of text that has none of its own, if its box has room.
const USUAL_SIZE: f32 = 10.0;
/// The gap between the text and the sides of its box, in points.
const PADDING: f32 = 2.0;
/// From one baseline to the next, in ems.
const LEADING: f32 = 1.15;
/// The average width of a letter, in ems.
const LETTER_WIDTH: f32 = 0.5;

pub(super) struct TextBox {
    /// In user space.
    pub rect: Rect,
    pub size: f32,
    pub color: Option<Rgb>,
    /// Whether the text is unpainted, or too small to read.
    pub is_unseen: bool,
    /// The share of a line's spare room that goes before it.
    pub alignment: f32,
    /// Anticlockwise, in degrees.
    pub rotation: f64,
    pub is_multiline: bool,
}

impl TextBox {
    /// A box for one line, given an annotation's default appearance and its quadding.
    pub fn new(rect: Rect, default_appearance: Option<&Object>, quadding: Option<f64>) -> Self {
        let operators = default_appearance.and_then(|text| text.as_string()).unwrap_or_default();
        let alignment = quadding.unwrap_or(0.0).clamp(0.0, 2.0) as f32 / 2.0;
        let mut text_box = Self {
            rect,
            size: USUAL_SIZE,
            color: Some(BLACK),
            is_unseen: false,
            alignment,
            rotation: 0.0,
            is_multiline: false,
        };
        let mut operands = Operands::default();
        for token in Lexer::new(operators).take(limits::NESTING.max) {
            match token {
                Token::Integer(number) => operands.push_number(number as f64),
                Token::Real(number) => operands.push_number(number),
                Token::Keyword(operator) => {
                    text_box.apply(operator, operands.numbers());
                    operands.clear();
                }
                _ => {}
            }
        }
        text_box
    }

    /// Follows one operator of a default appearance.
    fn apply(&mut self, operator: &[u8], numbers: &[f64]) {
        match (operator, numbers) {
            // A size of 0 leaves it to the viewer.
            (b"Tf", &[size]) if size > 0.0 => {
                self.size = size as f32;
                self.is_unseen |= self.size <= MICROSCOPIC;
            }
            (b"Tr", &[mode]) => self.is_unseen |= mode == 3.0,
            (b"g", _) => self.color = Space::Grey.color(numbers, &[]),
            (b"rg", _) => self.color = Space::Rgb.color(numbers, &[]),
            (b"k", _) => self.color = Space::Cmyk.color(numbers, &[]),
            _ => {}
        }
    }

    pub fn centred(rect: Rect) -> Self {
        Self::new(rect, None, Some(1.0))
    }
}

impl Interpreter<'_> {
    /// The value of a text string, a name or a number.
    pub fn text_of(&mut self, object: &Object) -> Result<String> {
        Ok(match object {
            Object::String(bytes) => self.decode_text(bytes)?,
            Object::Name(name) => String::from_utf8_lossy(name).into_owned(),
            Object::Integer(number) => number.to_string(),
            Object::Real(number) => number.to_string(),
            _ => String::new(),
        })
    }

    pub fn decode_text(&mut self, bytes: &[u8]) -> Result<String> {
        limits::GLYPHS.check(bytes.len() / char::MAX.len_utf8())?;
        self.count_operators(bytes.len())?;
        Ok(text_string(bytes))
    }

    /// Fills `rect` with the colour under `key`, if there is one. Viewers differ on whether that hides the page.
    pub fn paint_background(&mut self, dict: &Dictionary, key: &[u8], rect: Rect) -> Result<()> {
        let Some(ink) = self.ink_of(dict, key)? else { return Ok(()) };
        self.paint_box(self.state.ctm.bounds(rect), AreaKind::Fill, ink, false)
    }

    /// Writes all of `text` within `text_box`, squeezed if need be, so that it cannot run into its neighbours.
    pub fn typeset(&mut self, text: &str, text_box: TextBox) -> Result<()> {
        let ctm = self.state.ctm;
        let (sin, cos) = text_box.rotation.to_radians().sin_cos();
        let direction = Direction::of(cos * ctm.a + sin * ctm.c, cos * ctm.b + sin * ctm.d);
        let frame = ctm.then(direction.page_to_frame()).bounds(text_box.rect);
        let is_placed = frame.area() > 0.0 && Rect::default().grown(FARTHEST).encloses(frame);
        let frame = if is_placed { frame } else { Rect::new(0.0, 0.0, USUAL_SIZE, USUAL_SIZE) };
        let padding = PADDING.min(frame.width() / 8.0);
        let room = frame.width() - 2.0 * padding;
        let size = (text_box.size * ctm.a.hypot(ctm.b) as f32).min(frame.height());

        let mut lines = Vec::new();
        let mut characters = Vec::new();
        for paragraph in text.trim().split(|character| text_box.is_multiline && matches!(character, '\r' | '\n')) {
            let mut start = characters.len();
            clean(paragraph, &mut characters);
            while start < characters.len() {
                let rest = &characters[start..];
                let length = if text_box.is_multiline { line_length(rest, room / size) } else { rest.len() };
                lines.push(start..start + length);
                start += length;
            }
        }
        let size = size.min(frame.height() / (lines.len() as f32 * LEADING));
        let top = if text_box.is_multiline { frame.y0 } else { frame.center().y - size * LEADING / 2.0 };
        for (number, line) in lines.into_iter().enumerate() {
            let line = &characters[line];
            let width = (line.iter().copied().map(width_of).sum::<f32>() * size).min(room);
            let left = frame.x0 + padding + (room - width) * text_box.alignment;
            let baseline = top + ((number as f32 + 0.5) * LEADING + 0.3) * size;
            let mut model = self.canvas.plain_span(baseline, size, direction, self.origin);
            model.paint.color = text_box.color.filter(|&color| self.state.effects.keeps(color));
            if self.is_off || !is_placed || text_box.is_unseen || !self.state.shows(self.state.fill) {
                model.paint.presence = Presence::Absent;
            }
            write(self.canvas, model, (left, left + width), line, self.allowance)?;
        }
        Ok(())
    }
}

/// How many of `characters` go on a line of `room` ems. No word is divided.
fn line_length(characters: &[char], room: f32) -> usize {
    let (mut width, mut last_break) = (0.0, None);
    for (at, &character) in characters.iter().enumerate() {
        width += width_of(character);
        match last_break {
            Some(length) if width > room && character != ' ' => return length,
            _ if character == ' ' || is_cjk(character) => last_break = Some(at + 1),
            _ => {}
        }
    }
    characters.len()
}

fn width_of(character: char) -> f32 {
    if is_cjk(character) || matches!(character, '☐' | '☒') { 1.0 } else { LETTER_WIDTH }
}
