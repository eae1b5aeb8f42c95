//! The network that reads one line of text.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use rten_onnx::onnx::ModelProto;

use super::backbone::{Stage, Stem};
use super::dense::{Dense, Quantised};
use super::layers::{Convolution, Depthwise, Perceptron, apply_to_pixels};
use super::tensor::{Tensor, add};
use super::vector::{Activation, exp, largest, level};
use super::weights::{Layers, Weights};

const HEADS: usize = 8;

/// A backbone, two transformer blocks, and a classifier for each step along the line.
pub struct Recogniser {
    stem: Stem,
    backbone: Stage,
    bypass: Convolution,
    narrow: Convolution,
    local: Depthwise,
    blocks: [Transformer; 2],
    norm: Weights,
    classify: Dense,
    /// What each class stands for. The first is the blank, which parts repeated characters.
    alphabet: Vec<Option<char>>,
}

/// What may stand at one step of a line.
#[derive(Debug, Clone, Copy)]
pub struct Guess {
    /// `None` is the blank.
    pub character: Option<char>,
    pub probability: f32,
}

impl Recogniser {
    /// The height of the input.
    pub const HEIGHT: usize = 48;
    /// The width of one step. That of the input is a multiple of it.
    pub const STEP: usize = 8;

    pub fn load(model: ModelProto) -> Option<Self> {
        let listed = model.metadata_props.into_iter().find(|entry| entry.key.as_deref() == Some("character"))?.value?;
        let alphabet = [""].into_iter().chain(listed.lines()).chain([" "]).map(|line| line.chars().next()).collect();
        let layers = &mut Layers::of(model.graph?)?;
        Some(Self {
            stem: Stem::load(layers)?,
            backbone: Stage::load(layers, 13)?,
            bypass: Convolution::load(layers, Activation::Swish)?,
            narrow: Convolution::load(layers, Activation::Swish)?,
            local: Depthwise::load(layers, Activation::Swish)?,
            blocks: [Transformer::load(layers)?, Transformer::load(layers)?],
            norm: layers.next()?,
            classify: linear(layers, Activation::None)?,
            alphabet,
        })
        .filter(|loaded| loaded.alphabet.len() == loaded.classify.outputs)
    }

    /// For each step of `line`, the likely guesses, best first.
    pub fn apply(&self, line: &Tensor) -> Vec<Vec<Guess>> {
        /// So many steps' scores fit in the second-level cache.
        const STEPS_AT_ONCE: usize = 6;
        let features = self.features(line);
        let (classes, mut scratch) = (self.classify.outputs, Quantised::default());
        let (mut scores, mut steps) = (Tensor::new(1, STEPS_AT_ONCE, classes), Vec::new());
        for values in features.values().chunks(STEPS_AT_ONCE * features.channels) {
            let scores = &mut scores.values_mut()[..values.len() / features.channels * classes];
            self.classify.apply(values, scores, &mut scratch);
            steps.extend(scores.chunks(classes).map(|scores| dispatch!(level(), simd => self.guesses(simd, scores))));
        }
        steps
    }

    fn features(&self, line: &Tensor) -> Tensor {
        let rows = self.backbone.apply(&self.stem.apply(line));
        let mut steps = Tensor::new(1, rows.width / 2, rows.channels);
        for (_, x, step) in steps.pixels_mut() {
            step.fill(0.0);
            (0..2 * rows.height).for_each(|at| add(step, rows.pixel(at / 2, 2 * x + at % 2)));
            step.iter_mut().for_each(|value| *value /= (2 * rows.height) as f32);
        }
        let mut state = self.narrow.apply(&steps);
        state.add(&self.local.apply(&state));
        self.blocks.iter().for_each(|block| block.apply(&mut state));
        let mut features = normalised(&state, &self.norm);
        features.add(&self.bypass.apply(&steps));
        features
    }

    /// A softmax that skips the classes too unlikely to matter, which are nearly all.
    #[inline(always)]
    fn guesses<S: Simd>(&self, simd: S, scores: &[f32]) -> Vec<Guess> {
        const NEGLIGIBLE: f32 = 8.0;
        let (eights, rest) = scores.as_chunks::<8>();
        let best = rest.iter().copied().fold(largest(simd, eights), f32::max);
        let mut guesses = Vec::new();
        let mut consider = |first: usize, scores: &[f32]| {
            let likely = scores.iter().zip(&self.alphabet[first..]).filter(|&(&score, _)| score > best - NEGLIGIBLE);
            guesses.extend(likely.map(|(score, &character)| Guess { character, probability: (score - best).exp() }));
        };
        for (index, eight) in eights.iter().enumerate() {
            if f32x8::load_array_ref(simd, eight).simd_gt(best - NEGLIGIBLE).any_true() {
                consider(8 * index, eight);
            }
        }
        consider(8 * eights.len(), rest);
        let total: f32 = guesses.iter().map(|guess| guess.probability).sum();
        guesses.iter_mut().for_each(|guess| guess.probability /= total);
        guesses.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        guesses
    }
}

