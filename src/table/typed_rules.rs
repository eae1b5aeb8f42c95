//! The lines of dashes with which a typed report rules its tables.

use super::region::Region;
use crate::layout::{Phrase, Sheet};

/// The free phrases inside `region` that are such lines, and so are not among its own.
pub fn within(region: &Region, sheet: &Sheet, is_taken: &[bool]) -> Vec<usize> {
    let is_rule = |&index: &usize| {
        let phrase = &sheet.phrases[index];
        !is_taken[index] && !sheet.first_word(phrase).leader && sheet.is_filler(phrase)
    };
    let mut rules: Vec<usize> = sheet.phrases_in(region.bounds).filter(is_rule).collect();
    if !rules.is_empty() {
        let mut own = region.phrases.clone();
        own.sort_unstable();
        rules.retain(|index| own.binary_search(index).is_err());
    }
    rules
}

/// The x of each break in the first line of `rules` that is too narrow to show as a channel, from left to right.
pub fn breaks(rules: &[usize], sheet: &Sheet) -> Vec<f32> {
    let phrases = rules.iter().map(|&index| &sheet.phrases[index]);
    let is_first = |phrase: &&Phrase| phrase.place.baseline == sheet.phrases[rules[0]].place.baseline;
    let dashes = phrases.take_while(is_first).flat_map(|phrase| sheet.words_of(phrase));
    let gaps = dashes.clone().zip(dashes.skip(1)).map(|(left, right)| (left.place, right.place));
    gaps.filter(|(left, right)| right.x0 - left.x1 < left.size)
        .map(|(left, right)| left.x1.midpoint(right.x0))
        .collect()
}
