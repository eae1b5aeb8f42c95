//! Points, boxes and transforms.
//!
//! *Page space* is in points from the top left of the page as displayed, with y growing downwards.

/// The lesser and the greater of two lengths, each in one instruction where `f32::min` and `f32::max` take seven.
/// If either is not a number, the answer is the first.
pub trait Extremes {
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
}

impl Extremes for f32 {
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

/// A position, in whichever space its owner states.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// An upright box with `x0 <= x1` and `y0 <= y1`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub x0: f32,
    pub y0: f32,
    pub x1: f32,
    pub y1: f32,
}

impl Rect {
    /// The box that holds nothing: a union with it changes nothing.
    pub const NOTHING: Self = Self::new(f32::INFINITY, f32::INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY);

    pub const fn new(x0: f32, y0: f32, x1: f32, y1: f32) -> Self {
        Self { x0, y0, x1, y1 }
    }

    /// The smallest box around all of `points`.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::NOTHING, |rect, p| rect.union(Self::new(p.x, p.y, p.x, p.y)))
    }

    /// The smallest box around all of `rects`.
    pub fn enclosing(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().fold(Self::NOTHING, Self::union)
    }

    pub fn width(self) -> f32 {
        self.x1 - self.x0
    }

    pub fn height(self) -> f32 {
        self.y1 - self.y0
    }

    pub fn area(self) -> f32 {
        self.width().greater(0.0) * self.height().greater(0.0)
    }

    pub fn center(self) -> Point {
        Point { x: (self.x0 + self.x1) * 0.5, y: (self.y0 + self.y1) * 0.5 }
    }

    pub fn corners(self) -> [Point; 4] {
        [(self.x0, self.y0), (self.x1, self.y0), (self.x1, self.y1), (self.x0, self.y1)].map(|(x, y)| Point { x, y })
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.x0.lesser(other.x0),
            self.y0.lesser(other.y0),
            self.x1.greater(other.x1),
            self.y1.greater(other.y1),
        )
    }

    /// The part that both share. Its width or height is negative when they are apart.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::new(
            self.x0.greater(other.x0),
            self.y0.greater(other.y0),
            self.x1.lesser(other.x1),
            self.y1.lesser(other.y1),
        )
    }

    /// Whether the two touch or overlap.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.x0 <= other.x1) & (other.x0 <= self.x1) & (self.y0 <= other.y1) & (other.y0 <= self.y1)
    }

    pub fn contains(self, point: Point) -> bool {
        self.x0 <= point.x && point.x <= self.x1 && self.y0 <= point.y && point.y <= self.y1
    }

    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        (self.x0 <= other.x0) & (other.x1 <= self.x1) & (self.y0 <= other.y0) & (other.y1 <= self.y1)
    }

    /// This box with every side moved outwards by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)
    }
}

/// An affine transform, with the six numbers in PDF's order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Matrix {
    pub a: f64,
    pub b: f64,
    pub c: f64,
    pub d: f64,
    pub e: f64,
    pub f: f64,
}

impl Matrix {
    pub const IDENTITY: Self = Self::new([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    pub const fn new([a, b, c, d, e, f]: [f64; 6]) -> Self {
        Self { a, b, c, d, e, f }
    }

    /// The transform that applies `self` first and `next` after it.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            a: self.a * next.a + self.b * next.c,
            b: self.a * next.b + self.b * next.d,
            c: self.c * next.a + self.d * next.c,
            d: self.c * next.b + self.d * next.d,
            e: self.e * next.a + self.f * next.c + next.e,
            f: self.e * next.b + self.f * next.d + next.f,
        }
    }

    #[inline]
    pub fn apply(self, x: f64, y: f64) -> Point {
        Point { x: (x * self.a + y * self.c + self.e) as f32, y: (x * self.b + y * self.d + self.f) as f32 }
    }

    /// The upright box around `rect` once it is transformed.
    #[inline]
    pub fn bounds(self, rect: Rect) -> Rect {
        Rect::around(rect.corners().map(|corner| self.apply(corner.x.into(), corner.y.into())))
    }
}

/// The way that text advances on the displayed page, in whole degrees clockwise from rightwards.
///
/// Each direction has its *frame*: page space turned about its origin until such text is upright. There, x runs
/// along the baseline and y grows from one line to the next, so one layout serves text at any angle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Direction(u16);

impl Direction {
    pub const RIGHT: Self = Self(0);
    /// Also the direction of vertical CJK writing, whose lines follow each other leftwards.
    pub const DOWN: Self = Self(90);
    pub const LEFT: Self = Self(180);
    pub const UP: Self = Self(270);

    /// A scanner's skew, up to this many degrees, still counts as square to the page.
    const SKEW: f64 = 3.0;

    /// The direction of the vector `(dx, dy)` in page space.
    pub fn of(dx: f64, dy: f64) -> Self {
        if dy == 0.0 && dx >= 0.0 {
            return Self::RIGHT;
        }
        let degrees = dy.atan2(dx).to_degrees();
        let square = (degrees / 90.0).round() * 90.0;
        let degrees = if (degrees - square).abs() <= Self::SKEW { square } else { degrees.round() };
        Self(degrees.rem_euclid(360.0) as u16)
    }

    pub fn degrees(self) -> u16 {
        self.0
    }

    /// Whether it runs along neither edge of the page.
    pub fn is_slanted(self) -> bool {
        !self.0.is_multiple_of(90)
    }

    /// Takes page space to this direction's frame.
    pub fn page_to_frame(self) -> Matrix {
        let (sin, cos) = self.sin_cos();
        Matrix::new([cos, -sin, sin, cos, 0.0, 0.0])
    }

    /// Takes this direction's frame to page space.
    pub fn frame_to_page(self) -> Matrix {
        let (sin, cos) = self.sin_cos();
        Matrix::new([cos, sin, -sin, cos, 0.0, 0.0])
    }

    fn sin_cos(self) -> (f64, f64) {
        match self {
            Self::RIGHT => (0.0, 1.0),
            Self::DOWN => (1.0, 0.0),
            Self::LEFT => (0.0, -1.0),
            Self::UP => (-1.0, 0.0),
            Self(degrees) => f64::from(degrees).to_radians().sin_cos(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_advances_along_x_in_its_own_frame() {
        for (dx, dy) in [(10.0, 0.0), (0.0, 10.0), (-10.0, 0.0), (0.0, -10.0), (7.071, -7.071)] {
            let direction = Direction::of(dx, dy);
            let end = direction.page_to_frame().apply(dx, dy);
            assert!((end.x - 10.0).abs() < 0.01 && end.y.abs() < 0.01, "{direction:?}: {end:?}");
            let back = direction.frame_to_page().apply(end.x.into(), end.y.into());
            assert!((f64::from(back.x) - dx).abs() < 0.01 && (f64::from(back.y) - dy).abs() < 0.01);
        }
    }

    #[test]
    fn a_slight_skew_is_square() {
        assert_eq!(Direction::of(100.0, -2.0), Direction::RIGHT);
        assert!(Direction::of(100.0, -20.0).is_slanted());
    }
}
