//! Finds code: lines in a monospaced font, whose spacing means something and makes no table.

use std::ops::Range;

use super::BlockKind;
use super::blocks::Verbatim;
use crate::evidence::weigh;
use crate::geometry::Rect;
use crate::layout::{Item, Phrase, Place, Sheet, Word, across};
use crate::text::is_figure;

/// A listing may have two empty lines in a row.
const WIDEST_DROP: f32 = 4.0;
const ENOUGH: i32 = 4;
/// Only so many rules are compared with a line, which bounds the work.
const MOST_WALLS: usize = 64;
/// No gap is written as more spaces than this.
const WIDEST_GAP: usize = 80;

/// The listings of `sheet`, whose phrases it marks as taken.
pub fn take(sheet: &mut Sheet) -> Vec<Verbatim> {
    let typed = sheet.phrases.iter().filter(|phrase| is_monospace(sheet, phrase)).count();
    if typed == 0 {
        return Vec::new();
    }
    let is_set_apart = typed * 10 < sheet.phrases.len() * 9;
    let mut listings = Vec::new();
    for lines in stacks(sheet) {
        if score(sheet, &lines, is_set_apart) >= ENOUGH {
            listings.push(write(sheet, &lines));
            lines.into_iter().flatten().for_each(|index| sheet.phrases[index].taken = true);
        }
    }
    listings
}

fn is_monospace(sheet: &Sheet, phrase: &Phrase) -> bool {
    let words = sheet.words_of(phrase);
    // Fonts for Chinese have one pitch too.
    words[0].style.monospace
        && 3 * words
            .iter()
            .filter(|word| {
                word.style.monospace && sheet.text_of(word).len() as f32 * word.place.size < 2.6 * word.place.width()
            })
            .count()
            > 2 * words.len()
}

/// The monospaced lines that stand one below the other, each as a range of phrases.
fn stacks(sheet: &Sheet) -> Vec<Vec<Range<usize>>> {
    let (mut open, mut closed) = (Vec::<Vec<Range<usize>>>::new(), Vec::new());
    for row in &sheet.rows {
        let mut start = row.phrases.start;
        for phrases in sheet.phrases[row.phrases.clone()].chunk_by(|a, b| a.zone == b.zone) {
            let line = start..start + phrases.len();
            start = line.end;
            let place = place_of(sheet, &line);
            let last = |stack: &Vec<Range<usize>>| place_of(sheet, &stack[stack.len() - 1]);
            let is_past =
                |stack: &mut Vec<Range<usize>>| place.baseline - last(stack).baseline > WIDEST_DROP * place.size;
            closed.extend(open.extract_if(.., is_past));
            let above = open.iter().position(|stack| {
                last(stack).overlap(place) > -3.0 * place.size && last(stack).baseline < place.baseline
                    || place_of(sheet, &stack[0]).overlap(place) > 0.0
            });
            // The lines of a listing may be numbered in another font.
            let code = if phrases.len() > 1
                && phrases[0].words.len() == 1
                && is_figure(sheet.text_of(&sheet.words_of(&phrases[0])[0]))
            {
                &phrases[1..]
            } else {
                phrases
            };
            match (code.iter().all(|phrase| !phrase.taken && is_monospace(sheet, phrase)), above) {
                (true, Some(above)) => open[above].push(line),
                (true, None) if open.len() < 8 => open.push(vec![line]),
                (false, Some(above)) if last(&open[above]).overlap(place) > 0.0 => closed.push(open.remove(above)),
                _ => {}
            }
        }
    }
    closed.extend(open);
    closed
}

fn place_of(sheet: &Sheet, line: &Range<usize>) -> Place {
    sheet.phrases[line.start].place.joined(sheet.phrases[line.end - 1].place)
}

fn words_of<'a>(sheet: &'a Sheet, line: &Range<usize>) -> &'a [Word] {
    &sheet.words[sheet.phrases[line.start].words.start..sheet.phrases[line.end - 1].words.end]
}

