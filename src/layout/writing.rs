//! Writes words as text.

use std::ops::Range;

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::{Joint, Sheet, Word};
use crate::text::is_right_to_left;

/// Appends words to a text, and notes which parts of it are struck out.
pub struct WordWriter<'a> {
    pub text: &'a mut String,
    struck: &'a mut Vec<Range<usize>>,
}

impl<'a> WordWriter<'a> {
    pub fn new(text: &'a mut String, struck: &'a mut Vec<Range<usize>>) -> Self {
        Self { text, struck }
    }

    /// Writes `words`, which stand from left to right on one line, in logical order.
    pub fn words(&mut self, sheet: &Sheet, words: &[Word]) {
        let start = self.text.len();
        self.words_as_displayed(sheet, words);
        if sheet.has_right_to_left && self.text[start..].contains(is_right_to_left) {
            self.reorder_from(start);
        }
    }

    fn words_as_displayed(&mut self, sheet: &Sheet, words: &[Word]) {
        // Most words lie in the sheet's text as they are written, so that a whole line is one copy.
        let is_adjacent = |word: &Word, next: &Word| {
            next.text.0 == word.text.1 + 1
                && next.joint != Joint::Tight
                && word.struck == next.struck
                && sheet.text.as_bytes()[word.text.1 as usize] == b' '
        };
        let mut after_struck = false;
        for (index, stretch) in words.chunk_by(is_adjacent).enumerate() {
            let (first, last) = (&stretch[0], &stretch[stretch.len() - 1]);
            if index > 0 && first.joint != Joint::Tight {
                self.text.push(' ');
            }
            let start = self.text.len();
            self.text.push_str(&sheet.text[first.text.0 as usize..last.text.1 as usize]);
            match self.struck.last_mut() {
                Some(range) if first.struck && after_struck => range.end = self.text.len(),
                _ if first.struck => self.struck.push(start..self.text.len()),
                _ => {}
            }
            after_struck = first.struck;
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
    ParagraphBidiInfo::new(visual, Some(level)).reorder_line(0..visual.len()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_order_in_right_to_left_text() {
        assert_eq!(logical_order("\u{5d2} 1,250.75 \u{5d1}\u{5d0}"), "\u{5d0}\u{5d1} 1,250.75 \u{5d2}");
    }
}
