//! The path that is being built, in page space.

use std::ops::Range;

use super::buffer::Buffer;
use super::state::keeps_upright;
use crate::budget::Allowance;
use crate::geometry::{Extremes, Matrix, Point, Rect};
use crate::{Result, limits};

/// A line is horizontal or vertical if its ends are off by no more than this many points,
const LEVEL_WITHIN: f32 = 0.3;
/// or by this share of its length, up to a point.
const LEVEL_SLOPE: f32 = 0.01;
/// A box's corners are rounded or bevelled over no more than this many points.
const LARGEST_CORNER: f32 = 24.0;
/// A box with such corners is longer than this, and so no letter or symbol.
const SHORTEST_ROUNDED_BOX: f32 = 24.0;

#[derive(Default)]
pub(super) struct Path {
    pub subpaths: Vec<Subpath>,
    /// The horizontal and vertical segments of all subpaths, as boxes of no thickness.
    sides: Vec<Rect>,
    start: Point,
    pen: Point,
    /// Whether a segment would continue the last subpath.
    is_open: bool,
    /// Whether it narrows the clip once it is painted.
    pub clips: bool,
}

/// Connected segments, summed up as they arrive.
#[derive(Debug, Clone)]
pub(super) struct Subpath {
    pub bounds: Rect,
    sides: Range<u32>,
    /// The total length of the segments that are not sides, and that of the longest.
    bent_length: f32,
    longest_bend: f32,
    pub curves: u32,
}

/// What a subpath looks like when it is filled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Silhouette {
    /// It fills its bounds.
    Rectangle,
    /// It fills its bounds but for the corners.
    RoundedBox,
    Irregular,
}

impl Subpath {
    /// The part of a rounded box that its corners leave whole.
    pub fn between_ends(&self) -> Rect {
        let (bounds, bend) = (self.bounds, self.longest_bend.min(long_and_short(self.bounds).1 / 2.0));
        match bounds.width() > bounds.height() {
            true => Rect { x0: bounds.x0 + bend, x1: bounds.x1 - bend, ..bounds },
            false => Rect { y0: bounds.y0 + bend, y1: bounds.y1 - bend, ..bounds },
        }
    }
}

impl Path {
    pub fn clear(&mut self) {
        self.subpaths.clear();
        self.sides.clear();
        (self.is_open, self.clips) = (false, false);
    }

    #[inline]
    pub fn move_to(&mut self, point: Point) {
        (self.start, self.pen, self.is_open) = (point, point, false);
    }

    #[inline]
    pub fn line_to(&mut self, end: Point, allowance: &Allowance) -> Result<()> {
        self.add_segment(between(self.pen, end), end, false, allowance)
    }

    #[inline]
    pub fn curve_to(&mut self, [first, second]: [Point; 2], end: Point, allowance: &Allowance) -> Result<()> {
        self.add_segment(between(self.pen, end).union(between(first, second)), end, true, allowance)
    }

    pub fn close(&mut self, allowance: &Allowance) -> Result<()> {
        if self.is_open && self.pen != self.start {
            self.line_to(self.start, allowance)?;
        }
        self.is_open = false;
        Ok(())
    }

    pub fn rectangle(&mut self, [x, y, width, height]: [f64; 4], ctm: &Matrix, allowance: &Allowance) -> Result<()> {
        let (corner, opposite) = (ctm.apply(x, y), ctm.apply(x + width, y + height));
        self.move_to(corner);
        if keeps_upright(*ctm) {
            return self.begin_subpath(between(corner, opposite), allowance);
        }
        for point in [ctm.apply(x + width, y), opposite, ctm.apply(x, y + height)] {
            self.line_to(point, allowance)?;
        }
        self.close(allowance)
    }

    /// Adds a subpath with no segments, which stands for the rectangle `bounds` until it gets some.
    #[inline]
    fn begin_subpath(&mut self, bounds: Rect, allowance: &Allowance) -> Result<()> {
        if self.subpaths.len() > limits::RULES.max {
            self.collapse();
        }
        let sides = self.sides.len() as u32..self.sides.len() as u32;
        self.subpaths.add(Subpath { bounds, sides, bent_length: 0.0, longest_bend: 0.0, curves: 0 }, allowance)
    }

