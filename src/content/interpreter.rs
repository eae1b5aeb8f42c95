//! The loop that runs content streams, and its table of operators.

use std::slice;

use super::buffer::Buffer;
use super::canvas::Canvas;
use super::checkbox::PrintedBox;
use super::color::{Ink, Space};
use super::findings::Findings;
use super::marked::Sequences;
use super::marks::Origin;
use super::operands::Operands;
use super::path::Path;
use super::pen::Pen;
use super::reader::PageReader;
use super::resources::{PageResources, Properties};
use super::shapes::Painting;
use super::state::State;
use super::text::Cursor;
use crate::budget::Allowance;
use crate::geometry::Matrix;
use crate::pdf::lexer::plain::{self, PlainOperands};
use crate::pdf::lexer::{Lexer, Token};
use crate::pdf::{Document, Object, PageObject};
use crate::{ErrorCode, Result, limits};

/// How many operators run between two looks at the clock and the limit.
const CHECK_EVERY: usize = 1 << 14;
/// A stream counts as one operator for each so many bytes, since a form with no operators takes time too.
const BYTES_PER_OPERATOR: usize = 32;
/// The shortest operators of a drawing, such as `12 34 l`, take this many bytes.
const BYTES_PER_DRAWING_OPERATOR: usize = 8;
/// A longer keyword is not operators that have run together.
const LONGEST_JOINED: usize = 16;

/// Runs `$action` with the operator's numbers. With too few of them, the operator does nothing.
macro_rules! with {
    ($operands:ident, [$($number:ident),+] => $action:expr) => {
        if let Some([$($number),+]) = $operands.last() {
            $action
        }
    };
}

/// The interpreter's own buffers, which outlive a page.
#[derive(Default)]
pub(super) struct InterpreterBuffers {
    pub saved_states: Vec<State>,
    pub path: Path,
    /// The value of the string that is being shown.
    pub string: Vec<u8>,
}

/// Runs the content of one page. An error from any of its methods ends the page.
pub(super) struct Interpreter<'p> {
    pub document: &'p Document,
    pub allowance: &'p Allowance,
    pub canvas: &'p mut Canvas,
    pub workspace: &'p mut InterpreterBuffers,
    pub resources: PageResources<'p>,
    pub findings: Findings,
    pub state: State,
    /// The transform with which the running page or form began, to which its patterns are tied.
    pub stream_ctm: Matrix,
    pub cursor: Cursor,
    pub sequences: Sequences,
    pub origin: Origin,
    /// Whether the content lies on a layer that is off.
    pub is_off: bool,
    /// The saved states that belong to the callers of the running form.
    pub state_floor: usize,
    pub form_calls: usize,
    /// The empty boxes in the page's text, once a checkbox has needed them.
    pub printed_boxes: Option<Vec<PrintedBox>>,
    operators: usize,
    most_operators: usize,
    next_check: usize,
    /// Whether unknown operators are expected, as they are between `BX` and `EX`.
    is_lenient: bool,
}

impl<'p> Interpreter<'p> {
    pub fn new(
        reader: &'p PageReader,
        page: &PageObject,
        to_page: Matrix,
        canvas: &'p mut Canvas,
        workspace: &'p mut InterpreterBuffers,
        allowance: &'p Allowance,
    ) -> Self {
        workspace.saved_states.clear();
        workspace.path.clear();
        // A large file may be one large drawing.
        let drawing_bytes = reader.document.most_decoded();
        allowance.allow_reading(drawing_bytes);
        Self {
            document: reader.document,
            allowance,
            state: State::new(to_page, canvas.page),
            stream_ctm: to_page,
            canvas,
            workspace,
            resources: PageResources::new(reader, page, allowance),
            findings: Findings::default(),
            cursor: Cursor::START,
            sequences: Sequences::default(),
            origin: Origin::Content,
            is_off: false,
            state_floor: 0,
            form_calls: 0,
            printed_boxes: None,
            operators: 0,
            most_operators: limits::OPERATORS.max + drawing_bytes / BYTES_PER_DRAWING_OPERATOR,
            next_check: CHECK_EVERY,
            is_lenient: false,
        }
    }

