//! DenseNet and VGG as feature extractors, with any convolution as an output.
//!
//! ```no_run
//! use biokey_core::Tensor;
//! use biokey_nn::{Engine, backbone::{Pooling, Pretrained}};
//!
//! let weights = Pretrained::densenet121().read("densenet121.ra_in1k".as_ref())?;
//! let network = weights.load(Engine::default(), &[20])?; // ends at the 21st convolution
//! let maps = network.run(Tensor::new(&[1, 3, 64, 96], vec![0.0; 3 * 64 * 96])?, &[])?;
//! assert_eq!(Pooling::means(2, 3).apply(&maps[0]).len(), weights.layers()[20].channels * 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod architecture;
mod graph;
mod pooling;
mod pretrained;

use std::fmt;

use biokey_core::{Inference, InferenceError};
use safetensors::SafeTensors;
use sha2::{Digest, Sha256};

use self::graph::Graph;
pub use self::{pooling::Pooling, pretrained::Pretrained};
use crate::{Engine, ModelFileError};

/// The convolutional part of a DenseNet or a VGG of any depth, with or without batch normalisation.
///
/// The network takes a batch of RGB images of any size, as `[batch, 3, height, width]`, each value
/// from 0 to 1 less [`MEAN`](Self::MEAN) and divided by [`DEVIATION`](Self::DEVIATION).
pub struct Weights {
    graph: Graph,
    sha256: [u8; 32],
}

/// A convolution. Its output is taken before any normalisation or activation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name in timm and torchvision, such as `features.denseblock2.denselayer4.conv1`.
    pub name: String,
    /// The number of maps that it gives.
    pub channels: usize,
    /// The image's pixels to a map's pixel, along a side. A smaller image cannot reach this layer.
    pub stride: usize,
}

impl Weights {
    /// ImageNet's mean of red, green and blue.
    pub const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
    /// ImageNet's standard deviation of red, green and blue.
    pub const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];

    /// Reads `f32` tensors under timm's names, which also give the architecture and its depth.
    pub fn from_safetensors(file: &[u8]) -> Result<Self, BackboneError> {
        Self::with_digest(file, Sha256::digest(file).into())
    }

    /// The SHA-256 digest of the file.
    pub fn sha256(&self) -> &[u8; 32] {
        &self.sha256
    }

    /// Every convolution, in the order in which they run. There is at least one.
    pub fn layers(&self) -> &[Layer] {
        &self.graph.layers
    }

    /// A network whose outputs are the [layers](Self::layers) at these rising indices, under their
    /// names. It holds nothing past the last of them.
    pub fn load(
        &self,
        engine: Engine,
        layers: &[usize],
    ) -> Result<Box<dyn Inference>, BackboneError> {
        let count = self.layers().len();
        if !layers.is_sorted_by(|a, b| a < b) || layers.last().is_none_or(|&last| last >= count) {
            return Err(BackboneError::Layers(count));
        }
        Ok(engine.load(self.graph.to_onnx(layers)?)?)
    }

    fn with_digest(file: &[u8], sha256: [u8; 32]) -> Result<Self, BackboneError> {
        let tensors = SafeTensors::deserialize(file)
            .map_err(|cause| BackboneError::Format(cause.to_string()))?;
        Ok(Self { graph: architecture::build(&tensors)?, sha256 })
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").field("layers", &self.layers().len()).finish_non_exhaustive()
    }
}

/// Why a backbone did not load or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BackboneError {
    /// The file is missing, or not the pinned one.
    #[error(transparent)]
    File(#[from] ModelFileError),
    /// The file could not be downloaded.
    #[cfg(feature = "download")]
    #[error(transparent)]
    Download(#[from] crate::DownloadError),
    /// The file is not in the safetensors format.
    #[error("the weights are not a safetensors file ({0}); use the hub's model.safetensors")]
    Format(String),
    /// The tensors belong to another kind of network.
    #[error("the weights are not those of a plain DenseNet or VGG; use one of timm's")]
    Architecture,
    /// The named tensor does not fit the others.
    #[error("the tensor {0} is missing, not f32 or of the wrong shape; use one of timm's files")]
    Tensor(String),
    /// The layers asked for are none, out of order, or not among this many.
    #[error("choose one or more of the network's {0} layers, in rising order")]
    Layers(usize),
    /// An image's sides are out of range for the layers asked for.
    #[error("these layers need an input of {least} to {most} pixels a side")]
    Size {
        /// The shortest side.
        least: usize,
        /// The longest side.
        most: usize,
    },
    /// The engine is missing, or cannot run the network.
    #[error("cannot run the network: {0}")]
    Engine(#[from] InferenceError),
}
