//! The record of all that a page paints, visible or not, in painting order.

use super::boxes::{CORE, extent, page_box};
use super::buffer::Buffer;
use super::color::{PAPER, Rgb, Shades};
use super::coverage::Coverage;
use super::marks::{Glyph, Origin, Run, Style, TaggedPart};
use crate::budget::Allowance;
use crate::geometry::{Direction, Rect};
use crate::{Error, Result, limits};

/// No page reaches this far from its corner, in points.
pub(super) const FARTHEST: f32 = 1e8;

/// Baselines and sizes that differ by less than this, in points, differ only by rounding.
pub(super) const ROUNDING: f32 = 0.01;

#[derive(Default)]
pub(super) struct Canvas {
    /// The page's box.
    pub page: Rect,
    pub glyphs: Vec<Glyph>,
    pub spans: Vec<Span>,
    /// Everything but text and rules.
    pub areas: Vec<Area>,
    pub rules: Vec<Rule>,
    pub parts: Vec<TaggedPart>,
    pub coverage: Coverage,
    /// The colours of the paper and of the opaque areas.
    pub backgrounds: Shades,
    /// Whether some graphics were merged or left out, as those of a map are, so that no background is known.
    pub is_approximate: bool,
    /// Whether some glyphs have no known text.
    pub has_unknown_glyphs: bool,
    /// The spans before this one may not be extended.
    sealed_spans: usize,
}

