//! A passage with its struck parts and its links.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::escape::{self, LINK_END, LINK_START, STRIKE, TextPlace};
use crate::document::Passage;

/// What would end an address in brackets, or a cell, or be read as markup inside either.
const NOT_IN_ADDRESS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'|').add(b'"').add(b'`');

/// Appends `passage` so that it renders as itself.
pub(super) fn write(passage: &Passage, place: TextPlace, out: &mut String) {
    let text = passage.as_str();
    if passage.struck().is_empty() && passage.links().is_empty() {
        return escape::write(text, place, out);
    }
    // Marks cannot overlap, and that something is struck out matters more than where it led.
    let is_struck = |start: usize, end: usize| {
        let struck = passage.struck();
        struck.get(struck.partition_point(|part| part.end <= start)).is_some_and(|part| part.start < end)
    };
    let links = || passage.links().iter().filter(|(part, _)| !is_struck(part.start, part.end));
    let mut parts: Vec<_> = passage.struck().iter().map(|part| (part, [STRIKE; 2])).collect();
    parts.extend(links().map(|(part, _)| (part, [LINK_START, LINK_END])));
    parts.sort_by_key(|(part, _)| part.start);
    let (mut marked, mut done) = (String::with_capacity(text.len() + 2 * parts.len()), 0);
    for (part, [open, close]) in parts {
        marked.push_str(&text[done..part.start]);
        marked.extend([open].into_iter().chain(text[part.clone()].chars()).chain([close]));
        done = part.end;
    }
    marked.push_str(&text[done..]);

    let mut escaped = String::with_capacity(marked.len());
    escape::write(&marked, place, &mut escaped);
    let mut targets = links().map(|(_, target)| target);
    for piece in escaped.split_inclusive(LINK_END) {
        let Some(((before, label), target)) = piece.split_once(LINK_START).zip(targets.next()) else {
            return out.push_str(piece);
        };
        // After an exclamation mark, a link would be an image that a viewer fetches.
        out.push_str(before.strip_suffix('!').unwrap_or(before));
        out.push_str(if before.ends_with('!') { "\\![" } else { "[" });
        out.push_str(label.trim_end_matches(LINK_END));
        out.extend(["]("].into_iter().chain(utf8_percent_encode(target, NOT_IN_ADDRESS)).chain([")"]));
    }
}
