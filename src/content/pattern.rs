//! Tiling patterns that paint text or pictures. Any other pattern is just an unknown colour.

use std::ops::RangeInclusive;

use super::color::{Ink, PatternId};
use super::interpreter::Interpreter;
use super::marks::Origin;
use super::pen::turn;
use super::resources::{Pattern, XObject};
use super::state::State;
use crate::Result;
use crate::geometry::{Matrix, Rect};

/// Text that is repeated more often than this is a watermark, and is read once.
const MOST_TILES: i64 = 4;

impl Interpreter<'_> {
    /// Records the text or the picture that the pattern of `ink` paints within `bounds`.
    #[cold]
    pub fn paint_pattern(&mut self, id: PatternId, ink: Ink, bounds: Rect) -> Result<()> {
        let pattern = self.resources.pattern_by_id(id);
        let shown = bounds.intersection(self.state.clip.bounds);
        if self.is_off || shown.area() == 0.0 || !self.state.shows(ink) {
            return Ok(());
        }
        let start = self.canvas.checkpoint();
        if let Some(tile) = pattern.tile.as_ref().filter(|tile| !tile.is_only_graphics()) {
            let origin = self.origin;
            let outcome = self.paint_tiles(&pattern, tile, ink, shown);
            self.origin = origin;
            outcome?;
        }
        if self.canvas.glyphs.len() == start.glyphs {
            self.canvas.forget_graphics_since(start);
            if pattern.is_picture {
                self.canvas.coverage.add_image(shown, false);
            }
        }
        Ok(())
    }

    fn paint_tiles(&mut self, pattern: &Pattern, tile: &XObject, ink: Ink, shown: Rect) -> Result<()> {
        let Some((matrix, cell)) = tile.own_space() else { return Ok(()) };
        let Some(from_page) = inverse(matrix.then(self.stream_ctm)) else { return Ok(()) };
        let wanted = from_page.bounds(shown);
        let mut columns = tiles((wanted.x0, wanted.x1), (cell.x0, cell.x1), pattern.step.0);
        let mut rows = tiles((wanted.y0, wanted.y1), (cell.y0, cell.y1), pattern.step.1);
        let count = |range: &RangeInclusive<i32>| i64::from(*range.end()) - i64::from(*range.start()) + 1;
        if count(&columns).min(count(&rows)) <= 0 {
            return Ok(());
        }
        if count(&columns).saturating_mul(count(&rows)) > MOST_TILES {
            if pattern.has_been_watermark.replace(true) {
                return Ok(());
            }
            [columns, rows] = [columns, rows].map(|all| all.start().midpoint(*all.end())).map(|middle| middle..=middle);
            self.origin = Origin::Watermark;
        }
        for (row, column) in rows.rev().flat_map(|row| columns.clone().map(move |column| (row, column))) {
            let (e, f) = turn(&matrix, (f64::from(column) * pattern.step.0, f64::from(row) * pattern.step.1));
            let mut state = State::new(Matrix { e, f, ..Matrix::IDENTITY }.then(self.stream_ctm), shown);
            // Only the box of what is painted is known, so the tile covers nothing for certain.
            state.clip.is_exact = false;
            state.effects = self.state.effects.inside_group(self.state.alpha(ink));
            if pattern.is_uncolored {
                (state.fill, state.stroke) = (state.fill.unknown(), state.stroke.unknown());
            }
            self.paint_in(state, tile)?;
        }
        Ok(())
    }
}

/// The numbers of the tiles that overlap `wanted` along one axis, where tile 0 takes up `cell`.
fn tiles(wanted: (f32, f32), cell: (f32, f32), step: f64) -> RangeInclusive<i32> {
    /// A tile that overlaps by less than this share of a step does so only by rounding.
    const SLIVER: f64 = 1e-4;
    if step == 0.0 {
        return 0..=0;
    }
    let (first, last) = (f64::from(wanted.0 - cell.1) / step + SLIVER, f64::from(wanted.1 - cell.0) / step - SLIVER);
    first.ceil() as i32..=last.floor() as i32
}

fn inverse(Matrix { a, b, c, d, e, f }: Matrix) -> Option<Matrix> {
    let scale = (a * d - b * c).recip();
    scale.is_finite().then(|| Matrix::new([d, -b, -c, a, c * f - d * e, b * e - a * f].map(|term| term * scale)))
}
