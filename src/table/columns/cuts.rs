//! Parts the phrases that are really the cells of neighbouring columns, with no more than a space between them.

use super::Ruler;
use crate::evidence::weigh;
use crate::layout::{Joint, Place, Sheet, Word};
use crate::table::fragment::Fragment;
use crate::table::weights::cut as w;
use crate::text::{Kind, is_cjk, is_currency, is_figure, is_money, is_number, is_unit};

/// Fewer words than this start at one x by chance.
const FEWEST_ALIGNED: usize = 4;
const ALIGNED_POINTS: f32 = 0.3;
/// The headings of a table are among this many of its first fragments.
const HEADINGS: usize = 64;
/// Edges this close, in points, are flush.
const FLUSH_POINTS: f32 = 0.5;
/// Each cut looks at every word again, and no row of cells has so many.
const MOST_WORDS: usize = 128;
/// A gap this wide is more than a space.
const WIDE_GAP: f32 = 0.42;

/// A word that may begin a cell, though it follows a number as closely as a space would.
struct Follower<'s> {
    x: f32,
    text: &'s str,
    /// Whether it could be the next group of digits of that number instead.
    may_be_group: bool,
}

/// Cuts at each x where different words follow numbers with no space typed, as they do in a spreadsheet whose
/// numbers are flush right. Such columns have no channel between them to be found by.
pub fn at_aligned_words(fragments: Vec<Fragment>) -> Vec<Fragment> {
    let mut followers: Vec<Follower> = fragments.iter().filter_map(follower).collect();
    followers.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
    let starts_heading = |x: f32| {
        fragments.iter().take(HEADINGS).any(|other| {
            let word = other.words.iter().take(MOST_WORDS).find(|word| (word.place.x0 - x).abs() < ALIGNED_POINTS);
            word.is_some_and(|word| other.sheet.text_of(word).starts_with(char::is_alphabetic))
        })
    };
    let is_column = |words: &&[Follower]| {
        words.len() >= FEWEST_ALIGNED
            && words.iter().any(|word| word.text != words[0].text)
            && (words.iter().any(|word| !word.may_be_group) || starts_heading(words[0].x))
    };
    let columns = followers.chunk_by(|a, b| b.x - a.x < ALIGNED_POINTS).filter(is_column);
    let xs: Vec<f32> = columns.map(|words| words[0].x).collect();
    let is_aligned =
        |x: f32| xs.get(xs.partition_point(|&at| at < x - ALIGNED_POINTS)).is_some_and(|&at| at < x + ALIGNED_POINTS);
    if xs.is_empty() {
        return fragments;
    }
    cut_between(fragments, |sheet, last, word| {
        is_aligned(word.place.x0) && (!word.spaced || is_figure(sheet.text_of(last)))
    })
}

/// The word after the number that `fragment` begins with, if a space there would be typed.
fn follower<'s>(fragment: &Fragment<'s>) -> Option<Follower<'s>> {
    let sign = usize::from(fragment.first_word().chars().all(is_currency));
    let [number, word, ..] = &fragment.words[sign..] else { return None };
    let (number, text) = (fragment.sheet.text_of(number), fragment.sheet.text_of(word));
    let lacks_its_space =
        !word.spaced && if text.starts_with(is_cjk) { !is_unit(text) } else { fragment.sheet.has_spaces };
    // The accounting format ends each amount with a space. A shorter number with no sign may be that of a clause.
    let is_sum = || (sign > 0 || number.len() >= "1,000.00".len()) && is_money(number);
    let is_label = || text.starts_with(char::is_uppercase) && !is_unit(text) && is_sum();
    // Digits are grouped in threes on either side of the point.
    let may_be_group = || {
        let decimals = number.rsplit_once(['.', ',']).map(|(_, decimals)| decimals.len());
        matches!((decimals, text.bytes().take_while(u8::is_ascii_digit).count()), (None, 3) | (Some(3), 1..=3))
    };
    ((lacks_its_space && text.starts_with(char::is_alphanumeric) || is_label()) && is_number(number))
        .then(|| Follower { x: word.place.x0, text, may_be_group: may_be_group() })
}

/// Cuts at the `breaks` in a line such as `---- ------- ---`, with which a typed report marks its columns.
pub fn at_typed_breaks<'s>(fragments: Vec<Fragment<'s>>, breaks: &[f32]) -> Vec<Fragment<'s>> {
    let has_break = |from: f32, to: f32| breaks.get(breaks.partition_point(|&x| x < from)).is_some_and(|&x| x < to);
    if breaks.is_empty() {
        fragments
    } else {
        cut_between(fragments, |_, last, word| has_break(last.place.x1, word.place.x0))
    }
}