/// A run whose glyphs are all painted in the same way.
#[derive(Debug, Clone)]
pub(super) struct Span {
    pub run: Run,
    pub paint: TextPaint,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct TextPaint {
    pub presence: Presence,
    /// The one colour that the glyphs have, if it is known.
    pub color: Option<Rgb>,
    pub clip: Rect,
    /// How many areas were painted before.
    pub order: u32,
    /// Whether the glyphs' ink may lie well outside their em boxes, or on the other side of the baseline.
    pub is_loose: bool,
    /// Whether later paint shows in the shape of the glyphs, because they clip it or mask it.
    pub is_stencil: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Painted,
    /// Neither filled nor stroked, as the text of an OCR layer is.
    Unpainted,
    /// On a layer that is off, too small to read, or with no place on the page.
    Absent,
}

/// Something that is painted within a box.
#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub rect: Rect,
    pub kind: AreaKind,
    pub color: Option<Rgb>,
    /// Whether it is certain to replace all that is below `rect` with `color`, or with what it shows.
    pub is_opaque: bool,
    /// Whether it belongs to an annotation, and so not to the page's tables and figures.
    pub is_annotation: bool,
    /// Whether it is painted through a clip or a mask that may be text.
    pub is_stencilled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum AreaKind {
    Fill,
    /// It is opaque if it has no mask and is painted with no effects.
    Image {
        is_opaque: bool,
    },
    Drawing {
        has_letters: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Rule {
    pub rect: Rect,
    pub color: Option<Rgb>,
    /// How many areas were painted before.
    pub order: u32,
    pub is_stencilled: bool,
}

/// How much had been painted at some moment.
#[derive(Debug, Clone, Copy)]
pub(super) struct Checkpoint {
    pub glyphs: usize,
    pub spans: usize,
    pub areas: usize,
    rules: usize,
    coverage: Coverage,
}

impl Canvas {
    pub fn reset(&mut self, page: Rect, glyphs: Vec<Glyph>) {
        (self.page, self.glyphs) = (page, glyphs);
        self.spans.clear();
        self.areas.clear();
        self.rules.clear();
        self.parts.clear();
        (self.coverage, self.backgrounds, self.sealed_spans) = Default::default();
        self.backgrounds.add(PAPER);
        (self.is_approximate, self.has_unknown_glyphs) = (false, false);
    }

    pub fn glyphs_of(&self, run: &Run) -> &[Glyph] {
        &self.glyphs[run.glyphs.start as usize..run.glyphs.end as usize]
    }

    /// The box in page space around the middle of the glyphs of `span`.
    pub fn core_of(&self, span: &Span) -> Rect {
        page_box(&span.run, extent(self.glyphs_of(&span.run)), CORE)
    }

    /// How many areas have been painted.
    pub fn order(&self) -> u32 {
        self.areas.len() as u32
    }

    /// Notes the present moment. What is painted from now on goes into new spans.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.sealed_spans = self.spans.len();
        let Self { glyphs, spans, areas, rules, coverage, .. } = self;
        Checkpoint {
            glyphs: glyphs.len(),
            spans: spans.len(),
            areas: areas.len(),
            rules: rules.len(),
            coverage: *coverage,
        }
    }

    /// Keeps only the text of what was painted since `start`.
    pub fn forget_graphics_since(&mut self, start: Checkpoint) {
        self.areas.truncate(start.areas);
        self.rules.truncate(start.rules);
        (self.coverage, self.sealed_spans) = (start.coverage, self.spans.len());
    }

    pub fn forget_text_since(&mut self, start: Checkpoint) {
        self.glyphs.truncate(start.glyphs);
        self.spans.truncate(start.spans);
        self.sealed_spans = start.spans;
    }

    /// Drops the glyphs past the limit, so that where a page is cut does not depend on the room in a buffer.
    #[cold]
    pub fn cut_to_glyph_limit(&mut self) -> Error {
        self.glyphs.truncate(limits::GLYPHS.max);
        let end = self.glyphs.len() as u32;
        self.spans.retain_mut(|span| {
            span.run.glyphs.end = span.run.glyphs.end.min(end);
            span.run.glyphs.start < end
        });
        self.sealed_spans = self.spans.len();
        limits::GLYPHS.exceeded()
    }

    /// A span with no glyphs yet, for text that no operator shows.
    pub fn plain_span(&self, baseline: f32, size: f32, direction: Direction, origin: Origin) -> Span {
        let (size, order) = (size.max(ROUNDING), self.order());
        Span {
            run: Run { glyphs: 0..0, baseline, size, direction, style: Style::default(), origin },
            paint: TextPaint {
                presence: Presence::Painted,
                color: None,
                clip: self.page,
                order,
                is_loose: false,
                is_stencil: false,
            },
        }
    }

    /// Records the glyphs that were added last, as part of the span before them if they continue it.
    #[inline(always)]
    pub fn add_span(&mut self, span: Span, allowance: &Allowance) -> Result<()> {
        let last = self.spans.get_mut(self.sealed_spans..).and_then(|open| open.last_mut());
        let is_joined = last.is_some_and(|last| last.paint == span.paint && join(&mut last.run, &span.run));
        if is_joined { Ok(()) } else { self.spans.add(span, allowance) }
    }

    /// Notes that the glyphs from now on belong to the tagged part `id`.
    pub fn begin_part(&mut self, id: Option<u32>, allowance: &Allowance) -> Result<()> {
        let first_glyph = self.glyphs.len() as u32;
        while self.parts.pop_if(|last| last.first_glyph >= first_glyph).is_some() {}
        self.parts.add(TaggedPart { first_glyph, id }, allowance)
    }

    pub fn add_rule(
        &mut self,
        rect: Rect,
        color: Option<Rgb>,
        is_stencilled: bool,
        allowance: &Allowance,
    ) -> Result<()> {
        if self.rules.len() >= limits::RULES.max {
            self.is_approximate = true;
            return Ok(());
        }
        self.rules.add(Rule { rect, color, order: self.order(), is_stencilled }, allowance)
    }

    pub fn add_area(&mut self, area: Area, allowance: &Allowance) -> Result<()> {
        if let Some(color) = area.color.filter(|_| area.is_opaque) {
            self.backgrounds.add(color);
        }
        if self.areas.len() < limits::RULES.max {
            return self.areas.add(area, allowance);
        }
        // A map has millions of paths, and loses nothing if the rest of them are one drawing.
        self.is_approximate = true;
        if let Some(last) = self.areas.last_mut() {
            let rect = last.rect.union(area.rect);
            *last = Area {
                rect,
                kind: AreaKind::Drawing { has_letters: false },
                color: None,
                is_opaque: false,
                is_stencilled: true,
                ..*last
            };
        }
        Ok(())
    }
}

/// Joins `next` to the end of `run` if it goes on from there, and says whether it does.
#[inline]
pub(super) fn join(run: &mut Run, next: &Run) -> bool {
    let goes_on = (run.baseline - next.baseline).abs() < ROUNDING
        && (run.size - next.size).abs() < ROUNDING
        && run.glyphs.end == next.glyphs.start
        && (run.direction, run.style, run.origin) == (next.direction, next.style, next.origin);
    if goes_on {
        run.glyphs.end = next.glyphs.end;
    }
    goes_on
}
