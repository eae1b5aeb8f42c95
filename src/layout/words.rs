//! Cuts runs of glyphs into words.

use super::{Joint, Place, Word, leaders};
use crate::content::{Glyph, Origin, Run};
use crate::text::is_cjk;

/// The narrowest gap that parts two words. Kerning stays below it, and a squeezed space above.
pub const WORD_GAP: f32 = 0.13;
/// The widest letter spacing that still leaves a word whole.
const WIDEST_TRACKING: f32 = 0.62;
/// Digits that are evenly this close are one number, since a space is wider.
const WIDEST_DIGIT_TRACKING: f32 = 0.2;

/// Collects the words of runs, and their text.
pub struct WordCutter<'a> {
    pub words: &'a mut Vec<Word>,
    pub text: &'a mut String,
    /// Whether the last glyph was a space.
    pub after_space: bool,
}

impl WordCutter<'_> {
    /// Adds the words of `run`.
    pub fn cut(&mut self, run: &Run, glyphs: &[Glyph]) {
        let (word_count, text_length, after_space) = (self.words.len(), self.text.len(), self.after_space);
        self.cut_with(run, glyphs, 0.0);
        let pieces = &self.words[word_count..];
        // Letter-spaced text falls apart into single letters. Measure its spacing and cut it again.
        if pieces.len() >= 3
            && pieces.len() * 2 > glyphs.len()
            && let Some(tracking) = tracking(glyphs, run.size)
        {
            self.words.truncate(word_count);
            self.text.truncate(text_length);
            self.after_space = after_space;
            self.cut_with(run, glyphs, tracking);
        }
    }

    fn cut_with(&mut self, run: &Run, glyphs: &[Glyph], tracking: f32) {
        let widest_gap = tracking + WORD_GAP * run.size;
        let mut start = 0;
        while let Some(first) = glyphs.get(start) {
            if first.character == ' ' {
                self.after_space = true;
                start += 1;
                continue;
            }
            let rest = &glyphs[start..];
            let dots = leaders::length(rest, run.size);
            // This lets a line be copied whole. Parts of a word, which are joined later, begin their runs.
            if start > 0 || self.after_space {
                self.text.push(' ');
            }
            let text_start = self.text.len() as u32;
            let (length, right) = if dots > 0 {
                self.text.extend(rest[..dots].iter().map(|glyph| glyph.character));
                (dots, rest[dots - 1].right)
            } else {
                write_word(rest, widest_gap, self.text)
            };
            let first_glyph = run.glyphs.start + start as u32;
            self.words.push(Word {
                place: Place { x0: first.left, x1: right, baseline: run.baseline, size: run.size },
                joint: Joint::Break,
                style: run.style,
                leader: dots > 0,
                struck: false,
                underlined: false,
                annotation: run.origin == Origin::Annotation,
                spaced: std::mem::take(&mut self.after_space),
                tracking,
                text: (text_start, self.text.len() as u32),
                glyphs: (first_glyph, first_glyph + length as u32),
            });
            start += length;
        }
    }
}

/// Writes the word that `glyphs` starts with, and returns its number of glyphs and its right edge.
#[inline]
fn write_word(glyphs: &[Glyph], widest_gap: f32, text: &mut String) -> (usize, f32) {
    let (mut last, tolerance) = (&glyphs[0], 0.5 * widest_gap);
    text.push(last.character);
    for (index, glyph) in glyphs.iter().enumerate().skip(1) {
        let gap = glyph.left - last.right;
        if ('/'..='~').contains(&glyph.character) && gap.abs() < tolerance {
            text.push(glyph.character);
            last = glyph;
            continue;
        }
        let steps_back = glyph.left < last.left + 0.4 * (last.right - last.left);
        // A mark with no width of its own belongs to the letter that it steps back onto.
        let is_mark = || glyph.right - glyph.left < 0.01 && last.left - glyph.left < widest_gap;
        let starts_leader =
            || matches!(glyph.character, '.' | '…') && leaders::length(&glyphs[index..], widest_gap / WORD_GAP) > 0;
        if glyph.character == ' ' || gap > widest_gap || (steps_back && !is_mark()) || starts_leader() {
            return (index, last.right);
        }
        text.push(glyph.character);
        if !steps_back {
            last = glyph;
        }
    }
    (glyphs.len(), last.right)
}

/// The letter spacing of `glyphs` in points, if they are evenly tracked out.
fn tracking(glyphs: &[Glyph], size: f32) -> Option<f32> {
    let neighbours = glyphs.windows(2).filter(|pair| pair.iter().all(|g| g.character != ' ' && !is_cjk(g.character)));
    let mut gaps: Vec<f32> = neighbours.map(|pair| (pair[1].left - pair[0].right) / size).collect();
    if gaps.len() < 2 {
        return None;
    }
    let middle = (gaps.len() - 1) / 2;
    let median = *gaps.select_nth_unstable_by(middle, f32::total_cmp).1;
    let even = gaps.iter().filter(|&&gap| (gap - median).abs() < 0.1).count();
    let letters = glyphs.iter().filter(|glyph| glyph.character.is_alphabetic()).count();
    let is_text = letters >= 4 && letters * 2 > gaps.len();
    let widest = if is_text { WIDEST_TRACKING } else { WIDEST_DIGIT_TRACKING };
    (median > 0.5 * WORD_GAP && median < widest && even * 3 >= gaps.len() * 2).then_some(median * size)
}
