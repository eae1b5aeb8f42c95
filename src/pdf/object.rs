//! Looking into objects.

use std::ops::Deref;
use std::sync::Arc;

use lopdf::{Dictionary, Object, ObjectId};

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

/// The value of `key` as it is written. Unlike [`Dictionary::get`], it allocates nothing when there is none.
#[inline]
pub fn lookup<'a>(dict: &'a Dictionary, key: &[u8]) -> Option<&'a Object> {
    // Most dictionaries are so small that comparing every key is quicker than hashing one.
    if dict.len() <= 16 {
        dict.iter().find_map(|(name, value)| (name == key).then_some(value))
    } else {
        dict.as_hashmap().get(key)
    }
}

/// The value of an integer or a real.
#[inline]
pub fn as_number(object: &Object) -> Option<f64> {
    match *object {
        Object::Integer(value) => Some(value as f64),
        Object::Real(value) => Some(value),
        _ => None,
    }
}

/// The value of an integer that is not negative.
pub(super) fn as_count(object: &Object) -> Option<u64> {
    match *object {
        Object::Integer(value) => value.try_into().ok(),
        _ => None,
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

/// Whether `key` is written as the name `name`.
pub fn has_name(dict: &Dictionary, key: &[u8], name: &[u8]) -> bool {
    matches!(lookup(dict, key), Some(Object::Name(found)) if found == name)
}
