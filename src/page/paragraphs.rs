//! Decides where one paragraph, title or item ends and the next begins.

use super::BlockKind;
use super::look::Look;
use crate::layout::{Line, Place, Sheet, Word};
use crate::text::{Numbering, Series, ends_sentence, is_cjk};

/// Lines whose sizes differ by more than this share are not of one block.
const SIZE_STEP: f32 = 0.08;
/// A line that is this many times the usual distance below the last starts a block.
const PARAGRAPH_GAP: f32 = 1.25;
/// Unless its sentence runs on, as it may across double spacing.
const LOOSEST_LEADING: f32 = 3.0;
/// A line of a paragraph, other than its last, is at least this wide.
const LONG_LINE: f32 = 15.0;

/// A line, with its words and their look.
pub struct SetLine<'a> {
    pub place: Place,
    pub words: &'a [Word],
    pub look: Look,
    pub is_tabbed: bool,
    /// The kind of block that it is by itself, if it is one.
    pub apart: Option<BlockKind>,
    first_word: &'a str,
    /// Its bullet or number, if it could be an item of a list or a numbered clause.
    series: Option<Series>,
}

impl<'a> SetLine<'a> {
    pub fn new(sheet: &'a Sheet, line: Line, apart: Option<BlockKind>) -> Self {
        let words = &sheet.words[line.words];
        let first_word = sheet.text_of(&words[0]);
        let look = Look::of(words, line.place.size);
        let series = Numbering::of_word(first_word, words.get(1).map(|second| sheet.text_of(second)));
        let series = series.map(|numbering| numbering.series);
        Self { place: line.place, words, look, is_tabbed: line.is_tabbed, apart, first_word, series }
    }

    /// Whether it is short and names its value, as "Invoice date: 3 May" does.
    fn is_labelled(&self, sheet: &Sheet) -> bool {
        let names = |word: &Word| sheet.text_of(word).ends_with(':') || sheet.text_of(word).contains('：');
        self.place.width() < 2.0 * LONG_LINE * self.place.size && self.words.iter().take(3).any(names)
    }
}

/// The paragraphs that `lines` make.
pub fn split<'l, 'a>(sheet: &Sheet, lines: &'l [SetLine<'a>]) -> impl Iterator<Item = &'l [SetLine<'a>]> {
    let (leading, mut rest) = (usual_leading(lines), lines);
    std::iter::from_fn(move || {
        let end = (1..rest.len()).find(|&end| starts_paragraph(sheet, &rest[..end], &rest[end], leading));
        rest.split_off(..end.unwrap_or(rest.len())).filter(|paragraph| !paragraph.is_empty())
    })
}

/// Whether `line` cannot be more of `paragraph`.
fn starts_paragraph(sheet: &Sheet, paragraph: &[SetLine], line: &SetLine, leading: f32) -> bool {
    let last = &paragraph[paragraph.len() - 1];
    let (above, here) = (last.place, line.place);
    let drop = (here.baseline - above.baseline) / here.size;
    if !(0.5..=LOOSEST_LEADING.max(leading * PARAGRAPH_GAP)).contains(&drop)
        || (last.is_tabbed && (line.is_tabbed || last.words.iter().any(|word| word.leader)))
        || (last.is_labelled(sheet) && line.is_labelled(sheet))
        || above.overlap(here) < 0.0
        || (above.size - here.size).abs() > SIZE_STEP * here.size
    {
        return true;
    }
    let last_word = sheet.text_of(&last.words[last.words.len() - 1]);
    let ends_sentence = ends_sentence(last_word);
    let is_centered =
        (above.center() - here.center()).abs() < 0.3 * here.size && (above.x0 - here.x0).abs() > here.size;
    // The line above ended early if this one's first word would have fitted on it.
    let right = paragraph.iter().rev().take(3).fold(here.x1, |right, line| right.max(line.place.x1));
    let needs = if line.first_word.starts_with(is_cjk) { here.size } else { line.words[0].place.width() };
    let ended_early = right - above.x1 > needs + 1.5 * here.size && !is_centered && !sheet.reads_leftwards;
    let item = paragraph[0].series;

    // In "thirty (30) days", the number may begin a line by chance.
    if let Some(series) = line.series {
        let is_next_item = item.is_some_and(|item| item.resembles(series));
        let is_outdented = item.is_some() && paragraph[0].place.x0 - here.x0 > 0.5 * here.size;
        let is_short = above.width() < LONG_LINE * above.size && !is_centered;
        if ended_early
            || ends_sentence
            || is_next_item
            || is_outdented
            || is_short
            || matches!(series, Series::Bullet(_))
        {
            return true;
        }
    }
    // Chinese has no capitals, but its lines are full to the last character.
    let is_cut_cjk = || {
        line.first_word.starts_with(is_cjk)
            && line.series.is_none()
            && right - above.x1 < here.size
            && above.width() > LONG_LINE * above.size
            && line.look.has_emphasis_of(last.look)
            && (here.x0 - above.x0 < here.size || item.is_some())
    };
    let is_mid_sentence = !ends_sentence && (line.first_word.starts_with(char::is_lowercase) || is_cut_cjk());
    if drop > leading * PARAGRAPH_GAP && !(is_centered && drop < 1.6 && line.look.has_emphasis_of(last.look)) {
        return !is_mid_sentence || ended_early || above.width() < LONG_LINE * above.size;
    }
    let is_indented = here.x0 - above.x0 > 0.8 * here.size && !is_centered && (paragraph.len() > 1 || item.is_none());
    let ends_title = || {
        paragraph.len() <= 3
            && last.look.stands_out_from(line.look)
            && paragraph[0].look.has_emphasis_of(last.look)
            && Look::of(&last.words[last.words.len() - 1..], above.size).stands_out_from(line.look)
    };
    let begins_title = || ends_sentence && line.look.stands_out_from(last.look);
    !is_mid_sentence && (ended_early || (is_indented && ends_sentence) || ends_title() || begins_title())
}

/// The distance from one line of a paragraph to the next, in ems: the lower quartile of those below long lines.
fn usual_leading(lines: &[SetLine]) -> f32 {
    const SINGLE_SPACING: f32 = 1.2;
    let long = lines.windows(2).filter(|pair| pair[0].place.width() > LONG_LINE * pair[0].place.size);
    let drops = long.map(|pair| (pair[1].place.baseline - pair[0].place.baseline) / pair[1].place.size);
    let mut drops: Vec<f32> = drops.filter(|drop| (0.9..2.8).contains(drop)).collect();
    let quartile = drops.len() / 4;
    if drops.is_empty() { SINGLE_SPACING } else { drops.select_nth_unstable_by(quartile, f32::total_cmp).1.max(1.1) }
}
