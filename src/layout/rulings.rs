//! The lines that divide a page, each made whole from the pieces that it was painted in.

use std::ops::Range;

use super::skew::Skew;
use super::{Sheet, Word};
use crate::content::{Fill, Marks};
use crate::geometry::{Direction, Rect};

/// Pieces whose centre lines are this close, in points, lie on one line.
const COLLINEAR_POINTS: f32 = 1.1;
/// Pieces with no more than this between them are one line.
const CRACK_POINTS: f32 = 1.6;
/// The same for the dashes of a dashed line.
const DASH_GAP_POINTS: f32 = 3.5;
const SHORTEST_POINTS: f32 = 4.0;

/// A horizontal or vertical line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ruling {
    /// The y of a horizontal line, or the x of a vertical one.
    pub at: f32,
    pub from: f32,
    pub to: f32,
}

impl Ruling {
    pub fn length(self) -> f32 {
        self.to - self.from
    }

    pub fn covers(self, position: f32) -> bool {
        self.from <= position && position <= self.to
    }

    /// How much of `from..to` it runs along.
    pub fn overlap(self, from: f32, to: f32) -> f32 {
        self.to.min(to) - self.from.max(from)
    }
}

/// The rulings of a sheet. Each list is sorted by `at`, and then by `from`.
#[derive(Debug, Default)]
pub struct Rulings {
    pub horizontal: Vec<Ruling>,
    pub vertical: Vec<Ruling>,
    /// The upper and lower edges of shaded areas.
    pub shade_edges: Vec<Ruling>,
    /// The shaded areas.
    pub shades: Vec<Rect>,
    /// The boxes of curves and slanted lines.
    pub drawings: Vec<Rect>,
}

/// Those of the sorted `rulings` whose `at` is within `range`.
pub fn across(rulings: &[Ruling], range: Range<f32>) -> &[Ruling] {
    let rest = &rulings[rulings.partition_point(|ruling| ruling.at < range.start)..];
    if rest.first().is_none_or(|ruling| ruling.at >= range.end) {
        return &[];
    }
    &rest[..rest.partition_point(|ruling| ruling.at < range.end)]
}

impl Rulings {
    pub(super) fn clear(&mut self) {
        self.horizontal.clear();
        self.vertical.clear();
        self.shade_edges.clear();
        self.shades.clear();
        self.drawings.clear();
    }

    pub(super) fn gather(&mut self, marks: &Marks, direction: Direction, skew: Option<Skew>) {
        let to_frame = direction.page_to_frame();
        let turned = |rect: Rect| {
            let rect = if direction == Direction::RIGHT { rect } else { to_frame.bounds(rect) };
            let shift = skew.map(|skew| skew.shift_at(rect.center())).unwrap_or_default();
            Rect::new(rect.x0 + shift.x, rect.y0 + shift.y, rect.x1 + shift.x, rect.y1 + shift.y)
        };
        self.drawings.extend(marks.drawings.iter().map(|&rect| turned(rect)));
        // On a skewed page, a rule is a slanted line.
        let is_rule = |rect: &mut Rect| {
            let (length, breadth) = (rect.width().max(rect.height()), rect.width().min(rect.height()));
            skew.is_some_and(|skew| {
                (breadth - skew.slope.abs() * length).abs() < CRACK_POINTS && length > 4.0 * breadth
            })
        };
        for rect in marks.rules.iter().map(|&rect| turned(rect)).chain(self.drawings.extract_if(.., is_rule)) {
            // A dot could be part of either kind of line.
            if rect.width() * 1.5 >= rect.height() {
                self.horizontal.push(Ruling { at: rect.center().y, from: rect.x0, to: rect.x1 });
            }
            if rect.height() * 1.5 >= rect.width() {
                self.vertical.push(Ruling { at: rect.center().x, from: rect.y0, to: rect.y1 });
            }
        }
        let fills = marks.fills.iter().map(|fill| Fill { rect: turned(fill.rect), ..*fill });
        for shade in shades(fills) {
            self.shade_edges.extend([shade.y0, shade.y1].map(|at| Ruling { at, from: shade.x0, to: shade.x1 }));
            self.shades.push(shade);
        }
        [&mut self.horizontal, &mut self.vertical, &mut self.shade_edges].into_iter().for_each(join_pieces);
    }
}

