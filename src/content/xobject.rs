//! Forms and images.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use lopdf::Object;

use super::canvas::AreaKind;
use super::interpreter::Interpreter;
use super::resources::{Resources, ScopeId, has_name};
use super::state::{keeps_upright, rectangle};
use crate::geometry::{Matrix, Rect};
use crate::pdf::Resolved;
use crate::{Error, ErrorCode, Result, limits};

pub(super) enum XObject {
    Image,
    Form(Form),
}

pub(super) struct Form {
    content: Vec<u8>,
    /// Why `content` is not whole, if it is not.
    fault: Option<Error>,
    pub matrix: Matrix,
    pub bounds: Option<Rect>,
    scope: ScopeId,
    is_group: bool,
    is_running: Cell<bool>,
}

impl Resources<'_> {
    pub fn load_xobject(&mut self, object: &Resolved) -> Result<Rc<XObject>> {
        let document = self.document();
        let (Resolved::Indirect(id, holder), Object::Stream(stream)) = (object, &**object) else {
            return Err(ErrorCode::CorruptPdf.because("a form or image is not a stream"));
        };
        if let Some(known) = self.xobjects.get(id) {
            return Ok(known.clone());
        }
        let dict = &stream.dict;
        let xobject = if has_name(document, dict, b"Subtype", b"Image")? {
            XObject::Image
        } else {
            let mut content = Vec::new();
            let fault = match has_name(document, dict, b"Subtype", b"PS")? {
                true => None,
                false => document.decode(object, &mut content, self.allowance()).err(),
            };
            if let Some(error) = fault.as_ref().filter(|error| !error.is_local_to_page()) {
                return Err(error.clone());
            }
            XObject::Form(Form {
                content,
                fault,
                matrix: document.numbers(dict, b"Matrix")?.map_or(Matrix::IDENTITY, Matrix::new),
                bounds: document.numbers(dict, b"BBox")?.map(rectangle),
                scope: self.add_scope(holder.clone())?,
                is_group: dict.has(b"Group"),
                is_running: Cell::new(false),
            })
        };
        Ok(self.xobjects.entry(*id).or_insert(Rc::new(xobject)).clone())
    }
}

impl Interpreter<'_> {
    pub fn paint_xobject(&mut self, name: &[u8]) -> Result<()> {
        let xobject = self.resources.xobject(name);
        match self.findings.tolerate(xobject)?.flatten().as_deref() {
            Some(XObject::Image) => self.paint_image(),
            Some(XObject::Form(form)) => self.run_form(form),
            None => {
                self.damaged("a form or image is missing");
                Ok(())
            }
        }
    }

    /// Paints an image, which fills the unit square of user space.
    pub fn paint_image(&mut self) -> Result<()> {
        let rect = self.state.ctm.bounds(Rect::new(0.0, 0.0, 1.0, 1.0));
        self.paint_box(rect, AreaKind::Image, self.state.fill.unknown(), false)
    }

    pub fn run_form(&mut self, form: &Form) -> Result<()> {
        self.form_calls += 1;
        limits::FORM_CALLS.check(self.form_calls)?;
        // A form that calls itself would reach the limit, and show nothing new on the way.
        if form.is_running.get() || self.resources.depth() >= limits::FORM_DEPTH.max {
            self.findings.note(limits::FORM_DEPTH.exceeded());
            return Ok(());
        }
        if let Some(fault) = &form.fault {
            self.findings.note(fault.clone());
        }
        let (state, cursor) = (self.state, self.cursor);
        let state_floor = mem::replace(&mut self.state_floor, self.workspace.saved_states.len());
        self.state.ctm = form.matrix.then(state.ctm);
        if let Some(bounds) = form.bounds {
            self.state.clip.narrow(self.state.ctm.bounds(bounds), keeps_upright(self.state.ctm));
        }
        if form.is_group {
            self.state.begin_group();
        }
        self.workspace.path.clear();
        self.resources.enter(form.scope);
        form.is_running.set(true);

        let outcome = self.run(&form.content);

        form.is_running.set(false);
        self.resources.leave();
        self.workspace.path.clear();
        self.workspace.saved_states.truncate(self.state_floor);
        (self.state, self.cursor, self.state_floor) = (state, cursor, state_floor);
        outcome
    }
}
