//! Finds the shaded boxes that set a table's header and rows apart.

use crate::blobs::{Blob, Runs};
use crate::geometry::Area;
use crate::picture::Picture;
use crate::quantile;

/// How much darker than the paper shading is, at least.
const CONTRAST: u8 = 8;
/// The least share of its box that shading fills. Shadows and stains are less square.
const SQUARENESS: f32 = 0.93;

/// A box that is darker than the paper.
#[derive(Debug, Clone, Copy)]
pub struct Shade {
    /// Where it is.
    pub area: Area,
    /// Its grey level, if the paper were white.
    pub level: u8,
}

/// The shading of a straightened picture whose text is `em` high.
pub fn find(picture: &Picture, em: f32) -> Vec<Shade> {
    let side = ((em / 6.0) as usize).max(2);
    // The brightest pixel of a small square is the background, unless a thick stroke covers it all.
    let background: Vec<Vec<u8>> = picture
        .extremes(side)
        .into_iter()
        .map(|row| row.into_iter().map(|[_, brightest]| brightest).collect())
        .collect();
    let samples = background.iter().flatten().step_by(61).map(|&level| (f32::from(level), 1.0));
    let paper = quantile(samples, 0.6).unwrap_or(0.0);
    let mut runs = Runs::default();
    for (y, row) in background.iter().enumerate() {
        runs.add_row(
            y,
            &row.iter().map(|&level| (paper as u8).saturating_sub(level).saturating_sub(CONTRAST)).collect::<Vec<_>>(),
        );
    }
    runs.blobs(|blob| {
        let squares = blob.area();
        let area = Area::around(squares.corners().map(|corner| corner.map(|at| at * side as f32)));
        // Its first and last row may be ragged.
        let is_box = || {
            spanned(blob) > SQUARENESS * squares.width() * (squares.height() - 2.0)
                && 2.0 * blob.pixels() > spanned(blob)
        };
        (area.width() > 3.0 * em && area.height() > 0.9 * em && is_box()).then(|| {
            let levels = blob
                .0
                .iter()
                .map(|run| (f32::from(background[run.y as usize][(run.start + run.end) as usize / 2]), 1.0));
            Shade { area, level: (255.0 * quantile(levels, 0.5).unwrap_or(0.0) / paper) as u8 }
        })
    })
}

/// Its pixels, with the holes that light letters leave.
fn spanned(blob: Blob) -> f32 {
    blob.0.chunk_by(|a, b| a.y == b.y).map(|row| (row[row.len() - 1].end - row[0].start) as f32).sum()
}
