//! Finds the dots that lead the eye from a label to its figure.

use super::Word;
use super::words::WORD_GAP;
use crate::content::Glyph;

/// Fewer dots than this are an ellipsis.
const FEWEST_DOTS: usize = 4;

#[inline]
fn is_dot(c: char) -> bool {
    c == '.' || (!c.is_ascii() && matches!(c, '…' | '·' | '．' | '․' | '⋯'))
}

/// The number of glyphs in the unbroken leader that `glyphs` starts with, if it does.
#[inline(always)]
pub fn length(glyphs: &[Glyph], size: f32) -> usize {
    match glyphs {
        [first, second, ..] if is_dot(first.character) && is_dot(second.character) => count_dots(glyphs, size),
        _ => 0,
    }
}

#[cold]
fn count_dots(glyphs: &[Glyph], size: f32) -> usize {
    let follows = |pair: &&[Glyph]| {
        is_dot(pair[1].character) && (-0.1 * size..WORD_GAP * size).contains(&(pair[1].left - pair[0].right))
    };
    let length = 1 + glyphs.windows(2).take_while(follows).count();
    // Chinese writes one ellipsis as two such glyphs.
    let fewest = if glyphs[0].character == '…' { 3 } else { FEWEST_DOTS };
    if length >= fewest { length } else { 0 }
}

/// Marks the dots of `. . . .`, each of which is a word of `row`.
pub fn mark_spaced(row: &mut [Word], text: &mut String) {
    let mut start = 0;
    while let Some(skipped) = row[start..].iter().position(|word| is_dots(word, text)) {
        start += skipped;
        let goes_on =
            |pair: &&[Word]| is_dots(&pair[1], text) && pair[1].place.x0 - pair[0].place.x1 < pair[0].place.size;
        let end = start + 1 + row[start..].windows(2).take_while(goes_on).count();
        let (before, dots) = row[..end].split_at_mut(start);
        if dots.len() >= FEWEST_DOTS - 1 || dots.iter().any(|word| word.leader) {
            dots.iter_mut().for_each(|word| word.leader = true);
            if let (Some(label), [first, second, ..]) = (before.last_mut(), dots) {
                take_first_dot(label, first, second.place.x1 - first.place.x1, text);
            }
        }
        start = end;
    }
}

#[inline(always)]
fn is_dots(word: &Word, text: &str) -> bool {
    word.leader || word.short_symbol(text).is_some_and(|word| word.chars().all(is_dot))
}

/// A leader's first dot may touch the label. It is told from a full stop by keeping the `pitch` of the rest.
fn take_first_dot(label: &mut Word, first: &mut Word, pitch: f32, text: &mut String) {
    let keeps_pitch = (first.place.x1 - label.place.x1 - pitch).abs() < 0.05 * label.place.size;
    if keeps_pitch && label.text(text).len() > 1 && label.text(text).ends_with('.') && first.text(text) == "." {
        label.text.1 -= 1;
        label.place.x1 = label.place.x0.max(label.place.x1 - first.place.width());
        first.text = (text.len() as u32, text.len() as u32 + 3);
        text.push_str(". .");
    }
}
