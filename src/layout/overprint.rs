//! Untangles a row whose words overlap: overprinted copies, painted accents, and texts on top of each other.

use unicode_normalization::char::compose;

use super::words::WORD_GAP;
use super::{Place, Word};
use crate::content::Glyph;
use crate::text::combining_accent;

/// A copy lies less than this share of its own width from the original. Real double letters lie a whole width apart.
const COPY_OFFSET: f32 = 0.4;
/// How many glyphs back an original is looked for, which bounds the work on a pile of glyphs.
const LOOK_BACK: usize = 8;

/// Whether `next`, which starts no further left, lies on `word` by more than kerning explains.
#[inline]
pub fn collides(word: &Word, next: &Word) -> bool {
    let overlap = word.place.x1 - next.place.x0;
    overlap > 0.0 && overlap > (0.5 * next.place.width().min(word.place.width())).min(0.2 * next.place.size)
}

/// Rewrites `row`, which is sorted by x, in reading order, with each glyph counted once. Words that meet others
/// become single glyphs.
pub fn untangle(row: &mut Vec<Word>, glyphs: &[Glyph], text: &mut String) {
    let mut singles = split_into_glyphs(row, glyphs, text);
    singles.sort_by(|a, b| a.place.x0.total_cmp(&b.place.x0));
    let chance_twins = chance_twins(&singles, row, text);
    row.clear();
    for single in singles {
        let is_own = |word: &Word| chance_twins.binary_search(&word.glyphs.0).is_ok();
        let mut near = row.iter_mut().rev().take(LOOK_BACK).take_while(|kept| is_near(kept, &single));
        match near.find(|kept| is_copy(kept, &single, text) && !is_own(kept) && !is_own(&single)) {
            Some(original) => {
                if single.glyphs.0 < original.glyphs.0 {
                    *original = single;
                }
                original.style.bold = true;
            }
            None => row.push(single),
        }
    }
    row.dedup_by(|next, kept| compose_accent(kept, next, text));
    if row.windows(2).any(|pair| collides(&pair[0], &pair[1])) {
        keep_texts_apart(row, text);
    }
}

/// Whether the last digit of `word` lies on the first of `next`, so that they cannot be of one number.
pub fn are_digits_on_digits(word: &Word, next: &Word, text: &str) -> bool {
    word.place.x1 - next.place.x0 > 0.3 * next.place.size
        && word.text(text).ends_with(|c: char| c.is_ascii_digit())
        && next.text(text).starts_with(|c: char| c.is_ascii_digit())
}

/// The digits of `singles` that lie on their like though the rest of their word does not, as glyph indices in order.
fn chance_twins(singles: &[Word], words: &[Word], text: &str) -> Vec<u32> {
    let is_number = |word: &&Word| word.glyphs.1 - word.glyphs.0 > 1 && word.text(text).contains(char::is_numeric);
    let (mut twins, numbers) = (Vec::new(), words.iter().filter(is_number));
    if numbers.clone().next().is_none() {
        return twins;
    }
    for (index, single) in singles.iter().enumerate() {
        let mut near = singles[..index].iter().rev().take(LOOK_BACK).take_while(|kept| is_near(kept, single));
        if let Some(original) = near.find(|kept| is_copy(kept, single, text)) {
            twins.extend([original.glyphs.0, single.glyphs.0]);
        }
    }
    twins.sort_unstable();
    twins.dedup();
    let mut chance_twins: Vec<u32> = numbers
        .map(|word| {
            &twins[twins.partition_point(|&twin| twin < word.glyphs.0)
                ..twins.partition_point(|&twin| twin < word.glyphs.1)]
        })
        .filter_map(|own| <[u32; 1]>::try_from(own).ok().map(|[only]| only))
        .collect();
    chance_twins.sort_unstable();
    chance_twins
}

