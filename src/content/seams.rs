//! Mends a page that a printer driver painted in strips. Each strip has its piece of every line, and a glyph on
//! the seam between two strips is painted in both.

use super::boxes::extent;
use super::buffer::Buffer;
use super::marks::{Glyph, Marks, Run};
use crate::Result;
use crate::budget::Allowance;

/// The two copies of a glyph lie this close, in points.
const SAME_PLACE: f32 = 0.1;
/// Pieces this close, in ems, are of one line wherever they meet.
const TOUCHING: f32 = 0.3;
/// How wide a stretched space on a seam may be, in ems.
const WIDEST_SPACE: f32 = 3.0;

/// A glyph that shows only in part, because the edge of its clip runs through it.
pub(super) struct CutGlyph {
    pub index: u32,
    pub glyph: Glyph,
    pub baseline: f32,
}

/// If any of the `cut` glyphs completes another, rewrites the text as if each line had been painted whole.
pub(super) fn mend(
    mut cut: Vec<CutGlyph>,
    glyphs: &mut Vec<Glyph>,
    marks: &mut Marks,
    allowance: &Allowance,
) -> Result<()> {
    cut.sort_by(|a, b| a.baseline.total_cmp(&b.baseline).then(a.glyph.left.total_cmp(&b.glyph.left)));
    let copies = cut.windows(2).filter(|pair| is_same(&pair[0], &pair[1])).map(|pair| &pair[1]);
    let (mut copies, mut seams): (Vec<u32>, Vec<f32>) = copies.map(|copy| (copy.index, copy.glyph.left)).unzip();
    if copies.is_empty() {
        return Ok(());
    }
    copies.sort_unstable();
    seams.sort_by(f32::total_cmp);

    marks.runs = in_whole_lines(&marks.runs, glyphs, &seams);
    let painted = std::mem::take(glyphs);
    glyphs.make_room(painted.len(), allowance)?;
    for runs in [&mut marks.runs, &mut marks.hidden_runs] {
        runs.retain_mut(|run| {
            let first = glyphs.len() as u32;
            let own = run.glyphs.clone().filter(|index| copies.binary_search(index).is_err());
            glyphs.extend(own.map(|index| painted[index as usize]));
            run.glyphs = first..glyphs.len() as u32;
            !run.glyphs.is_empty()
        });
    }
    Ok(())
}

fn is_same(a: &CutGlyph, b: &CutGlyph) -> bool {
    a.glyph.character == b.glyph.character
        && (a.glyph.left - b.glyph.left).abs() < SAME_PLACE
        && (a.baseline - b.baseline).abs() < SAME_PLACE
}

/// `runs` with the pieces of each line together, where the first of them was painted.
fn in_whole_lines(runs: &[Run], glyphs: &[Glyph], seams: &[f32]) -> Vec<Run> {
    let ends = |run: &Run| extent(&glyphs[run.glyphs.start as usize..run.glyphs.end as usize]);
    let mut pieces: Vec<(&Run, (f32, f32))> = runs.iter().map(|run| (run, ends(run))).collect();
    pieces
        .sort_by(|(a, (a_left, _)), (b, (b_left, _))| a.baseline.total_cmp(&b.baseline).then(a_left.total_cmp(b_left)));
    let lines = pieces.chunk_by(|(run, (_, right)), (next, (left, _))| {
        let seam = seams.get(seams.partition_point(|&seam| seam < right - run.size));
        let widest_gap = if seam.is_some_and(|&seam| seam < left + run.size) { WIDEST_SPACE } else { TOUCHING };
        next.direction == run.direction
            && next.baseline - run.baseline < SAME_PLACE
            && (-2.0..widest_gap).contains(&((left - right) / run.size))
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort_by_key(|line| line[0].0.glyphs.start);
    lines.into_iter().flatten().map(|&(run, _)| run.clone()).collect()
}
