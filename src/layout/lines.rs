//! Joins the phrases that no table has taken into lines.

use std::ops::Range;

use super::{Phrase, Place, Sheet, Zone};
use crate::text::{Kind, ends_in_colon, is_clause_number, is_letter, is_list_marker, is_number, roman};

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

/// How a phrase was painted.
#[derive(Clone, Copy, Default)]
struct Provenance {
    /// The index of the phrase that came before it.
    after: Option<usize>,
    stack: Option<Stack>,
}

/// Phrases that were painted one after the other, each just below the last.
#[derive(Clone, Copy)]
enum Stack {
    /// Most of them are the values of labels on their left.
    Values,
    /// An address, say, in which a telephone number has nothing to do with what stands level with it.
    Text { is_first: bool },
}

/// The lines of `sheet`, row by row.
pub fn lines(sheet: &Sheet) -> Vec<Line> {
    let mut lines = Vec::with_capacity(sheet.rows.len());
    let provenances = provenances(sheet);
    for row in &sheet.rows {
        let mut previous: Option<usize> = None;
        for index in row.phrases.clone() {
            let phrase = &sheet.phrases[index];
            if phrase.taken {
                previous = None;
                continue;
            }
            let joins = |left: usize| reads_on(sheet, left, index, &provenances);
            match lines.last_mut().filter(|_| previous.is_some_and(joins)) {
                Some(Line { place, words, painted, is_tabbed, .. }) => {
                    // The number of a clause may hang far to its left.
                    let is_number = || words.len() <= 2 && numbers_clause(sheet.text_of(&sheet.words[words.end - 1]));
                    *is_tabbed |= phrase.place.x0 - place.x1 > TAB * place.size && !is_number();
                    *is_tabbed |= sheet.first_word(phrase).leader;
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

/// How each phrase was painted, if any two share a row.
fn provenances(sheet: &Sheet) -> Vec<Provenance> {
    let mut provenances = vec![Provenance::default(); sheet.phrases.len()];
    if sheet.phrases.len() == sheet.rows.len() {
        return provenances;
    }
    let mut painted: Vec<usize> = (0..sheet.phrases.len()).filter(|&index| !sheet.phrases[index].taken).collect();
    painted.sort_by_key(|&index| sheet.phrases[index].painted.start);
    painted.windows(2).for_each(|pair| provenances[pair[1]].after = Some(pair[0]));
    let is_stacked = |&upper: &usize, &lower: &usize| {
        let (upper, lower) = (sheet.phrases[upper].place, sheet.phrases[lower].place);
        upper.overlap(lower) > 0.0 && (0.5..2.0).contains(&((lower.baseline - upper.baseline) / upper.size))
    };
    for stack in painted.chunk_by(is_stacked).filter(|stack| stack.len() > 1) {
        let has_label = |&&index: &&usize| {
            let [left, right] = [index.saturating_sub(1), index].map(|index| &sheet.phrases[index]);
            // A number and a word are as often a postcode and its town.
            let is_sure = right.kind.is_figure() || !is_number(sheet.text_of(sheet.first_word(right)));
            index > 0 && is_value_of(sheet, left, right) && is_sure && !are_counterparts(sheet, left, right)
        };
        let are_values = stack.iter().filter(has_label).count() * 2 > stack.len();
        for &index in stack {
            provenances[index].stack =
                Some(if are_values { Stack::Values } else { Stack::Text { is_first: index == stack[0] } });
        }
    }
    provenances
}

fn are_level(left: &Phrase, right: &Phrase) -> bool {
    (left.place.baseline - right.place.baseline).abs() < 0.25 * left.place.size.max(right.place.size)
}

/// Whether `right` looks like what fills a template beside `left`.
fn is_value_of(sheet: &Sheet, left: &Phrase, right: &Phrase) -> bool {
    are_level(left, right) && {
        let (last, first) = (sheet.text_of(sheet.last_word(left)), sheet.text_of(sheet.first_word(right)));
        let is_number = right.words.len() <= 2 && is_number(first) && !left.kind.is_figure();
        ends_in_colon(last) || right.kind == Kind::Date || is_number
    }
}

/// Whether the two are the same line of two blocks, as "From:" and "To:" are, or those that name who signs.
fn are_counterparts(sheet: &Sheet, left: &Phrase, right: &Phrase) -> bool {
    let is_label = |phrase| ends_in_colon(sheet.text_of(sheet.last_word(phrase)));
    let first = sheet.text_of(sheet.first_word(left));
    is_label(left) && is_label(right) || first.starts_with(is_letter) && first == sheet.text_of(sheet.first_word(right))
}

/// Whether the phrase at `right` is read right after its neighbour at `left`.
fn reads_on(sheet: &Sheet, left: usize, right: usize, provenances: &[Provenance]) -> bool {
    let (stacks, is_next) =
        ([provenances[left].stack, provenances[right].stack], provenances[right].after == Some(left));
    let (left, right) = (&sheet.phrases[left], &sheet.phrases[right]);
    if left.zone != right.zone {
        return false;
    }
    let (last, first) = (sheet.last_word(left), sheet.first_word(right));
    let gap = (right.place.x0 - left.place.x1) / left.place.size.max(right.place.size);
    let follows = match stacks {
        [Some(_), Some(_)] => {
            right.painted.start.wrapping_sub(left.painted.end) <= 1 || gap < NEAR && right.is_painted_after(left)
        }
        _ => gap < NEAR || right.is_painted_after(left) && (is_next || gap < TAB),
    };
    let is_marker = || left.words.len() == 1 && is_list_marker(sheet.text_of(last));
    if follows || first.annotation || last.annotation || is_marker() || sheet.text_of(first).starts_with([':', '：']) {
        return true;
    }
    // A template and the values that fill it are often painted apart.
    let is_filled_in = match stacks {
        [None, None] => are_level(left, right),
        [Some(_), Some(Stack::Text { is_first })] => {
            is_first && ends_in_colon(sheet.text_of(last)) && are_level(left, right)
        }
        _ => is_value_of(sheet, left, right),
    };
    is_filled_in && (is_next || right.painted.start < left.painted.end || !are_counterparts(sheet, left, right))
}
