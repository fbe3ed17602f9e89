#[cfg(feature = "onnxruntime")]
mod onnxruntime;
mod rten;

use biokey_core::{Inference, InferenceError};
use rten_onnx::onnx::{Dimension, ModelProto};

/// What runs a network. All engines give the same answers, up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// rten, in pure Rust. Outside a rayon pool, one call uses `RTEN_NUM_THREADS` cores, or all.
    #[default]
    Rten,
    /// ONNX Runtime, from the shared library that `ORT_DYLIB_PATH` names. One call uses one core.
    #[cfg(feature = "onnxruntime")]
    OnnxRuntime,
}

impl Engine {
    /// Loads an ONNX file that has one input, and `f32` outputs.
    pub fn load(self, onnx: Vec<u8>) -> Result<Box<dyn Inference>, InferenceError> {
        Ok(match self {
            Self::Rten => Box::new(rten::Network::load(onnx)?),
            #[cfg(feature = "onnxruntime")]
            Self::OnnxRuntime => Box::new(onnxruntime::Network::load(onnx)?),
        })
    }

    /// Loads a fully convolutional network so that it takes images of any height and width,
    /// whatever size its file declares.
    pub fn load_any_size(self, onnx: &[u8]) -> Result<Box<dyn Inference>, InferenceError> {
        let mut model = ModelProto::parse_buf(onnx).map_err(InferenceError::new)?;
        let graph = model.graph.as_mut().ok_or_else(|| InferenceError::new("it has no graph"))?;
        graph.value_info.clear();
        for output in &mut graph.output {
            if let Some(tensor) = output.r#type.as_mut().and_then(|t| t.tensor_type.as_mut()) {
                tensor.shape = None;
            }
        }
        // Older files list their weights among the inputs.
        let axes = graph
            .input
            .iter_mut()
            .find(|input| graph.initializer.iter().all(|weight| weight.name != input.name))
            .and_then(|input| input.r#type.as_mut()?.tensor_type.as_mut()?.shape.as_mut());
        let Some([_, _, height, width]) = axes.map(|shape| &mut shape.dim[..]) else {
            return Err(InferenceError::new("its input is not a batch of images"));
        };
        *height = Dimension { dim_value: None, dim_param: Some("height".into()) };
        *width = Dimension { dim_value: None, dim_param: Some("width".into()) };
        self.load(model.write_buf().map_err(InferenceError::new)?)
    }
}

fn check_one_input(count: usize) -> Result<(), InferenceError> {
    match count {
        1 => Ok(()),
        _ => Err(InferenceError::new(format!("the network has {count} inputs instead of one"))),
    }
}
