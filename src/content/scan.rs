//! Tells a scanned page, or one whose text is drawn as outlines, from a page with pictures.
//!
//! No image is ever decoded, so the evidence is how much of the page they cover and how little text there is.

use super::canvas::{Area, AreaKind, Canvas, Presence, Span};
use super::marks::{Glyph, Marks, Origin, Run};
use super::overlap::Overlaps;
use super::visibility::{CORE, extent, page_box};
use crate::geometry::Rect;

/// With no text beside them, images that cover this share of the page are worth reading,
const NOTICEABLE: f32 = 0.04;
/// and with text only in the margins, those that cover this share.
const LARGE: f32 = 0.25;
/// Images that cover this share are the page itself.
const WHOLE: f32 = 0.75;
/// The share of the page along each edge where page numbers and filing stamps go.
const MARGIN: f32 = 0.12;
/// The most letters in a page number,
const PAGE_NUMBER: usize = 12;
/// in a stamp,
const STAMP: usize = 40;
/// and in all that is added to a scan.
const ADDITIONS: usize = 300;
/// The fewest letter-like shapes that make a page with no text, and a page that has some, one of outlined text.
const OUTLINED_WORDS: usize = 10;
const OUTLINED_PARAGRAPHS: usize = 200;
/// A picture of a line of text is at most this many ems high.
const PICTURE_OF_LINE: f32 = 4.0;

/// How much of the page its images cover. Overlaps count twice.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Coverage {
    area: f32,
    bilevel_area: f32,
    bounds: Option<Rect>,
    /// How many small shapes were filled next to each other, as the letters of outlined text are.
    letter_shapes: usize,
    last_shape: Rect,
}

impl Coverage {
    pub fn add_image(&mut self, rect: Rect, is_bilevel: bool) {
        self.area += rect.area();
        self.bilevel_area += if is_bilevel { rect.area() } else { 0.0 };
        self.bounds = Some(self.bounds.map_or(rect, |bounds| bounds.union(rect)));
    }

    /// Notes a filled shape that has the size and the intricacy of a letter.
    pub fn add_shape(&mut self, shape: Rect) {
        let last = std::mem::replace(&mut self.last_shape, shape);
        let (size, shared) = (shape.height().max(last.height()), shape.intersection(last));
        let differs = (shape.width() - last.width()).abs() + (shape.height() - last.height()).abs() > size / 100.0;
        let is_next = |along: f32, across: f32| (-size..size / 4.0).contains(&along) && across > size / 3.0;
        let follows = is_next(shared.width(), shared.height()) || is_next(shared.height(), shared.width());
        self.letter_shapes += usize::from(differs && follows);
    }

    fn share_of(&self, page: Rect) -> f32 {
        self.area.min(self.bounds.map_or(0.0, Rect::area)) / page.area()
    }
}

/// The letters of some text, by where they are.
#[derive(Default)]
struct Letters {
    all: usize,
    /// Those that are not in a margin, a watermark or an annotation.
    body: usize,
    /// Those of the body that are light, as only text that was designed to lie on a picture is.
    light: usize,
}

impl Letters {
    fn count(&mut self, run: &Run, glyphs: &[Glyph], page: Rect) {
        let letters = letters_in(glyphs);
        let (x, y) = (page.x1 * MARGIN, page.y1 * MARGIN);
        let is_body = page_box(run, extent(glyphs), CORE).meets(Rect::new(x, y, page.x1 - x, page.y1 - y));
        if run.origin == Origin::Content && !run.direction.is_slanted() {
            self.all += letters;
            self.body += if is_body { letters } else { 0 };
            self.light += if is_body && run.style.faint { letters } else { 0 };
        }
    }

