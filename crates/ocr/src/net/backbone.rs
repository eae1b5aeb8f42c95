//! The convolutional front of both networks, which differ only in its widths and depth.

use super::layers::{Convolution, Depthwise, Gate, Perceptron};
use super::tensor::Tensor;
use super::vector::Activation;
use super::weights::Layers;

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
        let mut half = self.first.apply(picture);
        let branch = self.branch[1].apply(&self.branch[0].apply(&half));
        keep_largest_of_four(&mut half);
        let quarter = self.join.apply_to_stack(&[&half, &branch]);
        drop((half, branch));
        self.last.apply(&quarter)
    }
}

/// Replaces each value with the largest of itself and those to its right and below.
fn keep_largest_of_four(tensor: &mut Tensor) {
    let raise_to_next = |values: &mut [f32], length: usize| {
        let mut parts = values.chunks_exact_mut(length);
        let Some(mut part) = parts.next() else { return };
        for next in parts {
            part.iter_mut().zip(&*next).for_each(|(value, &next)| *value = if next > *value { next } else { *value });
            part = next;
        }
    };
    let (channels, row) = (tensor.channels, tensor.width * tensor.channels);
    tensor.values_mut().chunks_exact_mut(row).for_each(|row| raise_to_next(row, channels));
    raise_to_next(tensor.values_mut(), row);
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
