//! Finds the gutters between page columns, and tells them from the gaps between the columns of a table.
//!
//! Both are tall strips of white. A gutter has prose on both sides, or text on its two sides that has nothing to
//! do with each other: painted apart, and prose, or two tables, or on different baselines.

use std::ops::Range;

use super::{Phrase, Sheet, across};
use crate::geometry::Extremes;
use crate::text::{ends_in_colon, is_cjk};

const NARROWEST_GUTTER_POINTS: f32 = 6.0;
/// Strips narrower than this share of the text's width are ignored, which bounds their number.
const NARROWEST_GUTTER_SHARE: f32 = 0.005;
const FEWEST_LINES: usize = 3;
/// A line of prose has this many words and ems at least.
const PROSE_WORDS: usize = 4;
const PROSE_WIDTH: f32 = 9.0;

/// A page column, named by the numbers of the gutters on its two sides. Where there is no gutter, that is 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zone {
    left: u16,
    right: u16,
}

impl Zone {
    pub fn is_column(self) -> bool {
        self != Self::default()
    }
}

/// A strip that no text or rule crosses in some consecutive rows.
#[derive(Clone)]
struct Channel {
    x0: f32,
    x1: f32,
    rows: Range<usize>,
}

/// Sets [`Phrase::zone`].
pub fn assign_zones(sheet: &mut Sheet) {
    let mut gutters = Vec::new();
    for channel in channels(sheet) {
        match Sides::of(sheet, &channel) {
            sides if sides.are_columns() => gutters.push(channel),
            // A table and what stands beside it may share their channel with the text above and below them.
            sides if sides.has_rows() => gutters.extend(parts(sheet, &channel).filter(|part| {
                let sides = Sides::of(sheet, part);
                (sides.left.is_table() || sides.right.is_table()) && sides.are_columns()
            })),
            _ => {}
        }
    }
    gutters.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    for (gutter, number) in gutters.iter().zip(1..=u16::MAX) {
        for row in &sheet.rows[top_row(sheet, gutter)..gutter.rows.end] {
            for phrase in &mut sheet.phrases[row.phrases.clone()] {
                if phrase.place.x0 >= gutter.x1 {
                    phrase.zone.left = number;
                } else if phrase.zone.right == 0 {
                    phrase.zone.right = number;
                }
            }
        }
    }
}

/// The first row that `gutter` parts. It may have been found further down, where a narrower channel ended.
fn top_row(sheet: &Sheet, gutter: &Channel) -> usize {
    const WIDEST_LEADING: f32 = 2.0;
    let is_parted = |&index: &usize| {
        let (row, below) = (&sheet.rows[index], sheet.rows[index + 1].baseline);
        let (phrases, middle) = (&sheet.phrases[row.phrases.clone()], gutter.x0.midpoint(gutter.x1));
        let is_clear = |phrase: &Phrase| phrase.place.x1 <= gutter.x0 || phrase.place.x0 >= gutter.x1;
        let runs_across = |pair: &[Phrase]| {
            (pair[0].place.x1..pair[1].place.x0).contains(&middle) && pair[1].is_painted_after(&pair[0])
        };
        phrases.iter().all(|phrase| is_clear(phrase) && below - row.baseline < WIDEST_LEADING * phrase.place.size)
            && !phrases.windows(2).any(runs_across)
            && !across(&sheet.rulings.horizontal, row.baseline..below).iter().any(|rule| rule.covers(middle))
    };
    (0..gutter.rows.start).rev().take_while(is_parted).last().unwrap_or(gutter.rows.start)
}

