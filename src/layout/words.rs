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
    /// The characters of all glyphs in UTF-8, spaces included, which lets a line be copied whole.
    pub text: Vec<u8>,
    /// Whether the last glyph was a space.
    pub after_space: bool,
}

/// How far a word reaches from its first glyph.
struct WordSpan {
    glyphs: usize,
    /// How many more bytes than glyphs it has.
    surplus: usize,
    right: f32,
}

impl WordCutter<'_> {
    /// Adds the words of `run`.
    pub fn cut(&mut self, run: &Run, glyphs: &[Glyph]) {
        let (word_count, text_start, after_space) = (self.words.len(), self.text.len(), self.after_space);
        self.spell(glyphs);
        self.cut_with(run, glyphs, text_start, 0.0);
        let pieces = &self.words[word_count..];
        // Letter-spaced text falls apart into single letters. Measure its spacing and cut it again.
        if pieces.len() >= 3
            && pieces.len() * 2 > glyphs.len()
            && let Some(tracking) = tracking(glyphs, run.size)
        {
            self.words.truncate(word_count);
            self.after_space = after_space;
            self.cut_with(run, glyphs, text_start, tracking);
        }
    }

    fn spell(&mut self, glyphs: &[Glyph]) {
        let (start, mut all_bits) = (self.text.len(), 0);
        self.text.extend(glyphs.iter().map(|glyph| {
            all_bits |= u32::from(glyph.character);
            glyph.character as u8
        }));
        // Most runs are ASCII, and done by now.
        if all_bits > 0x7f {
            self.text.truncate(start);
            for Glyph { character, .. } in glyphs {
                match *character.encode_utf8(&mut [0; 4]).as_bytes() {
                    [only] => self.text.push(only),
                    [a, b, c] => self.text.extend_from_slice(&[a, b, c]),
                    ref other => self.text.extend_from_slice(other),
                }
            }
        }
    }

    /// `offset` is where the text of `glyphs` begins.
    fn cut_with(&mut self, run: &Run, glyphs: &[Glyph], mut offset: usize, tracking: f32) {
        let widest_gap = tracking + WORD_GAP * run.size;
        let (mut start, mut spaced) = (0, self.after_space);
        while let Some(first) = glyphs.get(start) {
            if first.character == ' ' {
                (spaced, start, offset) = (true, start + 1, offset + 1);
                continue;
            }
            let rest = &glyphs[start..];
            let dots = leaders::length(rest, run.size);
            let reach = if dots > 0 { WordSpan::of_all(&rest[..dots]) } else { WordSpan::of_word(rest, widest_gap) };
            let (first_glyph, end) = (run.glyphs.start + start as u32, offset + reach.glyphs + reach.surplus);
            self.words.push(Word {
                place: Place { x0: first.left, x1: reach.right, baseline: run.baseline, size: run.size },
                joint: Joint::Break,
                style: run.style,
                leader: dots > 0,
                struck: false,
                underlined: false,
                annotation: run.origin == Origin::Annotation,
                spaced,
                tracking,
                text: (offset as u32, end as u32),
                glyphs: (first_glyph, first_glyph + reach.glyphs as u32),
            });
            (spaced, start, offset) = (false, start + reach.glyphs, end);
        }
        self.after_space = spaced;
    }
}

impl WordSpan {
    #[cold]
    fn of_all(glyphs: &[Glyph]) -> Self {
        let surplus = glyphs.iter().map(|glyph| glyph.character.len_utf8() - 1).sum();
        Self { glyphs: glyphs.len(), surplus, right: glyphs[glyphs.len() - 1].right }
    }

    /// The word that `glyphs` starts with.
    #[inline(always)]
    fn of_word(glyphs: &[Glyph], widest_gap: f32) -> Self {
        let (mut last, tolerance) = (&glyphs[0], 0.5 * widest_gap);
        let (mut index, mut surplus) = (1, last.character.len_utf8() - 1);
        while let Some(glyph) = glyphs.get(index) {
            let gap = glyph.left - last.right;
            if ('/'..='~').contains(&glyph.character) && gap.abs() < tolerance {
                (last, index) = (glyph, index + 1);
                continue;
            }
            if glyph.character == ' ' || gap > widest_gap {
                break;
            }
            let steps_back = glyph.left < last.left + 0.4 * (last.right - last.left);
            // A mark with no width of its own belongs to the letter that it steps back onto.
            let is_mark = glyph.right - glyph.left < 0.01 && last.left - glyph.left < widest_gap;
            if (steps_back && !is_mark)
                || matches!(glyph.character, '.' | '…') && leaders::length(&glyphs[index..], widest_gap / WORD_GAP) > 0
            {
                break;
            }
            (index, surplus) = (index + 1, surplus + glyph.character.len_utf8() - 1);
            if !steps_back {
                last = glyph;
            }
        }
        Self { glyphs: index, surplus, right: last.right }
    }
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
