//! Access to the objects that make up a font, and the record of any that could not be had.

use std::cell::OnceCell;
use std::sync::OnceLock;

use crate::budget::Allowance;
use crate::pdf::{Dictionary, Document, Object, Resolved, is_garbled};
use crate::{Error, ErrorCode, Result};

/// Reads the parts of a font. A part that cannot be read counts as absent, since the others may be enough.
///
/// Only [`Salvaged::read`] makes a reader, so whatever is built on such a default comes with its cause.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    document: &'a Document,
    pub allowance: &'a Allowance,
    loss: &'a OnceCell<Error>,
}

/// A value in which defaults may stand in for parts that are lost. It is never handed out without the loss.
#[derive(Debug, Clone)]
#[must_use]
pub struct Salvaged<T> {
    value: T,
    loss: Option<Error>,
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

impl<T> Salvaged<T> {
    pub(super) fn read(
        document: &Document,
        allowance: &Allowance,
        read: impl FnOnce(Reader) -> Result<T>,
    ) -> Result<Self> {
        let loss = OnceCell::new();
        let value = read(Reader { document, allowance, loss: &loss })?;
        Ok(Self { value, loss: loss.into_inner() })
    }

    /// `value`, in the place of what `loss` has cost.
    pub(super) fn stand_in(value: T, loss: Error) -> Self {
        Self { value, loss: Some(loss) }
    }

    /// The value, and the first loss that it suffered.
    #[inline(always)]
    pub fn parts(&self) -> (&T, Option<&Error>) {
        (&self.value, self.loss.as_ref())
    }
}

impl<'a> Reader<'a> {
    /// Records that the part of the font which `cause` names is lost.
    #[cold]
    pub fn lose(self, cause: &str) {
        self.loss.get_or_init(|| ErrorCode::CorruptPdf.because(format!("a font is damaged: {cause}")));
    }

    pub fn has_lost(self) -> bool {
        self.loss.get().is_some()
    }

    pub fn get<'d>(self, dict: &'d Dictionary, key: &[u8]) -> Result<Option<Resolved<'d>>> {
        Ok(self.salvage(self.document.get(dict, key))?.flatten())
    }

    /// The value of a key that the text depends on. It is lost if it refers to nothing, or to what `fits` refuses.
    pub fn essential<'d>(
        self,
        dict: &'d Dictionary,
        key: &[u8],
        fits: fn(&Object) -> bool,
    ) -> Result<Option<Resolved<'d>>> {
        let value = self.get(dict, key)?.filter(|value| fits(value));
        // One byte turns a short key into another.
        let has_garbled_key = || key.len() > 4 && dict.iter().any(|(name, _)| is_garbled(name, key));
        if value.is_none() && (matches!(dict.get(key), Some(Object::Reference(_))) || has_garbled_key()) {
            self.lose(&format!("its {} is missing", key.escape_ascii()));
        }
        Ok(value)
    }

    pub fn resolve(self, object: &Object) -> Result<Resolved<'_>> {
        Ok(self.salvage(self.document.resolve(object))?.unwrap_or(Resolved::Direct(&Object::Null)))
    }

    /// The value of `key` if it is a name or a string, and otherwise nothing.
    pub fn name(self, dict: &Dictionary, key: &[u8]) -> Result<Vec<u8>> {
        Ok(self.get(dict, key)?.as_deref().and_then(Object::as_name_or_string).unwrap_or_default().to_vec())
    }

    pub fn number(self, dict: &Dictionary, key: &[u8]) -> Result<Option<f32>> {
        Ok(self.get(dict, key)?.as_deref().and_then(Object::as_float))
    }

    /// The value of an array's item if it is a number.
    #[inline]
    pub fn float(self, item: &Object) -> Result<Option<f32>> {
        Ok(if let Object::Reference(_) = item { self.resolve(item)?.as_float() } else { item.as_float() })
    }

    /// The data of a stream, as `decode` gives it.
    pub fn data(
        self,
        stream: &Object,
        decode: fn(&Document, &Resolved, &mut Vec<u8>, &Allowance) -> Result<()>,
    ) -> Result<Data<'a>> {
        let mut bytes = Vec::new();
        let decoded = decode(self.document, &self.resolve(stream)?, &mut bytes, self.allowance);
        let is_damaged = self.salvage(decoded)?.is_none();
        Ok(Data { bytes, is_damaged, allowance: self.allowance })
    }

    /// The value in `cell`, which `read` gives the first time. Its loss is this reader's every time, so that each
    /// page that needs it is told. An error is not kept: it belongs to the page that met it.
    pub fn once<T>(self, cell: &OnceLock<Salvaged<T>>, read: impl FnOnce(Reader) -> Result<T>) -> Result<&T> {
        let Salvaged { value, loss } = match cell.get() {
            Some(known) => known,
            None => Salvaged::read(self.document, self.allowance, read).map(|new| cell.get_or_init(|| new))?,
        };
        if let Some(loss) = loss {
            self.loss.get_or_init(|| loss.clone());
        }
        Ok(value)
    }

    fn salvage<T>(self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if matches!(error.code(), ErrorCode::CorruptPdf | ErrorCode::UnsupportedPdf) => {
                self.lose(error.message());
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

pub(super) fn is_array(object: &Object) -> bool {
    matches!(object, Object::Array(_))
}