/// Cuts `fragments` wherever two neighbouring words `are_apart`.
fn cut_between(fragments: Vec<Fragment>, are_apart: impl Fn(&Sheet, &Word, &Word) -> bool) -> Vec<Fragment> {
    let mut parts = Vec::with_capacity(2 * fragments.len());
    for fragment in fragments {
        for words in fragment.words.chunk_by(|last, word| fragment.is_turned || !are_apart(fragment.sheet, last, word))
        {
            parts.push(if words.len() == fragment.words.len() { fragment.clone() } else { fragment.part(words) });
        }
    }
    parts
}

/// Cuts the fragments that lie over several columns, where a gap looks like the boundary between two.
pub fn at_boundaries<'s>(fragments: Vec<Fragment<'s>>, ruler: &Ruler) -> Vec<Fragment<'s>> {
    if fragments.iter().all(|fragment| fragment.columns.len() == 1) {
        return fragments;
    }
    let (first_row, lacks_heading) = lacks_heading(&fragments, ruler.columns.len());
    let mut parts = Vec::with_capacity(fragments.len() + ruler.columns.len());
    for line in fragments.chunk_by(|a, b| a.line == b.line) {
        let covered: usize = line.iter().map(|fragment| fragment.columns.len()).sum();
        let narrow = line.iter().filter(|fragment| fragment.columns.len() == 1).count();
        let is_headings = line[0].line < first_row
            && covered * 4 >= ruler.columns.len() * 3
            && (narrow * 2 >= line.len() || line.len() == 1 && line[0].bold);
        for (index, fragment) in line.iter().enumerate() {
            let free_until = line.get(index + 1).map_or(usize::MAX, |next| next.columns.start);
            let mut rest = fragment.clone();
            while let Some(word) =
                best_cut(&rest, ruler, is_headings && lacks_heading[rest.columns.clone()].contains(&true), free_until)
            {
                let [left, right] =
                    rest.split(word).map(|part| Fragment { columns: ruler.columns_of(part.place), ..part });
                parts.push(left);
                rest = right;
            }
            parts.push(rest);
        }
    }
    parts
}

/// The first line with an amount, and for each column whether no phrase above that line is its alone.
fn lacks_heading(fragments: &[Fragment], column_count: usize) -> (usize, Vec<bool>) {
    let is_amount = |fragment: &Fragment| fragment.columns.start > 0 && fragment.kind.is_quantity();
    let first_row = fragments.iter().find(|fragment| is_amount(fragment)).map_or(0, |amount| amount.line);
    let mut lacks_heading = vec![true; column_count];
    for heading in fragments.iter().take_while(|fragment| fragment.line < first_row).filter(|f| f.columns.len() == 1) {
        lacks_heading[heading.columns.start] = false;
    }
    (first_row, lacks_heading)
}

/// The word before which `fragment` falls into two cells.
fn best_cut(fragment: &Fragment, ruler: &Ruler, is_heading: bool, free_until: usize) -> Option<usize> {
    let Fragment { words, place, .. } = *fragment;
    if fragment.columns.len() < 2 || words.len() > MOST_WORDS || fragment.is_turned {
        return None;
    }
    let gap_before = |word: usize| (words[word].place.x0 - words[word - 1].place.x1) / place.size;
    let narrowest = (1..words.len()).map(gap_before).fold(f32::MAX, f32::min);
    let scored = (1..words.len()).filter_map(|word| {
        let (left, right) =
            (Place { x1: words[word - 1].place.x1, ..place }, Place { x0: words[word].place.x0, ..place });
        let (before, after, gap) = (ruler.columns_of(left), ruler.columns_of(right), gap_before(word));
        if before.end > after.start {
            return None;
        }
        let (last, next) = (&ruler.columns[before.end - 1], &ruler.columns[after.start]);
        let is_flush = |a: f32, b: f32| (a - b).abs() < FLUSH_POINTS;
        let is_amount = || Kind::of(fragment.sheet.texts_of(&words[word..])) == Kind::Amount;
        let is_wide =
            gap > WIDE_GAP && (words.len() == 2 || gap > 1.1 * narrowest) || gap > 0.3 && gap > 1.3 * narrowest;
        let sum = weigh([
            (true, w::ONE_PHRASE),
            (is_wide, w::WIDE),
            (gap > 1.2 * narrowest, w::WIDEST),
            (is_flush(right.x0, next.ink.0) && !next.walled, w::STARTS_FLUSH),
            (is_heading && is_flush(left.x1, last.ink.1), w::FOLLOWS_FLUSH),
            (after.len() == 1 && is_flush(right.x1, next.ink.1) && is_amount(), w::FLUSH_AMOUNT),
            (fragment.kind.is_figure() && fragment.kind != Kind::Date, w::FIGURES),
            (is_heading, w::NEEDS_HEADING),
            (before.len() > 1, w::AFTER_SPAN),
            (words[word].joint != Joint::Space && gap <= WIDE_GAP, w::NO_SPACE),
            (after.start >= free_until, w::OCCUPIED),
        ]);
        (sum > 0.0).then_some((before.end, sum, word))
    });
    // The first boundary, and there the best gap.
    scored.min_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1))).map(|(.., word)| word)
}
