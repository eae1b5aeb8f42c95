//! A finished page: its text in reading order, as blocks and tables.

mod blocks;
mod captions;
mod composer;
mod joiner;
mod links;
mod listings;
mod look;
mod margin_numbers;
mod margins;
mod paragraphs;

use std::ops::Range;

pub use composer::Composer;
pub use joiner::TableJoiner;
pub use links::Anchor;
pub use look::{Look, PrintedLine};

use crate::Error;
use crate::content::Link;
use crate::geometry::Rect;
pub use crate::table::{Breaks, Cell, Table};

/// The text and tables of one page. It owns its data, and so outlives the buffers that it was made from.
#[derive(Debug, Clone, Default)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    /// What a reader sees, in reading order. Each line ends with a line feed.
    pub text: String,
    /// The parts of `text`, in order. A page with no tables has them only if it was composed in detail.
    pub blocks: Vec<Block>,
    /// The tables, in reading order.
    pub tables: Vec<Table>,
    /// The parts of `text` that are struck out, in order. None crosses the end of a line.
    pub struck: Vec<Range<usize>>,
    /// The plain type in the size of most text. This and the next three are set only if it was composed in detail.
    pub usual_look: Look,
    /// The lines outside tables and listings, in order. A [remnant](Table::is_remnant) counts as one line.
    pub lines: Vec<PrintedLine>,
    pub links: Vec<Link>,
    /// The parts of `text` that `links` cover, in order.
    pub anchors: Vec<Anchor>,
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

/// What a block looks like on its page. What it is in its document is a [`Role`](crate::document::Role).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// Short, and larger or bolder than the rest.
    Title,
    Paragraph,
    /// An index into [`Page::tables`].
    Table(usize),
    /// Its lines keep their spacing.
    Code,
    /// A line at the top of the page, clear of the rest: these come before all other blocks.
    Header,
    /// The same at the foot: these come after the page's own text.
    Footer,
    /// The numbers that count the lines of the page.
    LineNumbers,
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
