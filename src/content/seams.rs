//! Mends a page that a printer driver painted in strips. Each strip has its piece of every line, and a glyph on
//! the seam between two strips is painted in both.

use super::boxes::extent;
use super::buffer::Buffer;
use super::canvas::{Canvas, join};
use super::marks::{Glyph, Marks, Run};
use crate::Result;
use crate::budget::Allowance;

/// The two copies of a glyph lie this close, in points.
const SAME_PLACE: f32 = 0.1;
/// Pieces this close, in ems, are of one line wherever they meet.
const TOUCHING: f32 = 0.3;
/// How wide a stretched space on a seam may be, in ems.
const WIDEST_SPACE: f32 = 3.0;

/// What it takes to put a run in its line: its extent, its line and its copy.
const BYTES_PER_PIECE: usize = 32 + size_of::<Run>();

/// A glyph that shows only in part, because the edge of its clip runs through it.
pub(super) struct CutGlyph {
    pub baseline: f32,
    pub left: f32,
    pub index: u32,
}

/// If any of the `cut` glyphs completes another, rewrites the text as if each line had been painted whole.
pub(super) fn mend(cut: Vec<CutGlyph>, canvas: &mut Canvas, marks: &mut Marks, allowance: &Allowance) -> Result<()> {
    let (mut copies, mut seams): (Vec<u32>, Vec<f32>) =
        copies(cut, &marks.runs, canvas, allowance)?.into_iter().unzip();
    if copies.is_empty() {
        return Ok(());
    }
    copies.sort_unstable();
    copies.dedup();
    seams.sort_unstable_by(f32::total_cmp);

    allowance.take(marks.runs.len() * BYTES_PER_PIECE)?;
    marks.runs = in_whole_lines(&marks.runs, canvas, &seams);
    let glyphs = &mut canvas.glyphs;
    let painted = std::mem::take(glyphs);
    glyphs.make_room(painted.len(), allowance)?;
    for runs in [&mut marks.runs, &mut marks.hidden_runs] {
        runs.retain_mut(|run| {
            let (first, mut from) = (glyphs.len() as u32, run.glyphs.start);
            let later_copies = &copies[copies.partition_point(|&copy| copy < from)..];
            for &to in later_copies.iter().take_while(|&&copy| copy < run.glyphs.end).chain([&run.glyphs.end]) {
                glyphs.extend_from_slice(&painted[from as usize..to as usize]);
                from = to + 1;
            }
            run.glyphs = first..glyphs.len() as u32;
            !run.glyphs.is_empty()
        });
    }
    marks.runs.dedup_by(|next, run| join(run, next));
    Ok(())
}

/// The index and the place of the later copy of each `cut` glyph that has been painted twice.
fn copies(mut cut: Vec<CutGlyph>, runs: &[Run], canvas: &Canvas, allowance: &Allowance) -> Result<Vec<(u32, f32)>> {
    let mut copies = Vec::new();
    if cut.is_empty() {
        return Ok(copies);
    }
    cut.sort_by(|a, b| a.baseline.total_cmp(&b.baseline).then(a.left.total_cmp(&b.left)));
    for run in runs {
        let level = &cut[cut.partition_point(|cut| cut.baseline < run.baseline)..];
        let level = &level[..level.partition_point(|cut| cut.baseline == run.baseline)];
        let (Some(first), Some(last)) = (level.first(), level.last()) else { continue };
        let within = first.left - SAME_PLACE..=last.left + SAME_PLACE;
        let glyphs = run.glyphs.clone().zip(canvas.glyphs_of(run));
        for (index, &Glyph { left, character, .. }) in glyphs.filter(|(_, glyph)| within.contains(&glyph.left)) {
            let nearest = level.get(level.partition_point(|cut| cut.left < left - SAME_PLACE));
            let is_twin = |cut: &&CutGlyph| {
                cut.index != index
                    && cut.left < left + SAME_PLACE
                    && canvas.glyphs[cut.index as usize].character == character
            };
            if let Some(twin) = nearest.filter(is_twin) {
                copies.add((twin.index.max(index), left), allowance)?;
            }
        }
    }
    Ok(copies)
}

/// `runs` with the pieces of each line together, where the first of them was painted.
fn in_whole_lines(runs: &[Run], canvas: &Canvas, seams: &[f32]) -> Vec<Run> {
    let mut pieces: Vec<(&Run, (f32, f32))> = runs.iter().map(|run| (run, extent(canvas.glyphs_of(run)))).collect();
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
