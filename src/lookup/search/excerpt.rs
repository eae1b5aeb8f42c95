//! The part of a snippet that is shown, as Markdown.

use std::ops::Range;

use super::query::{Query, Terms};
use super::score::{Evidence, NameMatch, Rarity};
use super::snippet::{Snippet, read_row};
use crate::document::{Element, Passage, Role};
use crate::output::markdown::{self, Markdown};
use crate::output::shortened;

/// A paragraph of more bytes is cut down to the part that has most of the query.
const LONGEST_TEXT: usize = 700;
/// The rows of a table get this many bytes, but the best is always shown.
const ROW_BYTES: usize = 700;
/// A row is shown if it has this share of what the best has of the query.
const LEAST_ROW_SHARE: f32 = 0.5;
/// A row or a header of more characters is cut, so that a match fits any sensible reply.
const LONGEST_ROW: usize = 1500;

/// `titled` are the terms that the titles account for, so that rows are chosen by the others first.
pub(super) fn of(snippet: &Snippet, titled: Terms, query: &mut Query, rarity: &Rarity) -> String {
    let (mut markdown, mut out) = (Markdown::default(), String::new());
    let is_in_section = |title: &&Element| snippet.section().iter().any(|heading| heading == title.text.as_str());
    let titles = snippet
        .titles
        .iter()
        .filter(|title| snippet.body.is_empty() || snippet.table().is_some() || !is_in_section(title));
    let caption = snippet.distant_caption().map(|caption| Element::new(Role::Caption, caption.into()));
    for element in titles.chain(&caption).chain(snippet.body.iter().filter(|_| snippet.table().is_none())) {
        // A running header, which Markdown leaves out, may be all that has the query.
        let role = if element.role.is_content() { element.role } else { Role::Paragraph };
        markdown.push(&Element::new(role, best_part(&element.text, query, rarity)), snippet.page, &mut out);
    }
    if let Some((table, headers)) = snippet.table() {
        out.push_str(if out.is_empty() { "" } else { "\n" });
        let headers: Vec<_> = headers.iter().map(|header| shortened(header, LONGEST_ROW / headers.len())).collect();
        markdown::table_head(&headers, &mut out);
        let worth = |name: NameMatch| rarity.of(name.terms) + rarity.of(name.terms & !titled) + rarity.of_name(name);
        let rows = table.body().map(|row| worth(read_row(table, row, &mut Evidence::default(), query)));
        let mut rows: Vec<(usize, f32)> = rows.enumerate().collect();
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (least, mut bytes) = (rows.first().map_or(0.0, |best| LEAST_ROW_SHARE * best.1), 0);
        let lines = rows.into_iter().take_while(|&(_, worth)| worth >= least).map_while(|(index, _)| {
            let mut line = String::new();
            markdown::table_row(table, table.body().nth(index).filter(|_| bytes < ROW_BYTES)?, &[], &mut line);
            bytes += line.len();
            Some((index, line))
        });
        let mut lines: Vec<_> = lines.collect();
        lines.sort();
        lines.iter().for_each(|(_, line)| out.extend([shortened(line.trim_end(), LONGEST_ROW).as_str(), "\n"]));
    }
    out.truncate(out.trim_end().len());
    out
}

/// `passage`, or if it is long, the part in which the rarest terms stand together. An ellipsis marks each cut.
fn best_part(passage: &Passage, query: &mut Query, rarity: &Rarity) -> Passage {
    let text = passage.as_str();
    if text.len() <= LONGEST_TEXT {
        return passage.clone();
    }
    let mut hits = Vec::new();
    query.scan(text, |hit| hits.push(hit));
    // The rest of the room is for the words on either side.
    let runs = (0..hits.len()).map(|first| {
        let run = hits[first..].iter().take_while(|hit| hit.position < hits[first].position + LONGEST_TEXT * 2 / 3);
        let (terms, end) = run.fold((0, 0), |(terms, _), hit| (terms | 1 << hit.term, hit.position));
        (rarity.of(terms), (hits[first].position + end) / 2)
    });
    let middle = runs.rev().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, middle)| middle);
    let start = middle.saturating_sub(LONGEST_TEXT / 2).min(text.len() - LONGEST_TEXT);
    passage.excerpt(whole_words(text, start..start + LONGEST_TEXT))
}

/// `part`, less any word or number that it has only a piece of.
fn whole_words(text: &str, part: Range<usize>) -> Range<usize> {
    const REACH: usize = LONGEST_TEXT / 8;
    let (start, end) = (text.ceil_char_boundary(part.start), text.floor_char_boundary(part.end));
    // A space between digits may be inside a number, and a sign or a bracket is part of one.
    let is_break = |&at: &usize| {
        let (before, after) = (text[..at].chars().next_back(), text[at..].chars().next());
        match before.zip(after) {
            Some((' ' | '\n', after)) => {
                !after.is_ascii_digit() || !text[..at - 1].ends_with(|c: char| c.is_ascii_digit())
            }
            Some((before, after)) => crate::text::is_cjk(before) && before.is_alphabetic() && after.is_alphabetic(),
            None => true,
        }
    };
    let is_boundary = |&at: &usize| text.is_char_boundary(at);
    let start = (start..start + REACH).filter(is_boundary).find(is_break).unwrap_or(start);
    start..(end - REACH..=end).rev().filter(is_boundary).find(is_break).unwrap_or(end)
}
