//! Marked content: layers, watermarks, and text that stands in for what is shown.

use std::rc::Rc;

use tinyvec::TinyVec;

use super::actual_text;
use super::canvas::Checkpoint;
use super::interpreter::Interpreter;
use super::marks::Origin;
use super::operands::Operands;
use super::resources::Properties;
use crate::Result;
use crate::font::clean;

/// The marked-content sequences that are open in one stream. Only the outermost of each kind matters, and is
/// known by its depth.
#[derive(Default)]
pub(super) struct Sequences {
    depth: usize,
    off: Option<usize>,
    watermark: Option<(usize, Origin)>,
    actual_text: Option<(usize, Rc<[u8]>, Checkpoint)>,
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
            let mut characters = TinyVec::<[char; 8]>::new();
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
