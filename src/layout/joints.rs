//! Decides what stands between neighbouring words, and so where phrases end.

use super::words::WORD_GAP;
use super::{Joint, Phrase, Place, Ruling, Sheet, Word, Zone, across};
use crate::geometry::Extremes;
use crate::text::{Kind, is_bullet, is_cjk, is_currency, is_figure, is_letter, is_money, is_numeric_date};

/// No wider gap than this is a space, unless the line is stretched or monospaced.
const WIDEST_SPACE: f32 = 0.52;
/// The same between two numbers, which a narrow gutter may part.
const WIDEST_SPACE_IN_NUMBER: f32 = 0.36;
/// Where spaces are glyphs, a gap this wide that has none is between two cells.
const NARROWEST_CELL_GAP: f32 = 0.3;
/// How wide a space may be when the spaces around it are as wide.
const WIDEST_STRETCHED_SPACE: f32 = 1.0;
/// How wide a space may be that is one glyph, as in a monospaced font.
const WIDEST_TYPED_SPACE: f32 = 0.65;
/// Words that overlap by more than this are two texts.
const WIDEST_OVERLAP: f32 = 0.6;
/// Typesetters put up to this much between CJK and Latin characters, and mean no space by it.
const CJK_PADDING: f32 = 0.4;
/// How far apart the two characters of a Chinese label such as "合  计" may be spread.
const WIDEST_SPREAD: f32 = 2.6;
/// How far a bullet may stand from its item.
const BULLET_REACH: f32 = 4.0;
/// How far a currency sign may stand from its amount.
const CURRENCY_REACH: f32 = 30.0;
/// More glyphs than this between two words in the painting order are not the spaces that pad a cell.
const PAINTED_APART: u32 = 64;

/// Sets the joints of the row that starts at `first`, the last in the sheet, and appends its phrases.
pub fn make_phrases(sheet: &mut Sheet, first: usize, has_symbols: bool) {
    let (row, text) = (&mut sheet.words[first..], sheet.text.as_str());
    for index in 1..row.len() {
        let is_plain = is_plain_space(&row[index - 1], &row[index], text, sheet.types_spaces);
        row[index].joint = if is_plain { Joint::Space } else { joint(row, index, text, sheet.types_spaces) };
    }
    if has_symbols && row.iter().any(|word| word.short_symbol(text).is_some_and(is_detached_sign)) {
        attach_signs(row, text);
    }
    break_at_walls(row, &sheet.rulings.vertical);

    let mut start = first;
    for words in row.chunk_by(|_, next| next.joint != Joint::Break) {
        let (mut widest, mut x1, mut painted) = (&words[0], words[0].place.x1, words[0].glyphs.0..words[0].glyphs.1);
        let mut most = widest.place.width();
        for word in &words[1..] {
            widest = std::hint::select_unpredictable(word.place.width() > most, word, widest);
            (most, x1) = (most.greater(word.place.width()), x1.greater(word.place.x1));
            painted = painted.start.min(word.glyphs.0)..painted.end.max(word.glyphs.1);
        }
        sheet.phrases.push(Phrase {
            place: Place { x0: words[0].place.x0, x1, ..widest.place },
            words: start..start + words.len(),
            kind: Kind::of(words.iter().map(|word| word.text(text))),
            painted,
            zone: Zone::default(),
            taken: false,
        });
        start += words.len();
    }
}

/// The gap before `row[index]`.
fn gap(row: &[Word], index: usize) -> f32 {
    let (left, right) = (&row[index - 1], &row[index]);
    (right.place.x0 - left.place.x1 - right.tracking * 2.0) / left.place.size.greater(right.place.size)
}

/// Whether what parts two words is a space by every sign, as it is along a line of prose. It only spares [`joint`].
#[inline(always)]
fn is_plain_space(left: &Word, right: &Word, text: &str, types_spaces: bool) -> bool {
    // It stays short of the limit, so that how this rounds decides nothing.
    let widest = 0.99 * WIDEST_SPACE_IN_NUMBER * left.place.size;
    (left.joint != Joint::Break)
        & (right.spaced | !types_spaces)
        & !(left.leader | right.leader | left.struck | right.struck)
        & (2.0 * right.tracking..=widest).contains(&(right.place.x0 - left.place.x1))
        && meet_in_ascii(left, right, text)
}

