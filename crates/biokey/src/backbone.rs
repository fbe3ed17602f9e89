//! Features of an image from any layers of a pretrained DenseNet or VGG, in one pass.
//!
//! ```no_run
//! use biokey::backbone::{Backbone, Engine, Pooling, Pretrained};
//!
//! let weights = Pretrained::densenet121().read("densenet121.ra_in1k".as_ref())?;
//! let backbone = Backbone::all_layers(&weights, Engine::default())?;
//! let pooling = Pooling::means_and_deviations(1, 1);
//! let features = backbone.pooled(&image::open("finger.png")?, [224, 224], pooling)?;
//! assert_eq!(features.len(), weights.layers().len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{fmt, sync::Arc};

use biokey_core::{Inference, InferenceError, Tensor};
pub use biokey_nn::{
    Engine,
    backbone::{BackboneError, Layer, Pooling, Pretrained, Weights},
};
#[cfg(feature = "download")]
pub use biokey_nn::{Hub, Progress};
use image::{DynamicImage, imageops::FilterType};
use zeroize::Zeroizing;

/// A network that ends at the last of the chosen layers. Clones share it.
#[derive(Clone)]
pub struct Backbone {
    network: Arc<dyn Inference>,
    layers: Arc<[Layer]>,
    sha256: [u8; 32],
}

impl Backbone {
    /// The longest side of the network's input. Images of any size are scaled to that input.
    pub const MAX_SIDE: u32 = 1024;

    /// Gives the [layers](Weights::layers) at these rising indices.
    pub fn new(weights: &Weights, engine: Engine, layers: &[usize]) -> Result<Self, BackboneError> {
        Ok(Self {
            network: weights.load(engine, layers)?.into(),
            layers: layers.iter().map(|&index| weights.layers()[index].clone()).collect(),
            sha256: *weights.sha256(),
        })
    }

    /// Gives every layer, as a search for the best one needs.
    pub fn all_layers(weights: &Weights, engine: Engine) -> Result<Self, BackboneError> {
        Self::new(weights, engine, &Vec::from_iter(0..weights.layers().len()))
    }

    /// The chosen layers.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The digest of the weights' file.
    pub fn sha256(&self) -> &[u8; 32] {
        &self.sha256
    }

    /// Each chosen layer's maps, as `[1, channels, rows, columns]`, for the image stretched to
    /// `[width, height]`.
    pub fn maps(&self, image: &DynamicImage, size: [u32; 2]) -> Result<Vec<Tensor>, BackboneError> {
        let least = self.layers.last().map_or(1, |layer| layer.stride);
        let most = Self::MAX_SIDE as usize;
        let [width, height] = size.map(|side| side as usize);
        if width.min(height) < least || width.max(height) > most {
            return Err(BackboneError::Size { least, most });
        }
        let scaled = image.resize_exact(size[0], size[1], FilterType::Triangle);
        let pixels = Zeroizing::new(scaled.into_rgb32f().into_raw());
        let mut planes = Vec::with_capacity(pixels.len());
        for colour in 0..3 {
            let (mean, deviation) = (Weights::MEAN[colour], Weights::DEVIATION[colour]);
            planes.extend(pixels[colour..].iter().step_by(3).map(|v| (v - mean) / deviation));
        }
        let input = Tensor::new(&[1, 3, height, width], planes).map_err(InferenceError::new)?;
        Ok(self.network.run(input, &[])?)
    }

    /// Each chosen layer's [maps](Self::maps), pooled.
    pub fn pooled(
        &self,
        image: &DynamicImage,
        size: [u32; 2],
        pooling: Pooling,
    ) -> Result<Vec<Zeroizing<Vec<f32>>>, BackboneError> {
        let pool = |maps: Tensor| {
            let pooled = Zeroizing::new(pooling.apply(&maps));
            drop(Zeroizing::new(maps.into_values()));
            pooled
        };
        Ok(self.maps(image, size)?.into_iter().map(pool).collect())
    }
}

impl fmt::Debug for Backbone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backbone").field("layers", &self.layers.len()).finish_non_exhaustive()
    }
}