    /// Runs the page's content, which is decoded into `content`, and then its annotations.
    pub fn run_page(&mut self, page: &PageObject, content: &mut Vec<u8>) -> Result<()> {
        let Some(dict) = page.dict.as_dict() else { return Ok(()) };
        content.clear();
        let contents = self.document.get(dict, b"Contents");
        if let Some(contents) = self.findings.tolerate(contents)?.flatten() {
            match &*contents {
                Object::Array(parts) => self.decode_parts(parts, content)?,
                _ => self.decode_parts(dict.get(b"Contents").map_or(&[], slice::from_ref), content)?,
            }
        } else if let Some(Object::Reference(_)) = dict.get(b"Contents") {
            self.damaged("the page's content is missing");
        }
        let initial = self.state;
        self.run(content)?;
        self.paint_annotations(dict, initial)
    }

    /// Joins the parts of a page's content, which may be divided between any two tokens.
    fn decode_parts(&mut self, parts: &[Object], content: &mut Vec<u8>) -> Result<()> {
        for part in parts.iter().filter(|part| !part.is_null()) {
            self.allowance.check_deadline()?;
            if !content.is_empty() {
                content.add(b'\n', self.allowance)?;
            }
            match self.findings.tolerate(self.document.resolve(part))? {
                Some(stream) if stream.as_stream().is_some() => self.decode_content(&stream, content)?,
                _ => self.damaged("part of the page's content is missing"),
            }
            if self.findings.tolerate(limits::STREAM_BYTES.check(content.len()))?.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Runs one content stream in the current state.
    pub fn run(&mut self, content: &[u8]) -> Result<()> {
        self.count_operators(content.len() / BYTES_PER_OPERATOR)?;
        let (mut rest, mut operands, mut pen) = (content, Operands::default(), None);
        while !rest.is_empty() {
            let mut operator;
            (operator, rest) = plain::operation(rest, &mut operands);
            if operator.is_none() {
                (operator, rest) = self.read_other(rest, &mut operands, &mut pen)?;
            }
            if let Some(operator) = operator {
                self.count_operators(1)?;
                self.operate(operator, &mut operands, &mut pen, &mut rest, content)?;
                operands.clear();
            }
        }
        if operands.string.is_some() {
            self.lost_string();
        }
        Ok(())
    }

    /// Reads what is not plain. It gives an operator if that is what it was, and the bytes after it.
    #[inline(always)]
    fn read_other<'a>(
        &mut self,
        rest: &'a [u8],
        operands: &mut Operands<'a>,
        pen: &mut Option<Pen>,
    ) -> Result<(Option<&'a [u8]>, &'a [u8])> {
        let after_text = match rest {
            _ if operands.string.is_some() => None,
            [b'[', items @ ..] => Some(self.show_array(pen, items)?),
            [b'(', ..] | [b'<', b'0'..=b'9' | b'A'..=b'f', ..] => self.show_quickly(pen, rest)?,
            _ => None,
        };
        let Some(after) = after_text else { return self.read_token(rest, operands, pen) };
        self.count_operators(1)?;
        operands.clear();
        Ok((None, after))
    }

    /// [`Self::read_other`] for a token of any kind.
    #[inline(never)]
    fn read_token<'a>(
        &mut self,
        rest: &'a [u8],
        operands: &mut Operands<'a>,
        pen: &mut Option<Pen>,
    ) -> Result<(Option<&'a [u8]>, &'a [u8])> {
        let mut lexer = Lexer::new(rest);
        match lexer.next() {
            Some(Token::Keyword(operator)) => return Ok((Some(operator), lexer.rest())),
            Some(Token::Integer(value)) => operands.push_number(value as f64),
            Some(Token::Real(value)) => operands.push_number(value),
            Some(Token::Name(name)) => operands.push_name(name),
            Some(string @ (Token::PlainString(_) | Token::EscapedString(_) | Token::HexString(_))) => {
                if operands.string.replace(string).is_some() {
                    self.lost_string();
                }
            }
            Some(Token::ArrayStart) => {
                if operands.string.take().is_some() {
                    self.lost_string();
                }
                return Ok((None, self.show_array(pen, lexer.rest())?));
            }
            Some(Token::DictStart) => {
                operands.properties = Some(Properties::read(&mut lexer, &mut self.workspace.string)?)
            }
            Some(Token::ArrayEnd | Token::DictEnd) | None => {}
        }
        Ok((None, lexer.rest()))
    }

