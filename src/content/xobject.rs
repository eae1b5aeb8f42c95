//! Forms and images.

use std::cell::Cell;
use std::mem;
use std::rc::Rc;

use lopdf::{Dictionary, Object};

use super::canvas::AreaKind;
use super::interpreter::Interpreter;
use super::lookup::{get_in, has_name, rectangle};
use super::marks::Origin;
use super::resources::{Resources, ScopeId};
use super::state::keeps_upright;
use crate::geometry::{Matrix, Rect};
use crate::pdf::{Document, Resolved};
use crate::{Error, ErrorCode, Result, limits};

const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
/// An image with fewer pixels to the inch, in either direction, is a wash of colour that no text could be read from.
const LEGIBLE_RESOLUTION: f64 = 12.0;

pub(super) struct XObject {
    kind: Kind,
    is_off: bool,
}

enum Kind {
    Image(Image),
    Form(Form),
}

#[derive(Clone, Copy)]
pub(super) struct Image {
    /// Its width and height.
    pub pixels: (f64, f64),
    pub is_bilevel: bool,
    pub is_masked: bool,
}

struct Form {
    content: Vec<u8>,
    /// Why `content` is not whole, if it is not.
    fault: Option<Error>,
    matrix: Matrix,
    bounds: Option<Rect>,
    scope: ScopeId,
    is_group: bool,
    is_watermark: bool,
    is_running: Cell<bool>,
}

impl XObject {
    /// The box that it takes up in the user space of its caller.
    pub fn bounds(&self) -> Rect {
        match &self.kind {
            Kind::Image(_) => UNIT_SQUARE,
            Kind::Form(form) => form.matrix.bounds(form.bounds.unwrap_or_default()),
        }
    }
}

impl Image {
    fn read(document: &Document, dict: &Dictionary) -> Result<Self> {
        let number = |key: &[u8]| Ok::<_, Error>(document.number(dict, key)?.unwrap_or(0.0));
        let is_stencil = document.get(dict, b"ImageMask")?.is_some_and(|flag| flag.as_bool().unwrap_or(false));
        Ok(Self {
            pixels: (number(b"Width")?, number(b"Height")?),
            is_bilevel: is_stencil || number(b"BitsPerComponent")? == 1.0,
            is_masked: is_stencil || dict.has(b"SMask") || dict.has(b"Mask"),
        })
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
        let kind = if has_name(document, dict, b"Subtype", b"Image")? {
            Kind::Image(Image::read(document, dict)?)
        } else {
            let mut content = Vec::new();
            let fault = match has_name(document, dict, b"Subtype", b"PS")? {
                true => None,
                false => document.decode(object, &mut content, self.allowance).err(),
            };
            if let Some(error) = fault.as_ref().filter(|error| !error.is_local_to_page()) {
                return Err(error.clone());
            }
            Kind::Form(Form {
                content,
                fault,
                matrix: document.numbers(dict, b"Matrix")?.map_or(Matrix::IDENTITY, Matrix::new),
                bounds: document.numbers(dict, b"BBox")?.map(rectangle),
                scope: self.add_scope(holder.clone())?,
                is_group: dict.has(b"Group"),
                is_watermark: is_acrobat_watermark(document, dict)?,
                is_running: Cell::new(false),
            })
        };
        let xobject = Rc::new(XObject { kind, is_off: self.reader.hides_owner_of(dict)? });
        Ok(self.xobjects.entry(*id).or_insert(xobject).clone())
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
        let (was_off, origin) = (self.is_off, self.origin);
        self.is_off |= xobject.is_off;
        let outcome = match &xobject.kind {
            Kind::Image(image) => self.paint_image(*image),
            Kind::Form(form) => self.run_form(form),
        };
        (self.is_off, self.origin) = (was_off, origin);
        outcome
    }

    /// Paints an image, which fills the unit square of user space.
    pub fn paint_image(&mut self, image: Image) -> Result<()> {
        let state = &self.state;
        let Matrix { a, b, c, d, .. } = state.ctm;
        let rect = state.ctm.bounds(UNIT_SQUARE);
        let resolution = 72.0 * (image.pixels.0 / a.hypot(b)).min(image.pixels.1 / c.hypot(d));
        let shown = rect.intersection(state.clip.bounds);
        if resolution >= LEGIBLE_RESOLUTION && !self.is_off && self.origin != Origin::Watermark {
            self.canvas.coverage.add_image(shown, image.is_bilevel);
        }
        let is_opaque = !image.is_masked && !state.effects.any() && state.alpha(state.fill) >= 1.0;
        self.paint_box(rect, AreaKind::Image { is_opaque }, state.fill.unknown(), false)
    }

    fn run_form(&mut self, form: &Form) -> Result<()> {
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
        let (state, cursor, sequences) = (self.state, self.cursor, mem::take(&mut self.sequences));
        let state_floor = mem::replace(&mut self.state_floor, self.workspace.saved_states.len());
        self.state.ctm = form.matrix.then(state.ctm);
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

        let outcome = self.run(&form.content);

        form.is_running.set(false);
        self.resources.leave();
        self.workspace.path.clear();
        self.workspace.saved_states.truncate(self.state_floor);
        (self.state, self.cursor, self.sequences, self.state_floor) = (state, cursor, sequences, state_floor);
        outcome
    }
}
