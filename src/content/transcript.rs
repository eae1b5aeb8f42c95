//! Finds the text that nobody sees, but that stands for what a picture shows.
//!
//! An OCR layer is unpainted, or lies under its scan. Text with effects, and bold that a font lacks, is likewise saved
//! as an image or as outlines, with unpainted text at the same place.

use super::boxes::{CORE, REACH, page_box};
use super::canvas::{Area, AreaKind, Canvas, Presence, Span};
use super::color::{PAPER, Rgb, look_alike};
use super::marks::Glyph;
use super::overlap::Index;
use super::scan::{LARGE, Letters, NOTICEABLE, STAMP, WHOLE, letters_in};
use crate::Result;
use crate::budget::Allowance;

/// A picture of a line of text is at most this many ems high.
const PICTURE_OF_LINE: f32 = 4.0;
const OPAQUE_IMAGE: AreaKind = AreaKind::Image { is_opaque: true };

/// Makes such text visible, and tells whether it is the OCR of a scan.
pub(super) fn reveal(canvas: &mut Canvas, index: &mut Index, allowance: &Allowance) -> Result<bool> {
    if canvas.spans.iter().any(|span| is_unpainted(span) || span.paint.is_stencil) {
        index.add_ink(canvas, allowance)?;
    } else if canvas.coverage.share_of(canvas.page) < LARGE {
        return Ok(false);
    }
    let is_ocr = has_ocr_layer(canvas, index);
    for number in 0..canvas.spans.len() {
        let span = &canvas.spans[number];
        let scan = || image_at(canvas, index, span).filter(|&image| is_unseen(canvas, span, image));
        let picture = match span.paint.presence {
            Presence::Absent => None,
            Presence::Painted => is_ocr.then(scan).flatten(),
            Presence::Unpainted => is_ocr.then(scan).flatten().or_else(|| picture_of(canvas, index, span)),
        };
        let through = || paint_through(canvas, index, span).filter(|_| span.paint.presence != Presence::Absent);
        let through = span.paint.is_stencil.then(through).flatten();
        if let Some((order, color)) = through.or(picture.map(|picture| (picture as u32 + 1, None))) {
            // Only a fill that covers the picture too can hide its text.
            let Span { run, paint } = &mut canvas.spans[number];
            paint.color = color.filter(|_| paint.presence == Presence::Unpainted || paint.color == color);
            (paint.presence, paint.order) = (Presence::Painted, paint.order.max(order));
            run.style.faint = false;
        }
    }
    Ok(is_ocr)
}

/// Whether the unseen text on the page's images outweighs the text that is seen.
fn has_ocr_layer(canvas: &Canvas, index: &Index) -> bool {
    let share = canvas.coverage.share_of(canvas.page);
    let (mut seen, mut seen_on_images, mut unpainted, mut underneath) = (Letters::default(), 0, 0, 0);
    for span in canvas.spans.iter().filter(|span| span.paint.presence != Presence::Absent) {
        let glyphs = canvas.glyphs_of(&span.run);
        match image_at(canvas, index, span) {
            image if is_unpainted(span) => unpainted += image.map_or(0, |_| letters_in(glyphs)),
            Some(image) if is_unseen(canvas, span, image) => underneath += letters_in(glyphs),
            image => {
                seen.count(&span.run, glyphs, canvas.page);
                seen_on_images += image.map_or(0, |_| letters_in(glyphs));
            }
        }
    }
    // A picture may be dropped on a heading by accident.
    let unseen = unpainted + if share >= WHOLE || underneath > STAMP { underneath } else { 0 };
    unseen > 0
        && (seen.are_additions_to_scan(&canvas.coverage, canvas.page)
            || (share >= NOTICEABLE && unseen > seen.all)
            || (share >= LARGE && unseen > seen_on_images && unseen > STAMP))
}

fn is_unpainted(span: &Span) -> bool {
    span.paint.presence == Presence::Unpainted
}

