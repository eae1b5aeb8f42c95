//! Joins the phrases that no table has taken into lines.

use std::ops::Range;

use super::{Phrase, Place, Sheet, Zone};
use crate::text::{Kind, ends_in_colon, is_clause_number, is_list_marker, is_number, roman};

/// Phrases this close are one line, unless each was painted as part of a block of its own.
const NEAR: f32 = 1.2;
/// No space is this wide, however a line is stretched.
const TAB: f32 = 3.0;

/// Phrases of one row that are read one after the other.
#[derive(Debug, Clone)]
pub struct Line {
    pub place: Place,
    pub words: Range<usize>,
    /// When it was painted, as a glyph's index.
    pub painted: u32,
    pub zone: Zone,
    /// Whether it has a leader or a gap that no running text has, as a form or a table of contents does.
    pub is_tabbed: bool,
}

/// The lines of `sheet`, row by row.
pub fn lines(sheet: &Sheet) -> Vec<Line> {
    let mut lines = Vec::with_capacity(sheet.rows.len());
    let stacked = stacked_phrases(sheet);
    for row in &sheet.rows {
        let mut previous: Option<usize> = None;
        for index in row.phrases.clone() {
            let phrase = &sheet.phrases[index];
            if phrase.taken {
                previous = None;
                continue;
            }
            let joins = |left: usize| reads_on(sheet, &sheet.phrases[left], phrase, [stacked[left], stacked[index]]);
            match lines.last_mut().filter(|_| previous.is_some_and(joins)) {
                Some(Line { place, words, painted, is_tabbed, .. }) => {
                    // The number of a clause may hang far to its left.
                    let is_number = || words.len() <= 2 && numbers_clause(sheet.text_of(&sheet.words[words.end - 1]));
                    *is_tabbed |= phrase.place.x0 - place.x1 > TAB * place.size && !is_number();
                    *is_tabbed |= sheet.words[phrase.words.start].leader;
                    *place = place.joined(phrase.place);
                    words.end = phrase.words.end;
                    *painted = phrase.painted.start.min(*painted);
                }
                None => lines.push(Line {
                    place: phrase.place,
                    words: phrase.words.clone(),
                    painted: phrase.painted.start,
                    zone: phrase.zone,
                    is_tabbed: false,
                }),
            }
            previous = Some(index);
        }
    }
    lines
}

/// Whether `word` could be a clause's number, or the end of one such as "Item 7A.".
fn numbers_clause(word: &str) -> bool {
    is_list_marker(word) || is_clause_number(word.trim_end_matches(['.', ':', 'A', 'B', 'C'])) || roman(word).is_some()
}

/// For each phrase, whether it was painted next to one just above or below it, as the lines of a block are.
fn stacked_phrases(sheet: &Sheet) -> Vec<bool> {
    let mut stacked = vec![false; sheet.phrases.len()];
    if sheet.phrases.len() == sheet.rows.len() {
        return stacked;
    }
    let mut painted: Vec<usize> = (0..sheet.phrases.len()).filter(|&index| !sheet.phrases[index].taken).collect();
    painted.sort_by_key(|&index| sheet.phrases[index].painted.start);
    for pair in painted.windows(2) {
        let (upper, lower) = (sheet.phrases[pair[0]].place, sheet.phrases[pair[1]].place);
        if upper.overlap(lower) > 0.0 && (0.5..2.0).contains(&((lower.baseline - upper.baseline) / upper.size)) {
            (stacked[pair[0]], stacked[pair[1]]) = (true, true);
        }
    }
    stacked
}

fn reads_on(sheet: &Sheet, left: &Phrase, right: &Phrase, in_blocks: [bool; 2]) -> bool {
    if left.zone != right.zone {
        return false;
    }
    let (last, first) = (&sheet.words[left.words.end - 1], &sheet.words[right.words.start]);
    let size = left.place.size.max(right.place.size);
    let gap = (right.place.x0 - left.place.x1) / size;
    let follows = match in_blocks {
        [true, true] => {
            right.painted.start.wrapping_sub(left.painted.end) <= 1 || gap < NEAR && right.is_painted_after(left)
        }
        _ => gap < NEAR || right.is_painted_after(left),
    };
    let is_marker = || left.words.len() == 1 && is_list_marker(sheet.text_of(last));
    if follows || first.annotation || last.annotation || is_marker() {
        return true;
    }
    // A template and the values that fill it are often painted apart.
    let is_label = ends_in_colon(sheet.text_of(last)) || sheet.text_of(first).starts_with([':', '：']);
    // In one of two blocks, a number and a word are more often a postcode and its town.
    let may_be_value = right.kind.is_figure() || in_blocks != [true; 2];
    let is_value =
        right.kind == Kind::Date || may_be_value && right.words.len() <= 2 && is_number(sheet.text_of(first));
    (left.place.baseline - right.place.baseline).abs() < 0.25 * size
        && (is_label || is_value || in_blocks == [false; 2])
}
