//! Small questions to ask of PDF objects.

use crate::Result;
use crate::geometry::Rect;
use crate::pdf::{Dictionary, Document, Object, Resolved, one_or_many};

/// The value of `key` in `parent`, if that is a dictionary.
pub(super) fn get_in<'a>(
    document: &Document,
    parent: Option<&'a Resolved>,
    key: &[u8],
) -> Result<Option<Resolved<'a>>> {
    parent.and_then(Resolved::dict).map_or(Ok(None), |dict| document.get(dict, key))
}

/// Whether the value of `key` is the name `name`.
pub(super) fn has_name(document: &Document, dict: &Dictionary, key: &[u8], name: &[u8]) -> Result<bool> {
    Ok(document.get(dict, key)?.is_some_and(|value| value.as_name() == Some(name)))
}

/// The numbers in the array under `key`.
pub(super) fn numbers(document: &Document, dict: &Dictionary, key: &[u8]) -> Result<Vec<f64>> {
    Ok(document.get(dict, key)?.as_deref().map(numbers_in).unwrap_or_default())
}

pub(super) fn numbers_in(array: &Object) -> Vec<f64> {
    one_or_many(array).iter().filter_map(Object::as_number).collect()
}

/// The box between two opposite corners, as a file writes one.
pub(super) fn rectangle(corners: [f64; 4]) -> Rect {
    let [x0, y0, x1, y1] = corners.map(|value| value as f32);
    Rect::new(x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1))
}
