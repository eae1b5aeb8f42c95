//! Tells watermarks from the text that they lie across.

use super::Place;
use crate::content::{Marks, Origin, Run};
use crate::geometry::Rect;

/// Text at least this large, in points, is a watermark if it is slanted, or pale and laid over other text.
const LARGE_POINTS: f32 = 24.0;
/// Pale runs past this number are not compared with the rest, which bounds the work.
const MOST_SUSPECTS: usize = 32;

/// For each run of `marks`, whether it is a watermark.
pub fn find_watermarks(marks: &Marks) -> impl Iterator<Item = bool> {
    let mut suspects = 0;
    marks.runs.iter().map(move |run| {
        let (large, faint) = (run.size >= LARGE_POINTS, run.style.faint);
        if run.direction.is_slanted() {
            return large || faint || run.origin == Origin::Watermark;
        }
        suspects += usize::from(large && faint);
        run.origin == Origin::Watermark || (large && faint && suspects <= MOST_SUSPECTS && covers_text(marks, run))
    })
}

fn covers_text(marks: &Marks, mark: &Run) -> bool {
    let area = bbox(marks, mark).grown(-0.15 * mark.size);
    marks.runs.iter().any(|run| run.size < 0.6 * mark.size && bbox(marks, run).intersection(area).area() > 0.0)
}

fn bbox(marks: &Marks, run: &Run) -> Rect {
    let ends = marks.glyphs_of(run).first().zip(marks.glyphs_of(run).last());
    let (x0, x1) = ends.map_or((0.0, 0.0), |(first, last)| (first.left.min(last.left), first.right.max(last.right)));
    run.direction.frame_to_page().bounds(Place { x0, x1, baseline: run.baseline, size: run.size }.bbox())
}
