//! The settings under which paint may not simply replace what is below it.

use super::color::{BLACK, PAPER, Rgb, look_alike};
use crate::pdf::{Object, one_or_many};

#[derive(Debug, Clone, Copy)]
pub(super) struct Effects {
    pub blend: Blend,
    pub soft_mask: bool,
    pub overprints: bool,
    /// The enclosing transparency groups, taken together.
    pub group: Option<Group>,
    /// The alpha with which those are painted.
    pub group_alpha: f32,
}

/// How a transparency group is painted as a whole.
#[derive(Debug, Clone, Copy)]
pub(super) struct Group {
    pub blend: Blend,
    /// Whether a mask or the like may let what is below show through.
    pub has_gaps: bool,
}

/// The blend modes, by what they make of black and white.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Blend {
    Normal,
    /// White changes nothing and black covers, as with a highlighter.
    Darkens,
    /// The reverse.
    Lightens,
    /// White stays white on white, and black stays black on black.
    Mixes,
    /// Even white may show on white.
    Unpredictable,
}

impl Blend {
    /// The mode that a `BM` entry names.
    pub fn of(entry: &Object) -> Self {
        match one_or_many(entry).first().and_then(|name| name.as_name()).unwrap_or_default() {
            b"Normal" | b"Compatible" => Self::Normal,
            b"Multiply" | b"Darken" => Self::Darkens,
            b"Screen" | b"Lighten" => Self::Lightens,
            b"Overlay" | b"HardLight" | b"SoftLight" | b"ColorDodge" | b"ColorBurn" => Self::Mixes,
            b"Hue" | b"Saturation" | b"Color" | b"Luminosity" => Self::Mixes,
            _ => Self::Unpredictable,
        }
    }

    fn within(self, outer: Self) -> Self {
        match (self, outer) {
            (Self::Normal, other) | (other, Self::Normal) => other,
            (Self::Unpredictable, _) | (_, Self::Unpredictable) => Self::Unpredictable,
            _ if self == outer => self,
            _ => Self::Mixes,
        }
    }
}

impl Effects {
    pub const NONE: Self =
        Self { blend: Blend::Normal, soft_mask: false, overprints: false, group: None, group_alpha: 1.0 };

    /// The effects inside a group that is painted with these and with `alpha`.
    pub fn inside_group(self, alpha: f32) -> Self {
        let group = Group { blend: self.overall_blend(), has_gaps: self.is_masked() || self.overprints };
        Self { group: Some(group), group_alpha: alpha, ..Self::NONE }
    }

    #[inline(always)]
    pub fn is_masked(self) -> bool {
        self.soft_mask || self.group.is_some_and(|group| group.has_gaps)
    }

    #[inline(always)]
    fn overall_blend(self) -> Blend {
        self.group.map_or(self.blend, |group| self.blend.within(group.blend))
    }

    /// Whether `color`, painted on itself, stays as it is.
    #[inline(always)]
    pub fn keeps(self, color: Rgb) -> bool {
        match self.overall_blend() {
            Blend::Normal => true,
            Blend::Unpredictable => false,
            _ => look_alike(color, PAPER) || look_alike(color, BLACK),
        }
    }

    /// Whether opaque paint of `color` leaves no trace of what is below it.
    #[inline(always)]
    pub fn lets_cover(self, color: Option<Rgb>) -> bool {
        let is = |wanted| color.is_some_and(|color| look_alike(color, wanted));
        !self.is_masked()
            && match self.overall_blend() {
                Blend::Normal => !self.overprints || is(BLACK),
                Blend::Darkens => is(BLACK),
                Blend::Lightens => is(PAPER),
                Blend::Mixes | Blend::Unpredictable => false,
            }
    }

    /// Whether paint of `color` changes nothing, whatever is below it. In a group, there may be nothing below it.
    #[inline(always)]
    pub fn cancels(self, color: Option<Rgb>) -> bool {
        let neutral = match self.blend {
            Blend::Darkens => PAPER,
            Blend::Lightens => BLACK,
            _ => return false,
        };
        self.group.is_none() && color.is_some_and(|color| look_alike(color, neutral))
    }
}
