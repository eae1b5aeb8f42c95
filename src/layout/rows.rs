//! Sorts words into rows, and mends the words that were painted in parts.

use std::ops::Range;

use super::words::{WORD_GAP, WordCutter};
use super::{Place, Row, Sheet, Word, joints, leaders, overprint, strikes};
use crate::content::{Marks, Run};
use crate::geometry::{Extremes, Point};
use crate::text::{subscript, superscript};

/// How far apart two baselines of one row may be.
const LEVEL: f32 = 0.45;
/// How far a superscript may be raised, in ems of its line.
const RAISED: f32 = 0.65;
/// The same for a note mark that is painted right after the word that it touches, which shows whose it is.
const RAISED_ON_WORD: f32 = 0.8;
/// No phrase stands further than this from its row's baseline, unless it is set as large as a poster.
pub const TALLEST_ROW_POINTS: f32 = 30.0;

/// Runs that were painted one after the other along a line, raised and lowered ones included.
struct RunSequence {
    words: Range<usize>,
    baseline: f32,
    size: f32,
    /// Whether it is short enough to be a note mark.
    is_short: bool,
}

/// Fills the words, phrases and rows of `sheet`.
pub fn arrange(sheet: &mut Sheet, marks: &Marks, runs: &[&Run]) {
    let mut stretches = cut_into_stretches(sheet, marks, runs);
    let (typed, untyped) = count_spaces(&sheet.unsorted);
    (sheet.has_spaces, sheet.types_spaces) = (typed * 10 > untyped, typed > 2 * untyped + 2);
    stretches.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut row = Vec::new();
    let mut rest = &stretches[..];
    while let Some(first) = rest.first() {
        let level = 1 + rest.windows(2).take_while(|pair| is_level(first, &pair[0], &pair[1])).count();
        let (first_word, first_phrase) = (sheet.words.len(), sheet.phrases.len());
        rest[..level].iter().for_each(|stretch| sheet.words.extend_from_slice(&sheet.unsorted[stretch.words.clone()]));
        rest = &rest[level..];

        let words = &sheet.words[first_word..];
        // Most rows are painted from left to right in whole words, and need nothing.
        if !words.is_sorted_by(is_clear_of) || strikes::may_cross(words, &sheet.rulings.horizontal) {
            row.extend(sheet.words.drain(first_word..));
            put_in_order(&mut row, marks, &mut sheet.text);
            mend_words(&mut row, &mut sheet.text);
            strikes::split_words(&mut row, &sheet.rulings.horizontal, &marks.glyphs, &sheet.text);
            sheet.words.append(&mut row);
        }
        let has_symbols = sheet.words[first_word..]
            .iter()
            .fold(false, |found, word| found | word.leader | word.is_short_symbol(&sheet.text));
        if has_symbols {
            leaders::mark_spaced(&mut sheet.words[first_word..], &mut sheet.text);
        }
        joints::make_phrases(sheet, first_word, has_symbols);
        sheet.rows.push(Row { baseline: first.baseline, phrases: first_phrase..sheet.phrases.len() });
    }
}

/// Whether `next` follows `word` on the same baseline, without touching it.
#[inline(always)]
fn is_clear_of(word: &Word, next: &Word) -> bool {
    next.place.baseline == word.place.baseline && next.place.x0 - word.place.x1 > widest_gap_in_word(word, next)
}

fn put_in_order(row: &mut Vec<Word>, marks: &Marks, text: &mut String) {
    let is_tangled = |row: &[Word]| !row.is_sorted_by(|a, b| !overprint::collides(a, b));
    if is_tangled(row) {
        row.sort_by(|a, b| a.place.x0.total_cmp(&b.place.x0));
        if is_tangled(row) {
            overprint::untangle(row, &marks.glyphs, text);
        }
    }
}

