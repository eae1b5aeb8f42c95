//! The convolutional front of both networks, which differ only in its widths and depth.

use super::layers::{Convolution, Depthwise, Gate, Perceptron};
use super::tensor::Tensor;
use super::vector::Activation;
use super::weights::Layers;

/// The rows of its output that the stem makes at a time. It needs one more on each side as context.
const BAND_ROWS: usize = 24;

/// Takes a grey picture to a quarter of its width and height.
pub struct Stem {
    first: Depthwise,
    branch: [Convolution; 2],
    join: Convolution,
    last: Convolution,
}

impl Stem {
    pub fn load(layers: &mut Layers) -> Option<Self> {
        let first = Depthwise::load(layers, Activation::Relu)?;
        let mut next = || Convolution::load(layers, Activation::Relu);
        Some(Self { first, branch: [next()?, next()?], join: next()?, last: next()? })
    }

    pub fn apply(&self, picture: &Tensor) -> Tensor {
        // Each band of rows stays in the cache, and the picture at half size, the largest tensor, never exists whole.
        let mut output = Tensor::new(picture.height / 4, picture.width / 4, self.last.outputs());
        let row = output.width * output.channels;
        for (band, out) in output.values_mut().chunks_mut(BAND_ROWS * row).enumerate() {
            let (start, rows) = (band * BAND_ROWS, out.len() / row);
            let (top, bottom) = (start.saturating_sub(1), (start + rows + 1).min(picture.height / 4));
            let quarter = self.apply_to_band(&picture.rows(4 * top..4 * bottom));
            out.copy_from_slice(&quarter.values()[(start - top) * row..][..out.len()]);
        }
        output
    }

    fn apply_to_band(&self, picture: &Tensor) -> Tensor {
        let half = self.first.apply(picture);
        let branch = self.branch[1].apply(&self.branch[0].apply(&half));
        let mut stack = Tensor::new(half.height, half.width, 2 * half.channels);
        for (y, x, pixel) in stack.pixels_mut() {
            let (pooled, rest) = pixel.split_at_mut(half.channels);
            let (below, right) = ((y + 1).min(half.height - 1), (x + 1).min(half.width - 1));
            let [a, b, c, d] = [(y, x), (y, right), (below, x), (below, right)].map(|(y, x)| half.pixel(y, x));
            let larger = |a: f32, b: f32| if a > b { a } else { b };
            for (pooled, ((&a, &b), (&c, &d))) in pooled.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d))) {
                *pooled = larger(larger(a, b), larger(c, d));
            }
            rest.copy_from_slice(branch.pixel(y, x));
        }
        self.last.apply(&self.join.apply(&stack))
    }
}

/// Blocks that each mix neighbouring pixels, and then channels.
pub struct Stage(Vec<(Depthwise, Option<Gate>, Perceptron)>);

impl Stage {
    pub fn load(layers: &mut Layers, blocks: usize) -> Option<Self> {
        let block = |_| {
            let spatial = Depthwise::load(layers, Activation::None)?;
            let is_gated = matches!(layers.next_shape()?, [outputs, inputs, ..] if outputs < inputs);
            let gate = if is_gated { Some(Gate::load(layers, 1.0 / 6.0, 0.0)?) } else { None };
            Some((spatial, gate, Perceptron::load(layers)?))
        };
        (0..blocks).map(block).collect::<Option<_>>().map(Self)
    }

    pub fn apply(&self, input: &Tensor) -> Tensor {
        let mut output = None;
        for (spatial, gate, perceptron) in &self.0 {
            let mixed = spatial.apply(output.take().as_ref().unwrap_or(input));
            let mixed = gate.iter().fold(mixed, |mixed, gate| gate.apply(mixed));
            output = Some(perceptron.apply(&mixed, perceptron.1.outputs == mixed.channels));
        }
        output.unwrap_or_else(|| Tensor::new(0, 0, 0))
    }
}
