//! Places in a picture. The y axis points down, so that angles, which are in radians, turn clockwise.

use std::f32::consts::{FRAC_PI_2, PI};

/// An upright rectangle.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub(crate) fn around(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let nothing = Self { left: f32::MAX, top: f32::MAX, right: f32::MIN, bottom: f32::MIN };
        points.into_iter().fold(nothing, |area, [x, y]| area.union(Self { left: x, top: y, right: x, bottom: y }))
    }

    pub(crate) fn width(self) -> f32 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub(crate) fn center(self) -> [f32; 2] {
        [(self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0]
    }

    pub(crate) fn corners(self) -> [[f32; 2]; 4] {
        [[self.left, self.top], [self.right, self.top], [self.right, self.bottom], [self.left, self.bottom]]
    }

    pub(crate) fn contains(self, [x, y]: [f32; 2]) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    pub(crate) fn grown(self, across: f32, down: f32) -> Self {
        Self { left: self.left - across, top: self.top - down, right: self.right + across, bottom: self.bottom + down }
    }

    pub(crate) fn transposed(self) -> Self {
        Self { left: self.top, top: self.left, right: self.bottom, bottom: self.right }
    }
}

/// Where one system of coordinates lies in another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    /// Where its origin is.
    pub origin: [f32; 2],
    /// One step along its x axis.
    pub across: [f32; 2],
    /// One step along its y axis.
    pub down: [f32; 2],
}

impl Default for Frame {
    fn default() -> Self {
        Self::turned(0.0, [0.0; 2])
    }
}

impl Frame {
    pub(crate) fn turned(angle: f32, origin: [f32; 2]) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self { origin, across: [cos, sin], down: [-sin, cos] }
    }

    pub(crate) fn angle(self) -> f32 {
        self.across[1].atan2(self.across[0])
    }

    pub(crate) fn outward(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.origin[axis] + x * self.across[axis] + y * self.down[axis])
    }

    /// The reverse of [`Frame::outward`], for a frame that only turns and moves.
    pub(crate) fn inward(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [self.across, self.down].map(|step| (x - self.origin[0]) * step[0] + (y - self.origin[1]) * step[1])
    }

    /// This frame as it lies in whatever `outer` lies in.
    pub(crate) fn within(self, outer: Self) -> Self {
        let turn = Self { origin: [0.0; 2], ..outer };
        Self { origin: outer.outward(self.origin), across: turn.outward(self.across), down: turn.outward(self.down) }
    }

    /// The frame in which `area` of this one runs from the origin to `width` and `height`.
    pub(crate) fn fitted(self, area: Area, width: usize, height: usize) -> Self {
        let (across, down) = ([area.width() / width as f32, 0.0], [0.0, area.height() / height as f32]);
        Self { origin: [area.left, area.top], across, down }.within(self)
    }
}

/// The core of a line of text, as the detector marks it: about the middle half of the line's height.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strip {
    pub center: [f32; 2],
    pub length: f32,
    pub thickness: f32,
    pub angle: f32,
}

impl Strip {
    pub fn level(area: Area) -> Self {
        Self { center: area.center(), length: area.width(), thickness: area.height(), angle: 0.0 }
    }

    /// With its origin at the centre, and its x axis along the line.
    pub fn frame(self) -> Frame {
        Frame::turned(self.angle, self.center)
    }

    /// In its own frame.
    pub fn core(self) -> Area {
        Area::around([[0.0; 2]]).grown(self.length / 2.0, self.thickness / 2.0)
    }

    /// How far the text may reach beyond the core. The detector was trained on boxes that were shrunk by this rule.
    pub fn reach(self) -> f32 {
        0.8 * self.length * self.thickness / (self.length + self.thickness)
    }

    /// The upright box around the core.
    pub fn area(self) -> Area {
        Area::around(self.core().corners().map(|corner| self.frame().outward(corner)))
    }

    /// Whether its shape tells its direction.
    pub fn is_long(self) -> bool {
        self.length > 3.0 * self.thickness
    }

    pub fn is_level(self) -> bool {
        self.angle.abs() < PI / 6.0
    }

    pub fn reversed(self) -> Self {
        Self { angle: self.angle + PI, ..self }
    }

    /// In the coordinates of `frame`, pointing to the right.
    pub fn seen_from(self, frame: Frame) -> Self {
        Self { center: frame.inward(self.center), angle: wrapped(self.angle - frame.angle(), PI), ..self }
    }

    /// Exactly level or upright, unless it clearly is neither.
    pub fn squared(self) -> Self {
        let slant = wrapped(self.angle, FRAC_PI_2);
        let drift = self.length * slant.sin().abs() / self.thickness;
        if !self.is_long() {
            Self::level(self.area())
        } else if drift < 0.4 || self.length < 8.0 * self.thickness && drift < 1.0 {
            Self { angle: ((self.angle - slant) / FRAC_PI_2).round() * FRAC_PI_2, ..self }
        } else {
            self
        }
    }
}

/// `angle`, less the nearest multiple of `period`.
pub fn wrapped(angle: f32, period: f32) -> f32 {
    angle - (angle / period).round() * period
}