/// How many gaps of a space's width have a space glyph, and how many have none.
fn count_spaces(words: &[Word]) -> (usize, usize) {
    let (mut typed, mut untyped, mut left) = (0, 0, f32::INFINITY);
    for Word { place, spaced, .. } in words {
        let gap = place.x0 - std::mem::replace(&mut left, place.x1);
        typed += usize::from(*spaced);
        untyped += usize::from(!spaced & (gap > WORD_GAP * place.size) & (gap < 0.5 * place.size));
    }
    (typed, untyped)
}

fn cut_into_stretches(sheet: &mut Sheet, marks: &Marks, runs: &[&Run]) -> Vec<RunSequence> {
    let mut stretches: Vec<RunSequence> = Vec::with_capacity(runs.len());
    let text = std::mem::take(&mut sheet.text).into_bytes();
    let mut cutter = WordCutter::new(&mut sheet.unsorted, text);
    let mut surveys = runs.chunk_by(|run, next| run.glyphs.end == next.glyphs.start).peekable();
    for run in runs {
        if let Some(runs) = surveys.next_if(|runs| runs[0].glyphs == run.glyphs) {
            cutter.survey(runs, &marks.glyphs);
        }
        let start = cutter.words.len();
        cutter.cut(run, marks.glyphs_of(run));
        let Some(first) = cutter.words.get(start).map(|first| first.place) else { continue };
        if let Some(shift) = sheet.skew.map(|skew| skew.shift_at(Point { x: first.x0, y: first.baseline })) {
            for Word { place, .. } in &mut cutter.words[start..] {
                (place.x0, place.x1, place.baseline) =
                    (place.x0 + shift.x, place.x1 + shift.x, place.baseline + shift.y);
            }
        }
        let first = cutter.words[start].place;
        match stretches.last_mut() {
            Some(stretch) if continues(stretch, cutter.words[start - 1].place, first) => {
                stretch.words.end = cutter.words.len();
                stretch.is_short &= stretch.words.len() <= 3;
                if run.size > stretch.size * 1.1 {
                    (stretch.baseline, stretch.size) = (first.baseline, run.size);
                }
            }
            _ => stretches.push(RunSequence {
                words: start..cutter.words.len(),
                baseline: first.baseline,
                size: run.size,
                is_short: run.glyphs.len() <= 6,
            }),
        }
    }
    sheet.text = String::from_utf8(cutter.text).expect("it was encoded from characters");
    stretches
}

fn continues(stretch: &RunSequence, last: Place, next: Place) -> bool {
    let (small, large) = (stretch.size.lesser(next.size), stretch.size.greater(next.size));
    let shift = (next.baseline - stretch.baseline).abs();
    let gap = next.x0 - last.x1;
    let is_on_line = (last.baseline - stretch.baseline).abs() < 0.05 * large;
    let is_on_word = is_on_line && gap.abs() < 0.05 * large && next.size < last.size && next.baseline < last.baseline;
    let highest = if is_on_word { RAISED_ON_WORD } else { RAISED };
    let is_script = small < 0.9 * large && small > 0.4 * large && shift < highest * large;
    gap > -large
        && gap < if is_script { 0.5 * large } else { large }
        && (is_script || shift < 0.4 * small || (next.baseline - last.baseline).abs() < 0.1 * small)
}

fn is_level(first: &RunSequence, previous: &RunSequence, next: &RunSequence) -> bool {
    let (small, large) = (first.size.lesser(next.size), first.size.greater(next.size));
    let drop = next.baseline - first.baseline;
    let is_note_mark = first.is_short && (0.5..0.9).contains(&(first.size / next.size));
    drop <= if is_note_mark { RAISED * large } else { LEVEL * large.lesser(1.4 * small) }
        || (next.baseline - previous.baseline < 0.05 * small && drop < 0.7 * small)
}

