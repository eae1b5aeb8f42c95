//! Reads the tiling patterns that paint text or pictures.

use std::cell::Cell;
use std::rc::Rc;

use super::PageResources;
use super::xobject::XObject;
use crate::Result;
use crate::content::color::PatternId;
use crate::content::lookup::get_in;
use crate::pdf::Resolved;

pub(in crate::content) struct Pattern {
    /// What is repeated, if it may have text.
    pub tile: Option<Rc<XObject>>,
    /// From one tile to the next, in the pattern's own space.
    pub step: (f64, f64),
    /// Whether the tile takes its colour from whoever paints with it.
    pub is_uncolored: bool,
    /// Whether it paints forms or images, as some producers place a scan.
    pub is_picture: bool,
    pub has_been_watermark: Cell<bool>,
}

impl PageResources<'_> {
    pub fn load_pattern(&mut self, object: &Resolved) -> Result<Option<PatternId>> {
        let document = self.reader.document;
        let Some(stream) = object.as_stream() else { return Ok(None) };
        let own = document.get(&stream.dict, b"Resources")?;
        let xobjects = get_in(document, own.as_ref(), b"XObject")?;
        let number = |key: &[u8]| document.number(&stream.dict, key).map(Option::unwrap_or_default);
        let pattern = Pattern {
            tile: self.load_if_lettered(object)?,
            step: (number(b"XStep")?.abs(), number(b"YStep")?.abs()),
            is_uncolored: number(b"PaintType")? == 2.0,
            is_picture: xobjects.as_ref().and_then(Resolved::dict).is_some_and(|dict| !dict.is_empty()),
            has_been_watermark: Cell::new(false),
        };
        Ok((pattern.tile.is_some() || pattern.is_picture).then(|| self.add_pattern(pattern)))
    }
}
