//! Tells a scanned page, or one whose text is drawn as outlines, from a page with pictures.
//!
//! No image is ever decoded, so the evidence is how much of the page they cover and how little text there is.

use super::boxes::{CORE, extent, page_box};
use super::canvas::Canvas;
use super::coverage::Coverage;
use super::marks::{Glyph, Marks, Origin, Run};
use crate::geometry::Rect;

/// With no text beside them, images that cover this share of the page are worth reading,
pub(super) const NOTICEABLE: f32 = 0.04;
/// and with text only in the margins, those that cover this share.
pub(super) const LARGE: f32 = 0.25;
/// Images that cover this share are the page itself.
pub(super) const WHOLE: f32 = 0.75;
/// The share of the page along each edge where page numbers and filing stamps go.
const MARGIN: f32 = 0.08;
/// The most letters in a page number,
const PAGE_NUMBER: usize = 12;
/// in a stamp,
pub(super) const STAMP: usize = 40;
/// and in all that is added to a scan.
const ADDITIONS: usize = 300;
/// The fewest letter-like shapes that make a page with no text, and a page that has some, one of outlined text.
const OUTLINED_WORDS: usize = 10;
const OUTLINED_PARAGRAPHS: usize = 200;

/// The letters of some text, by where they are.
#[derive(Default)]
pub(super) struct Letters {
    /// Those that are not in a watermark or an annotation.
    pub all: usize,
    /// Those that are neither in a margin nor a lone number.
    body: usize,
    /// Those of the body that are light, as only text that was designed to lie on a picture is.
    light: usize,
}

impl Letters {
    pub fn count(&mut self, run: &Run, glyphs: &[Glyph], page: Rect) {
        let letters = letters_in(glyphs);
        let (x, y) = (page.x1 * MARGIN, page.y1 * MARGIN);
        let is_number = letters <= 4 && !glyphs.iter().any(|glyph| glyph.character.is_alphabetic());
        let is_body =
            !is_number && page_box(run, extent(glyphs), CORE).meets(Rect::new(x, y, page.x1 - x, page.y1 - y));
        if run.origin == Origin::Content && !run.direction.is_slanted() {
            self.all += letters;
            self.body += if is_body { letters } else { 0 };
            self.light += if is_body && run.style.faint { letters } else { 0 };
        }
    }

    /// Whether these are too few to be the text of a page that has `coverage`.
    pub fn are_additions_to_scan(&self, coverage: &Coverage, page: Rect) -> bool {
        let share = coverage.share_of(page);
        let most_in_body = match share {
            WHOLE.. if coverage.bilevel_area >= WHOLE * page.area() => ADDITIONS,
            WHOLE.. if self.light == 0 => STAMP,
            LARGE.. => 0,
            _ => return share >= NOTICEABLE && self.body == 0 && self.all <= PAGE_NUMBER,
        };
        self.body <= most_in_body && self.all <= ADDITIONS
    }
}

pub(super) fn letters_in(glyphs: &[Glyph]) -> usize {
    glyphs.iter().filter(|glyph| glyph.character != ' ').count()
}

/// Whether the page that shows `marks` has text that only OCR could read.
pub(super) fn needs_ocr(canvas: &Canvas, marks: &Marks) -> bool {
    let (coverage, page) = (&canvas.coverage, canvas.page);
    if coverage.share_of(page) < NOTICEABLE && coverage.letter_shapes < OUTLINED_WORDS {
        return false;
    }
    let mut letters = Letters::default();
    for run in &marks.runs {
        letters.count(run, canvas.glyphs_of(run), page);
        if letters.all > ADDITIONS.max(coverage.letter_shapes) {
            return false;
        }
    }
    let is_outlined = match coverage.letter_shapes {
        shapes @ OUTLINED_PARAGRAPHS.. => shapes > 2 * letters.all,
        shapes => shapes >= OUTLINED_WORDS && letters.body == 0 && letters.all <= PAGE_NUMBER,
    };
    is_outlined || letters.are_additions_to_scan(coverage, page)
}
