//! Turns painted paths into rules, fills and drawings.

use std::mem;

use super::canvas::{Area, AreaKind};
use super::color::Ink;
use super::interpreter::Interpreter;
use super::marks::Origin;
use super::path::{Path, Silhouette, Subpath, long_and_short};
use super::state::keeps_upright;
use crate::Result;
use crate::geometry::Rect;

/// Boxes up to this thick, in points, are rules.
const THICKEST_RULE: f32 = 3.1;
/// A shape that is not a rectangle must be this many times longer than thick to be a rule.
const SLENDER: f32 = 6.0;
/// The width that a hairline is given.
const HAIRLINE: f32 = 0.1;
/// The caps and corners of a slanted line reach this many half widths from its points, but for the tips of spikes.
const CORNER_REACH: f32 = 2.0;
/// Holes are looked for among up to this many subpaths. Beyond that, no fill is taken to be opaque.
const MOST_COMPARED: usize = 64;
/// The sizes of the letters of outlined text, in points.
const LETTER_SIZES: std::ops::Range<f32> = 2.5..40.0;
/// Most letters have at least so many curves and sides, and the marks of charts fewer.
const FEWEST_IN_LETTER: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Painting {
    Nothing,
    Fill,
    Stroke,
    Both,
}

impl Interpreter<'_> {
    /// Paints and ends the current path.
    pub fn paint_path(&mut self, painting: Painting) -> Result<()> {
        let mut path = mem::take(&mut self.workspace.path);
        if painting == Painting::Fill && self.origin == Origin::Annotation {
            // A highlight leaves out its last side, without which it is not known for a box.
            path.close(self.allowance)?;
        }
        if matches!(painting, Painting::Fill | Painting::Both) {
            self.fill(&path)?;
        }
        if matches!(painting, Painting::Stroke | Painting::Both) {
            self.stroke(&path)?;
        }
        if path.clips && !path.subpaths.is_empty() {
            let is_rectangle = matches!(&path.subpaths[..], [only] if path.outline(only) == Silhouette::Rectangle);
            self.state.clip.narrow(path.bounds(), is_rectangle);
        }
        self.workspace.path = path;
        self.workspace.path.clear();
        Ok(())
    }

    /// Paints a shading, which may reach all over the clip.
    pub fn paint_shading(&mut self) -> Result<()> {
        self.paint_box(self.state.clip.bounds, AreaKind::Fill, self.state.fill.unknown(), false)
    }

    fn fill(&mut self, path: &Path) -> Result<()> {
        let ink = self.state.fill;
        let mut drawing = Rect::NOTHING;
        let mut has_letters = false;
        if let Some(pattern) = ink.pattern {
            self.paint_pattern(pattern, ink, path.bounds())?;
        }
        let mut subpaths = path.subpaths.iter().peekable();
        while let Some(subpath) = subpaths.next() {
            let outline = path.outline(subpath);
            let (long, short) = long_and_short(subpath.bounds);
            if outline == Silhouette::Irregular {
                if short <= THICKEST_RULE && long > SLENDER * short && (subpath.curves == 0 || long > LETTER_SIZES.end)
                {
                    self.paint_box(subpath.bounds, AreaKind::Fill, ink, false)?;
                } else {
                    drawing = drawing.union(subpath.bounds);
                    let segments = subpath.curves as usize + path.sides(subpath).map_or(0, <[Rect]>::len);
                    if segments >= FEWEST_IN_LETTER
                        && LETTER_SIZES.contains(&long)
                        && !self.is_off
                        && subpath.bounds.meets(self.state.clip.bounds)
                    {
                        self.canvas.coverage.add_shape(subpath.bounds);
                        has_letters = true;
                    }
                }
            } else if let Some(frame) = subpaths.peek().and_then(|next| frame_between(path, subpath, next)) {
                subpaths.next();
                for side in frame.into_iter().filter(|side| side.area() > 0.0) {
                    self.paint_box(side, AreaKind::Fill, ink, false)?;
                }
            } else {
                let is_solid = outline == Silhouette::Rectangle && short > THICKEST_RULE && stands_alone(path, subpath);
                self.paint_box(subpath.bounds, AreaKind::Fill, ink, is_solid)?;
                // A highlight has round ends, and covers all that is between them.
                if self.origin == Origin::Annotation && outline == Silhouette::RoundedBox && subpath.curves <= 4 {
                    self.paint_box(subpath.between_ends(), AreaKind::Fill, ink, stands_alone(path, subpath))?;
                }
            }
        }
        self.paint_box(drawing, AreaKind::Drawing { has_letters }, ink, false)
    }

    fn stroke(&mut self, path: &Path) -> Result<()> {
        let (ink, ctm, style) = (self.state.stroke, self.state.ctm, self.state.line);
        // The pen is a circle in user space, so its width and height on the page may differ.
        let reach =
            |one: f64, other: f64| (style.width * (one * one + other * other).sqrt() as f32).max(HAIRLINE) / 2.0;
        let (reach_x, reach_y) = (reach(ctm.a, ctm.c), reach(ctm.b, ctm.d));
        let widest = reach_x.max(reach_y);
        let is_thick = 2.0 * widest > THICKEST_RULE;
        if let Some(pattern) = ink.pattern {
            self.paint_pattern(pattern, ink, path.bounds().grown(widest))?;
        }
        let mut drawing = Rect::NOTHING;
        for subpath in &path.subpaths {
            if !path.is_ruling(subpath) {
                drawing = drawing.union(subpath.bounds);
                continue;
            }
            let Rect { x0, y0, x1, y1 } = subpath.bounds;
            let edges = [[x0, y0, x1, y0], [x0, y0, x0, y1], [x0, y1, x1, y1], [x1, y0, x1, y1]]
                .map(|[x0, y0, x1, y1]| Rect::new(x0, y0, x1, y1));
            let sides = path.sides(subpath).unwrap_or(&edges);
            for side in sides {
                let line = match side.width() > side.height() {
                    true => Rect::new(side.x0, side.y0 - reach_y, side.x1, side.y1 + reach_y),
                    false => Rect::new(side.x0 - reach_x, side.y0, side.x1 + reach_x, side.y1),
                };
                if is_thick && (style.has_caps || sides.len() > 1) {
                    // Text may lie on the caps and the corners of a thick line.
                    let whole = Rect::new(side.x0 - reach_x, side.y0 - reach_y, side.x1 + reach_x, side.y1 + reach_y);
                    self.paint_box(whole, AreaKind::Fill, ink, false)?;
                }
                if side.width() + side.height() > 0.0 {
                    let is_solid = is_thick && !style.is_dashed && side.area() == 0.0 && keeps_upright(ctm);
                    self.paint_box(line, AreaKind::Fill, ink, is_solid)?;
                }
            }
        }
        let reach = if is_thick { CORNER_REACH * widest } else { widest };
        self.paint_box(drawing.grown(reach), AreaKind::Drawing { has_letters: false }, ink, false)
    }

    /// Records what the clip leaves of `rect`, as a rule if it is thin. It `is_solid` if paint reaches all of it.
    #[inline]
    pub fn paint_box(&mut self, rect: Rect, kind: AreaKind, ink: Ink, is_solid: bool) -> Result<()> {
        let state = &self.state;
        // This also leaves out boxes that are not numbers.
        if !(rect.width() >= 0.0 && rect.height() >= 0.0) || self.is_off || !state.shows(ink) {
            return Ok(());
        }
        let rect = rect.intersection(state.clip.bounds);
        let (long, short) = long_and_short(rect);
        if short < 0.0 || long <= 0.0 {
            return Ok(());
        }
        let is_annotation = self.origin != Origin::Content;
        let (color, is_stencilled) = (state.color_of(ink), state.is_stencilled());
        let is_rule = short <= THICKEST_RULE
            && (kind == AreaKind::Fill || (matches!(kind, AreaKind::Image { .. }) && long > SLENDER * short));
        if is_rule && !is_annotation {
            return self.canvas.add_rule(rect, color, is_stencilled, self.allowance);
        }
        let is_opaque = is_solid && state.clip.is_exact && state.covers(ink);
        self.canvas.add_area(Area { rect, kind, color, is_opaque, is_annotation, is_stencilled }, self.allowance)
    }
}

/// The four sides of the border that two boxes make, if one lies just inside the other.
fn frame_between(path: &Path, one: &Subpath, other: &Subpath) -> Option<[Rect; 4]> {
    let (outer, inner) = (one.bounds.union(other.bounds), one.bounds.intersection(other.bounds));
    let is_frame = long_and_short(inner).1 > THICKEST_RULE
        && (inner == one.bounds) != (inner == other.bounds)
        && inner.grown(THICKEST_RULE).encloses(outer)
        && path.outline(other) != Silhouette::Irregular;
    is_frame.then_some([
        Rect { y1: inner.y0, ..outer },
        Rect { y0: inner.y1, ..outer },
        Rect { x1: inner.x0, ..outer },
        Rect { x0: inner.x1, ..outer },
    ])
}

/// Whether no other subpath can cut a hole into `subpath`.
fn stands_alone(path: &Path, subpath: &Subpath) -> bool {
    path.subpaths.len() <= MOST_COMPARED
        && path.subpaths.iter().filter(|other| other.bounds.intersection(subpath.bounds).area() > 0.0).count() == 1
}
