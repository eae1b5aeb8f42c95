//! Marked content: layers, watermarks, and text that stands in for what is shown.

use std::rc::Rc;

use super::actual_text;
use super::canvas::Checkpoint;
use super::interpreter::Interpreter;
use super::lookup::has_name;
use super::marks::Origin;
use super::operands::Operands;
use super::resources::Resources;
use crate::font::clean;
use crate::pdf::Resolved;
use crate::pdf::lexer::{Lexer, Token};
use crate::{Result, limits};

/// What a property list says about the content that it marks.
#[derive(Clone, Default)]
pub(super) struct Properties {
    is_off: bool,
    is_watermark: bool,
    actual_text: Option<Rc<[u8]>>,
    /// The number by which the structure tree knows the content.
    id: Option<u32>,
}

/// The marked-content sequences that are open in one stream. Only the outermost of each kind matters, and is
/// known by its depth.
#[derive(Default)]
pub(super) struct Sequences {
    depth: usize,
    off: Option<usize>,
    watermark: Option<(usize, Origin)>,
    actual_text: Option<(usize, Rc<[u8]>, Checkpoint)>,
}

impl Properties {
    /// Reads the dictionary whose `<<` has been read, and moves past it.
    pub fn read(lexer: &mut Lexer) -> Result<Self> {
        let mut properties = Self::default();
        let mut depth = 1;
        let mut key: &[u8] = b"";
        while depth > 0 {
            let before = lexer.clone();
            match lexer.next() {
                Some(Token::DictStart) => depth += 1,
                Some(Token::DictEnd) => depth -= 1,
                Some(Token::Name(name)) => {
                    properties.is_watermark |= name == b"Watermark" && matches!(key, b"Subtype" | b"Type");
                    key = name;
                }
                // A dictionary that is not closed must not swallow the page.
                Some(Token::Keyword(b"BDC" | b"DP" | b"BT" | b"Tj" | b"TJ")) | None => {
                    *lexer = before;
                    break;
                }
                Some(Token::Integer(id)) if key == b"MCID" => properties.id = id.try_into().ok(),
                Some(value) if key == b"ActualText" => {
                    properties.actual_text = value.string(&mut Vec::new()).map(Rc::from);
                    key = b"";
                }
                Some(_) => {}
            }
            limits::NESTING.check(depth)?;
        }
        Ok(properties)
    }
}

impl Resources<'_> {
    pub fn load_properties(&mut self, list: &Resolved) -> Result<Properties> {
        let (reader, document) = (self.reader, self.reader.document);
        let Some(dict) = list.dict() else { return Ok(Properties::default()) };
        let actual_text = document.get(dict, b"ActualText")?;
        let actual_text = actual_text.as_ref().and_then(|text| text.as_str().ok());
        self.allowance.take(actual_text.map_or(0, <[u8]>::len))?;
        Ok(Properties {
            is_off: reader.hides(list)?,
            is_watermark: has_name(document, dict, b"Subtype", b"Watermark")?,
            actual_text: actual_text.map(Rc::from),
            id: document.number(dict, b"MCID")?.map(|id| id as u32),
        })
    }
}

impl Interpreter<'_> {
    /// Runs `BDC`.
    pub fn begin_sequence_with(&mut self, operands: &mut Operands) -> Result<()> {
        let (tag, properties) = match operands.properties.take() {
            Some(inline) => (operands.name, inline),
            None => (
                operands.tag,
                self.findings.tolerate(self.resources.properties(operands.name))?.flatten().unwrap_or_default(),
            ),
        };
        if properties.id.is_some() || tag == b"Artifact" {
            self.canvas.begin_part(properties.id, self.allowance)?;
        }
        self.begin_sequence(tag, properties);
        Ok(())
    }

    pub fn begin_sequence(&mut self, tag: &[u8], properties: Properties) {
        let open = &mut self.sequences;
        open.depth += 1;
        if properties.is_off && tag == b"OC" && !self.is_off {
            (open.off, self.is_off) = (Some(open.depth), true);
        }
        if (properties.is_watermark || tag == b"Watermark") && self.origin != Origin::Watermark {
            (open.watermark, self.origin) = (Some((open.depth, self.origin)), Origin::Watermark);
        }
        if let (None, Some(text)) = (&open.actual_text, properties.actual_text) {
            open.actual_text = Some((open.depth, text, self.canvas.checkpoint()));
        }
    }

    pub fn end_sequence(&mut self) -> Result<()> {
        let open = &mut self.sequences;
        let depth = open.depth;
        open.depth = depth.saturating_sub(1);
        if let Some((_, text, start)) = open.actual_text.take_if(|(opened, ..)| *opened == depth) {
            let mut characters = Vec::new();
            clean(&self.decode_text(&text)?, &mut characters);
            actual_text::substitute(self.canvas, start, &characters, self.origin, self.allowance)?;
        }
        if self.sequences.off.take_if(|opened| *opened == depth).is_some() {
            self.is_off = false;
        }
        if let Some((_, origin)) = self.sequences.watermark.take_if(|(opened, _)| *opened == depth) {
            self.origin = origin;
        }
        Ok(())
    }
}
