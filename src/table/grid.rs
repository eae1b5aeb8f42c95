//! A grid of slots that merge into rectangular cells.

use std::ops::Range;

/// The slots of one cell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CellSpan {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

pub struct Grid {
    pub row_count: usize,
    pub column_count: usize,
    /// For each slot, the index of the first slot of its cell.
    owners: Vec<usize>,
    /// For the first slot of each cell, its height and width in slots, and whether it has text.
    shapes: Vec<(usize, usize, bool)>,
}

impl Grid {
    pub fn new(row_count: usize, column_count: usize) -> Self {
        let slots = row_count * column_count;
        Self { row_count, column_count, owners: (0..slots).collect(), shapes: vec![(1, 1, false); slots] }
    }

    /// A number for the cell at a slot. Cells are numbered in reading order.
    pub fn cell(&self, row: usize, column: usize) -> usize {
        self.owners[row * self.column_count + column]
    }

    pub fn span(&self, row: usize, column: usize) -> CellSpan {
        let cell = self.cell(row, column);
        let (top, left, (height, width, _)) = (cell / self.column_count, cell % self.column_count, self.shapes[cell]);
        CellSpan { rows: top..top + height, columns: left..left + width }
    }

    pub fn has_text(&self, row: usize, column: usize) -> bool {
        self.shapes[self.cell(row, column)].2
    }

    pub fn fill(&mut self, row: usize, column: usize) {
        let cell = self.cell(row, column);
        self.shapes[cell].2 = true;
    }

    /// Makes the slots one cell, unless a cell lies partly inside them.
    pub fn merge(&mut self, rows: Range<usize>, columns: Range<usize>) -> bool {
        if rows.len() * columns.len() <= 1 {
            return true;
        }
        let slots = || rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)));
        let within = |inner: &Range<usize>, outer: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
        if !slots()
            .map(|(row, column)| self.span(row, column))
            .all(|s| within(&s.rows, &rows) && within(&s.columns, &columns))
        {
            return false;
        }
        let first = rows.start * self.column_count + columns.start;
        self.shapes[first] = (rows.len(), columns.len(), slots().any(|(row, column)| self.has_text(row, column)));
        slots().for_each(|(row, column)| self.owners[row * self.column_count + column] = first);
        true
    }
}
