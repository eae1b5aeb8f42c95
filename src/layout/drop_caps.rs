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
    let suspects = marks.runs.iter().enumerate().filter(|(_, run)| is_large_capital(marks, run));
    let mut settled: Option<Marks> = None;
    for (index, run) in suspects.take(MOST_SUSPECTS) {
        let glyphs = marks.glyphs_of(run);
        let spaces = glyphs.iter().rev().take_while(|glyph| glyph.character == ' ').count();
        let last = glyphs[glyphs.len() - 1 - spaces];
        let Some(line) = first_line_beside(marks, run, last.right) else { continue };
        let text = marks.glyphs_of(line);
        let start = text.iter().find(|glyph| glyph.character != ' ').unwrap_or(&text[0]);
        // "A" and "I" may be words, which a space after them tells.
        let is_word = matches!(last.character, 'A' | 'I') && (spaces > 0 || text[0].character == ' ');
        let settled = settled.get_or_insert_with(|| marks.clone());
        let cap = &mut settled.runs[index];
        (cap.baseline, cap.size, cap.style) = (line.baseline, line.size, line.style);
        cap.glyphs.end -= spaces as u32;
        let right = start.left - if is_word { 0.3 * line.size } else { 0.0 };
        settled.glyphs[cap.glyphs.end as usize - 1].right = right.max(last.left);
    }
    settled
}

/// Whether `run` is one large capital, perhaps with a quotation mark.
fn is_large_capital(marks: &Marks, run: &Run) -> bool {
    let mut letters = marks.glyphs_of(run).iter().map(|glyph| glyph.character).filter(|c| c.is_alphanumeric());
    run.size >= SMALLEST_POINTS
        && run.glyphs.len() <= 3
        && letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_none()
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
    // The rest of a word is in small letters or in capitals. A large "Q" may stand beside a whole sentence.
    let mut letters = marks.glyphs_of(highest).iter().map(|glyph| glyph.character).skip_while(|&c| c == ' ');
    let (first, second) = (letters.next()?, letters.next().unwrap_or(' '));
    let is_rest_of_word = first.is_lowercase() || first.is_uppercase() && !second.is_lowercase();
    (is_rest_of_word && beside.any(|run| run.baseline - highest.baseline > 0.8 * highest.size)).then_some(highest)
}
