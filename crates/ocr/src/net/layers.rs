//! The kinds of layer that both networks are made of.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use super::dense::{BATCH, Dense, Quantised};
use super::tensor::{Tensor, add};
use super::vector::{Activation, level};
use super::weights::{Layers, Weights};

/// Which input pixels an output pixel depends on. Pixels beyond the edge count as zero.
#[derive(Clone, Copy)]
struct Window {
    size: [usize; 2],
    stride: [usize; 2],
}

impl Window {
    fn of(weights: &Weights) -> Option<Self> {
        Some(Self { size: [*weights.shape.get(2)?, *weights.shape.get(3)?], stride: weights.stride })
    }

    fn taps(self) -> usize {
        self.size[0] * self.size[1]
    }

    fn output_for(self, input: &Tensor, channels: usize) -> Tensor {
        Tensor::new(input.height.div_ceil(self.stride[0]), input.width.div_ceil(self.stride[1]), channels)
    }

    /// The input row (`axis` 0) or column that `tap` sees from `output`. Before the edge it wraps to a huge number.
    #[inline(always)]
    fn source(self, axis: usize, output: usize, tap: usize) -> usize {
        (output * self.stride[axis] + tap).wrapping_sub((self.size[axis] - 1) / 2)
    }
}

/// A convolution over all channels.
pub struct Convolution {
    window: Window,
    dense: Dense,
}

impl Convolution {
    pub fn load(layers: &mut Layers, activation: Activation) -> Option<Self> {
        let weights = layers.next()?;
        let window = Window::of(&weights)?;
        let (outputs, channels, taps) = (weights.shape[0], weights.shape[1], window.taps());
        let weight = |output, input| weights.values[(output * channels + input % channels) * taps + input / channels];
        Some(Self { window, dense: Dense::new([outputs, taps * channels], weight, |it| weights.bias(it), activation) })
    }

    pub fn outputs(&self) -> usize {
        self.dense.outputs
    }

    pub fn apply(&self, input: &Tensor) -> Tensor {
        if self.window.taps() == 1 {
            return apply_to_pixels(&self.dense, input);
        }
        let Self { window, dense } = self;
        let mut output = window.output_for(input, dense.outputs);
        let (width, mut patches, mut scratch) = (output.width, Vec::new(), Quantised::default());
        for (batch, out) in output.values_mut().chunks_mut(BATCH * dense.outputs).enumerate() {
            patches.clear();
            for pixel in (batch * BATCH..).take(out.len() / dense.outputs) {
                let (row, column) = (pixel / width, pixel % width);
                let left = window.source(1, column, 0);
                for y in (0..window.size[0]).map(|tap| window.source(0, row, tap)) {
                    if y < input.height && left < input.width && left + window.size[1] <= input.width {
                        let start = (y * input.width + left) * input.channels;
                        patches.extend_from_slice(&input.values()[start..][..window.size[1] * input.channels]);
                        continue;
                    }
                    for x in (0..window.size[1]).map(|tap| left.wrapping_add(tap)) {
                        match y < input.height && x < input.width {
                            true => patches.extend_from_slice(input.pixel(y, x)),
                            false => patches.resize(patches.len() + input.channels, 0.0),
                        }
                    }
                }
            }
            dense.apply(&patches, out, &mut scratch);
        }
        output
    }
}

pub fn apply_to_pixels(dense: &Dense, input: &Tensor) -> Tensor {
    let mut output = Tensor::new(input.height, input.width, dense.outputs);
    dense.apply(input.values(), output.values_mut(), &mut Quantised::default());
    output
}

/// Two dense layers, whose wide middle never leaves the cache.
pub struct Perceptron(pub Dense, pub Dense);

impl Perceptron {
    pub fn load(layers: &mut Layers) -> Option<Self> {
        Some(Self(
            Convolution::load(layers, Activation::Gelu)?.dense,
            Convolution::load(layers, Activation::None)?.dense,
        ))
    }

    /// With `is_residual`, the input is added to the output.
    pub fn apply(&self, input: &Tensor, is_residual: bool) -> Tensor {
        let Self(widen, narrow) = self;
        let mut output = Tensor::new(input.height, input.width, narrow.outputs);
        let (mut middle, mut scratch) = (Tensor::new(1, BATCH, widen.outputs), Quantised::default());
        let batches = input.values().chunks(BATCH * widen.inputs);
        for (values, out) in batches.zip(output.values_mut().chunks_mut(BATCH * narrow.outputs)) {
            let middle = &mut middle.values_mut()[..values.len() / widen.inputs * widen.outputs];
            widen.apply(values, middle, &mut scratch);
            narrow.apply(middle, out, &mut scratch);
            if is_residual {
                add(out, values);
            }
        }
        output
    }
}

/// Every width of a depthwise layer is a multiple of this.
const CHANNEL_RUN: usize = 24;