fn score(sheet: &Sheet, lines: &[Range<usize>], is_set_apart: bool) -> i32 {
    let share =
        |has: &dyn Fn(&Range<usize>) -> bool| lines.iter().filter(|line| has(line)).count() as f32 / lines.len() as f32;
    let any_word =
        |line: &Range<usize>, is: fn(&str) -> bool| words_of(sheet, line).iter().any(|word| is(sheet.text_of(word)));
    let with_syntax = share(&|line| any_word(line, is_syntax));
    let with_amounts =
        share(&|line| any_word(line, |word| word.trim_end_matches([',', '.']).contains([',', '.']) && is_figure(word)));
    let with_walls = share(&|line| {
        let place = place_of(sheet, line);
        across(&sheet.rulings.vertical, place.x0..place.x1)
            .iter()
            .take(MOST_WALLS)
            .any(|wall| wall.covers(place.middle()))
            && line.len() > 1
    });
    let first = place_of(sheet, &lines[0]);
    let is_one_word = lines.len() == 1 && words_of(sheet, &lines[0]).len() == 1;
    weigh([
        (is_set_apart, 2),
        (with_syntax >= 0.25, 2),
        (with_syntax >= 0.6, 1),
        (lines.len() >= 3 && with_syntax >= 0.5, 1),
        (lines.len() >= 3 && share(&|line| place_of(sheet, line).x0 - first.x0 > first.size) > 0.2, 1),
        (with_amounts >= 0.4, -3), // A report from a line printer.
        (with_walls >= 0.5, -5),
        (lines.len() == 1, -1),
        (
            is_one_word
                || lines.iter().all(|line| words_of(sheet, line).len() <= 2)
                    && any_word(&lines[0], |word| word.contains("//") || word.contains('@')),
            -3,
        ), // The end of a sentence.
    ])
}

/// Whether `word` has what programs have and prose, forms and statements have not.
fn is_syntax(word: &str) -> bool {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b',')) {
        return false;
    }
    let is_rule = word.len() > 2 && word.bytes().all(|byte| b"-=_*".contains(&byte));
    let is_call =
        word.find('(').is_some_and(|open| word[..open].ends_with(char::is_alphanumeric) && !word.contains("(s)"));
    let is_name = word.trim_matches('_').contains('_') && !word.contains("__");
    let has_operator = ["</", "/>", "->", "::", ");", "))", "//", "\":"].iter().any(|sign| word.contains(sign));
    let is_option = word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
    !is_rule && (word.contains(['{', '}', '=', '\\']) || is_call || is_name || has_operator || is_option)
}

/// The listing with each word in its column, and with its empty lines.
fn write(sheet: &Sheet, lines: &[Range<usize>]) -> Verbatim {
    let places: Vec<Place> = lines.iter().map(|line| place_of(sheet, line)).collect();
    let bbox = Rect::enclosing(places.iter().map(|place| place.bbox()));
    let words = || lines.iter().flat_map(|line| words_of(sheet, line));
    let characters: usize = words().map(|word| sheet.text_of(word).chars().count()).sum();
    let pitch = words().map(|word| word.place.width()).sum::<f32>() / characters as f32;
    let drops = places.windows(2).map(|pair| pair[1].baseline - pair[0].baseline);
    let leading = drops.fold(f32::MAX, f32::min).max(places[0].size);
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        if index > 0 {
            let drop = (places[index].baseline - places[index - 1].baseline) / leading;
            text.push_str(if drop > 1.6 { "\n\n" } else { "\n" });
        }
        let mut x = bbox.x0;
        for (position, word) in words_of(sheet, line).iter().enumerate() {
            let would_fuse =
                text.ends_with(char::is_alphanumeric) && sheet.text_of(word).starts_with(char::is_alphanumeric);
            let spaces = ((word.place.x0 - x) / pitch).round() as usize;
            text.extend(std::iter::repeat_n(
                ' ',
                spaces.clamp(usize::from(position > 0 && (word.spaced || would_fuse)), WIDEST_GAP),
            ));
            text.push_str(sheet.text_of(word));
            x = word.place.x1;
        }
    }
    let first = &sheet.phrases[lines[0].start];
    Verbatim { kind: BlockKind::Code, text, item: Item { bbox, painted: first.painted.start, zone: first.zone } }
}
