//! What flows from layer to layer.

use std::cell::RefCell;
use std::ops::Range;

/// Rows of pixels, each with all its channels side by side.
pub struct Tensor {
    pub height: usize,
    pub width: usize,
    pub channels: usize,
    /// At least as long as the values.
    buffer: Vec<f32>,
}

thread_local! {
    /// The buffers of dropped tensors. Fresh memory for every layer would cost a fifth of the time in page faults.
    static SPARE: RefCell<Vec<Vec<f32>>> = const { RefCell::new(Vec::new()) };
}

/// Frees what this thread has kept for further tensors.
pub fn free_spare_buffers() {
    SPARE.take();
}

impl Tensor {
    /// Its values are arbitrary, and must all be written.
    pub fn new(height: usize, width: usize, channels: usize) -> Self {
        let length = height * width * channels;
        let spare = SPARE.with_borrow_mut(|spare| {
            spare.sort_by_key(Vec::len);
            let fitting = spare.iter().position(|buffer| buffer.len() >= length);
            if fitting.is_none() {
                spare.clear();
            }
            fitting.map(|index| spare.remove(index))
        });
        Self { height, width, channels, buffer: spare.unwrap_or_else(|| vec![0.0; length]) }
    }

    /// One channel of grey levels, scaled as the networks want them.
    pub fn of_levels(width: usize, levels: &[u8]) -> Self {
        let mut tensor = Self::new(levels.len() / width, width, 1);
        tensor.values_mut().iter_mut().zip(levels).for_each(|(value, &level)| *value = f32::from(level) / 127.5 - 1.0);
        tensor
    }

    /// A copy of these rows.
    pub fn rows(&self, rows: Range<usize>) -> Self {
        let (mut copy, length) = (Self::new(rows.len(), self.width, self.channels), self.width * self.channels);
        copy.values_mut().copy_from_slice(&self.values()[rows.start * length..rows.end * length]);
        copy
    }

    pub fn pixels(&self) -> usize {
        self.height * self.width
    }

    pub fn values(&self) -> &[f32] {
        &self.buffer[..self.pixels() * self.channels]
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        let length = self.pixels() * self.channels;
        &mut self.buffer[..length]
    }

    #[inline(always)]
    pub fn pixel(&self, y: usize, x: usize) -> &[f32] {
        &self.buffer[(y * self.width + x) * self.channels..][..self.channels]
    }

    /// Each pixel, with its row and column.
    #[inline(always)]
    pub fn pixels_mut(&mut self) -> impl Iterator<Item = (usize, usize, &mut [f32])> {
        let (width, channels) = (self.width, self.channels);
        let rows = self.values_mut().chunks_exact_mut(width * channels).enumerate();
        rows.flat_map(move |(y, row)| row.chunks_exact_mut(channels).enumerate().map(move |(x, pixel)| (y, x, pixel)))
    }

    /// Adds `other`, enlarged to this size by repeating its pixels.
    pub fn add(&mut self, other: &Self) {
        let shift = (self.width / other.width).ilog2();
        for (y, x, pixel) in self.pixels_mut() {
            add(pixel, other.pixel(y >> shift, x >> shift));
        }
    }
}

impl Drop for Tensor {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.buffer)));
    }
}

#[inline(always)]
pub fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
