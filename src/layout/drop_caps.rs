//! Puts the large letter that opens a paragraph back into its word.

use crate::content::{Marks, Run};

/// A drop cap is at least this much larger than its paragraph's text.
const LEAST_SCALE: f32 = 1.8;
/// Letters past this number are not looked into, which bounds the work.
const MOST_SUSPECTS: usize = 16;
/// No smaller letter is a drop cap, in points.
const SMALLEST_POINTS: f32 = 16.0;

/// `marks` with each drop cap set like the first line beside it, if it has any.
pub fn settle_drop_caps(marks: &Marks) -> Option<Marks> {
    let letter = |run: &Run| {
        let mut glyphs =
            marks.glyphs_of(run).iter().zip(run.glyphs.clone()).filter(|(glyph, _)| glyph.character.is_alphanumeric());
        glyphs
            .next()
            .filter(|(glyph, _)| glyph.character.is_uppercase() && glyphs.next().is_none())
            .map(|(_, index)| index as usize)
    };
    let large = marks.runs.iter().enumerate().filter(|(_, run)| run.size >= SMALLEST_POINTS && run.glyphs.len() <= 3);
    let mut settled: Option<Marks> = None;
    for (index, glyph) in large.filter_map(|(index, run)| Some((index, letter(run)?))).take(MOST_SUSPECTS) {
        let Some(line) = first_line_beside(marks, &marks.runs[index], marks.glyphs[glyph].right) else { continue };
        let settled = settled.get_or_insert_with(|| marks.clone());
        let cap = &mut settled.runs[index];
        (cap.baseline, cap.size, cap.style) = (line.baseline, line.size, line.style);
        let start = marks.glyphs_of(line)[0];
        // "A" and "I" may be words, which a space before or after them tells.
        let is_word = matches!(marks.glyphs[glyph].character, 'A' | 'I')
            && (start.character == ' ' || glyph + 1 < cap.glyphs.end as usize);
        cap.glyphs.end = glyph as u32 + 1;
        let first_letter =
            marks.glyphs_of(line).iter().find(|glyph| glyph.character != ' ').map_or(start.left, |glyph| glyph.left);
        settled.glyphs[glyph].right = first_letter - if is_word { 0.3 * line.size } else { 0.0 };
    }
    settled
}

/// The highest of the lines that begin just to the right of `cap`, if there are several.
fn first_line_beside<'a>(marks: &'a Marks, cap: &Run, right: f32) -> Option<&'a Run> {
    let mut beside = marks.runs.iter().filter(|run| {
        let gap = (marks.glyphs_of(run)[0].left - right) / run.size;
        run.direction == cap.direction
            && run.size * LEAST_SCALE <= cap.size
            && (-0.5..1.2).contains(&gap)
            && (-0.5 * run.size..0.75 * cap.size).contains(&(cap.baseline - run.baseline))
    });
    let highest = beside.clone().min_by(|a, b| a.baseline.total_cmp(&b.baseline))?;
    let is_lettered = marks.glyphs_of(highest).iter().take(2).any(|glyph| glyph.character.is_alphabetic());
    (is_lettered && beside.any(|run| run.baseline - highest.baseline > 0.8 * highest.size)).then_some(highest)
}
