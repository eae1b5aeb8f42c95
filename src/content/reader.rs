//! What the pages of one document share.

use std::sync::OnceLock;

use super::canvas;
use super::layers::Layers;
use crate::font::Fonts;
use crate::geometry::{Matrix, Rect};
use crate::pdf::{Dictionary, Document, PageObject, Resolved};
use crate::{Error, ErrorCode, Result};

/// Reads the pages of one document, from any thread, and keeps what they share: fonts, layers, form defaults.
pub struct PageReader<'d> {
    pub(super) document: &'d Document,
    pub(super) fonts: Fonts,
    pub(super) wants_links: bool,
    layers: OnceLock<Result<Layers>>,
}

impl<'d> PageReader<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self { document, fonts: Fonts::default(), wants_links: false, layers: OnceLock::new() }
    }

    /// This reader, which also follows each link to its address if that is `wanted`.
    pub fn with_links(self, wanted: bool) -> Self {
        Self { wants_links: wanted, ..self }
    }

    /// Whether `owner`, a layer or a membership dictionary, is off.
    pub(super) fn hides(&self, owner: &Resolved) -> Result<bool> {
        let layers = match self.layers.get() {
            Some(layers) => layers,
            None => match Layers::read(self.document) {
                Err(error) if error.code() != ErrorCode::CorruptPdf => return Err(error),
                layers => self.layers.get_or_init(|| layers),
            },
        };
        layers.as_ref().map_err(Error::clone)?.hides(self.document, owner)
    }

    /// Whether the form, image or annotation `dict` lies on a layer that is off.
    pub(super) fn hides_owner_of(&self, dict: &Dictionary) -> Result<bool> {
        self.document.get(dict, b"OC")?.map_or(Ok(false), |owner| self.hides(&owner))
    }

    /// The transform from user space to page space, and the page's box there.
    pub(super) fn page_space(&self, page: &PageObject) -> Result<(Matrix, Rect)> {
        let unit = match page.dict.as_dict().map(|dict| self.document.number(dict, b"UserUnit")) {
            Some(Ok(Some(unit))) if (0.001..=75_000.0).contains(&unit) => unit,
            Some(Err(error)) if !error.is_local_to_page() => return Err(error),
            _ => 1.0,
        };
        let turn = Matrix::new(match page.rotation {
            90 => [0.0, unit, unit, 0.0, 0.0, 0.0],
            180 => [-unit, 0.0, 0.0, unit, 0.0, 0.0],
            270 => [0.0, -unit, -unit, 0.0, 0.0, 0.0],
            _ => [unit, 0.0, 0.0, -unit, 0.0, 0.0],
        });
        let turned = turn.bounds(page.crop_box);
        let side = |length: f32| if length > 0.0 { length.min(canvas::FARTHEST) } else { 0.0 };
        let to_page = Matrix { e: (-turned.x0).into(), f: (-turned.y0).into(), ..turn };
        Ok((to_page, Rect::new(0.0, 0.0, side(turned.width()), side(turned.height()))))
    }
}
