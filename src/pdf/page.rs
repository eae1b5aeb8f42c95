//! One page, and the attributes that it inherits.

use std::sync::Arc;

use super::{Dictionary, Document, Object, corrupt, is_garbled, one_or_many, unless_damaged};
use crate::geometry::{Matrix, Rect};
use crate::{Error, ErrorCode, Result};

/// What readers assume when a page has no usable media box.
const US_LETTER: Rect = Rect::new(0.0, 0.0, 612.0, 792.0);

/// A leaf of the page tree, with what it inherits.
#[derive(Debug, Clone)]
pub struct PageObject {
    /// The page's own dictionary, less its resources.
    pub dict: Arc<Object>,
    /// Its resources, or a reference to them.
    pub resources: Option<Arc<Object>>,
    /// The part of the media box that is displayed, in user space.
    pub crop_box: Rect,
    /// Clockwise: 0, 90, 180 or 270.
    pub rotation: u16,
    /// What is lost of its box, its rotation or the like, if anything.
    pub loss: Option<Error>,
}

impl PageObject {
    /// A page with no content is blank, unless it has a stream under a key that damage has garbled.
    pub(super) fn check_content_is_not_lost(&self, document: &Document) -> Result<()> {
        let Some(dict) = self.dict.as_dict().filter(|dict| dict.get(b"Contents").is_none()) else {
            return Ok(());
        };
        for (_, value) in
            dict.iter().filter(|(key, _)| !matches!(&key[..], b"Parent" | b"Annots" | b"Thumb" | b"Metadata"))
        {
            if let Some(first) = one_or_many(value).first()
                && let Some(Object::Stream(_)) = unless_damaged(document.resolve(first))?.as_deref()
            {
                return Err(corrupt("the page's dictionary is damaged"));
            }
        }
        Ok(())
    }
}

/// What a node of the page tree hands down.
#[derive(Debug, Clone, Default)]
pub(super) struct Inherited {
    resources: Option<Arc<Object>>,
    media_box: Option<Rect>,
    crop_box: Option<Rect>,
    rotation: u16,
    loss: Option<Error>,
    is_below_lost_node: bool,
}

impl Inherited {
    pub fn of_lost_node() -> Self {
        Self { is_below_lost_node: true, ..Self::default() }
    }

    /// These attributes, overridden by those of `node`, whose resources are moved out of it.
    pub fn with(&self, document: &Document, node: &mut Dictionary) -> Result<Self> {
        const KEYS: [&[u8]; 4] = [b"MediaBox", b"CropBox", b"Rotate", b"Annots"];
        let has_garbled_key = node.iter().any(|(name, _)| KEYS.iter().any(|key| is_garbled(name, key)));
        let mut loss =
            has_garbled_key.then(|| corrupt("the page's dictionary is damaged")).or_else(|| self.loss.clone());
        let mut note = |error: Error| match error.code() {
            ErrorCode::CorruptPdf => Ok(_ = loss.insert(error)),
            _ => Err(error),
        };
        let rotation = document.number(node, b"Rotate").or_else(|error| note(error).map(|()| None))?;
        let mut rect = |key: &[u8]| -> Result<Option<Rect>> {
            let corners = document.numbers(node, key).or_else(|error| note(error).map(|()| None))?;
            let rect = corners.map(|corners: [f64; 4]| corners.map(|value| value as f32));
            let rect = rect.filter(|corners| corners.iter().all(|value| value.abs() < 1e9));
            let rect = rect.map(|[x0, y0, x1, y1]| Matrix::IDENTITY.bounds(Rect::new(x0, y0, x1, y1)));
            Ok(rect.filter(|rect| rect.area() > 0.0))
        };
        let quarter_turns = |degrees: f64| (degrees / 90.0).round().rem_euclid(4.0) as u16 % 4;
        Ok(Self {
            media_box: rect(b"MediaBox")?.or(self.media_box),
            crop_box: rect(b"CropBox")?.or(self.crop_box),
            rotation: rotation.map_or(self.rotation, |degrees| 90 * quarter_turns(degrees)),
            loss,
            is_below_lost_node: self.is_below_lost_node,
            resources: match node.get(b"Resources") {
                None | Some(Object::Null) => self.resources.clone(),
                Some(_) => node.remove(b"Resources").map(Arc::new),
            },
        })
    }

    pub fn page(&self, document: &Document, mut dict: Dictionary) -> Result<PageObject> {
        let Self { resources, media_box, crop_box, rotation, loss, is_below_lost_node } =
            self.with(document, &mut dict)?;
        let is_size_lost = is_below_lost_node && media_box.or(crop_box).is_none();
        let loss = loss.or_else(|| is_size_lost.then(|| corrupt("the page's size is missing")));
        let cropped = crop_box.map(|crop| crop.intersection(media_box.unwrap_or(crop)));
        let crop_box = cropped.filter(|rect| rect.area() > 0.0).or(media_box).unwrap_or(US_LETTER);
        Ok(PageObject { dict: Arc::new(Object::Dictionary(dict)), resources, crop_box, rotation, loss })
    }
}