/// A convolution in which each output channel sees one input channel: its own, or the only one.
pub struct Depthwise {
    window: Window,
    /// By run of channels, then tap.
    weights: Vec<[[f32; 8]; 3]>,
    bias: Vec<[[f32; 8]; 3]>,
    activation: Activation,
}

impl Depthwise {
    /// Weights for several input channels are added up, which is how a colour model reads grey.
    pub fn load(layers: &mut Layers, activation: Activation) -> Option<Self> {
        let source = layers.next()?;
        let window = Window::of(&source)?;
        let (runs, colours, taps) = (source.shape[0] / CHANNEL_RUN, source.shape[1], window.taps());
        let (mut weights, mut bias) = (vec![[[0.0; 8]; 3]; runs * taps], vec![[[0.0; 8]; 3]; runs]);
        for (channel, values) in source.values.chunks(colours * taps).enumerate() {
            let (run, lane) = (channel / CHANNEL_RUN, channel % CHANNEL_RUN);
            bias.get_mut(run)?.as_flattened_mut()[lane] = source.bias(channel);
            for (index, value) in values.iter().enumerate() {
                weights[run * taps + index % taps].as_flattened_mut()[lane] += value;
            }
        }
        Some(Self { window, weights, bias, activation })
    }

    pub fn apply(&self, input: &Tensor) -> Tensor {
        let mut output = self.window.output_for(input, self.bias.len() * CHANNEL_RUN);
        match input.channels {
            1 => dispatch!(level(), simd => self.fill::<_, true>(simd, input, &mut output)),
            _ => dispatch!(level(), simd => self.fill::<_, false>(simd, input, &mut output)),
        }
        output
    }

    #[inline(always)]
    fn fill<S: Simd, const IS_GREY: bool>(&self, simd: S, input: &Tensor, output: &mut Tensor) {
        let window = self.window;
        let zeros = vec![0.0; input.channels];
        let mut sources = vec![&zeros[..]; window.taps()];
        for (row, column, pixel) in output.pixels_mut() {
            for (tap, sources) in sources.chunks_exact_mut(window.size[1]).enumerate() {
                let y = window.source(0, row, tap);
                for (tap, source) in sources.iter_mut().enumerate() {
                    let x = window.source(1, column, tap);
                    *source = if y < input.height && x < input.width { input.pixel(y, x) } else { &zeros };
                }
            }
            for (run, (out, bias)) in pixel.as_chunks_mut::<CHANNEL_RUN>().0.iter_mut().zip(&self.bias).enumerate() {
                let mut sums = [f32x8::splat(simd, 0.0); 3];
                for (source, weights) in sources.iter().zip(&self.weights[run * sources.len()..]) {
                    let values = if IS_GREY { source } else { &source[run * CHANNEL_RUN..][..CHANNEL_RUN] };
                    for (at, (sum, weights)) in sums.iter_mut().zip(weights).enumerate() {
                        let values = match IS_GREY {
                            true => f32x8::splat(simd, values[0]),
                            false => f32x8::from_slice(simd, &values[8 * at..][..8]),
                        };
                        *sum = values.mul_add(f32x8::load_array_ref(simd, weights), *sum);
                    }
                }
                for ((&sum, out), bias) in sums.iter().zip(out.as_chunks_mut().0).zip(bias) {
                    self.activation.of(sum + f32x8::load_array_ref(simd, bias)).store_array(out);
                }
            }
        }
    }
}

/// Squeeze and excitation: scales each channel by what the means of all channels say.
pub struct Gate {
    squeeze: Weights,
    excite: Weights,
    /// Of the hard sigmoid.
    slope: f32,
    /// What is added to each factor: 1 keeps the input beside its gated self.
    floor: f32,
}

impl Gate {
    pub fn load(layers: &mut Layers, slope: f32, floor: f32) -> Option<Self> {
        Some(Self { squeeze: layers.next()?, excite: layers.next()?, slope, floor })
    }

    pub fn apply(&self, mut tensor: Tensor) -> Tensor {
        let product = |layer: &Weights, inputs: &[f32], finish: &dyn Fn(f32) -> f32| -> Vec<f32> {
            let sums = layer.values.chunks(inputs.len()).map(|row| row.iter().zip(inputs).map(|(a, b)| a * b).sum());
            sums.enumerate().map(|(output, sum): (_, f32)| finish(sum + layer.bias(output))).collect()
        };
        let (channels, mut means) = (tensor.channels, vec![0.0; tensor.channels]);
        tensor.values().chunks_exact(channels).for_each(|pixel| add(&mut means, pixel));
        means.iter_mut().for_each(|mean| *mean /= tensor.pixels() as f32);
        let squeezed = product(&self.squeeze, &means, &|sum| sum.max(0.0));
        let factors = product(&self.excite, &squeezed, &|sum| (sum * self.slope + 0.5).clamp(0.0, 1.0) + self.floor);
        for pixel in tensor.values_mut().chunks_exact_mut(channels) {
            pixel.iter_mut().zip(&factors).for_each(|(value, factor)| *value *= factor);
        }
        tensor
    }
}
