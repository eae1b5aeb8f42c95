//! Puts the text that a file declares for some content in the place of that content's glyphs.

use unicode_bidi::ParagraphBidiInfo;

use super::boxes::extent;
use super::buffer::Buffer;
use super::canvas::{Canvas, Checkpoint, Presence, Span};
use super::marks::{Glyph, Origin};
use super::text::{is_right_to_left, spread};
use super::unmapped::is_unknown;
use crate::budget::Allowance;
use crate::geometry::{Direction, Rect};
use crate::{Result, limits};

/// Baselines that are less than this many ems apart belong to one line.
const SAME_LINE: f32 = 0.7;

/// The part of the content that lies on one line.
struct Line {
    /// Its span of the largest size.
    model: Span,
    left: f32,
    right: f32,
    glyph_count: usize,
}

/// Replaces what was painted since `start` with `text`.
pub(super) fn substitute(
    canvas: &mut Canvas,
    start: Checkpoint,
    text: &[char],
    origin: Origin,
    allowance: &Allowance,
) -> Result<()> {
    let shown = &canvas.glyphs[start.glyphs..];
    let printed = || shown.iter().map(|glyph| glyph.character).filter(|&character| character != ' ');
    let declared = || text.iter().copied().filter(|&character| character != ' ');
    // The glyphs' own places are better than any that we could give them, and blank text is no reason to drop them.
    let is_blank = declared().next().is_none();
    let is_legible = || printed().all(|character| !is_unknown(character));
    if printed().next().is_some() && (printed().eq(declared()) || (is_blank && is_legible())) {
        return Ok(());
    }
    if shown.is_empty() {
        let picture = Rect::enclosing(canvas.areas[start.areas..].iter().map(|area| area.rect));
        if is_blank || picture.area() == 0.0 {
            return Ok(());
        }
        let size = picture.height().min(2.0 * picture.width() / text.len() as f32);
        let baseline = picture.center().y + 0.3 * size;
        let model = canvas.plain_span(baseline, size, Direction::RIGHT, origin);
        return write(canvas, model, (picture.x0, picture.x1), text, allowance);
    }

    let lines = lines_of(canvas, start);
    let mut glyphs_left = shown.len();
    canvas.forget_text_since(start);
    let mut rest = text;
    for line in lines {
        let part;
        (part, rest) = rest.split_at(word_break_near(rest, rest.len() * line.glyph_count / glyphs_left));
        glyphs_left -= line.glyph_count;
        write(canvas, line.model, (line.left, line.right), part, allowance)?;
    }
    Ok(())
}

fn lines_of(canvas: &Canvas, start: Checkpoint) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for span in &canvas.spans[start.spans..] {
        let ((left, right), glyph_count) = (extent(canvas.glyphs_of(&span.run)), span.run.glyphs.len());
        let is_beside = |model: &Span| {
            model.run.direction == span.run.direction
                && (model.run.baseline - span.run.baseline).abs() < SAME_LINE * model.run.size.max(span.run.size)
        };
        match lines.last_mut().filter(|line| is_beside(&line.model)) {
            Some(line) => {
                (line.left, line.right) = (line.left.min(left), line.right.max(right));
                line.glyph_count += glyph_count;
                let rank = |span: &Span| (span.paint.presence == Presence::Painted, span.run.size);
                if rank(span) > rank(&line.model) {
                    line.model = span.clone();
                }
            }
            None => lines.push(Line { model: span.clone(), left, right, glyph_count }),
        }
    }
    lines
}

/// The place nearest to `ideal` at which `text` can be divided without parting a word or a number.
fn word_break_near(text: &[char], ideal: usize) -> usize {
    let is_break = |&at: &usize| at == text.len() || (at > 0 && (text[at - 1] == ' ' || is_wide(text[at - 1])));
    let later = (ideal..=text.len()).find(is_break).unwrap_or(text.len());
    (ideal.saturating_sub(later - ideal)..ideal).rev().find(is_break).unwrap_or(later)
}

/// Whether `character` is of a script that is written in squares, with no spaces.
pub(super) fn is_wide(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff60}' | '\u{20000}'..)
}

/// Adds `text`, which is in logical order, evenly spread from `left` to `right` and painted like `model`.
pub(super) fn write(
    canvas: &mut Canvas,
    mut model: Span,
    (left, right): (f32, f32),
    text: &[char],
    allowance: &Allowance,
) -> Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    let first = canvas.glyphs.len();
    limits::GLYPHS.check(first + text.len())?;
    canvas.glyphs.make_room(text.len(), allowance)?;
    canvas.has_unknown_glyphs |= text.iter().copied().any(is_unknown);
    if text.iter().copied().any(is_right_to_left) {
        spread_in_visual_order(text, left, right, &mut canvas.glyphs);
    } else {
        spread(text.iter().copied(), left, right, &mut canvas.glyphs);
    }
    model.run.glyphs = first as u32..canvas.glyphs.len() as u32;
    canvas.add_span(model, allowance)
}

fn spread_in_visual_order(text: &[char], left: f32, right: f32, glyphs: &mut Vec<Glyph>) {
    let text = String::from_iter(text);
    let visual: Vec<char> = ParagraphBidiInfo::new(&text, None).reorder_line(0..text.len()).chars().collect();
    spread(visual.into_iter(), left, right, glyphs);
}
