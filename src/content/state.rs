//! The graphics state: what `q` saves and `Q` restores.

use super::color::Ink;
use super::resources::FontId;
use crate::geometry::{Matrix, Rect};

#[derive(Debug, Clone, Copy)]
pub(super) struct State {
    /// From user space to page space.
    pub ctm: Matrix,
    pub clip: Clip,
    pub fill: Ink,
    pub stroke: Ink,
    pub line_width: f32,
    pub effects: Effects,
    pub text: TextState,
}

/// The region that can be painted, in page space.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clip {
    /// Its width or height is negative when nothing can be painted.
    pub bounds: Rect,
    /// Whether the region is the whole of `bounds`.
    pub is_exact: bool,
}

/// The settings under which paint may not simply replace what is below it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Effects {
    pub blends: bool,
    pub soft_mask: bool,
    pub overprints: bool,
    /// Whether an enclosing transparency group is painted with any of the above.
    pub on_group: bool,
    /// The alpha with which the enclosing groups are painted.
    pub group_alpha: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct TextState {
    pub font: Option<FontId>,
    pub size: f64,
    pub character_spacing: f64,
    pub word_spacing: f64,
    /// Horizontal scaling, where 1 is none.
    pub stretch: f64,
    pub leading: f64,
    pub rise: f64,
    pub render_mode: u8,
}

impl State {
    pub fn new(ctm: Matrix, page: Rect) -> Self {
        Self {
            ctm,
            clip: Clip { bounds: page, is_exact: true },
            fill: Ink::BLACK,
            stroke: Ink::BLACK,
            line_width: 1.0,
            effects: Effects::NONE,
            text: TextState {
                font: None,
                size: 1.0,
                character_spacing: 0.0,
                word_spacing: 0.0,
                stretch: 1.0,
                leading: 0.0,
                rise: 0.0,
                render_mode: 0,
            },
        }
    }

    /// How opaque `ink` is on the page, from 0 to 1.
    pub fn alpha(&self, ink: Ink) -> f32 {
        ink.alpha * self.effects.group_alpha
    }

    /// Starts a transparency group: the current effects apply to it as a whole, and its content starts with none.
    pub fn begin_group(&mut self) {
        self.effects = Effects { on_group: self.effects.any(), group_alpha: self.alpha(self.fill), ..Effects::NONE };
        (self.fill.alpha, self.stroke.alpha) = (1.0, 1.0);
    }
}

impl Clip {
    pub fn narrow(&mut self, bounds: Rect, is_exact: bool) {
        self.bounds = self.bounds.intersection(bounds);
        self.is_exact &= is_exact;
    }
}

impl Effects {
    const NONE: Self = Self { blends: false, soft_mask: false, overprints: false, on_group: false, group_alpha: 1.0 };

    pub fn any(self) -> bool {
        self.blends | self.soft_mask | self.overprints | self.on_group
    }
}

/// Whether `matrix` takes upright boxes to upright boxes.
pub(super) fn keeps_upright(matrix: Matrix) -> bool {
    (matrix.b == 0.0 && matrix.c == 0.0) || (matrix.a == 0.0 && matrix.d == 0.0)
}
