//! Recognises charts, whose grid lines and labels pass for rules and cells.

use super::draft::{Draft, Fragment};
use super::plausible::Census;
use crate::geometry::Rect;
use crate::layout::across;

const FEWEST_BARS: usize = 4;

pub fn is_chart(draft: &Draft, census: &Census) -> bool {
    let curves = curves(draft);
    let is_scattered = census.density < 0.3 && census.full_rows * 10 < census.rows * 6;
    is_scattered
        || (curves > 0 && census.density < 0.55)
        || (curves > 1 && census.density < 0.8 && !draft.boxed)
        || (!draft.header_is_distinct && has_bars(draft))
        || draft.fragments().filter(|fragment| is_crossed(draft, fragment)).count() * 4 > draft.fragments().count()
}

/// The number of curved or slanted shapes among the text that are larger than an icon and are not its frame.
fn curves(draft: &Draft) -> usize {
    let size = draft.lines[0].size;
    let inner = draft.bounds.grown(-0.5 * size);
    let is_plotted = |shape: &&Rect| {
        shape.meets(inner) && !shape.grown(size).encloses(inner) && shape.width().min(shape.height()) > 2.0 * size
    };
    draft.sheet.rulings.drawings.iter().filter(is_plotted).count()
}

/// Whether the shading is bars: of many lengths, where the shading of cells repeats a few.
fn has_bars(draft: &Draft) -> bool {
    let bars: Vec<Rect> = draft.shades.iter().copied().filter(|shade| !shade.encloses(draft.bounds)).collect();
    let distinct = |measure: fn(Rect) -> f32| {
        let mut values: Vec<i32> = bars.iter().map(|&bar| measure(bar).round() as i32).collect();
        values.sort_unstable();
        values.dedup();
        values.len()
    };
    bars.len() >= FEWEST_BARS
        && distinct(|bar| bar.x1) * distinct(|bar| bar.y0) > 2 * bars.len()
        && distinct(Rect::width).max(distinct(Rect::height)) * 2 > bars.len().max(FEWEST_BARS + 2)
}

/// Whether a wall passes through the text, as the grid of a chart does and the wall of a table does not.
fn is_crossed(draft: &Draft, fragment: &Fragment) -> bool {
    let place = fragment.place;
    fragment.columns.len() > 1
        && across(&draft.walls, place.x0 + 2.0..place.x1 - 2.0).iter().any(|wall| wall.covers(place.middle()))
}
