//! Images, which are never decoded: only their place and their number of pixels tell what they show.

use lopdf::Dictionary;

use super::canvas::AreaKind;
use super::interpreter::Interpreter;
use super::lookup::numbers;
use super::marks::Origin;
use super::state::keeps_upright;
use crate::budget::Allowance;
use crate::geometry::{Matrix, Rect};
use crate::pdf::{Document, Resolved};
use crate::{Error, Result};

pub(super) const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
/// An image with fewer pixels to the inch, in either direction, is a wash of colour that no text could be read from.
const LEGIBLE_RESOLUTION: f64 = 12.0;
/// So is one with fewer pixels than the smallest letter has.
const LEGIBLE_PIXELS: f64 = 17.0;

#[derive(Clone, Copy)]
pub(super) struct Image {
    /// Its width and height.
    pub pixels: (f64, f64),
    pub is_bilevel: bool,
    pub is_masked: bool,
    /// Whether it is a stencil of one pixel that paints, which is how TeX fills a box.
    pub is_box: bool,
}

impl Image {
    pub fn read(document: &Document, object: &Resolved, dict: &Dictionary, allowance: &Allowance) -> Result<Self> {
        let number = |key: &[u8]| Ok::<_, Error>(document.number(dict, key)?.unwrap_or(0.0));
        let is_stencil = document.get(dict, b"ImageMask")?.is_some_and(|flag| flag.as_bool().unwrap_or(false));
        let pixels = (number(b"Width")?, number(b"Height")?);
        let mut data = Vec::new();
        if is_stencil && pixels == (1.0, 1.0) && !dict.has(b"Filter") {
            document.decode(object, &mut data, allowance)?;
        }
        Ok(Self {
            pixels,
            is_bilevel: is_stencil || number(b"BitsPerComponent")? == 1.0,
            is_masked: is_stencil || dict.has(b"SMask") || dict.has(b"Mask") || dict.has(b"SMaskInData"),
            is_box: !data.is_empty()
                && first_pixel_paints(&data, numbers(document, dict, b"Decode")?.first() == Some(&1.0)),
        })
    }
}

/// A stencil paints where its bits are 0, unless it `is_inverted`.
pub(super) fn first_pixel_paints(data: &[u8], is_inverted: bool) -> bool {
    data.first().is_some_and(|byte| (byte >> 7 == 1) == is_inverted)
}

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
