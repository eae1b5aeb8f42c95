//! Puts the text that a file declares for some content in the place of that content's glyphs.
//!
//! Nobody sees that text, so it may explain glyphs and pictures but never contradict them.

use unicode_bidi::ParagraphBidiInfo;
use unicode_normalization::UnicodeNormalization;

use super::boxes::{extent, spread};
use super::buffer::Buffer;
use super::canvas::{AreaKind, Canvas, Checkpoint, Presence, Span};
use super::marks::{Glyph, Origin};
use super::pen::MICROSCOPIC;
use super::unmapped::is_unknown;
use crate::budget::Allowance;
use crate::font::ICON;
use crate::geometry::{Direction, Rect};
use crate::text::{is_cjk, is_right_to_left};
use crate::{Result, limits};

/// Baselines that are less than this many ems apart belong to one line.
const SAME_LINE: f32 = 0.7;

/// One glyph stands for no more letters than the longest ligatures have,
const LETTERS_PER_GLYPH: usize = 4;
/// but for an icon, which may stand for a word of this many more.
const LETTERS_OF_ICON: usize = 12;

/// The part of the content that lies on one line.
struct ContentLine {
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
    if shown.is_empty() {
        return describe_picture(canvas, start, text, origin, allowance);
    }
    let is_ink = |character: &char| *character != ' ';
    let (declared, printed) =
        (text.iter().copied().filter(is_ink), shown.iter().map(|glyph| glyph.character).filter(is_ink));
    // The glyphs' own places are better than any that we could give them.
    if declared.clone().eq(printed.clone()) || !explains(&Vec::from_iter(declared), &Vec::from_iter(printed)) {
        return Ok(());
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

/// Whether `declared` tells what `printed` cannot, and agrees with all that it can.
fn explains(declared: &[char], printed: &[char]) -> bool {
    // InDesign declares dot leaders as U+FFFD.
    if declared.iter().copied().any(is_unknown) {
        return false;
    }
    let unclear = printed.iter().filter(|&&character| is_unclear(character)).count();
    let clear = folded(printed.iter().copied().filter(|&character| !is_unclear(character)));
    let letters = folded(declared.iter().copied());
    let mut rest = letters.iter();
    let has_all_in_order = clear.iter().all(|letter| rest.any(|other| other == letter));
    if unclear > 0 {
        return has_all_in_order && letters.len() <= clear.len() + LETTERS_PER_GLYPH * unclear + LETTERS_OF_ICON;
    }
    // A ligature, or a letter that changes where its word is divided.
    let is_one_glyph = clear.len() == 1 && (1..=LETTERS_PER_GLYPH).contains(&letters.len());
    let has_digits = clear.iter().chain(&letters).any(|character| character.is_numeric());
    !has_digits && (clear == letters || is_one_glyph) && (printed.is_empty() || !declared.is_empty())
}

/// Whether a glyph's character says little about its text. The scripts from Hebrew to Khmer merge and reorder theirs.
fn is_unclear(character: char) -> bool {
    is_unknown(character) || matches!(character, ICON | '\u{590}'..='\u{1cff}')
}

/// The letters and digits of `text`, with no case, accents or stylistic forms.
fn folded(text: impl Iterator<Item = char>) -> Vec<char> {
    text.nfkd().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Writes `text` on the images and outlines painted since `start`. A plain box is a picture of no text.
fn describe_picture(
    canvas: &mut Canvas,
    start: Checkpoint,
    text: &[char],
    origin: Origin,
    allowance: &Allowance,
) -> Result<()> {
    let parts = || canvas.areas[start.areas..].iter().filter(|area| area.kind != AreaKind::Fill);
    let picture = Rect::enclosing(parts().map(|area| area.rect));
    if text.iter().all(|&character| character == ' ') || picture.area() == 0.0 {
        return Ok(());
    }
    let size = picture.height().min(2.0 * picture.width() / text.len() as f32);
    let mut model = canvas.plain_span(picture.center().y + 0.3 * size, size, Direction::RIGHT, origin);
    // It is seen if the picture is.
    model.paint.color = parts().map(|area| area.color).reduce(|all, color| all.filter(|_| all == color)).flatten();
    if size <= MICROSCOPIC {
        model.paint.presence = Presence::Absent;
    }
    write(canvas, model, (picture.x0, picture.x1), text, allowance)
}

fn lines_of(canvas: &Canvas, start: Checkpoint) -> Vec<ContentLine> {
    let mut lines: Vec<ContentLine> = Vec::new();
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
            None => lines.push(ContentLine { model: span.clone(), left, right, glyph_count }),
        }
    }
    lines
}

/// The place nearest to `ideal` at which `text` can be divided without parting a word or a number.
fn word_break_near(text: &[char], ideal: usize) -> usize {
    let is_break = |&at: &usize| at == text.len() || (at > 0 && (text[at - 1] == ' ' || is_cjk(text[at - 1])));
    let later = (ideal..=text.len()).find(is_break).unwrap_or(text.len());
    (ideal.saturating_sub(later - ideal)..ideal).rev().find(is_break).unwrap_or(later)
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
