//! Forms, and the images that are called as forms are.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use lopdf::{Dictionary, Object};

use super::image::{Image, UNIT_SQUARE};
use super::interpreter::Interpreter;
use super::lookup::{get_in, has_name, rectangle};
use super::marks::Origin;
use super::resources::{Resources, ScopeId};
use super::state::{State, keeps_upright};
use crate::geometry::{Matrix, Rect};
use crate::pdf::{Document, Resolved};
use crate::{Error, ErrorCode, Result, limits};

/// A form is decoded at each call if it takes more bytes than this in the file,
const LONGEST_HELD: f64 = (2 << 20) as f64;
/// or if the page holds this many for its other forms.
const MOST_HELD: usize = 16 << 20;

pub(super) struct XObject {
    kind: Kind,
    is_off: bool,
    /// What could not be read of it, if anything.
    fault: Option<Error>,
}

enum Kind {
    Image(Image),
    Form(Form),
}

struct Form {
    content: Content,
    matrix: Matrix,
    bounds: Option<Rect>,
    scope: ScopeId,
    is_group: bool,
    is_watermark: bool,
    is_running: Cell<bool>,
    /// Whether it has run, and shown no text.
    is_only_graphics: Cell<bool>,
}

enum Content {
    Held(Vec<u8>),
    InFile(Resolved<'static>),
}

impl XObject {
    /// The box that it takes up in the user space of its caller.
    pub fn bounds(&self) -> Rect {
        self.own_space().map_or(UNIT_SQUARE, |(matrix, bounds)| matrix.bounds(bounds))
    }

    /// A form's matrix, and its box in its own space.
    pub fn own_space(&self) -> Option<(Matrix, Rect)> {
        match &self.kind {
            Kind::Image(_) => None,
            Kind::Form(form) => Some((form.matrix, form.bounds.unwrap_or_default())),
        }
    }

    /// Whether it is known to show no text.
    pub fn is_only_graphics(&self) -> bool {
        match &self.kind {
            Kind::Image(_) => true,
            Kind::Form(form) => form.is_only_graphics.get(),
        }
    }
}

impl Resources<'_> {
    pub fn load_xobject(&mut self, object: &Resolved) -> Result<Rc<XObject>> {
        let document = self.reader.document;
        let (Resolved::Indirect(id, holder), Object::Stream(stream)) = (object, &**object) else {
            return Err(ErrorCode::CorruptPdf.because("a form or image is not a stream"));
        };
        if let Some(known) = self.xobjects.get(id) {
            return Ok(known.clone());
        }
        let dict = &stream.dict;
        let is_off = self.reader.hides_owner_of(dict);
        let mut outcome = is_off.clone().map(drop);
        let kind = if has_name(document, dict, b"Subtype", b"Image")? {
            Kind::Image(Image::read(document, object, dict, self.allowance)?)
        } else {
            let is_long = matches!(document.number(dict, b"Length"), Ok(Some(LONGEST_HELD..)));
            let content = if has_name(document, dict, b"Subtype", b"PS")? {
                Content::Held(Vec::new())
            } else if is_long || self.held_bytes > MOST_HELD {
                Content::InFile(Resolved::Indirect(*id, holder.clone()))
            } else {
                let mut content = Vec::new();
                outcome = document.decode_syntax(object, &mut content, self.allowance).and(outcome);
                self.held_bytes += content.capacity();
                Content::Held(content)
            };
            Kind::Form(Form {
                content,
                matrix: document.numbers(dict, b"Matrix")?.map_or(Matrix::IDENTITY, Matrix::new),
                bounds: document.numbers(dict, b"BBox")?.map(rectangle),
                scope: self.add_scope(holder.clone())?,
                is_group: dict.has(b"Group"),
                is_watermark: is_acrobat_watermark(document, dict)?,
                is_running: Cell::new(false),
                is_only_graphics: Cell::new(false),
            })
        };
        let fault = match outcome {
            Err(error) if !error.is_local_to_page() => return Err(error),
            outcome => outcome.err(),
        };
        let xobject = Rc::new(XObject { kind, is_off: is_off == Ok(true), fault });
        Ok(self.xobjects.entry(*id).or_insert(xobject).clone())
    }

    /// The form of a mask or a pattern, unless its resources show that it has no text, as those of nearly all do.
    pub fn load_if_lettered(&mut self, object: &Resolved) -> Result<Option<Rc<XObject>>> {
        const XOBJECTS_LOOKED_AT: usize = 8;
        let document = self.reader.document;
        let resources = get_in(document, Some(object), b"Resources")?;
        let fonts = get_in(document, resources.as_ref(), b"Font")?;
        let mut may_have_text =
            resources.is_none() || fonts.as_ref().and_then(Resolved::dict).is_some_and(|all| !all.is_empty());
        let xobjects = get_in(document, resources.as_ref(), b"XObject")?;
        for (number, (_, xobject)) in xobjects.as_ref().and_then(Resolved::dict).into_iter().flatten().enumerate() {
            may_have_text = may_have_text
                || number == XOBJECTS_LOOKED_AT
                || document.resolve(xobject)?.dict().is_some_and(|dict| dict.has(b"BBox"));
        }
        (may_have_text && object.as_stream().is_ok()).then(|| self.load_xobject(object)).transpose()
    }
}

fn is_acrobat_watermark(document: &Document, form: &Dictionary) -> Result<bool> {
    let pieces = document.get(form, b"PieceInfo")?;
    let piece = get_in(document, pieces.as_ref(), b"ADBE_CompoundType")?;
    piece.as_ref().and_then(Resolved::dict).map_or(Ok(false), |dict| has_name(document, dict, b"Private", b"Watermark"))
}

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
            Kind::Image(image) => self.paint_image(*image),
            Kind::Form(form) => self.run_form(form),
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

    fn run_content(&mut self, content: &Content) -> Result<()> {
        match content {
            Content::Held(content) => self.run(content),
            Content::InFile(stream) => {
                let mut rest = Vec::new();
                let outcome = self.decode_content(stream, &mut rest).and_then(|()| self.run(&rest));
                self.allowance.give_back(rest.capacity());
                outcome
            }
        }
    }
}
