//! Reads graphics state parameter dictionaries.

use std::rc::Rc;

use super::soft_mask::SoftMask;
use super::{FontId, PageResources};
use crate::content::effects::Blend;
use crate::pdf::{Resolved, one_or_many};
use crate::{Error, Result};

/// The entries that bear on what a reader sees.
#[derive(Clone, Default)]
pub(in crate::content) struct Parameters {
    pub fill_alpha: Option<f32>,
    pub stroke_alpha: Option<f32>,
    pub line_width: Option<f32>,
    pub has_caps: Option<bool>,
    pub is_dashed: Option<bool>,
    pub blend: Option<Blend>,
    pub soft_mask: Option<bool>,
    /// The soft mask, if it may have text.
    pub lettered_mask: Option<Rc<SoftMask>>,
    pub overprints: Option<bool>,
    pub font: Option<(FontId, f64)>,
}

impl PageResources<'_> {
    pub fn load_parameters(&mut self, object: &Resolved) -> Result<Parameters> {
        let document = self.reader.document;
        let mut parameters = Parameters::default();
        for (key, value) in object.dict().into_iter().flatten() {
            let number = || Ok::<_, Error>(document.resolve(value)?.as_float());
            match key.as_slice() {
                b"ca" => parameters.fill_alpha = number()?,
                b"CA" => parameters.stroke_alpha = number()?,
                b"LW" => parameters.line_width = number()?.map(f32::abs),
                b"LC" => parameters.has_caps = number()?.map(|style| style != 0.0),
                b"D" => {
                    let pattern = document.resolve(value)?;
                    parameters.is_dashed = one_or_many(&pattern).first().map(|dashes| !one_or_many(dashes).is_empty());
                }
                b"BM" => parameters.blend = Some(Blend::of(&*document.resolve(value)?)),
                b"SMask" => {
                    let mask = document.resolve(value)?;
                    parameters.soft_mask = Some(mask.as_name() != Some(b"None"));
                    parameters.lettered_mask = self.load_soft_mask(&mask)?.map(Rc::new);
                }
                b"op" => parameters.overprints = value.as_bool(),
                b"OP" => parameters.overprints = parameters.overprints.or(value.as_bool()),
                b"Font" => {
                    if let Some([font, size]) = document.resolve(value)?.as_array() {
                        let size = document.resolve(size)?.as_float().unwrap_or(1.0);
                        parameters.font =
                            Some((self.load_font(font)?.unwrap_or_else(|| self.missing_font()), size.into()));
                    }
                }
                _ => {}
            }
        }
        Ok(parameters)
    }
}
