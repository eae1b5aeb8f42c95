//! Tells a gutter between page columns from a gap between the columns of a table.
//!
//! Both are tall strips of white. A gutter has prose on both sides, or text on its two sides that has nothing to
//! do with each other: painted apart, and prose, or two tables, or labelled, or on different baselines.

use super::Channel;
use crate::layout::{Phrase, Sheet};
use crate::text::{ends_in_colon, is_cjk};

pub const FEWEST_LINES: usize = 3;
/// A line of prose has this many words and ems at least.
const PROSE_WORDS: usize = 4;
const PROSE_WIDTH: f32 = 9.0;

/// What stands along one side of a channel.
#[derive(Default)]
struct Side {
    lines: usize,
    prose: usize,
    /// The lines that are rows of a table, and the sum of the gaps between their two nearest cells.
    rows: usize,
    cell_gaps: f32,
    /// The lines whose nearest phrase is an amount.
    amounts: usize,
    /// Those where it ends in a colon.
    labels: usize,
}

impl Side {
    fn add(&mut self, sheet: &Sheet, phrase: &Phrase, distance: f32) {
        self.lines += 1;
        self.amounts += usize::from(phrase.kind.is_quantity());
        self.labels += usize::from(ends_in_colon(sheet.text_of(sheet.last_word(phrase))));
        self.prose += usize::from(distance < 0.25 * phrase.place.width() && is_prose(sheet, phrase));
    }

    /// Notes two neighbours on this side, which are cells of a row if one was painted right after the other.
    fn add_pair(&mut self, pair: Option<&[Phrase; 2]>) {
        if let Some([first, second]) = pair.filter(|[first, second]| second.is_painted_after(first)) {
            self.rows += 1;
            self.cell_gaps -= first.place.overlap(second.place);
        }
    }

    fn is_table(&self) -> bool {
        self.rows * 10 >= self.lines * 7
    }

    fn has_prose(&self, share: f32) -> bool {
        self.prose >= FEWEST_LINES && self.prose as f32 >= share * self.lines as f32
    }
}

/// What stands along both sides of a channel.
pub(super) struct Sides {
    left: Side,
    right: Side,
    width: f32,
    /// The rows in which the two share a baseline.
    aligned: usize,
    /// How often the painting goes from one side to the other.
    crossings: usize,
}

impl Sides {
    pub fn of(sheet: &Sheet, channel: &Channel) -> Self {
        let (mut left, mut right, mut aligned, mut raised) = (Side::default(), Side::default(), 0, 0);
        let mut painted: Vec<(u32, bool)> = Vec::with_capacity(2 * channel.rows.len());
        for row in &sheet.rows[channel.rows.clone()] {
            let phrases = &sheet.phrases[row.phrases.clone()];
            let (before, after) = phrases.split_at(phrases.partition_point(|phrase| phrase.place.x0 < channel.x1));
            if let Some(phrase) = before.last() {
                left.add(sheet, phrase, channel.x0 - phrase.place.x1);
                painted.push((phrase.painted.start, false));
            }
            if let Some(phrase) = after.first() {
                right.add(sheet, phrase, phrase.place.x0 - channel.x1);
                painted.push((phrase.painted.start, true));
            }
            left.add_pair(before.last_chunk());
            right.add_pair(after.first_chunk());
            if let Some((left, right)) = before.last().zip(after.first()) {
                let rise = (left.place.baseline - right.place.baseline) / left.place.size;
                aligned += usize::from(rise.abs() < 0.1);
                raised += usize::from((0.1..0.3).contains(&rise));
            }
        }
        // What is filled in on a form often stands a little above its label's baseline.
        if left.prose + right.prose == 0 && (right.amounts > 0 || !right.is_table()) {
            aligned += raised;
        }
        painted.sort_unstable();
        let crossings = painted.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
        Self { left, right, width: channel.x1 - channel.x0, aligned, crossings }
    }

    /// Whether one side has rows of its own, which the painting does not follow to the other.
    pub fn has_rows(&self) -> bool {
        let Self { left, right, crossings, .. } = self;
        left.rows.max(right.rows) >= FEWEST_LINES && crossings + FEWEST_LINES < 2 * self.fewer_lines()
    }

    pub fn has_table(&self) -> bool {
        self.left.is_table() || self.right.is_table()
    }

    pub fn are_columns(&self) -> bool {
        let Self { ref left, ref right, aligned, crossings, .. } = *self;
        let fewer = self.fewer_lines();
        if fewer < FEWEST_LINES {
            return false;
        }
        if left.has_prose(0.65) && right.has_prose(0.65) && fewer > FEWEST_LINES {
            return true;
        }
        let is_painted_apart = crossings <= 1 + fewer / 6;
        let share = if self.rows_run_across() { 0.6 } else { 0.1 };
        let has_prose = left.has_prose(share) || right.has_prose(share);
        is_painted_apart && (has_prose || aligned * 2 < fewer || self.are_two_tables() || self.has_own_labels())
    }

    fn fewer_lines(&self) -> usize {
        self.left.lines.min(self.right.lines)
    }

    fn rows_run_across(&self) -> bool {
        self.aligned * 10 >= self.fewer_lines() * 8
    }

    fn are_two_tables(&self) -> bool {
        let Self { left, right, width, .. } = self;
        let is_widest = [left, right].iter().all(|side| side.cell_gaps < width * side.rows as f32);
        left.is_table() && right.is_table() && (is_widest || left.lines != right.lines)
    }

    /// Whether the right side names its own rows, and so is not what fills in a form on the left.
    fn has_own_labels(&self) -> bool {
        let Self { left, right, aligned, .. } = self;
        let is_out_of_step = *aligned < left.lines.max(right.lines);
        match left.rows {
            0 if left.labels == 0 && right.labels * 10 >= right.lines * 7 => true,
            0 => is_out_of_step && right.is_table() && right.amounts == 0,
            rows => !self.rows_run_across() && rows.min(right.labels) >= FEWEST_LINES,
        }
    }
}

/// Whether `phrase` is long enough to be a line of running text.
fn is_prose(sheet: &Sheet, phrase: &Phrase) -> bool {
    phrase.place.width() >= PROSE_WIDTH * phrase.place.size
        && (phrase.words.len() >= PROSE_WORDS || sheet.text_of(sheet.first_word(phrase)).starts_with(is_cjk))
        && !sheet.first_word(phrase).leader
}
