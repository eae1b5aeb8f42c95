//! Finds the gutters between page columns.

mod sides;

use std::ops::Range;

use self::sides::{FEWEST_LINES, Sides};
use super::{Phrase, Sheet, across};
use crate::geometry::Extremes;

const NARROWEST_GUTTER_POINTS: f32 = 6.0;
/// Strips narrower than this share of the text's width are ignored, which bounds their number.
const NARROWEST_GUTTER_SHARE: f32 = 0.005;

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
                sides.has_table() && sides.are_columns()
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
