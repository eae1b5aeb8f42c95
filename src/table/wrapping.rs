//! Signs that the text of a cell was wrapped from one line to the next.

use super::draft::{Draft, Fragment, Line};
use crate::text::{is_cjk, is_unfinished};

/// Whether the wording of `below` goes on from `above`.
pub fn reads_on(draft: &Draft, above: &Fragment, below: &Fragment) -> bool {
    let (first, last) = (draft.first_word(below), draft.last_word(above));
    let starts_small = |word: &str| word.trim_start_matches('(').starts_with(char::is_lowercase);
    let is_mid_sentence = starts_small(first) && (above.words.len() > 1 || !starts_small(last));
    let is_long_cjk = last.ends_with(is_cjk) && above.place.width() > 5.0 * above.place.size;
    is_unfinished(last)
        || (is_mid_sentence && above.words.len() > 2)
        || ((is_mid_sentence || is_long_cjk) && is_full(draft, above, below))
}

/// Whether the first word of `below` would not have fitted after `above`.
pub fn is_full(draft: &Draft, above: &Fragment, below: &Fragment) -> bool {
    let (ink, size) = (draft.columns[above.columns.start].ink, above.place.size);
    let word =
        if draft.first_word(below).starts_with(is_cjk) { 0.5 * size } else { draft.words(below)[0].place.width() };
    let indent = (above.place.x0 - ink.0).min(3.0 * size);
    indent + above.place.width() + 0.3 * size + word > ink.1 - ink.0
}

/// Whether the values of a row stand beside the last line of its description, and not the first. If so, each bare
/// line of text runs on into the line below it, and seldom on from the line above.
pub fn wraps_upwards(draft: &Draft) -> bool {
    let is_bare = |line: &Line| line.label().is_none() && line.fragments.len() == 1 && !draft.has_values(line);
    let (mut into_values, mut from_values) = ((0, 0), (0, 0));
    for pair in draft.body().windows(2) {
        let (bare, counts) = match (is_bare(&pair[0]), is_bare(&pair[1])) {
            (true, false) if draft.has_values(&pair[1]) => (&pair[0], &mut into_values),
            (false, true) if draft.has_values(&pair[0]) => (&pair[1], &mut from_values),
            _ => continue,
        };
        let column = bare.fragments[0].columns.start;
        if let Some((above, below)) = pair[0].in_column(column).zip(pair[1].in_column(column)) {
            *counts =
                (counts.0 + usize::from(pair[1].dividers.is_empty() && is_full(draft, above, below)), counts.1 + 1);
        }
    }
    let ends_with_values = draft.body().last().is_some_and(|line| !is_bare(line));
    let starts_bare = draft.body().first().is_some_and(is_bare);
    ends_with_values
        && into_values.0 * 10 >= into_values.1 * 9
        && into_values.1 > 0
        && (starts_bare || into_values.1 > 1 && from_values.0 * 10 < from_values.1 * 7)
}
