//! Decides where one paragraph, title or item ends and the next begins.

use tinyvec::TinyVec;

use super::BlockKind;
use super::look::Look;
use crate::evidence::weigh;
use crate::geometry::Extremes;
use crate::layout::{Line, Place, Sheet, Word};
use crate::text::{Numbering, Series, ends_sentence, is_cjk, is_unfinished};

/// Lines whose sizes differ by more than this share are set in different sizes.
const SIZE_STEP: f32 = 0.08;
/// Small capitals are no smaller than this share of their line's size.
const SMALL_CAPITALS: f32 = 0.72;
/// A short last line may end this far to the left of an indented first line.
const DEEPEST_INDENT: f32 = 6.0;
/// A line that is this many times the usual distance below the last starts a block.
const PARAGRAPH_GAP: f32 = 1.25;
/// Unless its sentence runs on, as it may across double spacing.
const LOOSEST_LEADING: f32 = 3.0;
/// A line of a paragraph, other than its last, is at least this wide.
const LONG_LINE: f32 = 15.0;
/// Short lines in larger type than this are those of a title.
const LARGEST_ADDRESS_POINTS: f32 = 12.5;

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
    numbering: Option<Numbering>,
}

impl<'a> SetLine<'a> {
    pub fn new(sheet: &'a Sheet, line: Line, apart: Option<BlockKind>) -> Self {
        let words = &sheet.words[line.words];
        let first_word = sheet.text_of(&words[0]);
        let look = Look::of(words, line.place.size);
        let numbering = Numbering::of_word(first_word, words.get(1).map(|second| sheet.text_of(second)));
        Self {
            place: Place { size: look.size, ..line.place },
            words,
            look,
            is_tabbed: line.is_tabbed,
            apart,
            first_word,
            numbering,
        }
    }

    /// Whether it is short and names its value, as "Invoice date: 3 May" does.
    fn is_labelled(&self, sheet: &Sheet) -> bool {
        let names = |word: &str| word.ends_with(':') || !word.is_ascii() && word.contains('：');
        self.place.width() < 2.0 * LONG_LINE * self.place.size && sheet.texts_of(self.words).take(3).any(names)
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

/// How one line stands to the line before it.
struct LineStep<'l, 'a> {
    paragraph: &'l [SetLine<'a>],
    last: &'l SetLine<'a>,
    line: &'l SetLine<'a>,
    /// From one baseline to the other, in ems.
    drop: f32,
    /// The room that is left at the end of the last line, in points.
    room: f32,
    is_centered: bool,
    after_sentence: bool,
}

/// Whether `line` cannot be more of `paragraph`.
fn starts_paragraph(sheet: &Sheet, paragraph: &[SetLine], line: &SetLine, leading: f32) -> bool {
    let last = &paragraph[paragraph.len() - 1];
    let (above, here) = (last.place, line.place);
    let drop = (here.baseline - above.baseline) / here.size;
    if !(0.5..=LOOSEST_LEADING.greater(leading * PARAGRAPH_GAP)).contains(&drop)
        || above.overlap(here) < -DEEPEST_INDENT * here.size
        || above.size.lesser(here.size) < SMALL_CAPITALS * above.size.greater(here.size)
    {
        return true;
    }
    let is_centered =
        (above.center() - here.center()).abs() < 0.3 * here.size && (above.x0 - here.x0).abs() > here.size;
    let right = paragraph.iter().rev().take(3).fold(here.x1, |right, line| right.greater(line.place.x1));
    let room = if is_centered || sheet.reads_leftwards { 0.0 } else { right - above.x1 };
    let after_sentence = ends_sentence(sheet.text_of(&last.words[last.words.len() - 1]));
    LineStep { paragraph, last, line, drop, room, is_centered, after_sentence }.score(sheet, leading) > 0
}

impl LineStep<'_, '_> {
    /// The evidence that a paragraph begins.
    fn score(&self, sheet: &Sheet, leading: f32) -> i32 {
        let Self { paragraph, last, line, drop, is_centered, after_sentence, .. } = *self;
        let (above, here, em) = (last.place, line.place, line.place.size);
        let is_long = above.width() > LONG_LINE * above.size;
        let (ended_early, item) = (self.ended_early(), paragraph[0].numbering);
        let is_indented = here.x0 - above.x0 > 0.8 * em && !is_centered && (paragraph.len() > 1 || item.is_none());
        // Chinese has no capitals, but its lines are full to the last character.
        let is_cut = is_long
            && self.room < em
            && !is_indented
            && above.x0 - here.x0 < 3.0 * em
            && line.first_word.starts_with(is_cjk);
        let is_mid_sentence =
            !after_sentence && line.numbering.is_none() && (is_cut || line.first_word.starts_with(char::is_lowercase));
        let is_title_spacing = is_centered && drop < 1.6 && line.look.has_emphasis_of(last.look);
        let is_spaced = drop > leading * PARAGRAPH_GAP && !is_title_spacing;
        let changes_size = (above.size - here.size).abs() > SIZE_STEP * em;
        let are_full = is_long && !ended_early && !after_sentence && here.width() > 0.9 * above.width();
        weigh([
            (is_mid_sentence, -2),
            (ended_early, 2),
            (is_spaced, 2),
            (is_spaced && !is_long, 1),
            (above.overlap(here) < 0.0, 2),
            (above.overlap(here) < 0.0 && !is_long, 1),
            (is_indented && after_sentence, 1),
            (changes_size, 2),
            (changes_size && !is_long, 1),
            (changes_size && are_full && paragraph.len() > 1 && drop < leading * 1.3, -2), // Words in small capitals.
            (last.look.stands_out_from(line.look) && self.ends_title(), 1),
            (after_sentence && line.look.stands_out_from(last.look), 1),
            (self.starts_item(is_long), 3),
            (last.is_tabbed && (line.is_tabbed || last.words.iter().any(|word| word.leader)), 5),
            (last.is_labelled(sheet) && line.is_labelled(sheet), 5),
            (!is_long && self.is_in_an_address(sheet), 1),
        ])
    }

