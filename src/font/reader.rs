//! Access to the objects that make up a font.

use std::sync::OnceLock;

use lopdf::{Dictionary, Object};

use crate::budget::Allowance;
use crate::pdf::{Document, Resolved, as_number};
use crate::{ErrorCode, Result};

/// The document, and the allowance of the page for which it is being read.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub allowance: &'a Allowance,
}

/// What could be decoded of a stream.
pub(super) struct Data<'a> {
    pub bytes: Vec<u8>,
    pub is_damaged: bool,
    allowance: &'a Allowance,
}

impl Drop for Data<'_> {
    fn drop(&mut self) {
        self.allowance.give_back(self.bytes.capacity());
    }
}

impl<'a> Reader<'a> {
    /// The value of `key`. A part of a font that is corrupt counts as absent: the other parts may be enough.
    pub fn get<'d>(self, dict: &'d Dictionary, key: &[u8]) -> Result<Option<Resolved<'d>>> {
        Ok(unless_corrupt(self.document.get(dict, key))?.flatten())
    }

    pub fn resolve(self, object: &Object) -> Result<Resolved<'_>> {
        Ok(unless_corrupt(self.document.resolve(object))?.unwrap_or(Resolved::Direct(&Object::Null)))
    }

    /// The value of `key` if it is a name or a string, and otherwise nothing.
    pub fn name(self, dict: &Dictionary, key: &[u8]) -> Result<Vec<u8>> {
        Ok(match self.get(dict, key)?.as_deref() {
            Some(Object::Name(name) | Object::String(name, _)) => name.clone(),
            _ => Vec::new(),
        })
    }

    pub fn number(self, dict: &Dictionary, key: &[u8]) -> Result<Option<f32>> {
        Ok(self.get(dict, key)?.as_deref().and_then(float))
    }

    /// The value of an array's item if it is a number.
    #[inline]
    pub fn float(self, item: &Object) -> Result<Option<f32>> {
        Ok(if let Object::Reference(_) = item { float(&*self.resolve(item)?) } else { float(item) })
    }

    pub fn data(self, stream: &Object) -> Result<Data<'a>> {
        let stream = self.resolve(stream)?;
        let mut bytes = Vec::new();
        let is_whole = stream.as_stream().is_ok()
            && unless_corrupt(self.document.decode(&stream, &mut bytes, self.allowance))?.is_some();
        Ok(Data { bytes, is_damaged: !is_whole, allowance: self.allowance })
    }
}

fn unless_corrupt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.code(), ErrorCode::CorruptPdf | ErrorCode::UnsupportedPdf) => Ok(None),
        other => other.map(Some),
    }
}

#[inline]
pub(super) fn float(object: &Object) -> Option<f32> {
    as_number(object).map(|value| value as f32)
}

/// The items of `object` if it is an array, and otherwise none.
pub(super) fn items(object: Option<&Object>) -> &[Object] {
    match object {
        Some(Object::Array(items)) => items,
        _ => &[],
    }
}

/// The value in `cell`, which `read` gives the first time. A failure is not kept: it belongs to the page that met it.
pub(super) fn read_once<T>(cell: &OnceLock<T>, read: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => read().map(|value| cell.get_or_init(|| value)),
    }
}
