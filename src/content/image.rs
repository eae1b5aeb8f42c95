//! Images, which are never decoded: only their place and their number of pixels tell what they show.

use super::canvas::AreaKind;
use super::interpreter::Interpreter;
use super::marks::Origin;
use super::resources::{Image, UNIT_SQUARE};
use super::state::keeps_upright;
use crate::Result;
use crate::geometry::Matrix;

/// An image with fewer pixels to the inch, in either direction, is a wash of colour that no text could be read from.
const LEGIBLE_RESOLUTION: f64 = 12.0;
/// So is one with fewer pixels than the smallest letter has.
const LEGIBLE_PIXELS: f64 = 17.0;

impl Interpreter<'_> {
    /// Paints an image, which fills the unit square of user space.
    pub fn paint_image(&mut self, image: Image) -> Result<()> {
        let state = &self.state;
        let Matrix { a, b, c, d, .. } = state.ctm;
        let (rect, (width, height)) = (state.ctm.bounds(UNIT_SQUARE), image.pixels);
        let resolution = 72.0 * (width / a.hypot(b)).min(height / c.hypot(d));
        let is_legible = resolution >= LEGIBLE_RESOLUTION && width * height >= LEGIBLE_PIXELS;
        let ink = if image.is_box { state.fill } else { state.fill.unknown() };
        if !is_legible && width.min(height) >= 1.0 && (image.is_box || !image.is_masked) {
            return self.paint_box(rect, AreaKind::Fill, ink, keeps_upright(state.ctm));
        }
        if is_legible && !self.is_off && self.origin != Origin::Watermark {
            self.canvas.coverage.add_image(rect.intersection(state.clip.bounds), image.is_bilevel);
        }
        let is_opaque = !image.is_masked && state.covers(ink);
        self.paint_box(rect, AreaKind::Image { is_opaque }, ink, false)
    }
}