    /// Whether these are too few to be the text of a page that has `coverage`.
    fn are_additions_to_scan(&self, coverage: &Coverage, page: Rect) -> bool {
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

fn letters_in(glyphs: &[Glyph]) -> usize {
    glyphs.iter().filter(|glyph| glyph.character != ' ').count()
}

/// Whether the page that shows `marks` has text that only OCR could read.
pub(super) fn needs_ocr(canvas: &Canvas, marks: &Marks) -> bool {
    let (coverage, page) = (&canvas.coverage, canvas.page);
    if coverage.share_of(page) < NOTICEABLE && coverage.letter_shapes < OUTLINED_WORDS {
        return false;
    }
    let mut letters = Letters::default();
    marks.runs.iter().for_each(|run| letters.count(run, canvas.glyphs_of(run), page));
    let is_outlined = match coverage.letter_shapes {
        shapes @ OUTLINED_PARAGRAPHS.. => shapes > 2 * letters.all,
        shapes => shapes >= OUTLINED_WORDS && letters.body == 0 && letters.all <= PAGE_NUMBER,
    };
    is_outlined || letters.are_additions_to_scan(coverage, page)
}

/// Makes visible the unseen text that stands for what a picture shows, and tells whether it is the OCR of a scan.
///
/// An OCR layer is unpainted, or lies under the scan. Text with effects is likewise saved as an image or as outlines,
/// with unpainted text at the same place.
pub(super) fn reveal_transcripts(canvas: &mut Canvas, areas: &Overlaps) -> bool {
    let share = canvas.coverage.share_of(canvas.page);
    let is_unpainted = |span: &Span| span.paint.presence == Presence::Unpainted;
    if share < LARGE && !canvas.spans.iter().any(is_unpainted) {
        return false;
    }
    let (mut seen, mut seen_on_images, mut unseen) = (Letters::default(), 0, 0);
    for span in canvas.spans.iter().filter(|span| span.paint.presence != Presence::Absent) {
        let glyphs = canvas.glyphs_of(&span.run);
        match image_at(canvas, areas, span) {
            Some(image) if is_unseen(canvas, span, image) => unseen += letters_in(glyphs),
            _ if is_unpainted(span) => {}
            image => {
                seen.count(&span.run, glyphs, canvas.page);
                seen_on_images += image.map_or(0, |_| letters_in(glyphs));
            }
        }
    }
    let is_ocr = unseen > 0
        && (seen.are_additions_to_scan(&canvas.coverage, canvas.page)
            || (share >= NOTICEABLE && unseen > seen.all)
            || (share >= LARGE && unseen > seen_on_images && unseen > STAMP));

    for number in 0..canvas.spans.len() {
        let span = &canvas.spans[number];
        let picture = match span.paint.presence {
            Presence::Absent => None,
            _ if is_ocr => image_at(canvas, areas, span).filter(|&image| is_unseen(canvas, span, image)),
            Presence::Unpainted => picture_of(canvas, areas, span),
            Presence::Painted => None,
        };
        if let Some(picture) = picture {
            // Only a fill that covers the picture too can hide its text.
            let Span { run, paint } = &mut canvas.spans[number];
            (paint.presence, paint.color, paint.order) = (Presence::Painted, None, picture as u32 + 1);
            run.style.faint = false;
        }
    }
    is_ocr
}

fn is_unseen(canvas: &Canvas, span: &Span, image: usize) -> bool {
    let is_under = |area: &Area| span.paint.order as usize <= image && area.kind == AreaKind::Image { is_opaque: true };
    span.paint.presence == Presence::Unpainted || canvas.areas.get(image).is_some_and(is_under)
}

fn bounds(canvas: &Canvas, span: &Span) -> Rect {
    page_box(&span.run, extent(canvas.glyphs_of(&span.run)), CORE)
}

/// The last image at the place of `span`, an opaque one for preference. A scan in thin strips is past the last area.
fn image_at(canvas: &Canvas, areas: &Overlaps, span: &Span) -> Option<usize> {
    let (all, rect) = (0..canvas.areas.len(), bounds(canvas, span));
    let last = |accept: fn(AreaKind) -> bool| {
        areas.last(all.clone(), rect, |area| accept(canvas.areas[area].kind)).ok().flatten()
    };
    let is_on_scan = canvas.coverage.share_of(canvas.page) >= WHOLE && rect.meets(canvas.page);
    last(|kind| kind == AreaKind::Image { is_opaque: true })
        .or_else(|| last(|kind| matches!(kind, AreaKind::Image { .. })))
        .or(is_on_scan.then_some(all.end))
}

/// The image or the outlines that show the same words as the unpainted `span`, to judge by their size.
fn picture_of(canvas: &Canvas, areas: &Overlaps, span: &Span) -> Option<usize> {
    let rect = bounds(canvas, span);
    let to_frame = span.run.direction.page_to_frame();
    let is_picture = |area: &Area| match area.kind {
        AreaKind::Fill => false,
        AreaKind::Drawing { has_letters } => has_letters,
        AreaKind::Image { .. } => {
            to_frame.bounds(area.rect).height() <= PICTURE_OF_LINE * span.run.size
                && area.rect.intersection(rect).area() >= rect.area() / 2.0
        }
    };
    areas.last(0..canvas.areas.len(), rect, |area| is_picture(&canvas.areas[area])).ok().flatten()
}
