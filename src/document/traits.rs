//! What one page tells about an element, for the decisions that take the whole document.

use super::wording::Wording;
use crate::geometry::Rect;
use crate::page::Look;
use crate::text::Numbering;

/// A line of a paragraph, other than its last, is at least this wide in ems.
const LONG_LINE: f32 = 12.0;

/// How an element is set. A table or a figure has no lines.
#[derive(Debug, Clone, Copy, Default)]
pub struct Traits {
    pub lines: usize,
    /// That of its first line, and of its last.
    pub look: Look,
    pub last_look: Look,
    /// In page space.
    pub first_line: Rect,
    pub last_line: Rect,
    pub numbering: Option<Numbering>,
    /// Present unless it is plainly no title.
    pub wording: Option<Wording>,
    pub ends_sentence: bool,
    /// Whether its last line has a leader, or a gap that no running text has.
    pub is_tabbed: bool,
    /// Whether it stands at the top or the foot of the page, clear of the rest.
    pub in_margin: bool,
    pub in_figure: bool,
    /// Whether it runs in another direction than most of the page.
    pub is_turned: bool,
    /// Whether it is more lines of the element before it, parted from that only by standing in the margin.
    pub runs_on: bool,
    /// Whether it is the rest of a paragraph that begins with its title.
    pub follows_title: bool,
    /// The number by which the file's structure tree knows its first line.
    pub tagged_as: Option<u32>,
    /// For a heading, its index among the document's styles of heading.
    pub style: usize,
}

impl Traits {
    /// Whether it is several full lines of running text.
    pub fn is_prose(&self) -> bool {
        self.lines >= 2 && self.first_line.width() >= LONG_LINE * self.look.size && !self.is_tabbed
    }

    /// Whether its last line is as long as one in the middle of a paragraph.
    pub fn fills_last_line(&self) -> bool {
        let shortest = (0.85 * self.first_line.width()).max(LONG_LINE * self.look.size);
        self.last_line.width() >= shortest && !self.is_tabbed
    }

    /// Becomes the traits of the element with `next` joined to its end.
    pub fn extend(&mut self, next: &Self) {
        self.lines += next.lines;
        (self.last_look, self.last_line) = (next.last_look, next.last_line);
        (self.ends_sentence, self.is_tabbed) = (next.ends_sentence, next.is_tabbed);
    }
}