    /// Deals with a `keyword` of `content` that is no operator. If its end is to be read again, it gives the bytes
    /// from there on.
    #[cold]
    fn run_unknown<'a>(
        &mut self,
        keyword: &[u8],
        operands: &mut Operands,
        content: &'a [u8],
    ) -> Result<Option<&'a [u8]>> {
        // Streams that are joined carelessly leave no space after their last operator.
        const FINAL: [&[u8]; 3] = [b"Q", b"ET", b"EMC"];
        match FINAL.into_iter().find(|operator| keyword.starts_with(operator)) {
            Some(operator) if keyword.len() <= LONGEST_JOINED => {
                self.run(operator)?;
                let end = keyword.get(operator.len()).and_then(|first| content.element_offset(first));
                return Ok(end.map(|end| &content[end..]));
            }
            _ if self.is_lenient => operands.string = None,
            _ => self.damaged("the page's content has an unknown operator"),
        }
        Ok(None)
    }

    /// Runs `operator`. A few read on in `rest`, which is what is left of `content`.
    #[inline(always)]
    fn operate<'a>(
        &mut self,
        operator: &[u8],
        operands: &mut Operands,
        pen: &mut Option<Pen>,
        rest: &mut &'a [u8],
        content: &'a [u8],
    ) -> Result<()> {
        let Self { state, cursor, .. } = self;
        // These leave the pen as it is, and are most of a page.
        match operator {
            b"Tj" | b"TJ" if operands.string.is_none() => {}
            b"Tj" | b"TJ" => {
                self.show(pen, operands.string.take())?;
                if let Some(pen) = pen {
                    *rest = self.show_steps(pen, rest)?;
                }
            }
            b"Td" => with!(operands, [x, y] => cursor.next_line(x, y)),
            b"TD" => with!(operands, [x, y] => {
                state.text.leading = -y;
                cursor.next_line(x, y);
            }),
            b"Tm" => with!(operands, [a, b, c, d, e, f] => cursor.set(Matrix::new([a, b, c, d, e, f]))),
            b"T*" => cursor.next_line(0.0, -state.text.leading),
            b"BT" => cursor.set(Matrix::IDENTITY),
            b"ET" if !cursor.clips => {}
            b"Tc" | b"Tw" => with!(operands, [spacing] => {
                *if operator == b"Tc" { &mut state.text.character_spacing } else { &mut state.text.word_spacing } = spacing;
                pen.iter_mut().for_each(|pen| pen.respace(&state.text));
            }),
            _ => {
                *pen = None;
                return self.change_state(operator, operands, rest, content);
            }
        }
        Ok(())
    }

    /// [`Self::operate`] for the operators after which text may look different.
    #[inline(always)]
    fn change_state<'a>(
        &mut self,
        operator: &[u8],
        operands: &mut Operands,
        rest: &mut &'a [u8],
        content: &'a [u8],
    ) -> Result<()> {
        let Self { state, cursor, workspace: InterpreterBuffers { path, .. }, allowance, .. } = self;
        match operator {
            b"q" => self.save_state()?,
            b"Q" => self.restore_state(),
            b"cm" => with!(operands, [a, b, c, d, e, f] => state.ctm = Matrix::new([a, b, c, d, e, f]).then(state.ctm)),
            b"w" => with!(operands, [width] => state.line.width = width.abs() as f32),
            b"J" => with!(operands, [style] => state.line.has_caps = style != 0.0),
            b"gs" => self.set_parameters(operands.name)?,

            b"g" => state.fill.set_device_color(Space::Grey, operands.numbers()),
            b"rg" => state.fill.set_device_color(Space::Rgb, operands.numbers()),
            b"k" => state.fill.set_device_color(Space::Cmyk, operands.numbers()),
            b"G" => state.stroke.set_device_color(Space::Grey, operands.numbers()),
            b"RG" => state.stroke.set_device_color(Space::Rgb, operands.numbers()),
            b"K" => state.stroke.set_device_color(Space::Cmyk, operands.numbers()),
            b"sc" | b"scn" => self.state.fill = self.with_color(self.state.fill, operands)?,
            b"SC" | b"SCN" => self.state.stroke = self.with_color(self.state.stroke, operands)?,
            b"cs" => self.state.fill = self.with_space(self.state.fill, operands.name)?,
            b"CS" => self.state.stroke = self.with_space(self.state.stroke, operands.name)?,

            b"m" => with!(operands, [x, y] => path.move_to(state.ctm.apply(x, y))),
            b"l" => with!(operands, [x, y] => path.line_to(state.ctm.apply(x, y), allowance)?),
            b"c" => with!(operands, [x1, y1, x2, y2, x, y] => {
                path.curve_to([state.ctm.apply(x1, y1), state.ctm.apply(x2, y2)], state.ctm.apply(x, y), allowance)?
            }),
            b"v" | b"y" => {
                with!(operands, [x1, y1, x, y] => path.curve_to([state.ctm.apply(x1, y1); 2], state.ctm.apply(x, y), allowance)?)
            }
            b"re" => {
                with!(operands, [x, y, width, height] => path.rectangle([x, y, width, height], &state.ctm, allowance)?)
            }
            b"h" => path.close(allowance)?,
            b"W" | b"W*" => path.clips = true,
            b"n" => self.paint_path(Painting::Nothing)?,
            b"f" | b"F" | b"f*" => self.paint_path(Painting::Fill)?,
            b"S" => self.paint_path(Painting::Stroke)?,
            b"B" | b"B*" => self.paint_path(Painting::Both)?,
            b"s" | b"b" | b"b*" => {
                path.close(allowance)?;
                self.paint_path(if operator == b"s" { Painting::Stroke } else { Painting::Both })?;
            }
            b"sh" => self.paint_shading()?,
            b"Do" => self.paint_xobject(operands.name)?,

            b"ET" => (cursor.clips, state.clip.is_exact, state.clip.is_text) = (false, false, true),
            b"Tz" => with!(operands, [percent] => state.text.stretch = percent / 100.0),
            b"TL" => with!(operands, [leading] => state.text.leading = leading),
            b"Ts" => with!(operands, [rise] => state.text.rise = rise),
            b"Tr" => with!(operands, [mode] => state.text.render_mode = mode as u8),
            b"Tf" => {
                state.text.font = Some(self.resources.font_named(operands.name)?);
                with!(operands, [size] => state.text.size = size);
            }
            b"'" | b"\"" => {
                with!(operands, [word, character] => (state.text.word_spacing, state.text.character_spacing) = (word, character));
                cursor.next_line(0.0, -state.text.leading);
                self.show(&mut None, operands.string.take())?;
            }

            b"BMC" => self.begin_sequence(operands.name, Properties::default()),
            b"BDC" => self.begin_sequence_with(operands)?,
            b"EMC" => self.end_sequence()?,
            b"DP" => operands.properties = None,
            b"BX" | b"EX" => self.is_lenient = operator == b"BX",
            b"j" | b"M" | b"d" | b"ri" | b"i" | b"MP" | b"d0" | b"d1" => {}
            b"BI" => *rest = self.inline_image(Lexer::new(rest))?.rest(),
            _ => *rest = self.run_unknown(operator, operands, content)?.unwrap_or(rest),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn count_operators(&mut self, count: usize) -> Result<()> {
        self.operators += count;
        if self.operators < self.next_check { Ok(()) } else { self.check_progress() }
    }

    #[cold]
    fn check_progress(&mut self) -> Result<()> {
        self.next_check = (self.operators + CHECK_EVERY).min(self.most_operators + 1);
        if self.operators > self.most_operators {
            return Err(limits::OPERATORS.exceeded());
        }
        self.allowance.check_deadline()
    }

    fn save_state(&mut self) -> Result<()> {
        limits::SAVED_STATES.check(self.workspace.saved_states.len() + 1)?;
        self.workspace.saved_states.make_room(1, self.allowance)?;
        self.workspace.saved_states.extend_from_slice(slice::from_ref(&self.state));
        Ok(())
    }

    fn restore_state(&mut self) {
        let saved = &mut self.workspace.saved_states;
        if let Some(state) = saved.last().filter(|_| saved.len() > self.state_floor) {
            self.state = *state;
            saved.pop();
        }
    }

    fn with_space(&mut self, mut ink: Ink, name: &[u8]) -> Result<Ink> {
        let space = self.findings.tolerate(self.resources.space(name))?.flatten();
        ink.set_space(space.unwrap_or(Space::Unknown), &self.resources.palettes);
        Ok(ink)
    }

    fn with_color(&mut self, mut ink: Ink, operands: &Operands) -> Result<Ink> {
        if ink.space == Space::Pattern || operands.numbers().is_empty() {
            ink.set_pattern(self.findings.tolerate(self.resources.pattern(operands.name))?.flatten());
        } else {
            ink.set_color(operands.numbers(), &self.resources.palettes);
        }
        Ok(ink)
    }

    pub fn lost_string(&mut self) {
        self.damaged("the page's content has a string that no operator shows");
    }

    #[cold]
    pub fn damaged(&mut self, cause: &str) {
        if self.findings.faults.iter().all(|fault| fault.code() != ErrorCode::CorruptPdf) {
            self.findings.note(ErrorCode::CorruptPdf.because(cause));
        }
    }
}
