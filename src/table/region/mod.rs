//! Where tables may be: where rules cross, and where the phrases of consecutive lines stand in columns.

mod above;
mod aligned;
mod below;
mod beside;
mod ruled;
mod scan;

pub use aligned::aligned;
pub use ruled::ruled;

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
    /// Whether it is near enough to the top or the foot of the page to be part of a table on another.
    pub fn is_at_an_edge(&self, sheet: &Sheet) -> bool {
        let rows_above = |y: f32| sheet.rows.partition_point(|row| row.baseline < y);
        rows_above(self.bounds.y0) <= EDGE_ROWS || sheet.rows.len() - rows_above(self.bounds.y1) <= EDGE_ROWS / 2
    }
}