fn channels(sheet: &Sheet) -> Vec<Channel> {
    let extent =
        sheet.phrases.iter().fold((f32::MAX, f32::MIN), |(x0, x1), p| (x0.lesser(p.place.x0), x1.greater(p.place.x1)));
    let narrowest = NARROWEST_GUTTER_POINTS.max((extent.1 - extent.0) * NARROWEST_GUTTER_SHARE);
    let (mut open, mut next, mut closed) = (Vec::<Channel>::new(), Vec::new(), Vec::new());
    let mut close = |channel: &Channel| {
        if channel.rows.len() >= FEWEST_LINES && channel.x0 > extent.0 && channel.x1 < extent.1 {
            closed.push(channel.clone());
        }
    };
    let mut blocked: Vec<(f32, f32)> = Vec::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        blocked.clear();
        blocked.extend(sheet.phrases[row.phrases.clone()].iter().map(|phrase| (phrase.place.x0, phrase.place.x1)));
        let above = index.checked_sub(1).map_or(row.baseline, |above| sheet.rows[above].baseline);
        let rules = across(&sheet.rulings.horizontal, above..row.baseline);
        if !rules.is_empty() {
            blocked.extend(rules.iter().map(|rule| (rule.from, rule.to)));
            blocked.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        blocked.push((extent.1, extent.1));

        // Each free stretch of the row narrows the channels that run into it, or starts one.
        let (mut left, mut first) = (extent.0, 0);
        for &(right, end) in &blocked {
            if right - left >= narrowest {
                let before = next.len();
                first += open[first..].iter().take_while(|channel| channel.x1 <= left).count();
                for channel in open[first..].iter_mut().take_while(|channel| channel.x0 < right) {
                    let (x0, x1) = (channel.x0.greater(left), channel.x1.lesser(right));
                    if x1 - x0 >= narrowest {
                        next.push(Channel { x0, x1, rows: channel.rows.start..index + 1 });
                        channel.rows.end = index + 1;
                    }
                }
                if next.len() == before {
                    next.push(Channel { x0: left, x1: right, rows: index..index + 1 });
                }
            }
            left = left.greater(end);
        }
        open.iter().filter(|channel| channel.rows.end == index).for_each(&mut close);
        std::mem::swap(&mut open, &mut next);
        next.clear();
    }
    open.iter().for_each(close);
    closed
}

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
        self.labels += usize::from(ends_in_colon(sheet.text_of(&sheet.words[phrase.words.end - 1])));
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
struct Sides {
    left: Side,
    right: Side,
    width: f32,
    /// The rows in which the two share a baseline.
    aligned: usize,
    /// How often the painting goes from one side to the other.
    crossings: usize,
}

impl Sides {
    fn of(sheet: &Sheet, channel: &Channel) -> Self {
        let (mut left, mut right, mut aligned) = (Side::default(), Side::default(), 0);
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
            let pair = before.last().zip(after.first());
            aligned += usize::from(
                pair.is_some_and(|(a, b)| (a.place.baseline - b.place.baseline).abs() < 0.1 * a.place.size),
            );
        }
        painted.sort_unstable();
        let crossings = painted.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
        Self { left, right, width: channel.x1 - channel.x0, aligned, crossings }
    }

    /// Whether one side has rows of its own, which the painting does not follow to the other.
    fn has_rows(&self) -> bool {
        let Self { left, right, crossings, .. } = self;
        left.rows.max(right.rows) >= FEWEST_LINES && crossings + FEWEST_LINES < 2 * left.lines.min(right.lines)
    }

    fn are_columns(&self) -> bool {
        let Self { ref left, ref right, width, aligned, crossings } = *self;
        let fewer = left.lines.min(right.lines);
        if fewer < FEWEST_LINES {
            return false;
        }
        if left.has_prose(0.65) && right.has_prose(0.65) && fewer > FEWEST_LINES {
            return true;
        }
        let painted_apart = crossings <= 1 + fewer / 6;
        let rows_run_across = aligned * 10 >= fewer * 8;
        let share = if rows_run_across { 0.6 } else { 0.1 };
        let is_widest = [left, right].iter().all(|side| side.cell_gaps < width * side.rows as f32);
        let are_two_tables = left.is_table() && right.is_table() && (is_widest || left.lines != right.lines);
        // Labels that were painted before their values have a line for each row, and the rows no labels of their own.
        let is_beside_table =
            right.is_table() && right.amounts == 0 && left.rows == 0 && aligned < left.lines.max(right.lines);
        let is_beside_form = left.rows == 0 && left.labels == 0 && right.labels * 10 >= right.lines * 7;
        painted_apart
            && (is_beside_form
                || left.has_prose(share)
                || right.has_prose(share)
                || aligned * 2 < fewer
                || are_two_tables
                || is_beside_table)
    }
}

/// The stretches of `channel` whose rows were all painted before any row below them.
fn parts(sheet: &Sheet, channel: &Channel) -> impl Iterator<Item = Channel> {
    // Each with the last glyph that it and the stretches above it have.
    let mut stretches: Vec<(Range<usize>, u32)> = Vec::new();
    for index in channel.rows.clone() {
        let painted = sheet.phrases[sheet.rows[index].phrases.clone()].iter().map(|phrase| phrase.painted.start);
        let (first, mut last, mut start) = (painted.clone().min().unwrap_or(0), painted.max().unwrap_or(0), index);
        while let Some((above, its_last)) = stretches.pop_if(|(_, its_last)| *its_last > first) {
            (start, last) = (above.start, last.max(its_last));
        }
        stretches.push((start..index + 1, last));
    }
    stretches.into_iter().filter(|(rows, _)| rows.len() >= FEWEST_LINES).map(|(rows, _)| Channel { rows, ..*channel })
}

/// Whether `phrase` is long enough to be a line of running text.
fn is_prose(sheet: &Sheet, phrase: &Phrase) -> bool {
    phrase.place.width() >= PROSE_WIDTH * phrase.place.size
        && (phrase.words.len() >= PROSE_WORDS || sheet.text_of(&sheet.words[phrase.words.start]).starts_with(is_cjk))
        && !sheet.words[phrase.words.start].leader
}
