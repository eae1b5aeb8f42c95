//! Writes the state of a checkbox or radio button.

use super::boxes::{CORE, page_box};
use super::buffer::Buffer;
use super::canvas::Presence;
use super::interpreter::Interpreter;
use super::marks::Origin;
use super::typeset::TextBox;
use crate::Result;
use crate::geometry::{Point, Rect};

/// An empty box or circle in the page's own text.
pub(super) struct PrintedBox {
    glyph: usize,
    centre: Point,
}

impl Interpreter<'_> {
    /// Where the widget lies on a printed box, as in a form made from a text document, its state replaces that box.
    pub fn paint_checkbox(&mut self, is_checked: bool, rect: Rect) -> Result<()> {
        let state = if is_checked { '☒' } else { '☐' };
        let boxes = self.printed_boxes.take().map_or_else(|| self.find_printed_boxes(), Ok)?;
        let on_page = self.state.ctm.bounds(rect);
        let printed = boxes.iter().find(|printed| on_page.contains(printed.centre)).map(|printed| printed.glyph);
        let searched = boxes.len();
        self.printed_boxes = Some(boxes);
        self.count_operators(searched / 8)?;
        match printed {
            Some(glyph) => self.canvas.glyphs[glyph].character = state,
            None => self.typeset(state.encode_utf8(&mut [0; 4]), TextBox::centred(rect))?,
        }
        Ok(())
    }

    fn find_printed_boxes(&self) -> Result<Vec<PrintedBox>> {
        let mut boxes = Vec::new();
        let spans = self.canvas.spans.iter();
        for span in spans.filter(|span| span.run.origin == Origin::Content && span.paint.presence == Presence::Painted)
        {
            for (number, glyph) in span.run.glyphs.clone().zip(self.canvas.glyphs_of(&span.run)) {
                if matches!(glyph.character, '☐' | '□' | '▢' | '◻' | '❏'..='❒' | '○' | '◯' | '❍') {
                    let centre = page_box(&span.run, (glyph.left, glyph.right), CORE).center();
                    boxes.add(PrintedBox { glyph: number as usize, centre }, self.allowance)?;
                }
            }
        }
        Ok(boxes)
    }
}
