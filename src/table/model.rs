//! A table as the rest of the program sees it.

use std::ops::Range;

use crate::geometry::Rect;
use crate::text::NumberFormat;

/// The part of a table that is printed on one page.
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub row_count: usize,
    pub column_count: usize,
    /// How many of the first rows are header. In a continuation, these repeat the header of the first part.
    pub header_rows: usize,
    /// Whether type, shading or content sets the header apart, so that it cannot be a row like the others.
    pub header_is_distinct: bool,
    /// Row by row, from left to right, empty ones included. They cover the grid without overlap.
    pub cells: Vec<Cell>,
    /// The left and right of the text in each column, along the table's own baseline.
    pub inks: Vec<(f32, f32)>,
    /// The text of all cells.
    pub text: String,
    /// The parts of `text` that are struck out, in order. None crosses the end of a cell.
    pub struck: Vec<Range<usize>>,
    /// The title or unit line, which is also a block of the page.
    pub caption: Option<String>,
    /// In page space.
    pub bbox: Rect,
    /// Whether this has so few rows that it is a table only as a part of one on the page before or after.
    pub is_remnant: bool,
    /// Whether this continues the last table of the page before, which then has as many columns.
    pub continues: bool,
    /// The headers of its first part, if that is on a page before those that are wanted.
    pub earlier_headers: Vec<String>,
}

/// One printed cell.
#[derive(Debug, Clone)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
    pub row_span: usize,
    pub column_span: usize,
    /// Its one line in [`Table::text`].
    pub text: Range<usize>,
    /// In page space.
    pub bbox: Rect,
}

/// Which page breaks a table could run across.
#[derive(Debug, Clone, Copy, Default)]
pub struct Breaks {
    pub before: bool,
    pub after: bool,
}

impl Table {
    pub fn text_of(&self, cell: &Cell) -> &str {
        &self.text[cell.text.clone()]
    }

    /// One string per column, stacked cells joined top-down, or nothing when there is no header.
    pub fn headers(&self) -> Vec<String> {
        if !self.earlier_headers.is_empty() {
            return self.earlier_headers.clone();
        }
        let mut headers = vec![String::new(); if self.header_rows == 0 { 0 } else { self.column_count }];
        for cell in self.cells.iter().take_while(|cell| cell.row < self.header_rows) {
            for header in &mut headers[cell.column..cell.column + cell.column_span] {
                if !header.is_empty() && !cell.text.is_empty() {
                    header.push(' ');
                }
                header.push_str(self.text_of(cell));
            }
        }
        headers
    }

    /// For each of [`Table::cells`], its amount as a plain decimal such as `-1234.56`. Headings have none, and nor has
    /// a column of codes, or an amount whose separators the table leaves in doubt.
    pub fn values(&self) -> impl Iterator<Item = Option<String>> {
        let text = |cell: &Cell| self.text_of(cell);
        let mut holds_codes = vec![false; self.column_count];
        for cell in self.cells.iter().filter(|cell| cell.row >= self.header_rows) {
            holds_codes[cell.column] |= NumberFormat::has_leading_zero(text(cell));
        }
        let counts = move |cell: &Cell| cell.row >= self.header_rows && !holds_codes[cell.column];
        let format = NumberFormat::of(self.cells.iter().filter(|cell| counts(cell)).map(text));
        self.cells.iter().map(move |cell| counts(cell).then(|| format.value(text(cell))).flatten())
    }

    /// The rows below the header, each as one range of `text` per column. A merged cell is in its first position.
    pub fn body(&self) -> impl Iterator<Item = impl Iterator<Item = Range<usize>>> {
        (self.header_rows..self.row_count).map(|row| {
            let mut cells = self.cells[self.cells.partition_point(|cell| cell.row < row)..].iter().peekable();
            (0..self.column_count).map(move |column| {
                cells.next_if(|cell| (cell.row, cell.column) == (row, column)).map_or(0..0, |cell| cell.text.clone())
            })
        })
    }
}
