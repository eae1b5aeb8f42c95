//! Graphics state parameter dictionaries, which `gs` applies.

use super::effects::Blend;
use super::interpreter::Interpreter;
use super::state::State;
use crate::Result;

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
