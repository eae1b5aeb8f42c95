//! Decides what a reader sees of all that was painted. Whatever is in doubt is seen.

use super::boxes::{CORE, LOOSE_REACH, REACH, extent, page_box};
use super::buffer::Buffer;
use super::canvas::{Area, AreaKind, Canvas, FARTHEST, Presence, Rule, Span, join};
use super::color::{PAPER, Rgb, is_pale, look_alike};
use super::findings::Findings;
use super::marks::{Fill, Glyph, Marks, Run};
use super::overlap::Index;
use super::seams::{self, CutGlyph};
use super::{scan, transcript, unmapped};
use crate::Result;
use crate::budget::Allowance;
use crate::geometry::Rect;

/// How far from a rule its surroundings begin, in points.
const BESIDE_RULE: f32 = 0.3;
/// How many glyphs are judged between two looks at the clock.
const CHECK_EVERY: usize = 256;

/// Fills `marks`, but for its glyphs, with what shows on `canvas`.
pub(super) fn sort_out(
    canvas: &mut Canvas,
    index: &mut Index,
    marks: &mut Marks,
    findings: &mut Findings,
    allowance: &Allowance,
) -> Result<()> {
    // One quick pass spares nearly every page a slower one.
    if !canvas.glyphs.iter().fold(true, |all, glyph| all & is_tame(glyph)) {
        banish_wild_glyphs(&mut canvas.glyphs);
    }
    index.reset(canvas, allowance)?;
    findings.ocr_layer = transcript::reveal(canvas, index, allowance)?;
    let mut judge = Judge::new(canvas, index, allowance);
    for (number, span) in canvas.spans.iter().enumerate() {
        judge.sort_span(number, span, marks)?;
    }
    for rule in canvas.rules.iter().filter(|rule| judge.shows_rule(rule)) {
        marks.rules.add(rule.rect, allowance)?;
    }
    for area in canvas.areas.iter().filter(|area| !area.is_annotation) {
        match area.kind {
            AreaKind::Fill => marks.fills.add(Fill { rect: area.rect, color: area.color }, allowance)?,
            AreaKind::Image { .. } => marks.images.add(area.rect, allowance)?,
            AreaKind::Drawing { .. } => marks.drawings.add(area.rect, allowance)?,
        }
    }
    let cut = judge.cut;
    findings.needs_ocr = !findings.ocr_layer && scan::needs_ocr(canvas, marks);
    findings.hidden_text = marks.hidden_runs.iter().any(|run| scan::letters_in(canvas.glyphs_of(run)) > 0);
    if canvas.has_unknown_glyphs {
        findings.unmapped_share = unmapped::settle(&mut canvas.glyphs, &marks.runs);
    }
    // Tags name glyphs by their place in the painting order, and no printer driver writes any.
    if canvas.parts.is_empty() { seams::mend(cut, canvas, marks, allowance) } else { Ok(()) }
}

fn is_tame(glyph: &Glyph) -> bool {
    (glyph.left > -FARTHEST) & (glyph.right < FARTHEST)
}

/// Puts glyphs whose place is huge or not a number at a finite place off the page.
fn banish_wild_glyphs(glyphs: &mut [Glyph]) {
    for glyph in glyphs.iter_mut().filter(|glyph| !is_tame(glyph)) {
        (glyph.left, glyph.right) = (-4.0 * FARTHEST, -4.0 * FARTHEST);
    }
}

struct Judge<'a> {
    canvas: &'a Canvas,
    index: &'a mut Index,
    allowance: &'a Allowance,
    /// The areas from here on hide nothing.
    opaque_end: usize,
    /// The baseline of the last span whose widths were guessed, which moves all that follows it on its line too.
    guessed_line: Option<f32>,
    cut: Vec<CutGlyph>,
    /// How many glyphs have been judged one by one.
    examined: usize,
}

impl<'a> Judge<'a> {
    fn new(canvas: &'a Canvas, index: &'a mut Index, allowance: &'a Allowance) -> Self {
        let opaque_end = canvas.areas.iter().rposition(|area| area.is_opaque).map_or(0, |last| last + 1);
        Self { canvas, index, allowance, opaque_end, guessed_line: None, cut: Vec::new(), examined: 0 }
    }

    /// Adds the glyphs of `span` to the visible or the hidden runs.
    fn sort_span(&mut self, number: usize, span: &Span, marks: &mut Marks) -> Result<()> {
        let glyphs = self.canvas.glyphs_of(&span.run);
        if span.run.style.guessed_widths {
            self.guessed_line = Some(span.run.baseline);
        }
        if span.paint.presence != Presence::Painted {
            return append(&mut marks.hidden_runs, span.run.clone(), self.allowance);
        }
        if !self.may_hide(span, extent(glyphs)) {
            return append(&mut marks.runs, span.run.clone(), self.allowance);
        }
        for (place, glyph) in span.run.glyphs.clone().zip(glyphs) {
            self.examined += 1;
            if self.examined.is_multiple_of(CHECK_EVERY) {
                self.allowance.check_deadline()?;
            }
            let is_hidden = self.hides(number, span, glyph)?;
            if !is_hidden && !span.paint.clip.encloses(page_box(&span.run, (glyph.left, glyph.right), CORE)) {
                self.cut
                    .add(CutGlyph { baseline: span.run.baseline, left: glyph.left, index: place }, self.allowance)?;
            }
            let runs = if is_hidden { &mut marks.hidden_runs } else { &mut marks.runs };
            append(runs, Run { glyphs: place..place + 1, ..span.run }, self.allowance)?;
        }
        Ok(())
    }

