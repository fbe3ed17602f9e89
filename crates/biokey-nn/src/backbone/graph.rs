//! A list of operations with checked shapes, any beginning of which becomes an ONNX model.

use biokey_core::InferenceError;
use rten_onnx::onnx::{
    AttributeProto, AttributeType, DataType, Dimension, GraphProto, ModelProto, NodeProto,
    OperatorSetIdProto, TensorProto, TensorShapeProto, TypeProto, TypeProtoTensor, ValueInfoProto,
};
use safetensors::{Dtype, SafeTensors};

use super::{BackboneError, Layer};

const INPUT: &str = "image";
/// Both families stop at 32.
const MAX_STRIDE: usize = 1024;

#[derive(Default)]
pub(super) struct Graph {
    operations: Vec<Operation>,
    pub(super) layers: Vec<Layer>,
}

struct Operation {
    operator: &'static str,
    inputs: Vec<String>,
    weights: Vec<Weight>,
    window: Option<Window>,
    output: String,
}

struct Weight {
    name: String,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Window {
    side: usize,
    stride: usize,
}

/// The output of an operation.
pub(super) type Maps = Layer;

pub(super) struct Builder<'a> {
    tensors: &'a SafeTensors<'a>,
    graph: Graph,
}

impl<'a> Builder<'a> {
    /// An empty graph, and its input.
    pub(super) fn new(tensors: &'a SafeTensors<'a>) -> (Self, Maps) {
        let image = Maps { name: INPUT.into(), channels: 3, stride: 1 };
        (Self { tensors, graph: Graph::default() }, image)
    }

    pub(super) fn has(&self, tensor: &str) -> bool {
        self.tensors.tensor(tensor).is_ok()
    }

    pub(super) fn convolve(
        &mut self,
        maps: &Maps,
        name: &str,
        side: usize,
        stride: usize,
    ) -> Result<Maps, BackboneError> {
        let (kernel, bias) = (format!("{name}.weight"), format!("{name}.bias"));
        let channels = self.tensors.tensor(&kernel).ok().and_then(|t| t.shape().first().copied());
        let channels = channels.unwrap_or(0).max(1);
        let mut weights = vec![self.weight(kernel, &[channels, maps.channels, side, side])?];
        if self.has(&bias) {
            weights.push(self.weight(bias, &[channels])?);
        }
        self.graph.operations.push(Operation {
            operator: "Conv",
            inputs: vec![maps.name.clone()],
            weights,
            window: Some(Window { side, stride }),
            output: name.into(),
        });
        let layer = Layer { name: name.into(), channels, stride: maps.stride * stride };
        self.graph.layers.push(layer.clone());
        Ok(layer)
    }

    /// ONNX's default epsilon, 1e-5, is also PyTorch's.
    pub(super) fn normalise(&mut self, maps: &Maps, name: &str) -> Result<Maps, BackboneError> {
        let weights = ["weight", "bias", "running_mean", "running_var"]
            .map(|part| self.weight(format!("{name}.{part}"), &[maps.channels]));
        let weights = weights.into_iter().collect::<Result<_, _>>()?;
        Ok(self.push("BatchNormalization", &[maps], weights, None))
    }

    pub(super) fn rectify(&mut self, maps: &Maps) -> Maps {
        self.push("Relu", &[maps], Vec::new(), None)
    }

    pub(super) fn halve(
        &mut self,
        maps: &Maps,
        operator: &'static str,
        side: usize,
    ) -> Result<Maps, BackboneError> {
        if maps.stride == MAX_STRIDE {
            return Err(BackboneError::Architecture);
        }
        let pooled = self.push(operator, &[maps], Vec::new(), Some(Window { side, stride: 2 }));
        Ok(Maps { stride: 2 * maps.stride, ..pooled })
    }

    pub(super) fn concatenate(&mut self, first: &Maps, second: &Maps) -> Maps {
        let joined = self.push("Concat", &[first, second], Vec::new(), None);
        Maps { channels: first.channels + second.channels, ..joined }
    }

    pub(super) fn finish(self) -> Graph {
        self.graph
    }

