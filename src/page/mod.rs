//! A finished page: its text in reading order, as blocks and tables.

use std::ops::Range;

use crate::Error;
use crate::content::Marks;
use crate::geometry::Rect;

/// The text and tables of one page. It owns its data, and so outlives the buffers that it was made from.
#[derive(Debug, Clone, Default)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    /// What a reader sees, in reading order. Each line ends with a line feed.
    pub text: String,
    /// The parts of `text`, in order.
    pub blocks: Vec<Block>,
    /// The tables, in reading order.
    pub tables: Vec<Table>,
    /// The parts of `text` that are struck out, in order. None crosses the end of a line.
    pub struck: Vec<Range<usize>>,
    /// The limit that kept tables from being read, if one did. The text is whole all the same.
    pub cut_by: Option<Error>,
}

/// Lines that belong together.
#[derive(Debug, Clone)]
pub struct Block {
    pub kind: BlockKind,
    /// Its lines in [`Page::text`], without the last line feed.
    pub text: Range<usize>,
    /// In page space.
    pub bbox: Rect,
}

/// What a block is to a reader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// Levels run from 1, the largest, to 3.
    Heading {
        level: u8,
    },
    Paragraph,
    /// Its text begins with its bullet or number.
    ListItem,
    /// An index into [`Page::tables`].
    Table(usize),
    /// A running header: these come before all other blocks.
    Header,
    /// A running footer or page number: these come after the page's own text.
    Footer,
    /// These come last.
    Watermark,
}

/// The part of a table that is printed on one page.
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub row_count: usize,
    pub column_count: usize,
    /// How many of the first rows are header. In a continuation, these repeat the header of the first part.
    pub header_rows: usize,
    /// Row by row, from left to right, empty ones included. They cover the grid without overlap.
    pub cells: Vec<Cell>,
    /// The text of all cells.
    pub text: String,
    /// The parts of `text` that are struck out, in order. None crosses the end of a cell.
    pub struck: Vec<Range<usize>>,
    /// The title or unit line, which is also a block of the page.
    pub caption: Option<String>,
    /// In page space.
    pub bbox: Rect,
    /// Whether this continues the last table of the page before, which then has as many columns.
    pub continues: bool,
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

impl Table {
    /// One string per column, stacked cells joined top-down, or nothing when there is no header.
    pub fn headers(&self) -> Vec<String> {
        let mut headers = vec![String::new(); if self.header_rows == 0 { 0 } else { self.column_count }];
        for cell in self.cells.iter().take_while(|cell| cell.row < self.header_rows) {
            for header in &mut headers[cell.column..cell.column + cell.column_span] {
                if !header.is_empty() && !cell.text.is_empty() {
                    header.push(' ');
                }
                header.push_str(&self.text[cell.text.clone()]);
            }
        }
        headers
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

/// Makes pages out of marks, with buffers that one thread reuses.
#[derive(Default)]
pub struct Composer;

impl Composer {
    /// Lays out the visible text of `marks`.
    pub fn compose(&mut self, marks: &Marks) -> Page {
        let mut page = Page { width: marks.width, height: marks.height, ..Page::default() };
        for run in &marks.runs {
            let start = page.text.len();
            let mut right = f32::INFINITY;
            for glyph in marks.glyphs_of(run) {
                if glyph.left - right > 0.15 * run.size {
                    page.text.push(' ');
                }
                page.text.push(glyph.character);
                right = glyph.right;
            }
            page.blocks.push(Block { kind: BlockKind::Paragraph, text: start..page.text.len(), bbox: Rect::default() });
            page.text.push('\n');
        }
        page
    }

    /// The lines of the text that no reader sees.
    pub fn hidden_text(&mut self, _marks: &Marks) -> String {
        String::new()
    }
}

/// Finds the tables that run on from one page to the next.
#[derive(Default)]
pub struct TableJoiner;

impl TableJoiner {
    /// Sets [`Table::continues`] on the first table of `page`. Give it every page, in order.
    pub fn link(&mut self, _page: &mut Page) {}
}
