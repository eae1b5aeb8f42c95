//! The annotations that show text on the page, cover it or strike it out.

use super::effects::{Blend, Group};
use super::interpreter::Interpreter;
use super::lookup::{get_in, rectangle};
use super::marks::Origin;
use super::state::State;
use super::typeset::TextBox;
use crate::Result;
use crate::geometry::{Matrix, Rect};
use crate::pdf::{Dictionary, Resolved, items};

const HIDDEN: u32 = 1 << 1;
const NO_VIEW: u32 = 1 << 5;
/// An annotation takes about as long as so many operators.
const OPERATORS_PER_ANNOTATION: usize = 32;
/// The thickness of the line that strikes text out, in points.
const STRIKE_WIDTH: f32 = 0.6;

impl Interpreter<'_> {
    /// Paints the annotations of `page`, each from the state `initial`.
    pub fn paint_annotations(&mut self, page: &Dictionary, initial: State) -> Result<()> {
        let document = self.document;
        let annotations = self.findings.tolerate(document.get(page, b"Annots"))?.flatten();
        for annotation in items(annotations.as_deref()) {
            self.count_operators(OPERATORS_PER_ANNOTATION)?;
            let outcome = document.resolve(annotation).and_then(|annotation| match annotation.dict() {
                Some(dict) => self.paint_annotation(dict, initial),
                None => Ok(()),
            });
            self.findings.tolerate(outcome)?;
        }
        Ok(())
    }

    fn paint_annotation(&mut self, dict: &Dictionary, initial: State) -> Result<()> {
        let document = self.document;
        let subtype = document.get(dict, b"Subtype")?;
        let subtype = subtype.as_ref().and_then(|name| name.as_name()).unwrap_or_default();
        if subtype == b"Link" {
            self.note_link(dict, initial.ctm)?;
        }
        // A pop-up is a window of the viewer's, and a link rarely shows anything.
        if subtype == b"Popup" || subtype == b"Link" && !dict.has(b"AP") {
            return Ok(());
        }
        let Some(rect) = document.numbers(dict, b"Rect")?.map(rectangle) else { return Ok(()) };
        let flags = document.number(dict, b"F")?.unwrap_or(0.0) as u32;
        let is_on_hidden_layer = self.findings.tolerate(self.resources.reader.hides_owner_of(dict))? == Some(true);
        self.is_off = flags & (HIDDEN | NO_VIEW) != 0 || rect.area() == 0.0 || is_on_hidden_layer;
        self.origin = if subtype == b"Watermark" { Origin::Watermark } else { Origin::Annotation };
        self.state = initial;
        let alpha = document.number(dict, b"CA")?.unwrap_or(1.0) as f32;
        let blend = if subtype == b"Highlight" { Blend::Darkens } else { Blend::Normal };
        self.state.effects.group = Some(Group {
            blend: document.get(dict, b"BM")?.map_or(blend, |mode| Blend::of(&mode)),
            // Viewers differ on whether the alpha applies to an appearance, and an icon can be moved aside.
            has_gaps: alpha < 1.0 || matches!(subtype, b"Text" | b"FileAttachment" | b"Sound" | b"Caret"),
        });
        match subtype {
            b"Widget" => return self.paint_field(dict, rect),
            b"StrikeOut" => self.strike_out(dict, rect)?,
            _ => {}
        }
        if self.paint_appearance(dict, rect)? {
            return Ok(());
        }
        self.state.effects.group_alpha = alpha;
        match subtype {
            b"FreeText" => self.paint_typed_text(dict, rect),
            b"Stamp" => self.paint_stamp_name(dict, rect),
            _ => self.paint_markup(subtype, dict, rect),
        }
    }

    /// Runs the annotation's normal appearance, fitted to `rect`, and tells whether it has one.
    pub fn paint_appearance(&mut self, dict: &Dictionary, rect: Rect) -> Result<bool> {
        let document = self.document;
        let appearances = document.get(dict, b"AP")?;
        let Some(normal) = get_in(document, appearances.as_ref(), b"N")? else { return Ok(false) };
        let appearance = match (normal.as_dict(), document.get(dict, b"AS")?) {
            (Some(states), Some(state)) => document.get(states, state.as_name().unwrap_or_default())?,
            _ => Some(normal.clone()),
        };
        let Some(appearance) = appearance.filter(|stream| stream.as_stream().is_some()) else { return Ok(false) };
        let xobject = self.resources.load_xobject(&appearance)?;
        let from = xobject.bounds();
        let scale = |to: f32, from: f32| if from > 0.0 { f64::from(to / from) } else { 1.0 };
        let (a, d) = (scale(rect.width(), from.width()), scale(rect.height(), from.height()));
        let (e, f) = (f64::from(rect.x0) - a * f64::from(from.x0), f64::from(rect.y0) - d * f64::from(from.y0));
        let ctm = Matrix::new([a, 0.0, 0.0, d, e, f]).then(self.state.ctm);
        self.paint_in(State { ctm, ..self.state }, &xobject).map(|()| true)
    }

    fn paint_typed_text(&mut self, dict: &Dictionary, rect: Rect) -> Result<()> {
        let Some(contents) = self.document.get(dict, b"Contents")? else { return Ok(()) };
        let mut text_box = TextBox {
            rotation: self.document.number(dict, b"Rotate")?.unwrap_or(0.0),
            is_multiline: true,
            ..TextBox::new(rect, self.document.get(dict, b"DA")?.as_deref(), self.document.number(dict, b"Q")?)
        };
        // Rich text has colours of its own.
        text_box.color = text_box.color.filter(|_| !dict.has(b"RC") && !dict.has(b"DS"));
        self.paint_background(dict, b"C", rect)?;
        let text = self.text_of(&contents)?;
        self.typeset(&text, text_box)
    }

    /// Writes the name of a standard stamp, which viewers draw themselves: `NotApproved` as `NOT APPROVED`.
    fn paint_stamp_name(&mut self, dict: &Dictionary, rect: Rect) -> Result<()> {
        let name = self.document.get(dict, b"Name")?;
        let name = name.as_ref().and_then(|name| name.as_name()).unwrap_or_default();
        const STANDARD: &str = "APPROVED,AS IS,CONFIDENTIAL,DEPARTMENTAL,DRAFT,EXPERIMENTAL,EXPIRED,FINAL,FOR COMMENT,\
                                FOR PUBLIC RELEASE,NOT APPROVED,NOT FOR PUBLIC RELEASE,SOLD,TOP SECRET";
        match STANDARD.split(',').find(|words| words.replace(' ', "").as_bytes().eq_ignore_ascii_case(name)) {
            Some(words) => self.typeset(words, TextBox::centred(rect)),
            None => Ok(()),
        }
    }

    fn strike_out(&mut self, dict: &Dictionary, rect: Rect) -> Result<()> {
        if self.is_off {
            return Ok(());
        }
        let quads: Option<Resolved> = self.document.get(dict, b"QuadPoints")?;
        self.count_operators(items(quads.as_deref()).len())?;
        let (quads, _) = items(quads.as_deref()).as_chunks::<8>();
        let ctm = self.state.ctm;
        let whole = quads.is_empty().then(|| rect.corners().map(|corner| ctm.apply(corner.x.into(), corner.y.into())));
        let quads = quads.iter().map(|quad| {
            let number = |at: usize| f64::from(quad[at].as_float().unwrap_or(0.0));
            [0, 2, 4, 6].map(|at| ctm.apply(number(at), number(at + 1)))
        });
        for corners in quads.chain(whole) {
            let bounds = Rect::around(corners).intersection(self.canvas.page);
            let centre = bounds.center();
            // A quadrilateral's first two corners lie along the text.
            let line = match (corners[0].x - corners[1].x).abs() > (corners[0].y - corners[1].y).abs() {
                true => Rect { y0: centre.y - STRIKE_WIDTH / 2.0, y1: centre.y + STRIKE_WIDTH / 2.0, ..bounds },
                false => Rect { x0: centre.x - STRIKE_WIDTH / 2.0, x1: centre.x + STRIKE_WIDTH / 2.0, ..bounds },
            };
            if bounds.area() > 0.0 {
                self.canvas.add_rule(line, None, false, self.allowance)?;
            }
        }
        Ok(())
    }
}
