//! Reads the soft masks that may have text.

use std::cell::Cell;
use std::rc::Rc;

use super::PageResources;
use super::xobject::XObject;
use crate::Result;
use crate::content::lookup::has_name;
use crate::geometry::Matrix;
use crate::pdf::Resolved;

pub(in crate::content) struct SoftMask {
    pub form: Rc<XObject>,
    /// Whether black, and whatever is not painted, let nothing through.
    pub black_is_closed: bool,
    /// Where it was last read. Producers set the same mask again for each thing that they paint through it.
    pub place: Cell<Option<Matrix>>,
}

impl PageResources<'_> {
    /// The mask that `object` describes, if it may have text.
    pub fn load_soft_mask(&mut self, object: &Resolved) -> Result<Option<SoftMask>> {
        let document = self.reader.document;
        let Some(dict) = object.dict() else { return Ok(None) };
        let Some(group) = document.get(dict, b"G")? else { return Ok(None) };
        let Some(form) = self.load_if_lettered(&group)? else { return Ok(None) };
        let black_is_closed = has_name(document, dict, b"S", b"Luminosity")? && !dict.has(b"BC") && !dict.has(b"TR");
        Ok(Some(SoftMask { form, black_is_closed, place: Cell::new(None) }))
    }
}
