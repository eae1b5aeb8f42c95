//! Sorts the glyphs that have no known text into bullets, icons, and text that is lost.

use super::marks::{Glyph, Run};
use super::scan::letters_in;
use crate::font::{FIRST_UNMAPPED, is_private_use};

/// Glyphs that are further apart than this, in ems, are in different words.
const WORD_GAP: f32 = 0.15;
/// A bullet has no text on its left for at least this many ems.
const CLEAR_BEFORE_BULLET: f32 = 1.0;

/// Whether `character` stands for a glyph whose text is not known.
pub(super) fn is_unknown(character: char) -> bool {
    is_private_use(character) || character == char::REPLACEMENT_CHARACTER
}

/// Gives every such glyph its final character, and returns the share of the text in `runs` that is lost.
#[cold]
pub(super) fn settle(glyphs: &mut [Glyph], runs: &[Run]) -> f32 {
    let mut lost = Vec::new();
    let mut all = 0;
    for run in runs {
        let own = &glyphs[run.glyphs.start as usize..run.glyphs.end as usize];
        all += letters_in(own);
        let places = (0..own.len()).filter(|&at| is_unknown(own[at].character) && !is_icon(own, at, run.size));
        lost.extend(places.map(|at| run.glyphs.start as usize + at));
    }
    let are_bullets = are_bullets(&lost, glyphs, runs);
    for &place in &lost {
        glyphs[place].character = if are_bullets { '•' } else { char::REPLACEMENT_CHARACTER };
    }
    for hidden in glyphs.iter_mut().filter(|glyph| glyph.character >= FIRST_UNMAPPED) {
        hidden.character = char::REPLACEMENT_CHARACTER;
    }
    if are_bullets { 0.0 } else { lost.len() as f32 / all.max(1) as f32 }
}

/// Whether the glyph `at` is one that the file maps to private use, and that stands apart or in a row of its like.
/// Inside a word, such a character is a ligature or a digit.
fn is_icon(glyphs: &[Glyph], at: usize, size: f32) -> bool {
    let glyph = glyphs[at];
    let is_joined = |other: &Glyph| {
        let gap = (other.left - glyph.right).max(glyph.left - other.right);
        other.character != glyph.character && other.character != ' ' && gap < WORD_GAP * size
    };
    let mut neighbours = at.checked_sub(1).into_iter().chain([at + 1]).filter_map(|other| glyphs.get(other));
    glyph.character < FIRST_UNMAPPED && is_private_use(glyph.character) && !neighbours.any(is_joined)
}

/// Whether the glyphs at `places` are all marks before words, each used more than once. The numbers of a list would
/// differ from each other, and a sign or a currency would come before a digit.
fn are_bullets(places: &[usize], glyphs: &[Glyph], runs: &[Run]) -> bool {
    let run_of = |place: usize| {
        let run = runs.get(runs.partition_point(|run| run.glyphs.end as usize <= place))?;
        run.glyphs.contains(&(place as u32)).then_some(run)
    };
    let opens_words = |&place: &usize| {
        let (Some(run), mark) = (run_of(place), glyphs[place]) else { return false };
        let is_on_line =
            |&other: &usize| run_of(other).is_some_and(|own| (own.baseline - run.baseline).abs() < run.size / 2.0);
        let is_ink = |&other: &usize| glyphs[other].character != ' ';
        let before = (0..place).rfind(is_ink).filter(is_on_line).map(|other| glyphs[other]);
        let after = (place + 1..glyphs.len()).find(is_ink).filter(is_on_line).map(|other| glyphs[other]);
        before.is_none_or(|glyph| mark.left - glyph.right > CLEAR_BEFORE_BULLET * run.size)
            && after
                .is_some_and(|glyph| glyph.character.is_alphabetic() && glyph.left - mark.right > WORD_GAP * run.size)
    };
    let mut codes: Vec<char> = places.iter().map(|&place| glyphs[place].character).collect();
    codes.sort_unstable();
    codes.chunk_by(char::eq).all(|same| same.len() > 1 && same[0] >= FIRST_UNMAPPED) && places.iter().all(opens_words)
}
