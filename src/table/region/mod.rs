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
use crate::layout::Sheet;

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
    /// Those of the page's `breaks` that it is near enough to for it to be part of a table on the other side.
    pub fn near(&self, breaks: Breaks, sheet: &Sheet) -> Breaks {
        let rows_above = |y: f32| sheet.rows.partition_point(|row| row.baseline < y);
        Breaks {
            before: breaks.before && rows_above(self.bounds.y0) <= EDGE_ROWS,
            after: breaks.after && sheet.rows.len() - rows_above(self.bounds.y1) <= EDGE_ROWS / 2,
        }
    }
}
