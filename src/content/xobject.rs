//! Paints forms, and the images that are called as forms are.

use std::mem;

use super::interpreter::Interpreter;
use super::marks::Origin;
use super::resources::{Form, FormContent, XObject, XObjectKind};
use super::state::{State, keeps_upright};
use crate::{Result, limits};

impl Interpreter<'_> {
    /// Runs `Do`.
    pub fn paint_xobject(&mut self, name: &[u8]) -> Result<()> {
        let xobject = self.resources.xobject(name);
        match self.findings.tolerate(xobject)?.flatten() {
            Some(xobject) => self.paint(&xobject),
            None => {
                self.damaged("a form or image is missing");
                Ok(())
            }
        }
    }

    pub fn paint(&mut self, xobject: &XObject) -> Result<()> {
        if let Some(fault) = &xobject.fault {
            self.findings.note(fault.clone());
        }
        let (was_off, origin) = (self.is_off, self.origin);
        self.is_off |= xobject.is_off;
        let outcome = match &xobject.kind {
            XObjectKind::Image(image) => self.paint_image(*image),
            XObjectKind::Form(form) => self.run_form(form),
        };
        (self.is_off, self.origin) = (was_off, origin);
        outcome
    }

    /// Paints `xobject` in `state`, and leaves the current one as it was.
    pub fn paint_in(&mut self, state: State, xobject: &XObject) -> Result<()> {
        let before = mem::replace(&mut self.state, state);
        let outcome = self.paint(xobject);
        self.state = before;
        outcome
    }

    fn run_form(&mut self, form: &Form) -> Result<()> {
        // The symbols of a map may use up half the calls. The rest are kept for its labels.
        if form.is_only_graphics.get() && self.form_calls >= limits::FORM_CALLS.max / 2 {
            self.canvas.is_approximate = true;
            return Ok(());
        }
        self.form_calls += 1;
        limits::FORM_CALLS.check(self.form_calls)?;
        // A form that calls itself would reach the limit, and show nothing new on the way.
        if form.is_running.get() || self.resources.depth() >= limits::FORM_DEPTH.max {
            self.findings.note(limits::FORM_DEPTH.exceeded());
            return Ok(());
        }
        let (state, cursor, sequences) = (self.state, self.cursor, mem::take(&mut self.sequences));
        let state_floor = mem::replace(&mut self.state_floor, self.workspace.saved_states.len());
        self.state.ctm = form.matrix.then(state.ctm);
        let stream_ctm = mem::replace(&mut self.stream_ctm, self.state.ctm);
        if let Some(bounds) = form.bounds {
            self.state.clip.narrow(self.state.ctm.bounds(bounds), keeps_upright(self.state.ctm));
        }
        if form.is_group {
            self.state.begin_group();
        }
        if form.is_watermark {
            self.origin = Origin::Watermark;
        }
        self.workspace.path.clear();
        self.resources.enter(form.scope);
        form.is_running.set(true);
        let glyphs = self.canvas.glyphs.len();

        let outcome = self.run_content(&form.content);

        form.is_only_graphics.set(self.canvas.glyphs.len() == glyphs);
        form.is_running.set(false);
        self.resources.leave();
        self.workspace.path.clear();
        self.workspace.saved_states.truncate(self.state_floor);
        (self.state, self.cursor, self.sequences) = (state, cursor, sequences);
        (self.state_floor, self.stream_ctm) = (state_floor, stream_ctm);
        outcome
    }

    fn run_content(&mut self, content: &FormContent) -> Result<()> {
        match content {
            FormContent::Held(content) => self.run(content),
            FormContent::InFile(stream) => {
                let mut rest = Vec::new();
                let outcome = self.decode_content(stream, &mut rest).and_then(|()| self.run(&rest));
                self.allowance.give_back(rest.capacity());
                outcome
            }
        }
    }
}
