//! Mends a page that a printer driver painted in strips. Each strip has its piece of every line, and a glyph on
//! the seam between two strips is painted in both.

use super::boxes::extent;
use super::buffer::Buffer;
use super::canvas::continues;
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
    pub baseline: f32,
    pub left: f32,
    pub index: u32,
}

/// If any of the `cut` glyphs completes another, rewrites the text as if each line had been painted whole.
pub(super) fn mend(
    cut: Vec<CutGlyph>,
    glyphs: &mut Vec<Glyph>,
    marks: &mut Marks,
    allowance: &Allowance,
) -> Result<()> {
    let (mut copies, mut seams): (Vec<u32>, Vec<f32>) = copies(cut, &marks.runs, glyphs).into_iter().unzip();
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
    marks.runs.dedup_by(|next, run| {
        let is_part = continues(run, next);
        if is_part {
            run.glyphs.end = next.glyphs.end;
        }
        is_part
    });
    Ok(())
}

/// The index and the place of the later copy of each `cut` glyph that has been painted twice.
fn copies(mut cut: Vec<CutGlyph>, runs: &[Run], glyphs: &[Glyph]) -> Vec<(u32, f32)> {
    let mut copies = Vec::new();
    cut.sort_by(|a, b| a.baseline.total_cmp(&b.baseline).then(a.left.total_cmp(&b.left)));
    for run in runs {
        let level = &cut[cut.partition_point(|cut| cut.baseline < run.baseline)..];
        let level = &level[..level.partition_point(|cut| cut.baseline == run.baseline)];
        for index in run.glyphs.clone().take_while(|_| !level.is_empty()) {
            let Glyph { left, character, .. } = glyphs[index as usize];
            let nearest = level.get(level.partition_point(|cut| cut.left < left - SAME_PLACE));
            let is_twin = |cut: &&CutGlyph| {
                cut.index != index && cut.left < left + SAME_PLACE && glyphs[cut.index as usize].character == character
            };
            copies.extend(nearest.filter(is_twin).map(|twin| (twin.index.max(index), left)));
        }
    }
    copies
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