#[inline(always)]
fn meet_in_ascii(left: &Word, right: &Word, text: &str) -> bool {
    (text.as_bytes()[left.text.1 as usize - 1] | text.as_bytes()[right.text.0 as usize]).is_ascii()
}

#[inline(never)]
fn joint(row: &[Word], index: usize, text: &str, types_spaces: bool) -> Joint {
    let (left, right, width) = (&row[index - 1], &row[index], gap(row, index));
    if left.struck != right.struck && !right.spaced && width < WORD_GAP {
        // A struck number and its replacement would make one that nobody wrote.
        let has_digit = |word: &Word| word.text(text).contains(|c: char| c.is_numeric());
        return if has_digit(left) && has_digit(right) { Joint::Space } else { Joint::Tight };
    }
    let starts_phrase = left.joint == Joint::Break;
    if starts_phrase
        && (WIDEST_SPACE..BULLET_REACH).contains(&width)
        && is_bullet(left.text(text), index == 1)
        && right.text(text).contains(is_letter)
    {
        return Joint::Space;
    }
    let is_one_character = |word: &Word| word.text(text).parse().is_ok_and(is_cjk);
    if starts_phrase && width < WIDEST_SPREAD && is_one_character(left) && is_one_character(right) {
        return Joint::Tight;
    }
    if left.leader != right.leader || !(-WIDEST_OVERLAP..=WIDEST_STRETCHED_SPACE).contains(&width) {
        return if left.leader && right.leader { Joint::Space } else { Joint::Break };
    }
    // A monospaced statement has one space between a date and its description.
    let follows_date = || width > WIDEST_SPACE && is_numeric_date(left.text(text));
    if starts_phrase && (ends_its_cell(left.text(text), right.text(text)) || follows_date()) {
        return Joint::Break;
    }
    if meet_in_ascii(left, right, text) {
        let lacks_its_space = types_spaces && !right.spaced && right.glyphs.0 >= left.glyphs.1 && !left.leader;
        if lacks_its_space && width > NARROWEST_CELL_GAP {
            return Joint::Break;
        }
    } else if is_cjk_spacing(left.text(text), right.text(text), width, right.spaced) {
        return Joint::Tight;
    }
    if left.leader || is_wide_space(row, index, text) { Joint::Space } else { Joint::Break }
}

/// Whether a gap beside a CJK character is only typesetting, and stands for no space.
fn is_cjk_spacing(before: &str, after: &str, width: f32, is_typed: bool) -> bool {
    match (before.ends_with(is_cjk), after.starts_with(is_cjk)) {
        (true, true) => {
            let is_spread_out = before.chars().count() == 1 || after.chars().count() == 1;
            is_spread_out || (width < WIDEST_SPACE && !is_typed)
        }
        (false, false) => false,
        _ => width < CJK_PADDING && !is_typed,
    }
}

/// Whether the gap before `row[index]` is a space, though a gutter could be as narrow.
fn is_wide_space(row: &[Word], index: usize, text: &str) -> bool {
    let (left, right, width) = (&row[index - 1], &row[index], gap(row, index));
    if width <= WIDEST_SPACE_IN_NUMBER {
        return true;
    }
    let (before, after) = (left.text(text), right.text(text));
    let is_typed_once = right.spaced && right.glyphs.0 == left.glyphs.1 + 1;
    if !is_typed_once && is_figure(before) && is_figure(after) && !before.ends_with(',') {
        return false;
    }
    // A justified or monospaced line has wide spaces throughout; after a full stop they may be wider still.
    let stretch = if before.ends_with(['.', ':', '?', '!']) { 2.1 } else { 1.15 };
    let is_wordy = |word: &Word| word.text(text).ends_with(|c: char| c.is_lowercase() || matches!(c, '.' | ','));
    let is_like = |other: usize| {
        (1..row.len()).contains(&other)
            && (width / stretch..=width * 1.15).contains(&gap(row, other))
            && is_wordy(&row[other - 1])
    };
    width
        <= if is_typed_once || left.style.monospace && right.style.monospace {
            WIDEST_TYPED_SPACE
        } else {
            WIDEST_SPACE
        }
        || (is_wordy(left) && (is_like(index - 1) || is_like(index + 1)))
}

