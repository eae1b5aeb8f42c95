//! The network that says which pixels lie in the core of a line of text.

use rten_onnx::onnx::ModelProto;

use super::backbone::{Stage, Stem};
use super::dense::{BATCH, Dense, Quantised};
use super::layers::{Convolution, Depthwise, Gate};
use super::tensor::Tensor;
use super::vector::Activation;
use super::weights::Layers;

/// A backbone, a feature pyramid, and a head that enlarges to the size of the input.
pub struct Detector {
    stem: Stem,
    stages: Vec<Stage>,
    /// From the coarsest level to the finest, as is `summaries`.
    laterals: Vec<(Convolution, Gate)>,
    summaries: Vec<(Depthwise, Convolution, Gate)>,
    merge: Convolution,
    enlarge: [Dense; 2],
}

impl Detector {
    /// The sides of the input are multiples of this.
    pub const STEP: usize = 32;

    pub fn load(model: ModelProto) -> Option<Self> {
        let layers = &mut Layers::of(model.graph?)?;
        let gate = |layers: &mut Layers| Gate::load(layers, 0.2, 1.0);
        let linear = |layers: &mut Layers| Convolution::load(layers, Activation::None);
        Some(Self {
            stem: Stem::load(layers)?,
            stages: [2, 3, 5, 3].into_iter().map(|blocks| Stage::load(layers, blocks)).collect::<Option<_>>()?,
            laterals: (0..4).map(|_| Some((linear(layers)?, gate(layers)?))).collect::<Option<_>>()?,
            summaries: (0..4)
                .map(|_| Some((Depthwise::load(layers, Activation::None)?, linear(layers)?, gate(layers)?)))
                .collect::<Option<_>>()?,
            merge: Convolution::load(layers, Activation::Relu)?,
            enlarge: [doubling(layers, Activation::Relu)?, doubling(layers, Activation::None)?],
        })
    }

    /// The log odds of each pixel of `picture`.
    pub fn apply(&self, picture: &Tensor) -> Tensor {
        let mut features = vec![self.stages[0].apply(&self.stem.apply(picture))];
        for (index, stage) in self.stages[1..].iter().enumerate() {
            features.push(stage.apply(&features[index]));
        }
        let (mut coarser, mut levels) = (None, Vec::new());
        for ((feature, (lateral, gate)), summary) in features.into_iter().rev().zip(&self.laterals).zip(&self.summaries)
        {
            let mut level = gate.apply(lateral.apply(&feature));
            drop(feature);
            coarser.take().inspect(|coarser| level.add(coarser));
            levels.push(summary.2.apply(summary.1.apply(&summary.0.apply(&level))));
            coarser = Some(level);
        }
        drop(coarser);
        let mut stack = Tensor::new(picture.height / 4, picture.width / 4, 4 * levels[0].channels);
        for (y, x, pixel) in stack.pixels_mut() {
            for ((part, level), shift) in pixel.chunks_exact_mut(levels[0].channels).zip(&levels).zip([3, 2, 1, 0]) {
                part.copy_from_slice(level.pixel(y >> shift, x >> shift));
            }
        }
        self.enlarged(&self.merge.apply(&stack))
    }

    fn enlarged(&self, input: &Tensor) -> Tensor {
        let [first, second] = &self.enlarge;
        let mut output = Tensor::new(4 * input.height, 4 * input.width, 1);
        let (width, out, mut scratch) = (output.width, output.values_mut(), Quantised::default());
        let (mut doubled, mut squares) = (vec![0.0; BATCH * first.outputs], [[0.0; 16]; BATCH]);
        for (batch, values) in input.values().chunks(BATCH * first.inputs).enumerate() {
            let pixels = values.len() / first.inputs;
            let doubled = &mut doubled[..pixels * first.outputs];
            first.apply(values, doubled, &mut scratch);
            second.apply(doubled, squares[..pixels].as_flattened_mut(), &mut scratch);
            for (pixel, square) in (batch * BATCH..).zip(&squares[..pixels]) {
                let (top, left) = (4 * (pixel / input.width), 4 * (pixel % input.width));
                // The bits of `at` are the row and column of the first doubling, and then those of the second.
                for (at, &value) in square.iter().enumerate() {
                    out[(top + (at >> 2 & 2) + (at >> 1 & 1)) * width + left + (at >> 1 & 2) + (at & 1)] = value;
                }
            }
        }
        output
    }
}

/// A transposed convolution that makes two by two pixels of each, and gives them one after another.
fn doubling(layers: &mut Layers, activation: Activation) -> Option<Dense> {
    let weights = layers.next()?;
    let &[inputs, channels, 2, 2] = &weights.shape[..] else { return None };
    let weight = |output, input| weights.values[(input * channels + output % channels) * 4 + output / channels];
    Some(Dense::new([4 * channels, inputs], weight, |output| weights.bias(output % channels), activation))
}
