//! The graphics state: what `q` saves and `Q` restores.

use super::color::{Ink, Rgb, SAME_WITHIN, Space};
use super::effects::Effects;
use super::resources::FontId;
use crate::geometry::{Matrix, Rect};

/// Alphas that differ by no more than this change no colour so that it could be seen.
const SAME_ALPHA: f32 = SAME_WITHIN as f32 / 255.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct State {
    /// From user space to page space.
    pub ctm: Matrix,
    pub clip: Clip,
    pub fill: Ink,
    pub stroke: Ink,
    pub line: LineStyle,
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
    /// Whether it is made of glyphs.
    pub is_text: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct LineStyle {
    pub width: f32,
    /// Whether paint reaches past the ends of a line.
    pub has_caps: bool,
    pub is_dashed: bool,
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
            clip: Clip { bounds: page, is_exact: true, is_text: false },
            fill: Ink::BLACK,
            stroke: Ink::BLACK,
            line: LineStyle { width: 1.0, has_caps: false, is_dashed: false },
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

    /// Whether painting with `ink` can change the page.
    #[inline(always)]
    pub fn shows(&self, ink: Ink) -> bool {
        self.alpha(ink) > SAME_ALPHA && !matches!(ink.space, Space::NoInk) && !self.effects.cancels(ink.color)
    }

    /// Whether `ink` is certain to hide what it is painted on.
    #[inline(always)]
    pub fn covers(&self, ink: Ink) -> bool {
        self.alpha(ink) >= 1.0 - SAME_ALPHA && ink.is_even() && self.effects.lets_cover(ink.color)
    }

    /// The colour of the background against which `ink` would not show, if it is known.
    #[inline(always)]
    pub fn color_of(&self, ink: Ink) -> Option<Rgb> {
        ink.color.filter(|&color| self.effects.keeps(color))
    }

    /// Whether what is painted now may take the shape of text: that of the clip, or of a mask.
    #[inline(always)]
    pub fn is_stencilled(&self) -> bool {
        self.clip.is_text || self.effects.is_masked()
    }

    /// Starts a transparency group: the current effects apply to it as a whole, and its content starts with none.
    pub fn begin_group(&mut self) {
        self.effects = self.effects.inside_group(self.alpha(self.fill));
        (self.fill.alpha, self.stroke.alpha) = (1.0, 1.0);
    }
}

impl Clip {
    pub fn narrow(&mut self, bounds: Rect, is_exact: bool) {
        self.bounds = self.bounds.intersection(bounds);
        self.is_exact &= is_exact;
    }
}

/// Whether `matrix` takes upright boxes to upright boxes.
pub(super) fn keeps_upright(matrix: Matrix) -> bool {
    (matrix.b == 0.0 && matrix.c == 0.0) || (matrix.a == 0.0 && matrix.d == 0.0)
}