fn is_unseen(canvas: &Canvas, span: &Span, image: usize) -> bool {
    let is_over = |area: &Area| span.paint.order as usize <= image && area.kind == OPAQUE_IMAGE;
    is_unpainted(span) || canvas.areas.get(image).is_some_and(is_over)
}

/// The last image at the place of `span`, an opaque one for preference. A scan in thin strips is past the last area.
fn image_at(canvas: &Canvas, index: &Index, span: &Span) -> Option<usize> {
    let (count, rect) = (canvas.areas.len(), canvas.core_of(span));
    let last = |accept: fn(AreaKind) -> bool| {
        index.areas.last(0..count, rect, |area| accept(canvas.areas[area].kind)).ok().flatten()
    };
    let is_on_scan = canvas.coverage.share_of(canvas.page) >= WHOLE && rect.meets(canvas.page);
    last(|kind| kind == OPAQUE_IMAGE)
        .or_else(|| last(|kind| matches!(kind, AreaKind::Image { .. })))
        .or(is_on_scan.then_some(count))
}

/// The image or outlines that show the words of `span`: shapes of about its size at its start, middle and end.
fn picture_of(canvas: &Canvas, index: &Index, span: &Span) -> Option<usize> {
    let to_frame = span.run.direction.page_to_frame();
    let is_picture = |area: usize| match canvas.areas[area].kind {
        AreaKind::Drawing { has_letters: true } => true,
        AreaKind::Fill => false,
        _ => to_frame.bounds(canvas.areas[area].rect).height() <= PICTURE_OF_LINE * span.run.size,
    };
    let picture_at = |glyph: &Glyph| {
        let reach = page_box(&span.run, (glyph.left, glyph.right), REACH);
        let core = page_box(&span.run, (glyph.left, glyph.right), CORE);
        // The outline of a dash or a stop is taken for a rule.
        let rule = || index.rules.last(0..canvas.rules.len(), reach, |rule| reach.encloses(canvas.rules[rule].rect));
        match index.areas.last(0..canvas.areas.len(), core, is_picture) {
            Ok(Some(area)) => Some(area),
            _ => rule().ok().flatten().map(|rule| (canvas.rules[rule].order as usize).saturating_sub(1)),
        }
    };
    let glyphs = canvas.glyphs_of(&span.run);
    let is_ink = |glyph: &&Glyph| glyph.character != ' ';
    let (first, last) = (glyphs.iter().find(is_ink)?, glyphs.iter().rfind(is_ink)?);
    let middle = glyphs[glyphs.len() / 2..].iter().find(is_ink).unwrap_or(last);
    // Stops and commas lie below the middle of the line, so one miss in three is allowed.
    let found = [first, middle, last].map(picture_at);
    found.into_iter().flatten().max().filter(|_| found.iter().flatten().count() >= 2)
}

/// If anything is painted through the stencil that `span` makes, how many areas there are by then, and the colour
/// that the glyphs get if it is known.
fn paint_through(canvas: &Canvas, index: &Index, span: &Span) -> Option<(u32, Option<Rgb>)> {
    let Canvas { areas, rules, .. } = canvas;
    let (rect, later) = (canvas.core_of(span), span.paint.order as usize..areas.len());
    let is_white = |area: usize| areas[area].color.is_some_and(|color| look_alike(color, PAPER));
    let last = index.areas.last(later.clone(), rect, |area| areas[area].is_stencilled);
    let colored = index.areas.last(later, rect, |area| areas[area].is_stencilled && !is_white(area));
    let rule = index
        .rules
        .last(0..rules.len(), rect, |rule| rules[rule].is_stencilled && rules[rule].order >= span.paint.order);
    match (last, colored, rule) {
        (Ok(None), _, Ok(None)) => None,
        (Ok(Some(area)), Ok(colored), Ok(None)) => Some((area as u32 + 1, colored.is_none().then_some(PAPER))),
        _ => Some((canvas.order(), None)),
    }
}
