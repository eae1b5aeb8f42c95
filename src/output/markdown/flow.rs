//! Joins printed lines into one.

use std::ops::Range;

use super::hyphen::{self, Hyphen};
use crate::text::is_cjk;

/// Stands at both ends of struck-out text. Document text has no control characters, and so cannot forge it.
pub(super) const STRIKE: char = '\u{1}';

/// The lines of `text[block]`, without their line feeds.
pub(super) fn lines(text: &str, block: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let Range { mut start, end } = block;
    let ends = memchr::memchr_iter(b'\n', &text.as_bytes()[start..end]).map(move |offset| block.start + offset);
    ends.chain([end]).map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

/// A buffer for joined lines.
#[derive(Default)]
pub(super) struct Flow(String);

impl Flow {
    /// `text[block]` as one line, with [`STRIKE`] around the parts that are `struck`.
    pub fn join(&mut self, text: &str, block: Range<usize>, struck: &[Range<usize>]) -> &str {
        self.0.clear();
        let mut lines = lines(text, block).peekable();
        while let Some(line) = lines.next() {
            let (end, gap) = lines.peek().map_or((line.end, ""), |next| seam(text, line.clone(), next.clone()));
            self.push(text, line.start..end, struck);
            self.0.push_str(gap);
        }
        &self.0
    }

    fn push(&mut self, text: &str, mut rest: Range<usize>, struck: &[Range<usize>]) {
        let first = struck.partition_point(|part| part.end <= rest.start);
        for part in struck[first..].iter().take_while(|part| part.start < rest.end) {
            let start = part.start.max(rest.start);
            let words = text[start..part.end.min(rest.end)].trim_end();
            let (end, words) = (start + words.len(), words.trim_start());
            if words.is_empty() {
                continue;
            }
            self.0.push_str(&text[rest.start..end - words.len()]);
            // Struck text that goes on after a space or a line end is one passage.
            match self.0.trim_end().strip_suffix(STRIKE) {
                Some(before) => _ = self.0.remove(before.len()),
                None => self.0.push(STRIKE),
            }
            self.0.push_str(words);
            self.0.push(STRIKE);
            rest.start = end;
        }
        self.0.push_str(&text[rest]);
    }
}

/// Where the text of `line` ends when `next` is joined to it, and what goes between the two.
fn seam(text: &str, line: Range<usize>, next: Range<usize>) -> (usize, &'static str) {
    let (Some(last), Some(first)) = (text[line.clone()].chars().next_back(), text[next.clone()].chars().next()) else {
        return (line.end, "");
    };
    let before_last = line.end - last.len_utf8();
    let joins = |cjk: char, other: char| is_cjk(cjk) && !other.is_ascii_alphabetic();
    match last {
        '\u{ad}' => (before_last, ""),
        '-' | '‐' => match hyphen::judge(text, line.start..before_last, next) {
            Hyphen::SplitsWord => (before_last, ""),
            Hyphen::Joins => (line.end, ""),
            Hyphen::StandsAlone => (line.end, " "),
        },
        _ if joins(last, first) || joins(first, last) => (line.end, ""),
        _ => (line.end, " "),
    }
}
