//! Colours, as far as they are needed to tell whether one thing shows against another.

/// An approximate sRGB colour.
pub(super) type Rgb = [u8; 3];

pub(super) const PAPER: Rgb = [255; 3];
pub(super) const BLACK: Rgb = [0; 3];

/// Channels that differ by no more than this look the same.
pub(super) const SAME_WITHIN: u8 = 4;
/// Colours at least this light, out of 255, are pale.
const PALE: u32 = 170;

/// The colours of an indexed space.
pub(super) type Palette = Vec<Option<Rgb>>;

/// The number of a pattern on the page.
#[derive(Debug, Clone, Copy)]
pub(super) struct PatternId(pub u32);

/// A colour space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Space {
    Grey,
    Rgb,
    Cmyk,
    Lab,
    /// The number of its palette on the page.
    Indexed(u16),
    /// Spot colours, of which only the two ends are worked out: no ink, and all of every ink.
    Tints {
        inks: u8,
        none: Option<Rgb>,
        full: Option<Rgb>,
    },
    /// The spot colour `None`, which paints nothing.
    NoInk,
    Pattern,
    Unknown,
}

/// What filling or stroking paints with.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ink {
    /// `None` for patterns, and where only a renderer could tell.
    pub color: Option<Rgb>,
    pub space: Space,
    /// The pattern, if it paints text or a picture.
    pub pattern: Option<PatternId>,
    pub alpha: f32,
}

impl Space {
    /// The device space whose colours have `count` components.
    pub fn of_device(count: usize) -> Self {
        match count {
            1 => Self::Grey,
            3 => Self::Rgb,
            4 => Self::Cmyk,
            _ => Self::Unknown,
        }
    }

    pub fn components(self) -> usize {
        match self {
            Self::Rgb | Self::Lab => 3,
            Self::Cmyk => 4,
            Self::Tints { inks, .. } => inks.into(),
            _ => 1,
        }
    }

    /// The colour that `components` give, if it is known.
    #[inline(always)]
    pub fn color(self, components: &[f64], palettes: &[Palette]) -> Option<Rgb> {
        let channel = |value: f64| (value * 255.0 + 0.5) as u8;
        match (self, components) {
            (Self::Grey, &[grey]) => Some([channel(grey); 3]),
            (Self::Rgb, &[red, green, blue]) => Some([red, green, blue].map(channel)),
            (Self::Cmyk, &[cyan, magenta, yellow, black]) => {
                Some([cyan, magenta, yellow].map(|ink| channel((1.0 - ink).max(0.0) * (1.0 - black))))
            }
            _ => self.unusual_color(components, palettes),
        }
    }

    #[cold]
    fn unusual_color(self, components: &[f64], palettes: &[Palette]) -> Option<Rgb> {
        let spare = components.len().checked_sub(self.components())?;
        if spare > 0 {
            // Some viewers take the first components and others the last.
            let [first, last] =
                [&components[..self.components()], &components[spare..]].map(|own| self.color(own, palettes));
            return first.filter(|_| first == last);
        }
        let are_all = |end: f64| components.iter().all(|tint| (tint.clamp(0.0, 1.0) - end).abs() < 0.01);
        match (self, components) {
            (Self::Lab, &[lightness, a, b]) if a.hypot(b) < 1.0 => Some([(lightness * 2.55 + 0.5) as u8; 3]),
            (Self::Indexed(palette), &[index]) => *palettes.get(usize::from(palette))?.get(index as usize)?,
            (Self::Tints { none, .. }, _) if are_all(0.0) => none,
            (Self::Tints { full, .. }, _) if are_all(1.0) => full,
            _ => None,
        }
    }
}

impl Ink {
    pub const BLACK: Self = Self { color: Some(BLACK), space: Space::Grey, pattern: None, alpha: 1.0 };

    /// The ink of an image or shading, which has this one's alpha but colours of its own.
    pub fn unknown(self) -> Self {
        Self { color: None, alpha: self.alpha, ..Self::BLACK }
    }

    /// Whether it reaches every point of what it fills. A pattern may have gaps.
    pub fn is_even(self) -> bool {
        !matches!(self.space, Space::Pattern | Space::Unknown)
    }

    /// Sets a space, and the colour that it begins with.
    pub fn set_space(&mut self, space: Space, palettes: &[Palette]) {
        let color = match space {
            Space::Grey | Space::Rgb | Space::Cmyk | Space::Lab => Some(BLACK),
            Space::Tints { full, .. } => full,
            _ => space.color(&[0.0], palettes),
        };
        *self = Self { color, space, pattern: None, ..*self };
    }

    /// Sets a colour in the current space.
    #[inline(always)]
    pub fn set_color(&mut self, components: &[f64], palettes: &[Palette]) {
        self.color = self.space.color(components, palettes);
    }

    /// Sets a colour in the device space `space`.
    #[inline(always)]
    pub fn set_device_color(&mut self, space: Space, components: &[f64]) {
        (self.space, self.pattern) = (space, None);
        self.set_color(components, &[]);
    }

    pub fn set_pattern(&mut self, pattern: Option<PatternId>) {
        *self = Self { color: None, space: Space::Pattern, pattern, ..*self };
    }
}

pub(super) fn look_alike(one: Rgb, other: Rgb) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= SAME_WITHIN)
}

/// A set of colours that is kept by their lightness alone, and so may seem to hold more than it does.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Shades(u64);

impl Shades {
    pub fn add(&mut self, color: Rgb) {
        // Colours that look alike have the same bit or neighbouring ones.
        self.0 |= Self::bit(color) << 1 | Self::bit(color) | Self::bit(color) >> 1;
    }

    /// Whether a colour in it could look like `color`.
    pub fn may_match(self, color: Rgb) -> bool {
        self.0 & Self::bit(color) != 0
    }

    fn bit([red, green, blue]: Rgb) -> u64 {
        1 << ((u32::from(red) + u32::from(green) + u32::from(blue)) / 12)
    }
}

pub(super) fn is_pale([red, green, blue]: Rgb) -> bool {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) >= 10 * PALE
}
