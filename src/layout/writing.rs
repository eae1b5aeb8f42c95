//! Writes words as text.

use std::ops::Range;

use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::char::is_combining_mark;

use super::script::is_right_to_left;
use super::{Joint, Sheet, Word};

/// Appends words to a text, and notes which parts of it are struck out.
pub struct Pen<'a> {
    pub text: &'a mut String,
    struck: &'a mut Vec<Range<usize>>,
}

impl<'a> Pen<'a> {
    pub fn new(text: &'a mut String, struck: &'a mut Vec<Range<usize>>) -> Self {
        Self { text, struck }
    }

    /// Writes `words`, which stand from left to right on one line, in logical order.
    pub fn words(&mut self, sheet: &Sheet, words: &[Word]) {
        let start = self.text.len();
        let mut after_struck = false;
        for (index, word) in words.iter().enumerate() {
            if index > 0 && word.joint != Joint::Tight {
                self.text.push(' ');
            }
            let word_start = self.text.len();
            self.text.push_str(sheet.text_of(word));
            match self.struck.last_mut() {
                Some(range) if word.struck && after_struck => range.end = self.text.len(),
                _ if word.struck => self.struck.push(word_start..self.text.len()),
                _ => {}
            }
            after_struck = word.struck;
        }
        if sheet.has_right_to_left && self.text[start..].contains(is_right_to_left) {
            self.reorder_from(start);
        }
    }

    fn reorder_from(&mut self, start: usize) {
        let logical = logical_order(&self.text[start..]);
        self.text.replace_range(start.., &logical);
        // The struck words have moved, so the whole line stands for them.
        let on_this_line = self.struck.partition_point(|range| range.start < start);
        if on_this_line < self.struck.len() {
            self.struck.truncate(on_this_line);
            self.struck.push(start..self.text.len());
        }
    }
}

/// Whether `text` has more letters that run leftwards than rightwards.
pub fn reads_leftwards(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.map(|c| if is_right_to_left(c) { 1 } else { -1 }).sum::<i64>() >= 0
}

/// Undoes the bidirectional algorithm, which for one line is its own inverse.
fn logical_order(visual: &str) -> String {
    let level = if reads_leftwards(visual) { Level::rtl() } else { Level::ltr() };
    let info = ParagraphBidiInfo::new(visual, Some(level));
    let (levels, runs) = info.visual_runs(0..visual.len());
    let mut logical = String::with_capacity(visual.len());
    for run in runs {
        if levels[run.start].is_ltr() {
            logical.push_str(&visual[run]);
            continue;
        }
        // A letter keeps its marks behind it.
        let mut end = run.end;
        for (offset, c) in visual[run.clone()].char_indices().rev() {
            if offset == 0 || !is_combining_mark(c) {
                logical.push_str(&visual[run.start + offset..end]);
                end = run.start + offset;
            }
        }
    }
    logical
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_order_in_right_to_left_text() {
        assert_eq!(logical_order("\u{5d2} 1,250.75 \u{5d1}\u{5d0}"), "\u{5d0}\u{5d1} 1,250.75 \u{5d2}");
    }
}
