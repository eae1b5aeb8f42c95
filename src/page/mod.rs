//! A finished page: its text in reading order, as blocks and tables.

mod blocks;
mod captions;
mod composer;
mod joiner;
mod margins;

use std::ops::Range;

pub use composer::Composer;
pub use joiner::TableJoiner;

use crate::Error;
use crate::geometry::Rect;
pub use crate::table::{Cell, Table};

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

impl Page {
    /// The lines of `block`.
    pub fn text_of(&self, block: &Block) -> &str {
        &self.text[block.text.clone()]
    }
}

impl Block {
    fn is_table(&self) -> bool {
        matches!(self.kind, BlockKind::Table(_))
    }
}