/// Makes one word of the parts in `row` that touch.
fn mend_words(row: &mut Vec<Word>, text: &mut String) {
    let mend = |row: &mut Vec<Word>, text: &mut String, level_only: bool| {
        row.dedup_by(|next, word| {
            let is_part = touches(word, next)
                && !overprint::are_digits_on_digits(word, next, text)
                && !joints::ends_its_cell(word.text(text), next.text(text))
                && (!level_only || (word.place.baseline - next.place.baseline).abs() < 0.05 * next.place.size);
            if is_part {
                append(word, next, text);
            }
            is_part
        });
    };
    if row.iter().any(|word| word.place.baseline != row[0].place.baseline) {
        mend(row, text, true);
        for index in 0..row.len() {
            let (before, after) =
                (index.checked_sub(1).map(|before| row[before]), row.get(index + 1).map(|after| after.place));
            lift_script(&mut row[index], before.as_ref(), after, text);
        }
    }
    if row.windows(2).any(|pair| touches(&pair[0], &pair[1])) {
        mend(row, text, false);
    }
}

#[inline]
fn touches(word: &Word, next: &Word) -> bool {
    let (gap, size) = (next.place.x0 - word.place.x1, word.place.size.greater(next.place.size));
    let narrowest = if next.spaced { -0.05 * size } else { -0.6 * size };
    gap <= widest_gap_in_word(word, next)
        && gap > narrowest
        && word.leader == next.leader
        && word.annotation == next.annotation
}

#[inline(always)]
fn widest_gap_in_word(word: &Word, next: &Word) -> f32 {
    let size = word.place.size.greater(next.place.size);
    // Some producers paint a space and then step back over it, to kern.
    if next.spaced { 0.02 * size } else { word.tracking.greater(next.tracking) + WORD_GAP * size }
}

fn append(word: &mut Word, next: &Word, text: &mut String) {
    if word.text.1 == next.text.0 {
        word.text.1 = next.text.1;
    } else {
        if word.text.1 as usize != text.len() {
            let start = text.len() as u32;
            text.extend_from_within(word.text.0 as usize..word.text.1 as usize);
            word.text.0 = start;
        }
        text.extend_from_within(next.text.0 as usize..next.text.1 as usize);
        word.text.1 = text.len() as u32;
    }
    word.place = word.place.joined(next.place);
    word.glyphs = (word.glyphs.0.min(next.glyphs.0), word.glyphs.1.max(next.glyphs.1));
}

/// If `word` is raised or lowered beside a neighbour, moves it to the neighbour's baseline and writes its digits so
/// that they cannot be read as part of the neighbour's number.
fn lift_script(word: &mut Word, before: Option<&Word>, after: Option<Place>, text: &mut String) {
    let own = word.place;
    let is_host = |host: &Place| {
        let (rise, gap) = ((host.baseline - own.baseline) / host.size, -host.overlap(own) / host.size);
        let smaller = own.size < 0.9 * host.size && own.size > 0.3 * host.size;
        let raised_at_full_size = host.x0 < own.x0 && rise > 0.25 && gap < WORD_GAP && own.width() < 1.5 * host.size;
        (smaller && gap < 0.5 && !(-0.08..0.15).contains(&rise)) || raised_at_full_size
    };
    let Some(host) = before.map(|before| before.place).filter(is_host).or(after.filter(is_host)) else { return };
    let written = word.text(text);
    let after_digit = before.is_some_and(|before| before.text(text).ends_with(|c: char| c.is_numeric() || c == '/'));
    let convert: Option<fn(char) -> Option<char>> = if own.baseline > host.baseline {
        after_digit.then_some(subscript)
    } else {
        let is_number = written.chars().all(|c| superscript(c).is_some() || c == ',' || (c == '.' && after_digit));
        let is_digit = |c: char| c.is_ascii_digit();
        let could_mislead = if after_digit {
            is_number || written.starts_with(is_digit)
        } else {
            is_number && written.contains(is_digit)
        };
        could_mislead.then_some(superscript)
    };
    if let Some(convert) = convert {
        let converted: String = written.chars().map(|c| convert(c).unwrap_or(c)).collect();
        word.text = (text.len() as u32, (text.len() + converted.len()) as u32);
        text.push_str(&converted);
    }
    (word.place.baseline, word.place.size) = (host.baseline, host.size);
}
