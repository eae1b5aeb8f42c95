//! Nests the items of lists, by their indentation and their series.

use super::{Element, Role};
use crate::text::Numbering;

/// Items whose left sides are this close, in ems, are aligned. Numbers may be aligned on their right.
const ALIGNED: f32 = 0.7;
/// A step of more than this, in ems, is to another column.
const WIDEST_INDENT: f32 = 10.0;
const DEEPEST: usize = 8;

/// The latest item of each list that is open, the outermost first.
#[derive(Debug, Default)]
pub struct Nesting(Vec<OpenItem>);

#[derive(Debug)]
struct OpenItem {
    numbering: Numbering,
    left: f32,
}

impl Nesting {
    /// Gives `element` its depth, if it is a list item. Give it every element, in order.
    pub fn place(&mut self, element: &mut Element) {
        let (left, em) = (element.traits.first_line.x0, element.traits.look.size);
        match (element.role, element.traits.numbering) {
            (Role::ListItem { .. }, Some(numbering)) => {
                let numbering = self.0.iter().fold(numbering, |numbering, open| numbering.after(open.numbering));
                self.0.truncate(self.outer_lists(numbering, left, em).min(DEEPEST - 1));
                self.0.push(OpenItem { numbering, left });
                element.role = Role::ListItem { depth: self.0.len() as u8 };
            }
            (Role::Heading { .. }, _) => self.0.clear(),
            // A paragraph belongs to the items that it is indented under.
            (Role::Paragraph, _) if !element.continues && !element.traits.in_margin => {
                self.0.retain(|open| left - open.left > ALIGNED * em);
            }
            _ => {}
        }
    }

    /// How many of the open lists enclose an item.
    fn outer_lists(&self, numbering: Numbering, left: f32, em: f32) -> usize {
        let indent = |open: &OpenItem| (left - open.left) / em;
        let is_next = |open: &OpenItem| numbering.ordinal == open.numbering.ordinal + 1;
        let is_in_column = |open: &OpenItem| indent(open).abs() < WIDEST_INDENT;
        let sibling = self.0.iter().rposition(|open| {
            open.numbering.series == numbering.series
                && (indent(open).abs() < ALIGNED || is_next(open) && indent(open) > -2.0 || !is_in_column(open))
        });
        // Where nothing is indented, a series that begins is within the one before it.
        let encloses = |open: &&OpenItem| {
            indent(open) > ALIGNED
                || (indent(open) > -ALIGNED || !is_in_column(open))
                    && numbering.ordinal <= 1
                    && open.numbering.ordinal > 0
        };
        sibling.unwrap_or_else(|| self.0.iter().take_while(encloses).count())
    }
}
