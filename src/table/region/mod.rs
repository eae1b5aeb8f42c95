//! Where tables may be: where rules cross, and where the phrases of consecutive lines stand in columns.

mod above;
mod aligned;
mod below;
mod beside;
mod ruled;
mod scan;

pub use aligned::aligned;
pub use ruled::ruled;

use super::model::Breaks;
use crate::geometry::Rect;
use crate::layout::{Phrase, Sheet};

/// No letterhead has more rows of text than this, and no footer more than half as many.
const EDGE_ROWS: usize = 10;

/// Part of a sheet that may be a table.
pub struct Region {
    pub bounds: Rect,
    /// Indices into the sheet's phrases, in order.
    pub phrases: Vec<usize>,
    /// Those of them that keep to no column, as the details under an invoice's item do. In order.
    pub details: Vec<usize>,
    /// Whether crossing rules mark it out.
    pub boxed: bool,
}

impl Region {
    /// Whether a line of running text stands as close above or below it as the lines of one paragraph do.
    pub fn is_in_a_paragraph(&self, sheet: &Sheet) -> bool {
        const WIDEST_LEADING: f32 = 0.6;
        let size = sheet.phrases[self.phrases[0]].place.size;
        let reach = (WIDEST_LEADING + 0.5) * size;
        let around = Rect { y0: self.bounds.y0 - reach, y1: self.bounds.y1 + reach, ..self.bounds };
        let is_prose = |phrase: &Phrase| phrase.words.len() >= 4 && phrase.place.width() > 0.5 * self.bounds.width();
        let mut neighbours = sheet.phrases_in(around).filter(|index| !self.phrases.contains(index));
        neighbours.any(|index| is_prose(&sheet.phrases[index]))
    }

    /// Those of the page's `breaks` that it is near enough to for it to be part of a table on the other side.
    pub fn near(&self, breaks: Breaks, sheet: &Sheet) -> Breaks {
        let rows_above = |y: f32| sheet.rows.partition_point(|row| row.baseline < y);
        Breaks {
            before: breaks.before && rows_above(self.bounds.y0) <= EDGE_ROWS,
            after: breaks.after && sheet.rows.len() - rows_above(self.bounds.y1) <= EDGE_ROWS / 2,
        }
    }
}
