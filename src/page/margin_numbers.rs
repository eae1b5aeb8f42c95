//! Finds the numbers that count lines or paragraphs in a side margin. They are no part of a sentence or a table.

use super::BlockKind;
use super::blocks::Verbatim;
use crate::evidence::weigh;
use crate::geometry::Rect;
use crate::layout::{Item, Phrase, Sheet, across};

/// A line of prose has this many words at least.
const PROSE_WORDS: usize = 5;
const ENOUGH: i32 = 4;

/// A number at one end of a row.
struct Count {
    value: u32,
    row: usize,
    phrase: usize,
}

/// The numbers in the margins of a page.
#[derive(Default)]
pub struct MarginNumbers {
    /// Each column of line numbers.
    pub of_lines: Vec<Verbatim>,
    /// From the bottom up. Those on the left need no help: they are read where their paragraphs begin.
    pub of_paragraphs: Vec<Verbatim>,
}

/// Finds them, and marks their phrases as taken.
pub fn take(sheet: &mut Sheet) -> MarginNumbers {
    let mut found = MarginNumbers::default();
    for is_right in [false, true] {
        let counts = outermost_counts(sheet, is_right);
        if counts.len() >= 3 && score_as_line_numbers(sheet, &counts) >= ENOUGH {
            found.of_lines.push(write(sheet, &counts, BlockKind::LineNumbers));
        } else if is_right && !counts.is_empty() && number_paragraphs(sheet, &counts) {
            found.of_paragraphs =
                counts.chunks(1).rev().map(|count| write(sheet, count, BlockKind::Paragraph)).collect();
        } else {
            continue;
        }
        counts.iter().for_each(|count| sheet.phrases[count.phrase].taken = true);
    }
    found
}

/// The longest run of numbers that rise in equal steps down one side, with no text beyond them.
fn outermost_counts(sheet: &Sheet, is_right: bool) -> Vec<Count> {
    let outermost = |row: usize| {
        let phrases = &sheet.rows[row].phrases;
        if is_right { phrases.end - 1 } else { phrases.start }
    };
    let count = |row: usize| {
        let phrase = &sheet.phrases[outermost(row)];
        let [word] = sheet.words_of(phrase) else { return None };
        let value = Some(sheet.text_of(word)).filter(|text| text.len() <= 4 && !text.starts_with('+'))?.parse().ok()?;
        (!phrase.taken).then_some(Count { value, row, phrase: outermost(row) })
    };
    let mut counts: Vec<Count> = (0..sheet.rows.len()).filter_map(count).collect();
    let place = |count: &Count| sheet.phrases[count.phrase].place;
    let follows = |a: &Count, b: &Count| {
        (b.value == a.value + 1 || b.value == a.value + 5 && a.value.is_multiple_of(5))
            && place(a).overlap(place(b)) > -1.0
    };
    let Some(run) = counts.chunk_by(follows).max_by_key(|run| run.len()) else { return counts };
    let (first, last, column) = (run[0].row, run[run.len() - 1].row, place(&run[0]));
    counts.retain(|count| (first..=last).contains(&count.row));
    // A number that is alone has to stand beyond all the text of the page.
    let rows = if first == last { 0..sheet.rows.len() } else { first..last + 1 };
    let is_inside = |row: usize| {
        let own = sheet.phrases[outermost(row)].place;
        counts.binary_search_by_key(&row, |count| count.row).is_ok()
            || if is_right { own.x1 < column.x0 } else { own.x0 > column.x1 }
    };
    if !rows.into_iter().all(is_inside) {
        counts.clear();
    }
    counts
}

/// The phrases of `row` other than its number.
fn text_of<'a>(sheet: &'a Sheet, row: usize, counts: &[Count]) -> &'a [Phrase] {
    let phrases = sheet.rows[row].phrases.clone();
    &sheet.phrases[match counts.binary_search_by_key(&row, |count| count.row).map(|index| counts[index].phrase) {
        Ok(number) if number == phrases.start => number + 1..phrases.end,
        Ok(number) => phrases.start..number,
        Err(_) => phrases,
    }]
}

