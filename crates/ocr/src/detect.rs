//! Finds the lines of text.

use std::f32::consts::FRAC_PI_2;

use crate::blobs::{self, Blob, Runs};
use crate::geometry::{Area, Frame, Strip};
use crate::net::{Detector, Tensor};
use crate::picture::Picture;
use crate::quantile;

/// The detector finds lines whose small letters are this high, in pixels. Its time grows with the square.
const LETTER: f32 = 6.0;
/// The bounds on the pixels of a whole page as the detector sees it.
const FEWEST_PIXELS: f32 = 400_000.0;
const MOST_PIXELS: f32 = 2_500_000.0;
/// The detector sees no more at once, which bounds its memory,
const TILE_PIXELS: usize = 640_000;
/// and no wider a picture, so that a tile is higher than its margins.
const WIDEST: f32 = 3_000.0;
/// What a tile shares with its neighbour is there only as context.
const TILE_MARGIN: usize = Detector::STEP;
/// A pixel is in a core from this probability on, and a core is kept from this mean.
const CORE_PIXEL: f32 = 0.3;
const CORE_MEAN: f32 = 0.5;
/// No page has more lines.
const MOST_STRIPS: usize = 5_000;

/// The cores of the lines in `picture`, whose smaller letters are `letter` pixels high.
pub fn strips<E>(
    detector: &Detector,
    picture: &Picture,
    letter: Option<f32>,
    proceed: &dyn Fn() -> Result<(), E>,
) -> Result<Vec<Strip>, E> {
    let Some(marked) = blobs::marked_area(picture) else { return Ok(Vec::new()) };
    let scale_for = |pixels: f32| (pixels / picture.levels.len() as f32).sqrt();
    let wanted = letter.map_or(0.0, |letter| LETTER / letter);
    let scale = wanted.clamp(scale_for(FEWEST_PIXELS), scale_for(MOST_PIXELS)).min(2.0).min(WIDEST / marked.width());
    let [width, height] = [marked.width(), marked.height()]
        .map(|length| ((length * scale) as usize + Detector::STEP / 2).next_multiple_of(Detector::STEP));
    let seen = Area::around([marked.center()]).grown(width as f32 / scale / 2.0, height as f32 / scale / 2.0);
    let frame = Frame::default().fitted(seen, width, height);
    let map = probabilities(detector, &picture.rescaled(frame, width, height), proceed)?;

    let mut runs = Runs::default();
    map.rows().enumerate().for_each(|(y, row)| runs.add_row(y, row));
    let mut strips = runs.blobs(|blob| {
        let levels = blob.0.iter().flat_map(|run| &map.row(run.y as usize)[run.start as usize..run.end as usize]);
        let mean = levels.map(|&level| f32::from(level)).sum::<f32>() / 255.0 / blob.pixels();
        let Strip { center, length, thickness, angle } = strip_of(blob);
        (mean >= CORE_MEAN && thickness >= 2.0).then(|| Strip {
            center: frame.outward(center),
            length: length / scale,
            thickness: thickness / scale,
            angle,
        })
    });
    strips.truncate(MOST_STRIPS);
    Ok(strips)
}

/// The size of most of the text, roughly.
pub fn usual_em(strips: &[Strip]) -> f32 {
    quantile(strips.iter().map(|strip| (1.7 * strip.thickness, strip.length / strip.thickness)), 0.5).unwrap_or(1.0)
}

/// Each pixel's probability in 255ths, or zero outside the cores.
fn probabilities<E>(detector: &Detector, picture: &Picture, proceed: &dyn Fn() -> Result<(), E>) -> Result<Picture, E> {
    let Picture { width, height, .. } = *picture;
    let most_rows = TILE_PIXELS / width / Detector::STEP * Detector::STEP;
    let tiles = if height <= most_rows { 1 } else { height.div_ceil(most_rows - 2 * TILE_MARGIN) };
    let rows = height.div_ceil(tiles).next_multiple_of(Detector::STEP);
    let least_odds = (CORE_PIXEL / (1.0 - CORE_PIXEL)).ln();
    let mut levels = Vec::with_capacity(width * height);
    for start in (0..height).step_by(rows) {
        proceed()?;
        let (top, bottom) = (start.saturating_sub(TILE_MARGIN), height.min(start + rows + TILE_MARGIN));
        let odds = detector.apply(&Tensor::of_levels(width, &picture.levels[top * width..bottom * width]));
        let own = odds.values()[(start - top) * width..].iter().take(rows * width);
        levels.extend(own.map(|&odds| if odds < least_odds { 0 } else { (255.0 / (1.0 + (-odds).exp())) as u8 }));
    }
    Ok(Picture { width, height, levels })
}

/// The box along the main axis of a long blob, and the upright box of any other.
fn strip_of(blob: Blob) -> Strip {
    let [middle_x, middle_y] = blob.area().center();
    let pixels = blob.0.iter().flat_map(|run| (run.start..run.end).map(|x| [x as f32, run.y as f32]));
    let [count, x, y, xx, xy, yy] = pixels.fold([0.0; 6], |sums, [x, y]| {
        let (x, y) = (x - middle_x, y - middle_y);
        let terms = [1.0, x, y, x * x, x * y, y * y];
        std::array::from_fn(|index| sums[index] + terms[index])
    });
    let main_axis = 0.5 * (2.0 * (xy - x * y / count)).atan2(xx - yy - (x * x - y * y) / count);
    let along = |angle: f32| {
        let frame = Frame::turned(angle, [0.0; 2]);
        let area = Area::around(blob.outline().map(|point| frame.inward(point)));
        Strip { center: frame.outward(area.center()), angle, ..Strip::level(area) }
    };
    let strip = along(main_axis);
    if strip.is_long() {
        // The outline of a slanted blob is a staircase, which makes its box too thick.
        Strip { thickness: strip.thickness.min(1.15 * count / strip.length), ..strip }
    } else {
        along((main_axis / FRAC_PI_2).round() * FRAC_PI_2)
    }
}
