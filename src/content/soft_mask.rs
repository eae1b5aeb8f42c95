//! The text in soft masks. Like text that clips, it is seen wherever something is painted through it.

use super::canvas::Presence;
use super::color::{BLACK, look_alike};
use super::interpreter::Interpreter;
use super::resources::SoftMask;
use super::state::State;
use crate::Result;

impl Interpreter<'_> {
    /// Records the text of a mask that has just been set, and nothing else of it.
    pub fn read_soft_mask(&mut self, mask: &SoftMask) -> Result<()> {
        let ctm = self.state.ctm;
        if self.is_off || mask.form.is_only_graphics() || mask.place.replace(Some(ctm)) == Some(ctm) {
            return Ok(());
        }
        let start = self.canvas.checkpoint();
        // Some producers set a mask between a path and its painting.
        let path = std::mem::take(&mut self.workspace.path);
        let outcome = self.paint_in(State::new(ctm, self.canvas.page), &mask.form);
        self.workspace.path = path;
        let is_bare = self.canvas.areas.len() == start.areas;
        self.canvas.forget_graphics_since(start);
        for span in &mut self.canvas.spans[start.spans..] {
            let is_black = span.paint.color.is_some_and(|color| look_alike(color, BLACK));
            let lets_through =
                span.paint.presence == Presence::Painted && !(is_black && is_bare && mask.black_is_closed);
            span.paint.presence = if lets_through { Presence::Unpainted } else { Presence::Absent };
            (span.paint.is_stencil, span.paint.order) = (true, start.areas as u32);
        }
        outcome
    }
}
