//! Runs a page's operators, and keeps the glyphs, rules and image boxes that a reader would see.
//!
//! The `Interpreter` records everything that is painted, in order, on a `Canvas`. Only when the page is complete
//! can `visibility` tell what shows, and turn that record into [`Marks`].

mod actual_text;
mod annotation;
mod boxes;
mod buffer;
mod canvas;
mod checkbox;
mod color;
mod color_space;
mod effects;
mod field;
mod image;
mod inline_image;
mod interpreter;
mod layers;
mod links;
mod lookup;
mod marked;
mod marks;
mod markup;
mod operands;
mod overlap;
mod parameters;
mod path;
mod pattern;
mod pen;
mod pieces;
mod resources;
mod scan;
mod shapes;
mod soft_mask;
mod state;
mod text;
mod tint;
mod transcript;
mod typeset;
mod unmapped;
mod visibility;
mod xobject;

use std::mem;
use std::sync::OnceLock;

use lopdf::Dictionary;

pub use links::Link;
pub use marks::{Fill, Glyph, Marks, Origin, Run, Style};

use self::canvas::Canvas;
use self::interpreter::{Interpreter, Workspace};
use self::layers::Layers;
use crate::budget::Allowance;
use crate::font::Fonts;
use crate::geometry::{Matrix, Rect};
use crate::pdf::{Document, PageObject, Resolved};
use crate::{Error, ErrorCode, Result};

/// Reads the pages of one document, from any thread, and keeps what they share: fonts, layers, form defaults.
pub struct PageReader<'d> {
    document: &'d Document,
    fonts: Fonts,
    layers: OnceLock<Result<Layers>>,
}

/// The buffers that one thread reuses from page to page.
#[derive(Default)]
pub struct Scratch {
    /// The page that was read last.
    pub marks: Marks,
    content: Vec<u8>,
    canvas: Canvas,
    workspace: Workspace,
    index: overlap::Index,
}

/// What a caller should know about a page besides its marks.
#[derive(Debug, Default)]
pub struct Findings {
    /// The page is a scan, or its text is drawn as outlines.
    pub needs_ocr: bool,
    /// Its text is someone's OCR of a scan.
    pub ocr_layer: bool,
    /// The share of its visible glyphs, from 0 to 1, that have no known text and are U+FFFD.
    pub unmapped_share: f32,
    /// Text other than spaces was left out as hidden.
    pub hidden_text: bool,
    /// The first damage that was met, and any limit that cut the page short.
    pub faults: Vec<Error>,
}

impl Findings {
    /// How much of the page is unmapped, if any is. The steps are few, so that like pages share one warning.
    pub fn unmapped_extent(&self) -> Option<&'static str> {
        Some(match self.unmapped_share {
            0.5.. => "50% or more of the page's text",
            0.1.. => "10% to 50% of the page's text",
            0.01.. => "1% to 10% of the page's text",
            0.0 => return None,
            _ => "under 1% of the page's text",
        })
    }

    /// Notes a fault that costs only part of the page, and passes on any other.
    fn tolerate<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.is_local_to_page() => {
                self.note(error);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    #[cold]
    fn note(&mut self, fault: Error) {
        if self.faults.iter().all(|known| known.code() != fault.code()) {
            self.faults.push(fault);
        }
    }
}

impl<'d> PageReader<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self { document, fonts: Fonts::default(), layers: OnceLock::new() }
    }

    /// Replaces `scratch.marks` with those of `page`. Damage costs only the part that is damaged, and is among
    /// the findings; an error is one that ends the whole document.
    pub fn read(&self, page: &PageObject, scratch: &mut Scratch, allowance: &Allowance) -> Result<Findings> {
        let Scratch { marks, content, canvas, workspace, index } = scratch;
        let (to_page, bounds) = self.page_space(page)?;
        marks.reset(bounds.x1, bounds.y1);
        canvas.reset(bounds, mem::take(&mut marks.glyphs));

        let mut interpreter = Interpreter::new(self, page, to_page, canvas, workspace, allowance);
        let outcome = interpreter.run_page(page, content);
        let mut findings = interpreter.findings;
        findings.tolerate(outcome)?;
        page.loss.iter().for_each(|loss| findings.note(loss.clone()));

        let outcome = visibility::sort_out(canvas, index, marks, &mut findings, allowance);
        marks.glyphs = mem::take(&mut canvas.glyphs);
        mem::swap(&mut marks.parts, &mut canvas.parts);
        findings.tolerate(outcome)?;
        Ok(findings)
    }

    /// Whether `owner`, a layer or a membership dictionary, is off.
    fn hides(&self, owner: &Resolved) -> Result<bool> {
        let layers = match self.layers.get() {
            Some(layers) => layers,
            None => match Layers::read(self.document) {
                Err(error) if error.code() != ErrorCode::CorruptPdf => return Err(error),
                layers => self.layers.get_or_init(|| layers),
            },
        };
        layers.as_ref().map_err(Error::clone)?.hides(self.document, owner)
    }

    /// Whether the form, image or annotation `dict` lies on a layer that is off.
    fn hides_owner_of(&self, dict: &Dictionary) -> Result<bool> {
        self.document.get(dict, b"OC")?.map_or(Ok(false), |owner| self.hides(&owner))
    }

    /// The transform from user space to page space, and the page's box there.
    fn page_space(&self, page: &PageObject) -> Result<(Matrix, Rect)> {
        let unit = match page.dict.as_dict().map(|dict| self.document.number(dict, b"UserUnit")) {
            Ok(Ok(Some(unit))) if (0.001..=75_000.0).contains(&unit) => unit,
            Ok(Err(error)) if !error.is_local_to_page() => return Err(error),
            _ => 1.0,
        };
        let turn = Matrix::new(match page.rotation {
            90 => [0.0, unit, unit, 0.0, 0.0, 0.0],
            180 => [-unit, 0.0, 0.0, unit, 0.0, 0.0],
            270 => [0.0, -unit, -unit, 0.0, 0.0, 0.0],
            _ => [unit, 0.0, 0.0, -unit, 0.0, 0.0],
        });
        let turned = turn.bounds(page.crop_box);
        let side = |length: f32| if length > 0.0 { length.min(canvas::FARTHEST) } else { 0.0 };
        let to_page = Matrix { e: (-turned.x0).into(), f: (-turned.y0).into(), ..turn };
        Ok((to_page, Rect::new(0.0, 0.0, side(turned.width()), side(turned.height()))))
    }
}