    /// Whether both lines are short, flush and whole in themselves, as those of an address or a letterhead are.
    fn is_in_an_address(&self, sheet: &Sheet) -> bool {
        let Self { paragraph, last, line, .. } = *self;
        let last_word = sheet.text_of(&last.words[last.words.len() - 1]);
        let is_ragged = (line.place.x1 - last.place.x1).abs() > line.place.size;
        paragraph.len() == 1
            && line.place.width() < LONG_LINE * line.place.size
            && (line.place.x0 - last.place.x0).abs() < 0.5 * line.place.size
            && !(last.look.bold && line.look.bold)
            && line.place.size < LARGEST_ADDRESS_POINTS
            && line.first_word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit() || is_cjk(c) && is_ragged)
            && last.words.len() + line.words.len() > 2
            && !(is_unfinished(last_word) || last_word.ends_with([':', '-']))
    }

    /// Whether this line's first word would have fitted on the last. A number keeps the word after it.
    fn ended_early(&self) -> bool {
        let SetLine { place, words, first_word, numbering, .. } = *self.line;
        let kept = &words[usize::from(numbering.is_some()).min(words.len() - 1)];
        let needs = if first_word.starts_with(is_cjk) { place.size } else { kept.place.x1 - place.x0 };
        self.room > needs.lesser(LONG_LINE * place.size) + 1.5 * place.size
    }

    /// Whether the paragraph so far is emphasised to its end, and short enough for a title.
    fn ends_title(&self) -> bool {
        let end = Look::of(&self.last.words[self.last.words.len() - 1..], self.last.place.size);
        self.paragraph.len() <= 3
            && self.paragraph[0].look.has_emphasis_of(self.last.look)
            && end.stands_out_from(self.line.look)
    }

    /// Whether the line has a number or a bullet of its own. In "thirty (30) days", one begins a line by chance.
    fn starts_item(&self, follows_long_line: bool) -> bool {
        let Some(numbering) = self.line.numbering else { return false };
        let (first, em) = (&self.paragraph[0], self.line.place.size);
        let is_outdented = first.place.x0 - self.line.place.x0 > 0.5 * em;
        let is_next =
            |item: Numbering| numbering.follows(item) || is_outdented && matches!(item.series, Series::Bullet(_));
        matches!(numbering.series, Series::Bullet(_))
            || self.after_sentence
            || !(follows_long_line || self.is_centered)
            || first.numbering.is_some_and(is_next)
    }
}

/// The distance from one line of a paragraph to the next, in ems: the lower quartile of those below long lines.
fn usual_leading(lines: &[SetLine]) -> f32 {
    const SINGLE_SPACING: f32 = 1.2;
    let long = lines.windows(2).filter(|pair| pair[0].place.width() > LONG_LINE * pair[0].place.size);
    let drops = long.map(|pair| (pair[1].place.baseline - pair[0].place.baseline) / pair[1].place.size);
    let mut drops: TinyVec<[f32; 64]> = drops.filter(|drop| (0.9..2.8).contains(drop)).collect();
    let quartile = drops.len() / 4;
    if drops.is_empty() { SINGLE_SPACING } else { drops.select_nth_unstable_by(quartile, f32::total_cmp).1.max(1.1) }
}
