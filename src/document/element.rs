//! What the document stage yields.

use std::ops::Range;
use std::sync::Arc;

use tinyvec::TinyVec;

use super::Passage;
use super::edges::EdgeLine;
use super::traits::Traits;
use super::wording::Wording;
use crate::geometry::Rect;
use crate::page::Table;
use crate::text::{Division, Numbering, Series};

/// No caption has more lines.
const LONGEST_CAPTION: usize = 14;

/// One page, as part of its document.
#[derive(Debug, Clone, Default)]
pub struct Structure {
    /// In reading order.
    pub elements: Vec<Element>,
    /// The page's printed number, if that differs from its position.
    pub label: Option<String>,
    pub(super) number: usize,
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) edges: Vec<EdgeLine>,
}

/// The titles of the headings that enclose something, the outermost first.
pub type Section = Arc<[String]>;

/// A heading, paragraph, table or other part of a page, as it stands in its document.
#[derive(Debug, Clone, Default)]
pub struct Element {
    pub role: Role,
    /// Empty for a table and a figure. A list item's begins with its bullet or number.
    pub text: Passage,
    /// A heading's ends with its own title.
    pub section: Section,
    /// Whether it goes on from the last paragraph or table of the page before.
    pub continues: bool,
    /// Present for a table.
    pub table_head: Option<Arc<TableHead>>,
    /// For a table, the cells that lead to an address, each by where its text begins in that of the table.
    pub cell_links: Vec<(usize, Arc<str>)>,
    /// Where it is printed: in one place, or in several if it runs on in another column.
    pub printed: TinyVec<[Printed; 1]>,
    pub(super) traits: Traits,
}

/// What an element is to a reader.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// Levels run from 1, the outermost, to 6.
    Heading {
        level: u8,
    },
    #[default]
    Paragraph,
    /// The outermost list has depth 1.
    ListItem {
        depth: u8,
    },
    /// An index into [`Page::tables`](crate::page::Page::tables).
    Table(usize),
    Caption,
    Footnote,
    Code,
    Figure,
    /// A line of a table of contents.
    ContentsEntry,
    /// A line that recurs at the top of the pages, or counts them there.
    Header,
    /// The same at their foot.
    Footer,
    /// The numbers beside the lines of a pleading or a transcript.
    LineNumbers,
    Watermark,
}

/// What all the parts of a table take from its first.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TableHead {
    /// One for each column, and all empty if there is no header.
    pub headers: Vec<String>,
    pub caption: Option<String>,
}

/// One place in which an element is printed.
#[derive(Debug, Clone, Default)]
pub struct Printed {
    /// Its lines in [`Page::text`](crate::page::Page::text).
    pub text: Range<usize>,
    /// In page space.
    pub bbox: Rect,
}

impl Structure {
    /// Each place in which something is printed, with its role, in reading order.
    pub fn blocks(&self) -> impl Iterator<Item = (Role, &Printed)> {
        self.elements.iter().flat_map(|element| element.printed.iter().map(|printed| (element.role, printed)))
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let size = |element: &Element| size_of::<Element>() + element.text.as_str().len();
        self.elements.iter().map(size).sum()
    }
}

impl TableHead {
    pub fn of(table: &Table) -> Self {
        let mut headers = table.headers();
        headers.resize(table.column_count, String::new());
        Self { headers, caption: table.caption.clone() }
    }
}

impl Role {
    /// Whether it is part of what the document says, and not of how it was put on pages.
    pub fn is_content(self) -> bool {
        !matches!(self, Self::Header | Self::Footer | Self::LineNumbers)
    }

    /// A heading's level, or a list item's depth.
    pub fn level(self) -> Option<u8> {
        match self {
            Self::Heading { level } | Self::ListItem { depth: level } => Some(level),
            _ => None,
        }
    }

    pub(crate) fn is_running_text(self) -> bool {
        matches!(self, Self::Paragraph | Self::ListItem { .. })
    }

    pub(super) fn is_heading(self) -> bool {
        matches!(self, Self::Heading { .. })
    }
}

impl Element {
    /// An element that is printed nowhere.
    pub fn new(role: Role, text: Passage) -> Self {
        Self { role, text, ..Self::default() }
    }

    /// The role that its number or bullet gives it.
    pub(super) fn role_by_numbering(&self) -> Role {
        match self.traits.numbering {
            Some(Numbering { series: Series::Named(Division::Figure | Division::Table, _), .. })
                if self.traits.lines <= LONGEST_CAPTION =>
            {
                Role::Caption
            }
            Some(Numbering { series, length, .. }) if series.makes_list() && length < self.text.as_str().len() => {
                Role::ListItem { depth: 1 }
            }
            _ => Role::Paragraph,
        }
    }

    /// The box in which it begins.
    pub(super) fn bbox(&self) -> Rect {
        self.printed.first().map_or(Rect::NOTHING, |printed| printed.bbox)
    }

    /// Makes one element of this and the lines that stand directly after it.
    pub(super) fn rejoin(&mut self, mut next: Self) {
        next.traits.runs_on = true;
        self.absorb(next);
        let title = self.text.as_str().get(self.traits.numbering.map_or(0, |numbering| numbering.length)..);
        (self.traits.wording, self.traits.in_margin) = (title.and_then(Wording::of), false);
    }

    /// Makes `next` the end of this element.
    pub(super) fn absorb(&mut self, next: Self) {
        self.text.append(&next.text);
        let mut places = next.printed.into_iter().peekable();
        if let Some(last) = self.printed.last_mut().filter(|_| next.traits.runs_on)
            && let Some(lines) = places.next_if(|place| place.text.start == last.text.end + 1)
        {
            (last.text.end, last.bbox) = (lines.text.end, last.bbox.union(lines.bbox));
        }
        self.printed.extend(places);
        self.traits.extend(&next.traits);
    }
}
