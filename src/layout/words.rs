//! Cuts runs of glyphs into words.

use super::{Joint, Place, Word, leaders};
use crate::bytewise::length_before;
use crate::content::{Glyph, Origin, Run};
use crate::geometry::Extremes;
use crate::text::{is_cjk, is_letter};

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
    after_space: bool,
    /// Where the text of the next run begins.
    offset: usize,
    /// For each surveyed glyph, 1 if it is [plain](is_plain) after the one before, and otherwise 0.
    plain: Vec<u8>,
    first_surveyed: u32,
}

/// How far a word reaches from its first glyph.
struct WordSpan {
    glyphs: usize,
    /// How many more bytes than glyphs it has.
    surplus: usize,
    right: f32,
}

impl<'a> WordCutter<'a> {
    /// It appends to `words` and to `text`.
    pub fn new(words: &'a mut Vec<Word>, text: Vec<u8>) -> Self {
        Self { words, offset: text.len(), text, after_space: false, plain: Vec::new(), first_surveyed: 0 }
    }

    /// Prepares for `runs`, whose glyphs follow each other in `glyphs`. A pass over many runs has no branch to guess
    /// wrongly, as one over a word has at its end.
    pub fn survey(&mut self, runs: &[&Run], glyphs: &[Glyph]) {
        let (Some(first), Some(last)) = (runs.first(), runs.last()) else { return };
        let glyphs = &glyphs[first.glyphs.start as usize..last.glyphs.end as usize];
        let tolerance = 0.5 * WORD_GAP * runs.iter().fold(f32::MAX, |least, run| least.lesser(run.size));
        self.first_surveyed = first.glyphs.start;
        self.plain.clear();
        self.plain.reserve(glyphs.len());
        self.plain.push(0);
        self.plain.extend(glyphs.array_windows().map(|[last, glyph]| u8::from(is_plain(last, glyph, tolerance))));
        self.spell(glyphs);
    }

    /// Adds the words of `run`, which is the next of those that were surveyed.
    pub fn cut(&mut self, run: &Run, glyphs: &[Glyph]) {
        let (word_count, offset, after_space) = (self.words.len(), self.offset, self.after_space);
        self.cut_with(run, glyphs, 0.0);
        let pieces = &self.words[word_count..];
        // Letter-spaced text falls apart into single letters. Measure its spacing and cut it again.
        if pieces.len() >= 3
            && pieces.len() * 2 > glyphs.len()
            && let Some(tracking) = tracking(glyphs, run.size)
        {
            self.words.truncate(word_count);
            (self.offset, self.after_space) = (offset, after_space);
            self.cut_with(run, glyphs, tracking);
        }
    }

    fn spell(&mut self, glyphs: &[Glyph]) {
        let (groups, rest) = glyphs.as_chunks::<8>();
        for group in groups {
            let characters = group.each_ref().map(|glyph| u32::from(glyph.character));
            match characters.iter().fold(0, |all, character| all | character) {
                ..0x80 => self.text.extend_from_slice(&characters.map(|ascii| ascii as u8)),
                _ => self.spell_each(group),
            }
        }
        self.spell_each(rest);
    }

    fn spell_each(&mut self, glyphs: &[Glyph]) {
        for Glyph { character, .. } in glyphs {
            match *character.encode_utf8(&mut [0; 4]).as_bytes() {
                [only] => self.text.push(only),
                [a, b, c] => self.text.extend_from_slice(&[a, b, c]),
                ref other => self.text.extend_from_slice(other),
            }
        }
    }

    fn cut_with(&mut self, run: &Run, glyphs: &[Glyph], tracking: f32) {
        let widest_gap = tracking + WORD_GAP * run.size;
        let plain = &self.plain[(run.glyphs.start - self.first_surveyed) as usize..];
        let (mut start, mut offset, mut spaced) = (0, self.offset, self.after_space);
        while let Some(first) = glyphs.get(start) {
            if first.character == ' ' {
                (spaced, start, offset) = (true, start + 1, offset + 1);
                continue;
            }
            let rest = &glyphs[start..];
            let dots = leaders::length(rest, run.size);
            let reach = match dots {
                0 => WordSpan::of_word(rest, &plain[start..], widest_gap),
                _ => WordSpan::of_all(&rest[..dots]),
            };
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
            spaced = rest.get(reach.glyphs).is_some_and(|next| next.character == ' ');
            (start, offset) = (start + reach.glyphs + usize::from(spaced), end + usize::from(spaced));
        }
        (self.offset, self.after_space) = (offset, spaced);
    }
}

/// Whether `glyph` is a letter, a digit or the like that starts where `last` ends, and so plainly goes on its word.
#[inline(always)]
fn is_plain(last: &Glyph, glyph: &Glyph, tolerance: f32) -> bool {
    ('/'..='~').contains(&glyph.character) & ((glyph.left - last.right).abs() < tolerance)
}

impl WordSpan {
    #[cold]
    fn of_all(glyphs: &[Glyph]) -> Self {
        let surplus = glyphs.iter().map(|glyph| glyph.character.len_utf8() - 1).sum();
        Self { glyphs: glyphs.len(), surplus, right: glyphs[glyphs.len() - 1].right }
    }

    /// The word that `glyphs` starts with. `plain` is what the survey says of them, and may go on past them.
    #[inline(always)]
    fn of_word(glyphs: &[Glyph], plain: &[u8], widest_gap: f32) -> Self {
        let mut index = glyphs.len().min(1 + length_before(&plain[1..], |octet| octet.equal_to(0)));
        let (mut last, mut surplus) = (&glyphs[index - 1], glyphs[0].character.len_utf8() - 1);
        while let Some(glyph) = glyphs.get(index).filter(|glyph| glyph.character != ' ') {
            if is_plain(last, glyph, 0.5 * widest_gap) {
                (last, index) = (glyph, index + 1);
                continue;
            }
            if glyph.left - last.right > widest_gap {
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
    let letters = glyphs.iter().filter(|glyph| is_letter(glyph.character)).count();
    let is_text = letters >= 4 && letters * 2 > gaps.len();
    let widest = if is_text { WIDEST_TRACKING } else { WIDEST_DIGIT_TRACKING };
    (median > 0.5 * WORD_GAP && median < widest && even * 3 >= gaps.len() * 2).then_some(median * size)
}