    fn push(
        &mut self,
        operator: &'static str,
        inputs: &[&Maps],
        weights: Vec<Weight>,
        window: Option<Window>,
    ) -> Maps {
        let output = format!("{operator}{}", self.graph.operations.len());
        let maps = Maps { name: output.clone(), ..*inputs[0] };
        let inputs = inputs.iter().map(|maps| maps.name.clone()).collect();
        self.graph.operations.push(Operation { operator, inputs, weights, window, output });
        maps
    }

    fn weight(&self, name: String, shape: &[usize]) -> Result<Weight, BackboneError> {
        match self.tensors.tensor(&name) {
            Ok(tensor) if tensor.dtype() == Dtype::F32 && tensor.shape() == shape => {
                Ok(Weight { name, shape: shape.into(), bytes: tensor.data().into() })
            }
            _ => Err(BackboneError::Tensor(name)),
        }
    }
}

impl Graph {
    /// The model that ends at the last of `layers`, which are valid indices in rising order.
    pub(super) fn to_onnx(&self, layers: &[usize]) -> Result<Vec<u8>, InferenceError> {
        let outputs: Vec<_> = layers.iter().map(|&index| &self.layers[index].name).collect();
        let last = self.operations.iter().position(|o| outputs.last() == Some(&&o.output));
        let needed = &self.operations[..last.map_or(0, |last| last + 1)];

        let free = |name: &str| Dimension { dim_value: None, dim_param: Some(name.into()) };
        let colours = Dimension { dim_value: Some(3), dim_param: None };
        let dim = vec![free("batch"), colours, free("height"), free("width")];
        let graph = GraphProto {
            node: needed.iter().map(Operation::to_onnx).collect(),
            initializer: needed.iter().flat_map(|o| &o.weights).map(Weight::to_onnx).collect(),
            input: vec![value(INPUT, Some(TensorShapeProto { dim }))],
            output: outputs.iter().map(|name| value(name, None)).collect(),
            ..Default::default()
        };
        let model = ModelProto {
            ir_version: Some(7),
            graph: Some(graph),
            opset_import: vec![OperatorSetIdProto { domain: None, version: Some(13) }],
            ..Default::default()
        };
        model.write_buf().map_err(InferenceError::new)
    }
}

impl Operation {
    fn to_onnx(&self) -> NodeProto {
        let repeated = |name: &str, value: usize, count| AttributeProto {
            name: Some(name.into()),
            ints: vec![value as i64; count],
            r#type: Some(AttributeType::INTS),
            ..Default::default()
        };
        let attribute = match self.window {
            Some(Window { side, stride }) => vec![
                repeated("kernel_shape", side, 2),
                repeated("strides", stride, 2),
                repeated("pads", (side - 1) / 2, 4),
            ],
            None if self.operator == "Concat" => vec![AttributeProto {
                name: Some("axis".into()),
                i: Some(1),
                r#type: Some(AttributeType::INT),
                ..Default::default()
            }],
            None => Vec::new(),
        };
        let weights = self.weights.iter().map(|weight| &weight.name);
        NodeProto {
            op_type: Some(self.operator.into()),
            input: self.inputs.iter().chain(weights).cloned().collect(),
            output: vec![self.output.clone()],
            attribute,
            ..Default::default()
        }
    }
}

impl Weight {
    /// Both formats store little-endian values in row-major order.
    fn to_onnx(&self) -> TensorProto {
        TensorProto {
            name: Some(self.name.clone()),
            dims: self.shape.iter().map(|&side| side as i64).collect(),
            data_type: Some(DataType::FLOAT),
            raw_data: Some(self.bytes.clone().into()),
            ..Default::default()
        }
    }
}

fn value(name: &str, shape: Option<TensorShapeProto>) -> ValueInfoProto {
    let tensor_type = Some(TypeProtoTensor { elem_type: Some(DataType::FLOAT), shape });
    let r#type = Some(TypeProto { tensor_type, sequence: None });
    ValueInfoProto { name: Some(name.into()), r#type }
}
