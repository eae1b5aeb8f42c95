//! The boxes that glyphs take up on the page. No glyph's outline is read, so they are estimates from its size.

use super::marks::{Glyph, Run};
use crate::geometry::{Direction, Extremes, Rect};

/// How far a glyph's ink may reach above and below its baseline, and past its advance, in ems.
pub(super) const REACH: Margins = Margins { above: 0.95, below: 0.3, beside: 0.1 };
/// The same for a glyph whose shape is not to be guessed from its size.
pub(super) const LOOSE_REACH: Margins = Margins { above: 1.5, below: 1.5, beside: 0.5 };
/// The part of a glyph without which it cannot be read.
pub(super) const CORE: Margins = Margins { above: 0.62, below: -0.02, beside: -0.08 };

#[derive(Clone, Copy)]
pub(super) struct Margins {
    above: f32,
    below: f32,
    beside: f32,
}

/// The leftmost and rightmost points of `glyphs`.
pub(super) fn extent(glyphs: &[Glyph]) -> (f32, f32) {
    // As a least and a greatest value, the two ends compile to a loop that takes six times as long.
    let ends = |glyph: &Glyph| [-glyph.left, glyph.right];
    let further = |one: [f32; 2], other: [f32; 2]| [one[0].greater(other[0]), one[1].greater(other[1])];
    let (groups, rest) = glyphs.as_chunks();
    let of_groups = groups.iter().map(|[a, b, c, d]| further(further(ends(a), ends(b)), further(ends(c), ends(d))));
    let [minus_left, right] = of_groups.chain(rest.iter().map(ends)).fold([f32::NEG_INFINITY; 2], further);
    (-minus_left, right)
}

/// The box in page space around the part of `run` from `left` to `right`.
#[inline(always)]
pub(super) fn page_box(run: &Run, (left, right): (f32, f32), margins: Margins) -> Rect {
    let beside = (margins.beside * run.size).greater((left - right) / 2.0);
    let (top, bottom) = (run.baseline - margins.above * run.size, run.baseline + margins.below * run.size);
    let rect = Rect::new(left - beside, top, right + beside, bottom);
    if run.direction == Direction::RIGHT { rect } else { run.direction.frame_to_page().bounds(rect) }
}

/// Divides the extent from `left` to `right` evenly among `characters`.
pub(super) fn spread(characters: impl ExactSizeIterator<Item = char>, left: f32, right: f32, glyphs: &mut Vec<Glyph>) {
    let width = (right - left) / characters.len() as f32;
    glyphs.extend(characters.enumerate().map(|(place, character)| {
        let left = left + place as f32 * width;
        Glyph { left, right: left + width, character }
    }));
}
