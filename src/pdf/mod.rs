//! The file format: a lazy reader that parses only the objects that it is asked for.

pub mod lexer;

use std::ops::Deref;
use std::sync::Arc;

use lopdf::{Dictionary, Object, ObjectId};

use crate::Result;
use crate::budget::Allowance;
use crate::geometry::Rect;

/// An open PDF, shared by the threads that read its pages.
pub struct Document;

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

/// A leaf of the page tree, with what it inherits.
pub struct PageObject {
    /// The page's own dictionary.
    pub dict: Arc<Object>,
    /// Its resources, or a reference to them.
    pub resources: Option<Arc<Object>>,
    /// The part of the media box that is displayed, in user space.
    pub crop_box: Rect,
    /// Clockwise: 0, 90, 180 or 270.
    pub rotation: u16,
}

impl Document {
    pub fn catalog(&self) -> &Dictionary {
        todo!()
    }

    /// Follows references. A free or absent object is `Null`; one that cannot be read is an error.
    /// Strings come decrypted. A stream comes with its dictionary only: [`Document::decode`] reads its data.
    pub fn resolve<'a>(&self, _object: &'a Object) -> Result<Resolved<'a>> {
        todo!()
    }

    /// The value of `key`, resolved, or `None` if it is absent or null.
    pub fn get<'a>(&self, _dict: &'a Dictionary, _key: &[u8]) -> Result<Option<Resolved<'a>>> {
        todo!()
    }

    /// The value of `key` if it is a number.
    pub fn number(&self, _dict: &Dictionary, _key: &[u8]) -> Result<Option<f64>> {
        todo!()
    }

    /// The value of `key` if it is an array of `N` numbers.
    pub fn numbers<const N: usize>(&self, _dict: &Dictionary, _key: &[u8]) -> Result<Option<[f64; N]>> {
        todo!()
    }

    /// Appends the data of `stream` to `out`, decrypted and unfiltered, and charges it to `allowance`.
    /// On an error, `out` keeps what could be decoded before it.
    pub fn decode(&self, _stream: &Resolved, _out: &mut Vec<u8>, _allowance: &Allowance) -> Result<()> {
        todo!()
    }
}
