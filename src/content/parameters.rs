//! Graphics state parameter dictionaries, which `gs` applies.

use std::rc::Rc;

use super::effects::Blend;
use super::interpreter::Interpreter;
use super::resources::{FontId, Resources};
use super::soft_mask::SoftMask;
use super::state::State;
use crate::pdf::{Resolved, one_or_many};
use crate::{Error, Result};

/// The entries that bear on what a reader sees.
#[derive(Clone, Default)]
pub(super) struct Parameters {
    fill_alpha: Option<f32>,
    stroke_alpha: Option<f32>,
    line_width: Option<f32>,
    has_caps: Option<bool>,
    is_dashed: Option<bool>,
    blend: Option<Blend>,
    soft_mask: Option<bool>,
    /// The soft mask, if it may have text.
    lettered_mask: Option<Rc<SoftMask>>,
    overprints: Option<bool>,
    font: Option<(FontId, f64)>,
}

impl Interpreter<'_> {
    /// Runs `gs`.
    pub fn set_parameters(&mut self, name: &[u8]) -> Result<()> {
        let State { fill, stroke, line, effects, text, .. } = &mut self.state;
        let Some(new) = self.findings.tolerate(self.resources.parameters(name))?.flatten() else {
            // Unknown parameters might be any effect.
            effects.blend = Blend::Unpredictable;
            return Ok(());
        };
        fill.alpha = new.fill_alpha.unwrap_or(fill.alpha);
        stroke.alpha = new.stroke_alpha.unwrap_or(stroke.alpha);
        line.width = new.line_width.unwrap_or(line.width);
        line.has_caps = new.has_caps.unwrap_or(line.has_caps);
        line.is_dashed = new.is_dashed.unwrap_or(line.is_dashed);
        effects.blend = new.blend.unwrap_or(effects.blend);
        effects.soft_mask = new.soft_mask.unwrap_or(effects.soft_mask);
        effects.overprints = new.overprints.unwrap_or(effects.overprints);
        if let Some((font, size)) = new.font {
            (text.font, text.size) = (Some(font), size);
        }
        new.lettered_mask.map_or(Ok(()), |mask| self.read_soft_mask(&mask))
    }
}

impl Resources<'_> {
    pub fn load_parameters(&mut self, object: &Resolved) -> Result<Parameters> {
        let document = self.reader.document;
        let mut parameters = Parameters::default();
        for (key, value) in object.dict().into_iter().flatten() {
            let number = || Ok::<_, Error>(document.resolve(value)?.as_float().ok());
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
                    parameters.soft_mask = Some(!mask.as_name().is_ok_and(|name| name == b"None"));
                    parameters.lettered_mask = self.load_soft_mask(&mask)?.map(Rc::new);
                }
                b"op" => parameters.overprints = value.as_bool().ok(),
                b"OP" => parameters.overprints = parameters.overprints.or(value.as_bool().ok()),
                b"Font" => {
                    if let Ok([font, size]) = document.resolve(value)?.as_array().map(Vec::as_slice) {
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
