//! What a page shows, with everything of the file format left behind.

use std::ops::Range;

use crate::geometry::{Direction, Rect};

const FEWEST_RULES_OF_DRAWING: usize = 5_000;

/// The text and graphics of one page, in flat buffers that a thread reuses. Every coordinate is finite.
#[derive(Debug, Clone, Default)]
pub struct Marks {
    /// The size of the page as displayed, in points.
    pub width: f32,
    pub height: f32,
    /// The glyphs of all runs.
    pub glyphs: Vec<Glyph>,
    /// The text that a reader sees, in the order in which it was painted.
    pub runs: Vec<Run>,
    /// The text that no reader sees.
    pub hidden_runs: Vec<Run>,
    /// Visible horizontal and vertical lines, stroked or filled, each as a thin box in page space.
    pub rules: Vec<Rect>,
    /// Filled rectangles that are too thick to be rules, in page space and painting order.
    pub fills: Vec<Fill>,
    /// The boxes of images, in page space.
    pub images: Vec<Rect>,
    /// The boxes of visible paths with curves or slanted lines, in page space: the stuff of charts and logos.
    pub drawings: Vec<Rect>,
    /// Where each part of a tagged page begins, in painting order.
    pub parts: Vec<TaggedPart>,
}

impl Marks {
    /// The glyphs of `run`.
    pub fn glyphs_of(&self, run: &Run) -> &[Glyph] {
        &self.glyphs[run.glyphs.start as usize..run.glyphs.end as usize]
    }

    /// Whether the page is a map or a plan, with far more rules than its text could fill the cells of. To give up
    /// the search for tables among them loses nothing.
    pub fn is_drawing(&self) -> bool {
        self.rules.len() > FEWEST_RULES_OF_DRAWING.max(self.glyphs.len() / 2)
    }

    pub(super) fn reset(&mut self, width: f32, height: f32) {
        (self.width, self.height) = (width, height);
        self.glyphs.clear();
        self.runs.clear();
        self.hidden_runs.clear();
        self.rules.clear();
        self.fills.clear();
        self.images.clear();
        self.drawings.clear();
        self.parts.clear();
    }
}

/// One character and its extent along the baseline, in its run's frame.
///
/// A glyph that stands for several characters is divided evenly among them, from left to right as displayed.
/// The extent is the glyph's own advance, with no character or word spacing, and `left <= right`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Glyph {
    pub left: f32,
    pub right: f32,
    pub character: char,
}

/// Glyphs that were painted one after another on one baseline, in one size and style. It is never empty, and may
/// have gaps and steps backwards: only the glyphs' extents say where words are.
#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    /// Indices into [`Marks::glyphs`].
    pub glyphs: Range<u32>,
    /// The baseline's y in the frame of `direction`, text rise included.
    pub baseline: f32,
    /// The height of the em on the page, above zero.
    pub size: f32,
    pub direction: Direction,
    pub style: Style,
    pub origin: Origin,
}

/// How text looks, as far as layout cares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    /// Translucent or pale, as a watermark is.
    pub faint: bool,
    /// Its font's widths are not known, so its glyphs may seem to lie on each other when they do not.
    pub guessed_widths: bool,
    pub monospace: bool,
    /// A hash of the font's family: text that differs in this is set in different typefaces.
    pub typeface: u8,
    /// The colour, with two bits each of red, green and blue. Black is 0, and so is a colour that is not known.
    pub color: u8,
}

/// The glyphs from `first_glyph` up to the next part, which the file's structure tree knows by `id`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TaggedPart {
    pub first_glyph: u32,
    /// The marked-content identifier, or `None` for an artifact such as a running header.
    pub id: Option<u32>,
}

/// What put a run on the page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Content,
    /// A form field or other annotation: it is painted last, so only its position says where it is read.
    Annotation,
    /// Content or an annotation that the file itself declares to be a watermark.
    Watermark,
}

/// A filled rectangle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fill {
    pub rect: Rect,
    /// Its approximate sRGB colour, or `None` for a pattern or any colour that is not known.
    pub color: Option<[u8; 3]>,
}
