//! Reads forms, and the images that are called as forms are.

use std::cell::Cell;
use std::rc::Rc;

use super::image::{Image, UNIT_SQUARE};
use super::{PageResources, ScopeId};
use crate::content::lookup::{get_in, has_name, rectangle};
use crate::geometry::{Matrix, Rect};
use crate::pdf::{Dictionary, Document, Object, Resolved};
use crate::{Error, ErrorCode, Result};

/// A form is decoded at each call if it takes more bytes than this in the file,
const LONGEST_HELD: f64 = (2 << 20) as f64;
/// or if the page holds this many for its other forms.
const MOST_HELD: usize = 16 << 20;

pub(in crate::content) struct XObject {
    pub kind: XObjectKind,
    pub is_off: bool,
    /// What could not be read of it, if anything.
    pub fault: Option<Error>,
}

pub(in crate::content) enum XObjectKind {
    Image(Image),
    Form(Form),
}

pub(in crate::content) struct Form {
    pub content: FormContent,
    pub matrix: Matrix,
    pub bounds: Option<Rect>,
    pub scope: ScopeId,
    pub is_group: bool,
    pub is_watermark: bool,
    pub is_running: Cell<bool>,
    /// Whether it has run, and shown no text.
    pub is_only_graphics: Cell<bool>,
}

pub(in crate::content) enum FormContent {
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
            XObjectKind::Image(_) => None,
            XObjectKind::Form(form) => Some((form.matrix, form.bounds.unwrap_or_default())),
        }
    }

    /// Whether it is known to show no text.
    pub fn is_only_graphics(&self) -> bool {
        match &self.kind {
            XObjectKind::Image(_) => true,
            XObjectKind::Form(form) => form.is_only_graphics.get(),
        }
    }
}

impl PageResources<'_> {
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
            XObjectKind::Image(Image::read(document, object, dict, self.allowance)?)
        } else {
            let is_long = matches!(document.number(dict, b"Length"), Ok(Some(LONGEST_HELD..)));
            let content = if has_name(document, dict, b"Subtype", b"PS")? {
                FormContent::Held(Vec::new())
            } else if is_long || self.held_bytes > MOST_HELD {
                FormContent::InFile(Resolved::Indirect(*id, holder.clone()))
            } else {
                let mut content = Vec::new();
                outcome = document.decode_syntax(object, &mut content, self.allowance).and(outcome);
                self.held_bytes += content.capacity();
                FormContent::Held(content)
            };
            XObjectKind::Form(Form {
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
        (may_have_text && object.as_stream().is_some()).then(|| self.load_xobject(object)).transpose()
    }
}

fn is_acrobat_watermark(document: &Document, form: &Dictionary) -> Result<bool> {
    let pieces = document.get(form, b"PieceInfo")?;
    let piece = get_in(document, pieces.as_ref(), b"ADBE_CompoundType")?;
    piece.as_ref().and_then(Resolved::dict).map_or(Ok(false), |dict| has_name(document, dict, b"Private", b"Watermark"))
}
