//! Finds running headers and footers, from one page alone: a range of pages must read as the whole does.

use super::blocks::Piece;
use crate::content::Marks;
use crate::geometry::Rect;
use crate::layout::{Line, Sheet};
use crate::text::is_page_number;

/// The share of the page's height, at its top and at its bottom, in which they may stand.
const MARGIN: f32 = 0.1;
/// The white space, in ems, that parts them from the page's own text.
const CLEARANCE: f32 = 0.9;
const MOST_LINES: usize = 6;

/// Takes the headers and the footers out of `pieces`.
pub fn take(pieces: &mut Vec<Piece>, sheet: &Sheet, marks: &Marks, body_size: f32) -> (Vec<Piece>, Vec<Piece>) {
    let page = sheet.direction.page_to_frame().bounds(Rect::new(0.0, 0.0, marks.width, marks.height));
    let from_top = |bbox: Rect| (bbox.y0 - page.y0, bbox.y1 - page.y0);
    let from_bottom = |bbox: Rect| (page.y1 - bbox.y1, page.y1 - bbox.y0);
    let mut take_margin = |depths: &dyn Fn(Rect) -> (f32, f32)| {
        let depth = margin_depth(pieces, sheet, body_size, MARGIN * page.height(), depths);
        pieces.extract_if(.., |piece| depths(piece.bbox()).1 <= depth).collect()
    };
    (take_margin(&from_top), take_margin(&from_bottom))
}

/// How far from one edge of the page the running lines reach. `depths` measures a box's two sides from that edge.
fn margin_depth(
    pieces: &[Piece],
    sheet: &Sheet,
    body_size: f32,
    margin: f32,
    depths: &dyn Fn(Rect) -> (f32, f32),
) -> f32 {
    let (mut outer, mut inner) = (Vec::new(), f32::MAX);
    for piece in pieces {
        let (near, far) = depths(piece.bbox());
        match piece {
            Piece::Line(line) if far <= margin && line.place.size <= largest_scale(sheet, line) * body_size => {
                let is_heading = line.place.size > 0.95 * body_size
                    && sheet.words[line.words.clone()].iter().all(|word| word.style.bold);
                if is_heading && line.words.len() > 1 { inner = inner.min(near) } else { outer.push((near, far)) }
            }
            _ => inner = inner.min(near),
        }
    }
    outer.sort_by(|a, b| a.0.total_cmp(&b.0));
    let next_starts = outer.iter().skip(1).map(|line| line.0).chain([inner]);
    let clear = outer
        .iter()
        .zip(next_starts)
        .take(MOST_LINES)
        .filter(|(line, next)| next.min(inner) - line.1 > CLEARANCE * body_size);
    // A page with nothing but a line or two has no margins to speak of.
    clear.last().filter(|_| inner < f32::MAX).map_or(f32::MIN, |(line, _)| line.1)
}

/// How much larger than the body a running line may be. A page number stays as it is on a page of small print.
fn largest_scale(sheet: &Sheet, line: &Line) -> f32 {
    if is_page_number(sheet.texts_of(&sheet.words[line.words.clone()])) { 1.6 } else { 1.1 }
}
