//! Takes the learned numbers out of an ONNX file, layer by layer.

use std::collections::{HashMap, VecDeque};

use rten_onnx::onnx::{DataType, GraphProto, NodeProto, TensorProto};

/// The numbers of one convolution, matrix product or normalisation.
pub struct Weights {
    /// As ONNX has them, such as outputs, inputs, height and width for a convolution.
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
    /// One for each output, or none.
    pub bias: Vec<f32>,
    /// Down and across.
    pub stride: [usize; 2],
}

/// The layers of a model, in the order in which it runs them.
pub struct Layers(VecDeque<Weights>);

impl Layers {
    pub fn of(graph: GraphProto) -> Option<Self> {
        let mut constants: HashMap<String, TensorProto> =
            graph.initializer.into_iter().filter_map(|tensor| Some((tensor.name.clone()?, tensor))).collect();
        let mut layers = VecDeque::<Weights>::new();
        // The name of what the last layer gives.
        let mut last_output = String::new();
        for mut node in graph.node {
            let output = node.output.pop()?;
            let follows_layer = node.input.first() == Some(&last_output);
            let constant = |index: usize| floats(constants.get(node.input.get(index)?)?);
            match (node.op_type.as_deref()?, constant(1)) {
                ("Constant", _) => {
                    constants.insert(output, node.attribute.pop()?.t?);
                    continue;
                }
                ("Identity", _) if follows_layer => {}
                ("Conv" | "ConvTranspose" | "MatMul" | "Mul", Some((shape, values))) if values.len() > 1 => {
                    layers.push_back(Weights { shape, values, bias: Vec::new(), stride: stride(&node) });
                }
                ("Add", Some((_, bias))) if follows_layer => layers.back_mut()?.bias = bias,
                ("BatchNormalization", Some((_, gain))) => {
                    layers.back_mut()?.normalise(&gain, &constant(2)?.1, &constant(3)?.1, &constant(4)?.1);
                }
                _ => continue,
            }
            last_output = output;
        }
        Some(Self(layers))
    }

    pub fn next(&mut self) -> Option<Weights> {
        self.0.pop_front()
    }

    /// The shape of the layer that comes next.
    pub fn next_shape(&self) -> Option<&[usize]> {
        Some(&self.0.front()?.shape)
    }
}

impl Weights {
    pub fn bias(&self, output: usize) -> f32 {
        self.bias.get(output).copied().unwrap_or(0.0)
    }

    /// Folds a batch normalisation into the convolution that it follows.
    fn normalise(&mut self, gain: &[f32], shift: &[f32], mean: &[f32], variance: &[f32]) {
        let length = self.values.len() / gain.len();
        for (output, values) in self.values.chunks_exact_mut(length).enumerate() {
            let factor = gain[output] / (variance[output] + 1e-5).sqrt();
            values.iter_mut().for_each(|value| *value *= factor);
            self.bias.push(shift[output] - mean[output] * factor);
        }
    }
}

fn floats(tensor: &TensorProto) -> Option<(Vec<usize>, Vec<f32>)> {
    let values = match &tensor.raw_data {
        _ if tensor.data_type != Some(DataType::FLOAT) => return None,
        Some(bytes) => bytes.borrow().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        None => tensor.float_data.clone(),
    };
    // Subnormal weights mean nothing, and are slow to multiply.
    let values = Vec::into_iter(values).map(|value: f32| if value.abs() < 1e-20 { 0.0 } else { value }).collect();
    Some((tensor.dims.iter().map(|&length| length as usize).collect(), values))
}

fn stride(node: &NodeProto) -> [usize; 2] {
    match node.attribute.iter().find(|attribute| attribute.name.as_deref() == Some("strides")).map(|it| &it.ints[..]) {
        Some(&[down, across]) => [down as usize, across as usize],
        _ => [1, 1],
    }
}
