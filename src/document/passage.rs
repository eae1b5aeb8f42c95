//! Printed lines joined into one, with what is struck out or linked.

use std::ops::Range;
use std::sync::Arc;

use super::hyphen::{self, Hyphen};
use crate::page::Page;
use crate::text::is_cjk;

/// Text as it is read: its lines are joined, and its split words are whole.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Passage {
    text: String,
    struck: Vec<Range<usize>>,
    links: Vec<(Range<usize>, Arc<str>)>,
}

impl Passage {
    /// `text[part]` as it is, where `struck` are parts of `text`.
    pub fn verbatim(text: &str, part: Range<usize>, struck: &[Range<usize>]) -> Self {
        let mut passage = Self::default();
        passage.push(text, part, struck, std::iter::empty());
        passage
    }

    /// The lines of `page.text[part]` as one.
    pub fn joined(page: &Page, part: Range<usize>) -> Self {
        let mut passage = Self { text: String::with_capacity(part.len()), ..Self::default() };
        let ends = memchr::memchr_iter(b'\n', &page.text.as_bytes()[part.clone()]).map(|offset| part.start + offset);
        let mut start = part.start;
        for end in ends.chain([part.end]) {
            passage.prepare_for(&page.text[start..end], || hyphen::surroundings(&page.text, start));
            let anchors = &page.anchors[page.anchors.partition_point(|anchor| anchor.text.end <= start)..];
            let links = anchors.iter().map(|anchor| (&anchor.text, &page.links[anchor.link].target));
            passage.push(&page.text, start..end, &page.struck, links);
            start = end + 1;
        }
        passage
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The parts that are struck out, in order.
    pub fn struck(&self) -> &[Range<usize>] {
        &self.struck
    }

    /// The parts that lead to an address, in order.
    pub fn links(&self) -> &[(Range<usize>, Arc<str>)] {
        &self.links
    }

    /// The bytes in `part`, which must begin and end between characters.
    pub fn slice(&self, part: Range<usize>) -> Self {
        let mut passage = Self::default();
        passage.push_part(self, part);
        passage
    }

    /// [`Passage::slice`], with an ellipsis for what is left out at either end.
    pub fn excerpt(&self, part: Range<usize>) -> Self {
        let mut passage = Self::from(if part.start > 0 { "…" } else { "" });
        passage.push_part(self, part.clone());
        passage.text.push_str(if part.end < self.text.len() { "…" } else { "" });
        passage
    }

    /// This passage, all of which leads to `target`.
    pub fn linked_to(self, target: Arc<str>) -> Self {
        Self { links: vec![(0..self.text.len(), target)], ..self }
    }

    /// Joins `next` to this, as one line to another.
    pub(crate) fn append(&mut self, next: &Self) {
        self.prepare_for(&next.text, || hyphen::surroundings(&next.text, 0));
        self.push_part(next, 0..next.text.len());
    }

    /// Takes the end of a word that is split between this and `next`.
    pub(super) fn finish_word(&mut self, next: &mut Self) {
        if self.text.strip_suffix(['-', '‐', '\u{ad}']).is_some_and(|stem| stem.ends_with(char::is_alphabetic))
            && let Some(end) = next.text.find(' ')
        {
            self.append(&next.slice(0..end));
            *next = next.slice(end + 1..next.text.len());
        }
    }

    /// Ends the text so that the line `next` can follow: with a space, with nothing, or without its hyphen.
    fn prepare_for<'a>(&mut self, next: &str, surroundings: impl FnOnce() -> &'a str) {
        let (Some(last), Some(first)) = (self.text.chars().next_back(), next.chars().next()) else { return };
        let before_last = self.text.len() - last.len_utf8();
        let joins = |cjk: char, other: char| is_cjk(cjk) && !other.is_ascii_alphabetic();
        let hyphen = match last {
            '\u{ad}' => Hyphen::SplitsWord,
            '-' | '‐' => hyphen::judge(&self.text[..before_last], next, surroundings()),
            _ if joins(last, first) || joins(first, last) => return,
            _ => return self.text.push(' '),
        };
        match hyphen {
            Hyphen::SplitsWord => {
                self.text.truncate(before_last);
                self.struck.pop_if(|part| clip(part, before_last));
                self.links.pop_if(|(part, _)| clip(part, before_last));
            }
            Hyphen::Joins => {}
            Hyphen::StandsAlone => self.text.push(' '),
        }
    }

    fn push_part(&mut self, other: &Self, part: Range<usize>) {
        let links = &other.links[other.links.partition_point(|(linked, _)| linked.end <= part.start)..];
        self.push(&other.text, part, &other.struck, links.iter().map(|(linked, target)| (linked, target)));
    }

    /// Appends `text[part]`. The `links` are those of `text` that do not end before it.
    fn push<'a>(
        &mut self,
        text: &str,
        part: Range<usize>,
        struck: &[Range<usize>],
        links: impl ExactSizeIterator<Item = (&'a Range<usize>, &'a Arc<str>)>,
    ) {
        let base = self.text.len();
        self.text.push_str(&text[part.clone()]);
        if struck.is_empty() && links.len() == 0 {
            return;
        }
        let own = &self.text;
        let moved = |marked: &Range<usize>| {
            let (start, end) = (marked.start.max(part.start), marked.end.min(part.end));
            let end = start + text[start..end].trim_end().len();
            let start = end - text[start..end].trim_start().len();
            (start < end).then(|| base + start - part.start..base + end - part.start)
        };
        // What goes on after a space or a line end is one stretch.
        let adjoins = |last: &Range<usize>, next: &Range<usize>| own[last.end..next.start].trim_start().is_empty();
        let struck = struck[struck.partition_point(|marked| marked.end <= part.start)..].iter();
        for next in struck.take_while(|marked| marked.start < part.end).filter_map(moved) {
            match self.struck.last_mut() {
                Some(last) if adjoins(last, &next) => last.end = next.end,
                _ => self.struck.push(next),
            }
        }
        for (marked, target) in links.take_while(|(marked, _)| marked.start < part.end) {
            match (moved(marked), self.links.last_mut()) {
                (Some(next), Some((last, known))) if known == target && adjoins(last, &next) => last.end = next.end,
                (next, _) => self.links.extend(next.map(|next| (next, Arc::clone(target)))),
            }
        }
    }
}

impl From<&str> for Passage {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Ends `part` at `end` at the latest, and says whether nothing is left of it.
fn clip(part: &mut Range<usize>, end: usize) -> bool {
    part.end = part.end.min(end);
    part.start >= part.end
}
