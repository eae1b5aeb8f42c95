//! Finds footnotes: small text with a mark, at the foot of a column.

use super::wording::is_note_mark;
use super::{Element, Role, Structure};
use crate::page::Look;
use crate::text::{Numerals, Punctuation, Series};

/// A footnote is set smaller than this share of the body's size.
const SMALL: f32 = 0.95;
/// The notes of a page end below this share of its height.
const FOOT: f32 = 0.7;

/// Gives the footnotes of `page` their role.
pub fn mark(page: &mut Structure, body: Look) {
    let is_small =
        |element: &Element| element.role.is_running_text() && element.traits.last_look.size < SMALL * body.size;
    let elements = &mut page.elements;
    let mut start = 0;
    while start < elements.len() {
        let end = start + elements[start..].iter().take_while(|element| is_small(element)).count();
        if start < end {
            let last = elements[end - 1].bbox();
            let next = elements[end..].iter().find(|next| next.role.is_content() && !next.traits.in_margin);
            let ends_column = next.is_none_or(|next| next.bbox().y0 < last.y0) && last.y1 > FOOT * page.height;
            // Small print under a heading is a list of references, and under a table it belongs to that.
            let follows_text = start > 0 && !matches!(elements[start - 1].role, Role::Heading { .. } | Role::Table(_));
            let notes = elements[start..end].iter_mut().skip_while(|element| !has_mark(element));
            for note in notes.filter(|_| ends_column && follows_text) {
                if has_mark(note) || !note.traits.in_margin || note.traits.runs_on {
                    note.role = Role::Footnote;
                }
            }
        }
        start = end + 1;
    }
}

fn has_mark(element: &Element) -> bool {
    let text = element.text.as_str();
    let series = element.traits.numbering.map(|numbering| numbering.series);
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_number =
        (1..=3).contains(&(text.len() - after_digits.len())) && after_digits.starts_with(char::is_alphabetic);
    text.len() > 8
        && !element.traits.in_figure
        && (has_number
            || text.strip_prefix('(').unwrap_or(text).starts_with(is_note_mark)
            || matches!(series, Some(Series::Counter(Numerals::Arabic | Numerals::Circled, punctuation)) if punctuation != Punctuation::Square))
}
