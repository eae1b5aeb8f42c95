//! Colours, as far as they are needed to tell whether one thing shows against another.

/// An approximate sRGB colour.
pub(super) type Rgb = [u8; 3];

pub(super) const PAPER: Rgb = [255; 3];

/// Channels that differ by no more than this look the same.
const SAME_WITHIN: u8 = 4;
/// Colours at least this light, out of 255, are pale.
const PALE: u32 = 170;

/// What filling or stroking paints with.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ink {
    /// `None` for patterns, and for spaces in which only a renderer could tell the colour.
    pub color: Option<Rgb>,
    /// Whether the current colour space is grey, RGB or CMYK.
    is_process: bool,
    /// Whether it is a pattern that paints a picture.
    pub is_picture: bool,
    pub alpha: f32,
}

impl Ink {
    pub const BLACK: Self = Self { color: Some([0; 3]), is_process: true, is_picture: false, alpha: 1.0 };

    /// The ink of an image or shading, which has this one's alpha but colours of its own.
    pub fn unknown(self) -> Self {
        Self { color: None, ..self }
    }

    pub fn set_space(&mut self, is_process: bool) {
        (self.is_process, self.is_picture, self.color) = (is_process, false, is_process.then_some([0; 3]));
    }

    /// Sets a colour in the current space.
    pub fn set_color(&mut self, components: &[f64]) {
        let channel = |value: f64| (value * 255.0 + 0.5) as u8;
        self.color = match *components {
            _ if !self.is_process => None,
            [grey] => Some([channel(grey); 3]),
            [red, green, blue] => Some([red, green, blue].map(channel)),
            [cyan, magenta, yellow, black] => {
                Some([cyan, magenta, yellow].map(|ink| channel((1.0 - ink).max(0.0) * (1.0 - black))))
            }
            _ => None,
        };
    }

    /// Sets a colour in the device space that has so many components.
    pub fn set_device_color(&mut self, components: &[f64]) {
        (self.is_process, self.is_picture) = (true, false);
        self.set_color(components);
    }
}

pub(super) fn look_alike(one: Rgb, other: Rgb) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= SAME_WITHIN)
}

pub(super) fn is_pale([red, green, blue]: Rgb) -> bool {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) >= 10 * PALE
}
