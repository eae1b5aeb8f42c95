//! Parts the phrases that are really the cells of neighbouring columns, with no more than a space between them.

use super::Ruler;
use super::channels::HEADING_LINES;
use crate::evidence::weigh;
use crate::layout::{Joint, Place, Word};
use crate::table::fragment::Fragment;
use crate::table::weights::cut as w;
use crate::text::{Kind, is_cjk, is_currency, is_figure, is_money, is_number, is_typed_rule, is_unit};

/// Fewer words than this start at one x by chance.
const FEWEST_ALIGNED: usize = 4;
const ALIGNED_POINTS: f32 = 0.3;
/// Edges this close, in points, are flush.
const FLUSH_POINTS: f32 = 0.5;
/// Each cut looks at every word again, and no row of cells has so many.
const MOST_WORDS: usize = 128;
/// A gap this wide is more than a space.
const WIDE_GAP: f32 = 0.42;

/// Cuts at each x where different words follow numbers with no space typed, as they do in a spreadsheet whose
/// numbers are flush right. Such columns have no channel between them to be found by.
pub fn at_aligned_words(fragments: Vec<Fragment>) -> Vec<Fragment> {
    let mut starts: Vec<(f32, &str)> = fragments.iter().filter_map(after_number).collect();
    starts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let aligned = starts.chunk_by(|a, b| b.0 - a.0 < ALIGNED_POINTS);
    let varied = aligned.filter(|words| words.len() >= FEWEST_ALIGNED && words.iter().any(|word| word.1 != words[0].1));
    let xs: Vec<f32> = varied.map(|words| words[0].0).collect();
    let Some(sheet) = fragments.iter().find(|fragment| !fragment.is_turned && !xs.is_empty()).map(|first| first.sheet)
    else {
        return fragments;
    };
    let is_aligned =
        |x: f32| xs.get(xs.partition_point(|&at| at < x - ALIGNED_POINTS)).is_some_and(|&at| at < x + ALIGNED_POINTS);
    cut_between(fragments, |last, word| is_aligned(word.place.x0) && (!word.spaced || is_figure(sheet.text_of(last))))
}

/// The x and the text of the word after the number that `fragment` begins with, if a space there would be typed.
fn after_number<'s>(fragment: &Fragment<'s>) -> Option<(f32, &'s str)> {
    let sign = usize::from(fragment.first_word().chars().all(is_currency));
    let [number, word, ..] = &fragment.words[sign..] else { return None };
    let (number, text) = (fragment.sheet.text_of(number), fragment.sheet.text_of(word));
    let lacks_its_space =
        !word.spaced && if text.starts_with(is_cjk) { !is_unit(text) } else { fragment.sheet.has_spaces };
    let is_other_number = || match text.bytes().take_while(u8::is_ascii_digit).count() {
        0 => false,
        // These may be the next group of the same number.
        ..=3 => is_money(number) && !number.bytes().rev().take(3).all(|byte| byte.is_ascii_digit()),
        _ => true,
    };
    // The accounting format ends each amount with a space. A shorter number with no sign may be that of a clause.
    let is_sum = || (sign > 0 || number.len() >= "1,000.00".len()) && is_money(number);
    let is_label = || text.starts_with(char::is_uppercase) && !is_unit(text) && is_sum();
    let is_apart = lacks_its_space && (text.starts_with(char::is_alphabetic) || is_other_number());
    (is_number(number) && (is_apart || is_label())).then_some((word.place.x0, text))
}

/// Cuts at the breaks in a line such as `---- ------- ---`, with which a typed report marks its columns, and drops
/// that line.
pub fn at_typed_rule(mut fragments: Vec<Fragment>) -> Vec<Fragment> {
    let is_rule = |line: &&[Fragment]| {
        let mut dashes = line.iter().flat_map(|fragment| fragment.sheet.texts_of(fragment.words));
        dashes.clone().all(is_typed_rule) && dashes.clone().nth(2).is_some() && dashes.any(|run| run.len() > 4)
    };
    let mut lines = fragments.chunk_by(|a, b| a.line == b.line).take(HEADING_LINES).skip(1);
    let Some(rule) = lines.find(is_rule) else { return fragments };
    let (line, dashes) = (rule[0].line, Vec::from_iter(rule.iter().flat_map(|fragment| fragment.words)));
    let xs: Vec<f32> = dashes.windows(2).map(|pair| pair[0].place.x1.midpoint(pair[1].place.x0)).collect();
    fragments.retain(|fragment| fragment.line != line);
    fragments.iter_mut().filter(|fragment| fragment.line > line).for_each(|fragment| fragment.line -= 1);
    cut_between(fragments, |last, word| {
        xs.get(xs.partition_point(|&x| x < last.place.x1)).is_some_and(|&x| x < word.place.x0)
    })
}

/// Cuts `fragments` wherever two neighbouring words `are_apart`.
fn cut_between(fragments: Vec<Fragment>, are_apart: impl Fn(&Word, &Word) -> bool) -> Vec<Fragment> {
    let mut parts = Vec::with_capacity(2 * fragments.len());
    for fragment in fragments {
        let cells = fragment.words.chunk_by(|last, word| fragment.is_turned || !are_apart(last, word));
        parts.extend(
            cells.map(
                |words| {
                    if words.len() == fragment.words.len() { fragment.clone() } else { fragment.part(words) }
                },
            ),
        );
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