struct Transformer {
    attention_norm: Weights,
    /// Gives each step's queries, keys and values.
    project: Dense,
    merge: Dense,
    perceptron_norm: Weights,
    perceptron: Perceptron,
}

impl Transformer {
    fn load(layers: &mut Layers) -> Option<Self> {
        Some(Self {
            attention_norm: layers.next()?,
            project: linear(layers, Activation::None)?,
            merge: linear(layers, Activation::None)?,
            perceptron_norm: layers.next()?,
            perceptron: Perceptron(linear(layers, Activation::Swish)?, linear(layers, Activation::None)?),
        })
    }

    fn apply(&self, state: &mut Tensor) {
        let projected = apply_to_pixels(&self.project, &normalised(state, &self.attention_norm));
        state.add(&apply_to_pixels(&self.merge, &dispatch!(level(), simd => attend(simd, &projected))));
        state.add(&self.perceptron.apply(&normalised(state, &self.perceptron_norm), false));
    }
}

#[inline(always)]
fn attend<S: Simd>(simd: S, projected: &Tensor) -> Tensor {
    let (steps, channels) = (projected.width, projected.channels / 3);
    let (depth, eights) = (channels / HEADS, steps.div_ceil(8));
    // Keys, then values, with the steps of each channel side by side.
    let mut across = vec![[0.0; 8]; 2 * channels * eights];
    for step in 0..steps {
        for (channel, &value) in projected.pixel(0, step)[channels..].iter().enumerate() {
            across[channel * eights + step / 8][step % 8] = value;
        }
    }
    let (keys, values) = across.split_at(channels * eights);
    let (mut output, mut weights) = (Tensor::new(1, steps, channels), vec![[0.0; 8]; eights]);
    for (_, step, out) in output.pixels_mut() {
        for head in (0..channels).step_by(depth) {
            let query = &projected.pixel(0, step)[head..][..depth];
            for (eight, weights) in weights.iter_mut().enumerate() {
                let mut sum = f32x8::splat(simd, 0.0);
                for (channel, &query) in (head..).zip(query) {
                    sum = f32x8::load_array_ref(simd, &keys[channel * eights + eight]).mul_add(query, sum);
                }
                (sum / (depth as f32).sqrt()).store_array(weights);
            }
            weights.as_flattened_mut()[steps..].fill(-1e4);
            let (best, mut total) = (largest(simd, &weights), f32x8::splat(simd, 0.0));
            for weights in &mut weights {
                // The floor keeps the products below from being subnormal, which is slow.
                let powers = exp((f32x8::load_array_ref(simd, weights) - best).max(-30.0));
                powers.store_array(weights);
                total += powers;
            }
            let total = total.reduce_sum();
            for (channel, out) in (head..).zip(&mut out[head..][..depth]) {
                let mut sum = f32x8::splat(simd, 0.0);
                for (weights, values) in weights.iter().zip(&values[channel * eights..]) {
                    sum = f32x8::load_array_ref(simd, weights).mul_add(f32x8::load_array_ref(simd, values), sum);
                }
                *out = sum.reduce_sum() / total;
            }
        }
    }
    output
}

/// Layer normalisation.
fn normalised(input: &Tensor, weights: &Weights) -> Tensor {
    let mut output = Tensor::new(1, input.width, input.channels);
    for (_, step, out) in output.pixels_mut() {
        let values = input.pixel(0, step);
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32;
        let factor = (variance + 1e-5).sqrt().recip();
        for (((out, value), gain), bias) in out.iter_mut().zip(values).zip(&weights.values).zip(&weights.bias) {
            *out = (value - mean) * factor * gain + bias;
        }
    }
    output
}

fn linear(layers: &mut Layers, activation: Activation) -> Option<Dense> {
    let weights = layers.next()?;
    let &[inputs, outputs] = &weights.shape[..] else { return None };
    let weight = |output, input| weights.values[input * outputs + output];
    Some(Dense::new([outputs, inputs], weight, |output| weights.bias(output), activation))
}
