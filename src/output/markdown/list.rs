//! Items of lists, nested, and with the numbers that are printed.

use super::escape::{self, TextPlace};
use super::inline;
use crate::document::Passage;
use crate::text::{Numbering, Series};

/// The latest item of each list that the next item could be in, the outermost first.
#[derive(Debug, Default)]
pub(super) struct OpenLists(Vec<WrittenItem>);

#[derive(Debug)]
struct WrittenItem {
    depth: u8,
    /// The column at which its text begins, and so a list within it.
    column: usize,
    /// Its number, if Markdown counts it.
    number: Option<u32>,
}

impl OpenLists {
    pub fn close(&mut self) {
        self.0.clear();
    }

    /// Appends an item, whose `text` begins with its bullet or number.
    pub fn push(&mut self, text: &Passage, depth: u8, is_first: bool, out: &mut String) {
        let (marker, rest) = split_marker(text.as_str());
        let number = marker[..marker.len() - 1].parse().ok();
        let is_in_list = !self.0.is_empty();
        let outer = self.0.iter().take_while(|open| open.depth < depth).count();
        let previous = self.0.drain(outer..).next().and_then(|sibling| sibling.number);
        let indent = " ".repeat(self.0.last().map_or(0, |outer| outer.column));
        match (previous, number) {
            // A renderer counts on from a list's first number, so any other number has to begin a list.
            (Some(previous), Some(number)) if number != previous + 1 => out.extend(["\n", &indent, "<!-- -->\n\n"]),
            // Only a 1 may begin a list right under a line of text.
            (None, Some(0 | 2..)) if is_in_list => out.push('\n'),
            _ if !is_in_list && !is_first => out.push('\n'),
            _ => {}
        }
        out.extend([&indent, marker, " "]);
        let length = text.as_str().len();
        inline::write(&text.slice(length - rest.len()..length), TextPlace::LineStart, out);
        out.push('\n');
        self.0.push(WrittenItem { depth, column: indent.len() + marker.len() + 1, number });
    }
}

/// Markdown's marker for a list item, and the text that follows it. Labels such as `(a)` stay in the text.
fn split_marker(item: &str) -> (&str, &str) {
    if let Some(length) = escape::list_number_length(item).filter(|_| !item.starts_with('0')) {
        return (&item[..length], item[length..].trim_start());
    }
    match Numbering::of(item) {
        // A tick or a cross says something.
        Some(Numbering { series: Series::Bullet(sign), length, .. }) if !matches!(sign, '☐'..='☒' | '✓'..='✘' | '§') => {
            ("-", item[length..].trim_start())
        }
        _ => ("-", item),
    }
}
