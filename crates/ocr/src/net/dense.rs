//! A matrix product in eight bits, with sums in sixteen.
//!
//! AVX2 multiplies 32 pairs of bytes in one instruction, but widening each result to 32 bits would halve the speed.
//! So inputs and weights are cut into *groups*, and each group is scaled until its Euclidean length is at most
//! [`LENGTH`]. A dot product is no larger than the product of the lengths, so that a group's sum fits in 16 bits,
//! whatever wraps around on the way. Each pixel and each output has scales of its own.
//!
//! Within a *block* of 32 numbers, byte `j` of word `i` is number `8 * j + i`, which takes no shuffle to make. The
//! first 16 numbers of each block go to one 16-bit sum and the rest to another, so lengths are those of these halves.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i8x32, i16x16, i32x8, u16x16, u32x8};

use super::vector::{Activation, level};

const BLOCK: usize = 32;
/// Longer groups are quicker and coarser.
const GROUP: usize = 4 * BLOCK;
/// The square root of `i16::MAX`, less the most that rounding can add to the length of half a group.
const LENGTH: f32 = 177.0;
/// The largest input, and the largest sum of two weights that are added with saturation.
const LARGEST: f32 = 127.0;
/// Inputs are unsigned, and this stands for zero.
const ZERO: i16 = 128;
/// So many pixels by so many outputs fill twelve of the sixteen registers with sums.
const TILE: usize = 6;
const PANEL: usize = 16;
/// So many pixels share one pass over the weights, and stay in the first-level cache.
pub const BATCH: usize = 8 * TILE;

/// A layer in which every output depends on every input.
pub struct Dense {
    pub inputs: usize,
    pub outputs: usize,
    /// By panel and word.
    weights: Vec<WeightWord>,
    /// By panel and group.
    groups: Vec<WeightGroup>,
    bias: Vec<[[f32; 8]; 2]>,
    activation: Activation,
}

/// By half of the panel, output and byte.
#[derive(Clone, Default)]
#[repr(align(64))]
struct WeightWord([[i8; 32]; 2]);

#[derive(Clone, Default)]
struct WeightGroup {
    /// What the sums start from, to cancel [`ZERO`].
    start: [[i16; 16]; 2],
    scale: [[f32; 8]; 2],
}

/// The inputs of a batch in eight bits, by tile and group.
#[derive(Default)]
pub struct Quantised(Vec<InputGroup>);

/// By pixel.
#[derive(Clone)]
#[repr(align(32))]
struct InputGroup {
    words: [[u32; GROUP / 4]; TILE],
    scales: [f32; TILE],
}

impl Dense {
    /// `weight` takes an output and an input. `inputs` is a multiple of eight.
    pub fn new(
        [outputs, inputs]: [usize; 2],
        weight: impl Fn(usize, usize) -> f32,
        bias: impl Fn(usize) -> f32,
        activation: Activation,
    ) -> Self {
        let (panels, blocks, groups) = (outputs.div_ceil(PANEL), inputs.div_ceil(BLOCK), inputs.div_ceil(GROUP));
        let mut dense = Self {
            inputs,
            outputs,
            weights: vec![WeightWord::default(); panels * blocks * 8],
            groups: vec![WeightGroup::default(); panels * groups],
            bias: vec![[[0.0; 8]; 2]; panels],
            activation,
        };
        let mut row = vec![0.0; blocks * BLOCK];
        for output in 0..outputs {
            let (panel, side, lane) = (output / PANEL, output % PANEL / 8, output % 8);
            dense.bias[panel][side][lane] = bias(output);
            row[..inputs].iter_mut().enumerate().for_each(|(input, value)| *value = weight(output, input));
            for (index, values) in row.chunks(GROUP).enumerate() {
                let (group, scale) = (&mut dense.groups[panel * groups + index], weight_scale(values));
                group.scale[side][lane] = scale;
                for (at, value) in values.iter().enumerate() {
                    let (level, word, byte) = ((value / scale + 0.5f32.copysign(*value)) as i8, at % 8, at % BLOCK / 8);
                    let block = panel * blocks + (index * GROUP + at) / BLOCK;
                    dense.weights[8 * block + word].0[side][4 * lane + byte] = level;
                    let start = &mut group.start[side][2 * lane + byte / 2];
                    *start = start.wrapping_sub(ZERO * i16::from(level));
                }
            }
        }
        dense
    }

    /// Fills `out` with the outputs of the pixels in `values`.
    pub fn apply(&self, values: &[f32], out: &mut [f32], scratch: &mut Quantised) {
        self.apply_with(level(), values, out, scratch);
    }