    /// Whether any glyph of `span` could be hidden. For almost all text this is the only question.
    fn may_hide(&self, span: &Span, extent: (f32, f32)) -> bool {
        let core = page_box(&span.run, extent, CORE);
        let order = span.paint.order as usize;
        let is_found = |among, accept: &dyn Fn(&Area) -> bool| {
            !matches!(self.index.areas.last(among, core, |area| accept(&self.canvas.areas[area])), Ok(None))
        };
        let may_blend_in = |color: Rgb| {
            self.canvas.backgrounds.may_match(color)
                && (look_alike(color, PAPER) || is_found(0..order, &|area| area.is_opaque && area.is_of(color)))
        };
        !span.paint.clip.encloses(core)
            || span.paint.clip.area() == 0.0
            || span.paint.color.is_some_and(may_blend_in)
            || (order < self.opaque_end && is_found(order..self.opaque_end, &|area| area.is_opaque))
    }

    fn hides(&mut self, number: usize, span: &Span, glyph: &Glyph) -> Result<bool> {
        let extent = match self.guessed_line.is_some_and(|line| (line - span.run.baseline).abs() < span.run.size / 2.0)
        {
            // It is hidden only if it would be anywhere on its line.
            true => {
                let line = span.run.direction.page_to_frame().bounds(self.canvas.page);
                (line.x0, line.x1)
            }
            false => (glyph.left, glyph.right),
        };
        let reach = page_box(&span.run, extent, if span.paint.is_loose { LOOSE_REACH } else { REACH });
        if reach.intersection(span.paint.clip).area() == 0.0 {
            return Ok(true);
        }
        let core = if span.paint.is_loose { reach } else { page_box(&span.run, extent, CORE) };
        if self.is_covered(core, span.paint.order) {
            return Ok(true);
        }
        match span.paint.color {
            Some(color) if self.is_plain_behind(core, color, span.paint.order) => {
                Ok(!self.lies_on_other_ink(core, color, number)?)
            }
            _ => Ok(false),
        }
    }

    /// Whether an opaque fill that comes after the first `order` areas covers all of `rect`.
    fn is_covered(&self, rect: Rect, order: u32) -> bool {
        let covers = |area: usize| self.canvas.areas[area].is_opaque && self.canvas.areas[area].rect.encloses(rect);
        matches!(self.index.areas.last(order as usize..self.opaque_end, rect, covers), Ok(Some(_)))
    }

    /// Whether the first `order` areas leave all of `rect` in `color`.
    fn is_plain_behind(&self, rect: Rect, color: Rgb, order: u32) -> bool {
        let areas = &self.canvas.areas;
        let decides =
            |area: usize| !areas[area].is_of(color) || (areas[area].is_opaque && areas[area].rect.encloses(rect));
        match self.index.areas.last(0..order as usize, rect, decides) {
            _ if self.canvas.is_approximate => false,
            Ok(Some(area)) => areas[area].is_of(color),
            Ok(None) => look_alike(color, PAPER),
            Err(_) => false,
        }
    }

    /// Whether `rect` meets a rule or earlier text of another colour, as a white digit in a black disc does.
    fn lies_on_other_ink(&mut self, rect: Rect, color: Rgb, span: usize) -> Result<bool> {
        let Canvas { spans, rules, .. } = self.canvas;
        self.index.add_ink(self.canvas, self.allowance)?;
        let differs = |other: Option<Rgb>| other.is_none_or(|other| !look_alike(other, color));
        let text = self.index.text.last(0..span, rect, |other| {
            spans[other].paint.presence == Presence::Painted && differs(spans[other].paint.color)
        });
        let rule = self.index.rules.last(0..rules.len(), rect, |rule| differs(rules[rule].color));
        Ok(!matches!((text, rule), (Ok(None), Ok(None))))
    }

    fn shows_rule(&self, rule: &Rule) -> bool {
        if (rule.order as usize) < self.opaque_end && self.is_covered(rule.rect, rule.order) {
            return false;
        }
        let Some(color) = rule.color.filter(|&color| self.canvas.backgrounds.may_match(color)) else { return true };
        // A rule stands out by what lies beside it, painted before or after: a white one may part two shaded cells.
        let Rect { x0, y0, x1, y1 } = rule.rect;
        let near = rule.rect.grown(BESIDE_RULE);
        let (inset_x, inset_y) = (rule.rect.width().min(2.0) / 2.0, rule.rect.height().min(2.0) / 2.0);
        let sides = match rule.rect.width() > rule.rect.height() {
            true => [near.y0, near.y1].map(|y| Rect::new(x0 + inset_x, y, x1 - inset_x, y)),
            false => [near.x0, near.x1].map(|x| Rect::new(x, y0 + inset_y, x, y1 - inset_y)),
        };
        let mut alike = sides.into_iter().map(|side| self.is_plain_behind(side, color, self.canvas.order()));
        // A tinted strip along a fill of the same tint is that fill's padding.
        if is_pale(color) && !look_alike(color, PAPER) { !alike.any(|alike| alike) } else { !alike.all(|alike| alike) }
    }
}

impl Area {
    fn is_of(&self, color: Rgb) -> bool {
        self.color.is_some_and(|own| look_alike(own, color))
    }
}

fn append(runs: &mut Vec<Run>, run: Run, allowance: &Allowance) -> Result<()> {
    if runs.last_mut().is_some_and(|last| join(last, &run)) { Ok(()) } else { runs.add(run, allowance) }
}
