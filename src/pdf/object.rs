//! The values that a PDF is made of.

use std::ops::Deref;
use std::sync::Arc;

use super::{Dictionary, Name};

/// An object's number and generation.
pub type ObjectId = (u32, u16);

/// Four words in size, since a font's widths alone may be thousands of these.
#[derive(Debug, Clone, PartialEq)]
pub enum Object {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    Name(Name),
    String(Vec<u8>),
    Array(Vec<Object>),
    Dictionary(Dictionary),
    Stream(Box<Stream>),
    Reference(ObjectId),
}

/// The head of a stream. Its data stays in the file.
#[derive(Debug, Clone, PartialEq)]
pub struct Stream {
    pub dict: Dictionary,
    /// The offset of the data.
    pub start: u64,
}

impl Object {
    pub fn name(name: &str) -> Self {
        Self::Name(name.as_bytes().into())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(value) = *self { Some(value) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(value) = *self { Some(value) } else { None }
    }

    /// The value of an integer that is not negative.
    pub fn as_count(&self) -> Option<u64> {
        self.as_integer()?.try_into().ok()
    }

    /// The value of an integer or a real.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Real(value) = *self { Some(value) } else { self.as_integer().map(|value| value as f64) }
    }

    /// [`Object::as_number`] in the precision of geometry.
    pub fn as_float(&self) -> Option<f32> {
        self.as_number().map(|value| value as f32)
    }

    pub fn as_name(&self) -> Option<&[u8]> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub fn as_string(&self) -> Option<&[u8]> {
        if let Self::String(bytes) = self { Some(bytes) } else { None }
    }

    /// The bytes of a name or a string, which producers often put in each other's place.
    pub fn as_name_or_string(&self) -> Option<&[u8]> {
        self.as_name().or(self.as_string())
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_dict(&self) -> Option<&Dictionary> {
        if let Self::Dictionary(dict) = self { Some(dict) } else { None }
    }

    pub fn as_stream(&self) -> Option<&Stream> {
        if let Self::Stream(stream) = self { Some(stream) } else { None }
    }

    pub fn as_reference(&self) -> Option<ObjectId> {
        if let Self::Reference(id) = *self { Some(id) } else { None }
    }
}

/// An object after any reference to it has been followed.
#[derive(Debug, Clone)]
pub enum Resolved<'a> {
    Direct(&'a Object),
    Indirect(ObjectId, Arc<Object>),
}

impl Resolved<'_> {
    /// The object's number, if it has one: the key for caching what is made from it.
    pub fn id(&self) -> Option<ObjectId> {
        match self {
            Self::Direct(_) => None,
            Self::Indirect(id, _) => Some(*id),
        }
    }

    /// The dictionary that this is, or that heads this stream.
    pub fn dict(&self) -> Option<&Dictionary> {
        match &**self {
            Object::Dictionary(dict) => Some(dict),
            Object::Stream(stream) => Some(&stream.dict),
            _ => None,
        }
    }
}

impl Deref for Resolved<'_> {
    type Target = Object;

    fn deref(&self) -> &Object {
        match self {
            Self::Direct(object) => object,
            Self::Indirect(_, object) => object,
        }
    }
}

/// The elements of an array, or else the object alone.
pub fn one_or_many(object: &Object) -> &[Object] {
    match object {
        Object::Array(items) => items,
        Object::Null => &[],
        _ => std::slice::from_ref(object),
    }
}

/// Whether `name` is `intended` but for one byte, as damage leaves a name. A slip in its case is the producer's.
#[inline]
pub fn is_garbled(name: &[u8], intended: &[u8]) -> bool {
    name.len() == intended.len() && name.iter().zip(intended).filter(|(a, b)| !a.eq_ignore_ascii_case(b)).count() == 1
}

/// The items of `object` if it is an array, and otherwise none.
pub fn items(object: Option<&Object>) -> &[Object] {
    match object {
        Some(Object::Array(items)) => items,
        _ => &[],
    }
}
