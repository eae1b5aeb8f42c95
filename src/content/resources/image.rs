//! Reads what an image's dictionary says of it.

use crate::budget::Allowance;
use crate::content::lookup::numbers;
use crate::geometry::Rect;
use crate::pdf::{Dictionary, Document, Resolved};
use crate::{Error, Result};

pub(in crate::content) const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

#[derive(Clone, Copy)]
pub(in crate::content) struct Image {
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
pub(in crate::content) fn first_pixel_paints(data: &[u8], is_inverted: bool) -> bool {
    data.first().is_some_and(|byte| (byte >> 7 == 1) == is_inverted)
}