/// Whether `word` is a whole amount that `next` cannot go with: another amount, or Chinese that is not its unit.
pub fn ends_its_cell(word: &str, next: &str) -> bool {
    let is_other_amount = || next.starts_with(|c: char| c.is_ascii_digit()) && is_money(next);
    let is_other_text =
        || next.starts_with(|c| is_cjk(c) && !"元万亿千百美港欧日股倍个年天吨米％），。、；".contains(c));
    word.ends_with(|c: char| c.is_ascii_digit()) && (is_other_amount() || is_other_text()) && is_money(word)
}

fn is_detached_sign(word: &str) -> bool {
    word.chars().all(|c| is_currency(c) || matches!(c, '(' | ')' | '%'))
}

/// Joins the currency signs, brackets and per cent signs that a statement aligns apart from their amounts.
fn attach_signs(row: &mut [Word], text: &str) {
    let is_figure = |word: &Word| is_figure(word.text(text));
    let is_sign = |word: &Word| word.text(text).chars().all(is_currency);
    // In "7 € 9 €" each sign belongs to the amount before it, as the last one shows.
    let signs_trail = row.iter().rposition(is_sign).is_some_and(|last| {
        last > 0
            && is_figure(&row[last - 1])
            && !row.get(last + 1).is_some_and(|next| is_figure(next) || next.text(text) == "(")
    });
    for index in (1..row.len()).rev() {
        let (left, right, width) = (&row[index - 1], &row[index], gap(row, index));
        let opens = matches!(left.text(text), "(" | "$(") || (is_sign(left) && !signs_trail);
        let leads_figure = is_figure(right) || (right.text(text) == "(" && row.get(index + 1).is_some_and(is_figure));
        let closes = matches!(right.text(text), ")" | ")%" | "%)") || (right.text(text) == "%" && !right.spaced);
        // A sign may head one page column, level with a numbered item in the next.
        let numbers_text = || {
            let is_text = |next: &Word| next.joint == Joint::Space && next.text(text).starts_with(is_letter);
            right.glyphs.0.abs_diff(left.glyphs.1) > PAINTED_APART && row.get(index + 1).is_some_and(is_text)
        };
        let reaches = width < WIDEST_STRETCHED_SPACE || width < CURRENCY_REACH && !numbers_text();
        if (opens && leads_figure && reaches) || (closes && is_figure(left) && width < 1.0) {
            row[index].joint = Joint::Tight;
        } else if is_figure(left) && (signs_trail && is_sign(right) || right.text(text) == "%") && width < 1.0 {
            row[index].joint = Joint::Space;
        } else if is_figure(left) && is_sign(right) && row.get(index + 1).is_some_and(|next| next.joint == Joint::Tight)
        {
            row[index].joint = Joint::Break;
        }
    }
}

/// Ends a phrase wherever a vertical rule passes between two words.
fn break_at_walls(row: &mut [Word], walls: &[Ruling]) {
    if walls.is_empty() {
        return;
    }
    for index in 1..row.len() {
        let (left, right) = (row[index - 1].place, row[index].place);
        // Text that overflows its cell has a typed space there, as wide as the one before.
        let overflows = || {
            let is_typed = |index: usize| row[index].spaced && row[index].glyphs.0 == row[index - 1].glyphs.1 + 1;
            index > 1
                && row[index - 1].joint == Joint::Space
                && (is_typed(index) && is_typed(index - 1))
                && (gap(row, index) - gap(row, index - 1)).abs() < 0.02
        };
        if row[index].joint != Joint::Break
            && across(walls, left.x1 - 0.5..right.x0 + 0.5).iter().any(|wall| wall.covers(right.middle()))
            && !overflows()
        {
            row[index].joint = Joint::Break;
        }
    }
}
