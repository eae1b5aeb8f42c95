//! Finds which way the text of a page runs.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::band::{ANY_ROOM, Band};
use crate::blobs;
use crate::geometry::{Frame, Strip, wrapped};
use crate::line::Reader;
use crate::net::Recogniser;
use crate::picture::Picture;
use crate::quantile;

/// The frame in which the text of `picture` is level and upright, and the size of the page in it.
pub fn frame(recogniser: &Recogniser, picture: &Picture, strips: &[Strip]) -> (Frame, [f32; 2]) {
    let angle = main_axis(strips).map_or(0.0, |axis| {
        let axis = sharpened(picture, axis);
        if is_upside_down(recogniser, picture, strips, axis) { axis + PI } else { axis }
    });
    let (width, height) = (picture.width as f32, picture.height as f32);
    let size = if wrapped(angle, PI).abs() < PI / 4.0 { [width, height] } else { [height, width] };
    let origin = Frame::turned(angle, picture.area().center()).outward(size.map(|length| -length / 2.0));
    (Frame::turned(angle, origin), size)
}

/// The direction of most of the text, or its reverse.
fn main_axis(strips: &[Strip]) -> Option<f32> {
    let long = || strips.iter().filter(|strip| strip.is_long());
    let lean: f32 = long().map(|strip| strip.length * (2.0 * strip.angle).cos()).sum();
    let square = if lean >= 0.0 { 0.0 } else { FRAC_PI_2 };
    // The longer a line, the better its angle is known.
    let slants = long().map(|strip| (wrapped(strip.angle - square, PI), strip.length.powi(2)));
    Some(square + quantile(slants.filter(|(slant, _)| slant.abs() <= PI / 4.0), 0.5)?)
}

/// The angle near `axis` along which the ink falls into the sharpest rows. A table needs it to a tenth of a degree,
/// or a label and its amount are on different rows.
fn sharpened(picture: &Picture, axis: f32) -> f32 {
    const STEP: f32 = 0.04 * PI / 180.0;
    const STEPS: i32 = 15;
    const MOST_POINTS: usize = 40_000;
    let mut points = Vec::new();
    blobs::ink(picture).blobs(|blob| {
        // The ends of runs stand for the ink. Frames and the scanner's shadow are left out: they may be askew.
        let is_letter = blob.0.len() < 500 && blob.area().width() < 200.0;
        is_letter.then(|| points.extend(blob.0.iter().map(|run| [run.start as f32, run.y as f32])))
    });
    let points: Vec<_> = points.iter().step_by(points.len() / MOST_POINTS + 1).collect();
    let reach = picture.width + picture.height;
    let sharpness = |angle: f32| {
        let (frame, mut rows) = (Frame::turned(angle, [0.0; 2]), vec![0.0f32; 2 * reach + 4]);
        for &&point in &points {
            // Spreading a point over three rows keeps the pixel grid from favouring a square angle.
            let y = frame.inward(point)[1] + reach as f32;
            let (row, part) = (y as usize, y - y as usize as f32);
            let shares = [1.0 - part, 2.0 - part, 1.0 + part, part];
            rows[row..].iter_mut().zip(shares).for_each(|(row, share)| *row += share);
        }
        rows.iter().map(|count| count * count).sum::<f32>()
    };
    let nearest_first = (0..=STEPS).flat_map(|step| [step, -step]).skip(1).map(|step| axis + step as f32 * STEP);
    let best = nearest_first.map(|angle| (angle, sharpness(angle))).reduce(|a, b| if b.1 > a.1 { b } else { a });
    let angle = best.map_or(axis, |best| best.0);
    let slant = wrapped(angle, FRAC_PI_2);
    if slant.abs() <= STEP { angle - slant } else { angle }
}

/// Reads the starts of the longest lines both ways, until one way is clearly ahead.
fn is_upside_down(recogniser: &Recogniser, picture: &Picture, strips: &[Strip], axis: f32) -> bool {
    const MOST_SAMPLES: usize = 8;
    const SAMPLE_LENGTH: f32 = 14.0;
    const CLEAR_LEAD: f32 = 0.5;
    /// Few pages are upside down.
    const HEAD_START: f32 = 0.05;
    let mut along: Vec<_> = strips.iter().filter(|strip| wrapped(strip.angle - axis, PI).abs() < 0.1).collect();
    along.sort_by(|a, b| b.length.total_cmp(&a.length));
    let reader = Reader { recogniser, picture, frame: Frame::default() };
    let confidence = |strip: Strip| {
        Band::around(picture, strip, ANY_ROOM).and_then(|band| reader.glance(&band)).map_or(0.0, |line| line.confidence)
    };
    let mut lead = HEAD_START;
    for &strip in along.into_iter().take(MOST_SAMPLES) {
        let sample = Strip { angle: axis, length: strip.length.min(SAMPLE_LENGTH * strip.thickness), ..strip };
        lead += confidence(sample) - confidence(sample.reversed());
        if lead.abs() > CLEAR_LEAD {
            break;
        }
    }
    lead < 0.0
}