    fn apply_with(&self, level: Level, values: &[f32], out: &mut [f32], scratch: &mut Quantised) {
        for (values, out) in values.chunks(BATCH * self.inputs).zip(out.chunks_mut(BATCH * self.outputs)) {
            dispatch!(level, simd => scratch.fill(simd, values, self.inputs));
            dispatch!(level, simd => self.multiply(simd, scratch, out));
        }
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, inputs: &Quantised, out: &mut [f32]) {
        let (blocks, groups) = (self.inputs.div_ceil(BLOCK), self.inputs.div_ceil(GROUP));
        let pixels = out.len() / self.outputs;
        for (panel, bias) in self.bias.iter().enumerate() {
            let weights = &self.weights[panel * blocks * 8..][..blocks * 8];
            for tile in 0..pixels.div_ceil(TILE) {
                let mut totals = [*bias; TILE];
                for (index, weights) in weights.chunks(GROUP / 4).enumerate() {
                    let (values, group) = (&inputs.0[tile * groups + index], &self.groups[panel * groups + index]);
                    add_group(simd, values, weights, group, &mut totals);
                }
                for (pixel, [left, right]) in (tile * TILE..pixels).zip(&totals) {
                    let left = self.activation.of(f32x8::load_array_ref(simd, left));
                    let right = self.activation.of(f32x8::load_array_ref(simd, right));
                    let out = &mut out[pixel * self.outputs..][..self.outputs][panel * PANEL..];
                    if let [first, second, ..] = out.as_chunks_mut().0 {
                        left.store_array(first);
                        right.store_array(second);
                    } else {
                        store_short([*left, *right], out);
                    }
                }
            }
        }
    }
}

/// The last panel may have fewer outputs. Inlined, this would turn every store into a call of `memcpy`.
#[inline(never)]
fn store_short(values: [[f32; 8]; 2], out: &mut [f32]) {
    out.copy_from_slice(&values.as_flattened()[..out.len()]);
}

/// What one step of the eight-bit weights of a group is worth.
fn weight_scale(values: &[f32]) -> f32 {
    let (mut squares, mut largest_pair) = ([0.0f32; 2], 0.0f32);
    for (index, half) in values.as_chunks::<16>().0.iter().enumerate() {
        squares[index % 2] += half.iter().map(|value| value * value).sum::<f32>();
        largest_pair = (0..8).map(|word| half[word].abs() + half[word + 8].abs()).fold(largest_pair, f32::max);
    }
    (squares[0].max(squares[1]).sqrt() / LENGTH).max(largest_pair / LARGEST).max(1e-12)
}

impl Quantised {
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, values: &[f32], inputs: usize) {
        let groups = inputs.div_ceil(GROUP);
        let empty = || InputGroup { words: [[0; _]; _], scales: [0.0; _] };
        self.0.resize_with(self.0.len().max(BATCH / TILE * groups), empty);
        // Scales come first, in a loop of their own, so that no pixel waits for the square root of another.
        for (pixel, values) in values.chunks_exact(inputs).enumerate() {
            for (index, group) in values.chunks(GROUP).enumerate() {
                self.0[pixel / TILE * groups + index].scales[pixel % TILE] = input_scale(simd, group);
            }
        }
        for (pixel, values) in values.chunks_exact(inputs).enumerate() {
            let (tile, row) = (pixel / TILE, pixel % TILE);
            for (index, group) in values.chunks(GROUP).enumerate() {
                let InputGroup { words, scales } = &mut self.0[tile * groups + index];
                let factor = f32x8::splat(simd, 1.0 / scales[row]);
                for (block, out) in group.chunks(BLOCK).zip(words[row].as_chunks_mut().0) {
                    pack(load_block(simd, block), factor).store_array(out);
                }
            }
        }
    }
}

/// Zeros fill a short block.
#[inline(always)]
fn load_block<S: Simd>(simd: S, block: &[f32]) -> [f32x8<S>; 4] {
    let eights = block.as_chunks::<8>().0;
    if let [a, b, c, d] = eights {
        let load = f32x8::load_array_ref;
        return [load(simd, a), load(simd, b), load(simd, c), load(simd, d)];
    }
    let mut vectors = [f32x8::splat(simd, 0.0); 4];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = f32x8::load_array_ref(simd, eights.get(index).unwrap_or(&[0.0; 8]));
    }
    vectors
}

#[inline(always)]
fn input_scale<S: Simd>(simd: S, group: &[f32]) -> f32 {
    let [mut first, mut second, mut largest] = [f32x8::splat(simd, 0.0); 3];
    for block in group.chunks(BLOCK) {
        let [a, b, c, d] = load_block(simd, block);
        let [a, b, c, d] = [a * a, b * b, c * c, d * d];
        first += a + b;
        second += c + d;
        largest = largest.max(a.max(b).max(c.max(d)));
    }
    let length = f32x8::splat(simd, first.reduce_sum()).max(second.reduce_sum()) * LENGTH.powi(-2);
    length.max(largest * LARGEST.powi(-2)).max(1e-24).reduce_max().sqrt()
}

#[inline(always)]
fn pack<S: Simd>([a, b, c, d]: [f32x8<S>; 4], factor: f32x8<S>) -> u32x8<S> {
    /// Adding this rounds a number, and leaves it in the lowest byte.
    const ROUNDER: f32 = 12_582_912.0 + ZERO as f32;
    /// What the other bytes add to the four shifted numbers.
    const EXCESS: u32 = (ROUNDER.to_bits() - ZERO as u32).wrapping_mul(0x0101_0101);
    let a: u32x8<S> = a.mul_add(factor, ROUNDER).bitcast();
    let b: u32x8<S> = b.mul_add(factor, ROUNDER).bitcast();
    let c: u32x8<S> = c.mul_add(factor, ROUNDER).bitcast();
    let d: u32x8<S> = d.mul_add(factor, ROUNDER).bitcast();
    a + (b << 8) + (c << 16) + (d << 24) - EXCESS
}