/// The tinted fills, without those that only repaint part of a recent one, as word processors do for each line.
fn shades(fills: impl Iterator<Item = Fill>) -> impl Iterator<Item = Rect> {
    const RECENT: usize = 24;
    let mut kept: Vec<Fill> = Vec::new();
    for fill in fills.filter(|fill| fill.color.is_none_or(|color| color.iter().any(|&channel| channel < 252))) {
        let repaints = |earlier: &Fill| earlier.color == fill.color && earlier.rect.grown(1.0).encloses(fill.rect);
        if !kept.iter().rev().take(RECENT).any(repaints) {
            kept.push(fill);
        }
    }
    kept.into_iter().map(|fill| fill.rect)
}

fn join_pieces(rulings: &mut Vec<Ruling>) {
    rulings.sort_unstable_by(|a, b| a.at.total_cmp(&b.at));
    let mut rest = &mut rulings[..];
    while let Some(at) = rest.first().map(|first| first.at) {
        let count = rest.iter().take_while(|ruling| ruling.at - at <= COLLINEAR_POINTS).count().max(1);
        let (line, after) = rest.split_at_mut(count);
        line.iter_mut().for_each(|ruling| ruling.at = at);
        line.sort_unstable_by(|a, b| a.from.total_cmp(&b.from));
        rest = after;
    }
    rulings.dedup_by(|next, kept| {
        let widest_gap = if next.length() < 2.0 * DASH_GAP_POINTS { DASH_GAP_POINTS } else { CRACK_POINTS };
        let joins = next.at == kept.at && next.from - kept.to <= widest_gap;
        if joins {
            kept.to = kept.to.max(next.to);
        }
        joins
    });
    rulings.retain(|ruling| ruling.length() >= SHORTEST_POINTS);
}

/// Marks the words that a line strikes out, and drops such lines and underlines: they divide nothing.
pub(super) fn resolve_decorations(sheet: &mut Sheet) {
    let rulings = &mut sheet.rulings.horizontal;
    if rulings.is_empty() {
        return;
    }
    let mut decorations = Vec::new();
    for row in &sheet.rows {
        let phrases = &sheet.phrases[row.phrases.clone()];
        for phrase in phrases {
            let place = phrase.place;
            let slack = 0.35 * place.size;
            let near = across(rulings, place.baseline - 0.5 * place.size..place.baseline + 0.25 * place.size);
            let first = near.partition_point(|ruling| ruling.at == near[0].at && ruling.to < place.x0);
            for ruling in near[first..].iter().take(16).filter(|ruling| ruling.overlap(place.x0, place.x1) > 0.0) {
                let words = &mut sheet.words[phrase.words.clone()];
                let through = ruling.at < place.baseline - 0.15 * place.size;
                let is_crossed = |word: &Word| ruling.overlap(word.place.x0, word.place.x1) > 0.6 * word.place.width();
                let (left, right) = (phrases[0].place.x0, phrases[phrases.len() - 1].place.x1);
                if through && ruling.from > left - 2.0 * slack && ruling.to < right + 2.0 * slack {
                    words.iter_mut().filter(|word| is_crossed(word)).for_each(|word| word.struck = true);
                    decorations.push(*ruling);
                } else if ruling.from > place.x0 - slack && ruling.to < place.x1 + slack {
                    words.iter_mut().filter(|word| is_crossed(word)).for_each(|word| word.underlined = true);
                    decorations.push(*ruling);
                }
            }
        }
    }
    let order = |a: &Ruling, b: &Ruling| a.at.total_cmp(&b.at).then(a.from.total_cmp(&b.from));
    decorations.sort_unstable_by(order);
    rulings.retain(|ruling| decorations.binary_search_by(|decoration| order(decoration, ruling)).is_err());
}
