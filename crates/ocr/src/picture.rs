//! Grey pixels.

use std::fmt;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4};

use crate::geometry::{Area, Frame};
use crate::net::level;

/// Rows of grey levels, from 0 for black to 255 for white.
#[derive(Clone)]
pub struct Picture {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) levels: Vec<u8>,
}

impl Picture {
    /// A picture of the whole rows in `levels`, unless there are none.
    pub fn new(width: usize, mut levels: Vec<u8>) -> Option<Self> {
        let height = levels.len().checked_div(width).filter(|&height| height > 0)?;
        levels.truncate(width * height);
        Some(Self { width, height, levels })
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// A copy with no more than about so many `pixels`.
    pub fn reduced_to(&self, pixels: usize) -> Self {
        let scale = (pixels as f32 / self.levels.len() as f32).sqrt().min(1.0);
        let [width, height] = self.size().map(|length| (length as f32 * scale).ceil() as usize);
        self.rescaled(Frame::default().fitted(self.area(), width, height), width, height)
    }

    /// From top to bottom.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.levels.chunks_exact(self.width)
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.levels[y * self.width..][..self.width]
    }

    pub(crate) fn area(&self) -> Area {
        Area { left: 0.0, top: 0.0, right: self.width as f32, bottom: self.height as f32 }
    }

    /// The darkest and the brightest level in each square of `side` pixels, row by row.
    pub(crate) fn extremes(&self, side: usize) -> Vec<Vec<[u8; 2]>> {
        let rows_of_squares = self.levels.chunks(side * self.width).map(|rows| {
            let (mut darkest, mut brightest) = (vec![u8::MAX; self.width], vec![0; self.width]);
            for row in rows.chunks(self.width) {
                darkest.iter_mut().zip(row).for_each(|(darkest, &level)| *darkest = level.min(*darkest));
                brightest.iter_mut().zip(row).for_each(|(brightest, &level)| *brightest = level.max(*brightest));
            }
            let squares = darkest.chunks(side).zip(brightest.chunks(side));
            squares
                .map(|(a, b)| [a.iter().fold(u8::MAX, |a, &b| a.min(b)), b.iter().fold(0, |a, &b| a.max(b))])
                .collect()
        });
        rows_of_squares.collect()
    }

    pub(crate) fn transposed(&self) -> Self {
        const ROWS_AT_ONCE: usize = 32;
        let mut levels = vec![0; self.levels.len()];
        for top in (0..self.height).step_by(ROWS_AT_ONCE) {
            for (x, column) in levels.chunks_exact_mut(self.height).enumerate() {
                let below = self.levels[top * self.width + x..].iter().step_by(self.width).take(ROWS_AT_ONCE);
                column[top..].iter_mut().zip(below).for_each(|(to, from)| *to = *from);
            }
        }
        Self { width: self.height, height: self.width, levels }
    }

    /// What `frame` sees, by linear interpolation: quick, and a little blurred. The edges repeat without end.
    pub(crate) fn resampled(&self, frame: Frame, width: usize, height: usize) -> Self {
        const ONE: f32 = 65_536.0;
        let (last_x, last_y) = (self.width as i64 - 1, self.height as i64 - 1);
        let step = frame.across.map(|step| (step * ONE).round() as i64);
        let mut levels = vec![0; width * height];
        for (row, levels) in levels.chunks_exact_mut(width).enumerate() {
            let [mut x, mut y] = frame.outward([0.5, row as f32 + 0.5]).map(|at| ((at - 0.5) * ONE) as i64 + 128);
            for level in levels {
                let (at_x, at_y) = (x.clamp(0, last_x << 16), y.clamp(0, last_y << 16));
                let first = (at_y >> 16) as usize * self.width + (at_x >> 16) as usize;
                // Past the last pixel, a neighbour's weight is zero.
                let at = |offset: usize| i64::from(self.levels.get(first + offset).copied().unwrap_or(0));
                let mix = |a: i64, b: i64, at: i64| (a << 8) + (b - a) * (at >> 8 & 255);
                let (upper, lower) = (mix(at(0), at(1), at_x), mix(at(self.width), at(self.width + 1), at_x));
                *level = ((mix(upper, lower, at_y) + (1 << 15)) >> 16) as u8;
                (x, y) = (x + step[0], y + step[1]);
            }
        }
        Self { width, height, levels }
    }

    /// What `frame` sees, as a network should be shown it: sharp where it enlarges, and averaged where it reduces.
    pub(crate) fn rescaled(&self, frame: Frame, width: usize, height: usize) -> Self {
        let step = frame.down[0].hypot(frame.down[1]);
        if step < 1.25 {
            return dispatch!(level(), simd => self.enlarged(simd, frame, width, height));
        }
        let samples = (step.round() as usize).clamp(2, 6);
        let (mut levels, mut sums) = (Vec::with_capacity(width * height), vec![0u16; width * samples]);
        for row in 0..height {
            let area = Area { left: 0.0, top: row as f32, right: width as f32, bottom: row as f32 + 1.0 };
            sums.fill(0);
            for fine in self.resampled(frame.fitted(area, sums.len(), samples), sums.len(), samples).rows() {
                sums.iter_mut().zip(fine).for_each(|(sum, &level)| *sum += u16::from(level));
            }
            levels.extend(
                sums.chunks_exact(samples).map(|sums| (sums.iter().sum::<u16>() / samples.pow(2) as u16) as u8),
            );
        }
        Self { width, height, levels }
    }

    /// Cubic interpolation, with Catmull and Rom's weights.
    #[inline(always)]
    fn enlarged<S: Simd>(&self, simd: S, frame: Frame, width: usize, height: usize) -> Self {
        const TERMS: [[f32; 4]; 4] =
            [[-0.5, 1.5, -1.5, 0.5], [1.0, -2.5, 2.0, -0.5], [-0.5, 0.0, 0.5, 0.0], [0.0, 1.0, 0.0, 0.0]];
        let mut levels = vec![0; width * height];
        for (row, levels) in levels.chunks_exact_mut(width).enumerate() {
            for (column, level) in levels.iter_mut().enumerate() {
                let [x, y] = frame.outward([column as f32 + 0.5, row as f32 + 0.5]);
                let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
                let [mut across, mut down, mut sum] = [f32x4::splat(simd, 0.0); 3];
                for term in &TERMS {
                    across = across.mul_add(x - 0.5 - left, f32x4::load_array_ref(simd, term));
                    down = down.mul_add(y - 0.5 - top, f32x4::load_array_ref(simd, term));
                }
                let near =
                    |at: f32, tap: i32, length: usize| (at as i32 + tap - 1).clamp(0, length as i32 - 1) as usize;
                let columns = [0, 1, 2, 3].map(|tap| near(left, tap, self.width));
                for tap in 0..4 {
                    let row = self.row(near(top, tap, self.height));
                    sum = f32x4::load_array(simd, columns.map(|x| f32::from(row[x]))).mul_add(down[tap as usize], sum);
                }
                *level = ((sum * across).reduce_sum() + 0.5) as u8;
            }
        }
        Self { width, height, levels }
    }
}

/// Appends the brightness of each opaque pixel in `rgba` to `levels`.
pub fn append_grey(rgba: &[u8], levels: &mut Vec<u8>) {
    let brightness =
        |pixel: u32| ((77 * (pixel & 255) + 150 * (pixel >> 8 & 255) + 29 * (pixel >> 16 & 255)) >> 8) as u8;
    levels.extend(rgba.as_chunks().0.iter().map(|&pixel| brightness(u32::from_le_bytes(pixel))));
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} by {})", self.width, self.height)
    }
}