    #[inline(always)]
    fn add_segment(&mut self, bounds: Rect, end: Point, is_curve: bool, allowance: &Allowance) -> Result<()> {
        if !self.is_open {
            self.begin_subpath(bounds, allowance)?;
        }
        (self.pen, self.is_open) = (end, true);
        let Some(subpath) = self.subpaths.last_mut() else { return Ok(()) };
        subpath.bounds = subpath.bounds.union(bounds);
        let (length, drift) = long_and_short(bounds);
        let is_level =
            drift <= (length * LEVEL_SLOPE).lesser(1.0) || (!is_curve && drift <= LEVEL_WITHIN.lesser(length / 8.0));
        if is_level && self.sides.len() <= 4 * limits::RULES.max {
            subpath.sides.end += 1;
            return self.sides.add(bounds, allowance);
        }
        subpath.bent_length += length;
        subpath.longest_bend = subpath.longest_bend.greater(length);
        subpath.curves += u32::from(is_curve);
        Ok(())
    }

    /// Makes one irregular subpath of all that there are, so that memory is bounded.
    #[cold]
    fn collapse(&mut self) {
        let (bounds, bent) = (self.bounds(), f32::INFINITY);
        self.sides.clear();
        self.subpaths.clear();
        self.subpaths.push(Subpath { bounds, sides: 0..0, bent_length: bent, longest_bend: bent, curves: 0 });
    }

    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.subpaths.iter().map(|subpath| subpath.bounds))
    }

    /// The horizontal and vertical segments of `subpath`, unless it was given as a rectangle.
    pub fn sides(&self, subpath: &Subpath) -> Option<&[Rect]> {
        let is_rectangle = subpath.sides.is_empty() && subpath.bent_length == 0.0;
        (!is_rectangle).then(|| &self.sides[subpath.sides.start as usize..subpath.sides.end as usize])
    }

    pub fn outline(&self, subpath: &Subpath) -> Silhouette {
        let Some(sides) = self.sides(subpath) else { return Silhouette::Rectangle };
        if subpath.longest_bend > LARGEST_CORNER {
            return Silhouette::Irregular;
        }
        let Subpath { bounds, bent_length, .. } = *subpath;
        let inside = bounds.grown(-LEVEL_WITHIN);
        let is_on_edge =
            |side: &Rect| side.x1 <= inside.x0 || side.x0 >= inside.x1 || side.y1 <= inside.y0 || side.y0 >= inside.y1;
        if !sides.iter().all(is_on_edge) {
            return Silhouette::Irregular;
        }
        let straight: f32 = sides.iter().map(|side| side.width() + side.height()).sum();
        let (long, short) = long_and_short(bounds);
        // Filling closes a subpath, so one side may be left out.
        if bent_length <= LEVEL_WITHIN && straight >= long + 2.0 * short - 4.0 * LEVEL_WITHIN && sides.len() >= 3 {
            Silhouette::Rectangle
        } else if long > SHORTEST_ROUNDED_BOX
            && straight > long
            && bent_length < straight
            && sides.len() >= 2
            && bent_length > 0.0
        {
            Silhouette::RoundedBox
        } else {
            Silhouette::Irregular
        }
    }

    /// Whether the sides of `subpath` are lines in their own right when it is stroked, and not bits of a curve.
    pub fn is_ruling(&self, subpath: &Subpath) -> bool {
        let length = |side: &Rect| side.width() + side.height();
        subpath.bent_length == 0.0
            || (subpath.longest_bend <= LARGEST_CORNER
                && self.sides(subpath).is_some_and(|sides| {
                    let straight: f32 = sides.iter().map(length).sum();
                    straight > SHORTEST_ROUNDED_BOX && straight > 2.0 * subpath.bent_length
                }))
    }
}

#[inline(always)]
fn between(one: Point, other: Point) -> Rect {
    let (x0, x1) = if one.x < other.x { (one.x, other.x) } else { (other.x, one.x) };
    let (y0, y1) = if one.y < other.y { (one.y, other.y) } else { (other.y, one.y) };
    Rect::new(x0, y0, x1, y1)
}

/// The longer and the shorter of a box's width and height.
#[inline(always)]
pub(super) fn long_and_short(rect: Rect) -> (f32, f32) {
    let (width, height) = (rect.width(), rect.height());
    if width < height { (height, width) } else { (width, height) }
}