fn score_as_line_numbers(sheet: &Sheet, counts: &[Count]) -> i32 {
    let (first, last) = (&counts[0], &counts[counts.len() - 1]);
    let place = |count: &Count| sheet.phrases[count.phrase].place;
    let lines: Vec<&[Phrase]> =
        (first.row..=last.row).map(|row| text_of(sheet, row, counts)).filter(|line| !line.is_empty()).collect();
    let right = lines.iter().map(|line| line[line.len() - 1].place.x1).fold(f32::MIN, f32::max);
    let words = |line: &[Phrase]| line.iter().map(|phrase| phrase.words.len()).sum::<usize>();
    let runs_on = |count: &&Count| {
        let (line, above) = (text_of(sheet, count.row, counts), text_of(sheet, count.row - 1, counts));
        let is_full = above.last().is_some_and(|end| right - end.place.x1 < 8.0 * end.place.size);
        let goes_on = |start: &Phrase| sheet.text_of(sheet.first_word(start)).starts_with(char::is_lowercase);
        is_full && words(above) >= PROSE_WORDS && line.first().is_some_and(goes_on)
    };
    let step = (place(last).baseline - place(first).baseline) / (counts.len() - 1) as f32;
    let is_even =
        counts.windows(2).all(|pair| (place(&pair[1]).baseline - place(&pair[0]).baseline - step).abs() < 0.15 * step);
    let rules = across(&sheet.rulings.horizontal, place(first).baseline..place(last).baseline);
    let blank = counts.iter().filter(|count| text_of(sheet, count.row, counts).is_empty()).count();
    let is_step_five = last.value - first.value >= 5 * (counts.len() as u32 - 1);
    weigh([
        (6 * counts[1..].iter().filter(runs_on).count() >= counts.len().max(7), 3), // No item begins mid-sentence.
        (is_even && first.value == 1 && counts.len() >= 20, 2),
        (blank >= 2 && counts.len() >= 10, 2),
        (is_step_five && last.row - first.row >= 4 * (counts.len() - 1), 2),
        (2 * lines.iter().filter(|line| words(line) >= PROSE_WORDS).count() > lines.len(), 1),
        (2 * lines.iter().filter(|line| line.len() > 2).count() > lines.len(), -4),
        (2 * rules.iter().filter(|rule| rule.covers(place(first).center())).count() > counts.len(), -5),
        (counts.len() < 8 && !is_step_five, -1),
    ])
}

/// Whether most of `counts` stand just beside full lines of prose, of which the next is not numbered.
fn number_paragraphs(sheet: &Sheet, counts: &[Count]) -> bool {
    let opens_paragraph = |count: &&Count| {
        let number = sheet.phrases[count.phrase].place;
        let is_next_numbered = counts.binary_search_by_key(&(count.row + 1), |count| count.row).is_ok();
        matches!(text_of(sheet, count.row, counts), [line] if line.words.len() > PROSE_WORDS
            && line.place.width() > 3.0 * (number.x0 - line.place.x1)
            && !is_next_numbered)
    };
    3 * counts.iter().filter(opens_paragraph).count() >= 2 * counts.len()
}

fn write(sheet: &Sheet, counts: &[Count], kind: BlockKind) -> Verbatim {
    let phrases = || counts.iter().map(|count| &sheet.phrases[count.phrase]);
    let text = phrases().map(|phrase| sheet.spell(phrase)).collect::<Vec<_>>().join("\n");
    let (bbox, first) =
        (Rect::enclosing(phrases().map(|phrase| phrase.place.bbox())), &sheet.phrases[counts[0].phrase]);
    Verbatim { kind, text, item: Item { bbox, painted: first.painted.start, zone: first.zone } }
}