/// Adds to the totals of a tile and a panel what one group gives.
#[inline(always)]
fn add_group<S: Simd>(
    simd: S,
    InputGroup { words, scales }: &InputGroup,
    weights: &[WeightWord],
    group: &WeightGroup,
    totals: &mut [[[f32; 8]; 2]; TILE],
) {
    let start = [i16x16::load_array_ref(simd, &group.start[0]), i16x16::load_array_ref(simd, &group.start[1])];
    let mut sums = [start; TILE];
    // Given a loop of known length, the compiler would unroll and reorder it, and run out of registers.
    for (word, WeightWord([left, right])) in (0..GROUP / 4).zip(weights) {
        let (left, right) = (i8x32::load_array_ref(simd, left), i8x32::load_array_ref(simd, right));
        for (sums, words) in sums.iter_mut().zip(words) {
            let inputs = u32x8::splat(simd, words[word]);
            sums[0] += multiply_pairs(inputs, left);
            sums[1] += multiply_pairs(inputs, right);
        }
    }
    for ((sums, totals), &scale) in sums.iter().zip(totals).zip(scales) {
        for side in 0..2 {
            let sum: i32x8<S> = sums[side].pairwise_widening_add();
            let scaled = sum.to_float::<f32x8<S>>() * f32x8::load_array_ref(simd, &group.scale[side]);
            scaled.mul_add(scale, f32x8::load_array_ref(simd, &totals[side])).store_array(&mut totals[side]);
        }
    }
}

/// Multiplies unsigned by signed bytes, and adds neighbouring products.
#[inline(always)]
fn multiply_pairs<S: Simd>(inputs: u32x8<S>, weights: i8x32<S>) -> i16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = inputs.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_maddubs_epi16};
        fearless_simd::kernel!(
            #[inline(always)]
            fn native(avx2: Avx2, inputs: __m256i, weights: __m256i) -> __m256i {
                _mm256_maddubs_epi16(inputs, weights)
            }
        );
        return native(avx2, inputs.into(), weights.into()).simd_into(inputs.simd);
    }
    let (inputs, weights): (u16x16<S>, i16x16<S>) = (inputs.bitcast(), weights.bitcast());
    let (even, odd): (i16x16<S>, i16x16<S>) = ((inputs & 0xff).bitcast(), (inputs >> 8).bitcast());
    even * ((weights << 8) >> 8) + odd * (weights >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest error, as a share of the product of the lengths.
    fn error(
        level: Level,
        shape: [usize; 3],
        weight: impl Fn(usize, usize) -> f32,
        input: impl Fn(usize) -> f32,
    ) -> f32 {
        let [pixels, outputs, inputs] = shape;
        let values: Vec<f32> = (0..pixels * inputs).map(input).collect();
        let mut out = vec![f32::NAN; pixels * outputs];
        let dense = Dense::new([outputs, inputs], &weight, |output| output as f32, Activation::None);
        dense.apply_with(level, &values, &mut out, &mut Quantised::default());
        let errors = out.iter().enumerate().map(|(index, got)| {
            let (output, values) = (index % outputs, &values[index / outputs * inputs..][..inputs]);
            let sum = |term: &dyn Fn(f32, f32) -> f32| (0..inputs).map(|i| term(values[i], weight(output, i))).sum();
            let [exact, first, second]: [f32; 3] = [sum(&|a, b| a * b), sum(&|a, _| a * a), sum(&|_, b| b * b)];
            (got - output as f32 - exact).abs() / (first * second).sqrt().max(1e-6)
        });
        errors.max_by(f32::total_cmp).unwrap()
    }

    fn noise(seed: usize) -> f32 {
        ((seed as f32 * 12.9898).sin() * 43_758.547).fract()
    }

    #[test]
    fn products_are_close_at_every_shape_with_and_without_avx2() {
        for level in [level(), Level::baseline()] {
            for shape in [[1, 4, 24], [7, 12, 48], [50, 120, 120], [97, 33, 864]] {
                let error = error(level, shape, |output, input| noise(1 + output * 1000 + input), noise);
                assert!(error < 0.01, "{level:?} {shape:?}: {error}");
            }
        }
    }

    #[test]
    fn no_sum_overflows_when_inputs_match_their_weights() {
        let patterns: [fn(usize) -> f32; 5] =
            [|_| 1.0, |_| -3e4, |_| 0.0, |at| noise(at % 384), |at| if at % 384 < 9 { 5.0 } else { 0.0 }];
        for (level, pattern) in [level(), Level::baseline()].into_iter().flat_map(|it| patterns.map(|p| (it, p))) {
            for sign in [1.0, -1.0] {
                assert!(error(level, [6, 16, 384], |_, input| sign * pattern(input), pattern) < 0.02);
            }
        }
    }
}
