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
mod coverage;
mod effects;
mod field;
mod findings;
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
mod reader;
mod resources;
mod scan;
mod seams;
mod shapes;
mod soft_mask;
mod state;
mod stroke;
mod text;
mod transcript;
mod typeset;
mod unmapped;
mod visibility;
mod xobject;

use std::mem;

pub use findings::{Findings, Link};
pub use marks::{Fill, Glyph, Marks, Origin, Run, Style};
pub use reader::PageReader;

use self::canvas::Canvas;
use self::interpreter::{Interpreter, InterpreterBuffers};
use crate::Result;
use crate::budget::Allowance;
use crate::pdf::PageObject;

/// The buffers that one thread reuses from page to page.
#[derive(Default)]
pub struct Scratch {
    /// The page that was read last.
    pub marks: Marks,
    content: Vec<u8>,
    canvas: Canvas,
    workspace: InterpreterBuffers,
    index: overlap::Index,
}

impl PageReader<'_> {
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
}