fn split_into_glyphs(row: &[Word], glyphs: &[Glyph], text: &str) -> Vec<Word> {
    let mut singles: Vec<Word> = Vec::with_capacity(row.len() * 4);
    let mut reach = f32::MIN;
    for (index, word) in row.iter().enumerate() {
        let is_gap = |left: f32, right: f32| right - left >= WORD_GAP * word.place.size;
        let stands_alone =
            is_gap(reach, word.place.x0) && row.get(index + 1).is_none_or(|next| is_gap(word.place.x1, next.place.x0));
        reach = reach.max(word.place.x1);
        if word.leader || stands_alone {
            singles.push(*word);
            continue;
        }
        // A skewed page's words have been moved, and its glyphs have not.
        let shift = word.place.x0 - glyphs[word.glyphs.0 as usize].left;
        for ((offset, c), index) in word.text(text).char_indices().zip(word.glyphs.0..) {
            let (glyph, start) = (glyphs[index as usize], word.text.0 + offset as u32);
            let end = start + c.len_utf8() as u32;
            match singles.last_mut() {
                // A mark with no width stays with its letter.
                Some(letter) if offset > 0 && glyph.right - glyph.left < 0.01 => letter.text.1 = end,
                _ => singles.push(Word {
                    place: Place { x0: glyph.left + shift, x1: glyph.right + shift, ..word.place },
                    spaced: word.spaced && offset == 0,
                    text: (start, end),
                    glyphs: (index, index + 1),
                    ..*word
                }),
            }
        }
    }
    singles
}

/// Whether `next` is close enough to be a copy of `word`, or of anything further left.
fn is_near(word: &Word, next: &Word) -> bool {
    next.place.x0 - word.place.x0 <= 2.0 * COPY_OFFSET * next.place.size
}

fn is_copy(original: &Word, copy: &Word, text: &str) -> bool {
    let (a, b) = (original.place, copy.place);
    (b.x0 - a.x0).abs() <= COPY_OFFSET * a.width().min(a.size)
        && (b.baseline - a.baseline).abs() < 0.2 * a.size
        && (b.size - a.size).abs() < 0.2 * a.size
        && original.text(text) == copy.text(text)
        && !(original.style.guessed_widths || copy.style.guessed_widths)
}

/// Makes `kept` the accented letter, if the two are a letter and an accent on top of it.
#[inline]
fn compose_accent(kept: &mut Word, next: &Word, text: &mut String) -> bool {
    let only = |word: &Word| word.text(text).parse::<char>().ok();
    let Some((first, second)) = collides(kept, next).then(|| only(kept).zip(only(next))).flatten() else {
        return false;
    };
    let (letter, base, accent) = match (combining_accent(first), combining_accent(second)) {
        (Some(accent), None) => (*next, second, accent),
        (None, Some(accent)) => (*kept, first, accent),
        _ => return false,
    };
    let start = text.len() as u32;
    match compose(if base == 'ı' { 'i' } else { base }, accent) {
        Some(accented) => text.push(accented),
        None => text.extend([base, accent]),
    }
    *kept = Word { text: (start, text.len() as u32), spaced: kept.spaced || next.spaced, ..letter };
    true
}

/// Shuffling two texts together would change their numbers, so each stays as it was painted, and the one that
/// starts further left comes first. A blank to be filled in yields to whatever is written on it.
fn keep_texts_apart(row: &mut Vec<Word>, text: &str) {
    row.sort_by_key(|word| word.glyphs.0);
    let is_blank = |word: &Word| word.leader || word.text(text) == "_";
    let mut texts: Vec<&[Word]> = row
        .chunk_by(|a, b| {
            b.place.x0 >= a.place.x0 && b.place.x0 - a.place.x1 < 0.7 * a.place.size && is_blank(a) == is_blank(b)
        })
        .collect();
    texts.sort_by(|a, b| a[0].place.x0.total_cmp(&b[0].place.x0));
    *row = texts.concat();
}
