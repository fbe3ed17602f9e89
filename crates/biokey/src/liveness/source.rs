//! From a picture to the features that liveness is judged on.

use image::{DynamicImage, Rgb32FImage, imageops::FilterType};
use zeroize::Zeroizing;

use super::{LivenessError, Origin, Refusal};
use crate::{
    FaceModel,
    backbone::{Backbone, BackboneError, Pooling, Weights},
};

/// The standard deviation of every frame's shades, about ImageNet's.
const CONTRAST: f32 = 0.2;

/// What is captured, and which part of the picture is judged.
#[derive(Clone, Debug)]
pub struct Source {
    modality: String,
    detector: Option<FaceModel>,
}

impl Source {
    /// The face that this model's detector finds. The background tells only where a picture was
    /// taken, so it is left out. The crop does not depend on the model's embedder.
    pub fn face(model: FaceModel) -> Self {
        Self { modality: "face".into(), detector: Some(model) }
    }

    /// The whole picture: of an `iris`, a `fingerprint`, or a `face` that is cropped already.
    pub fn whole(modality: &str) -> Self {
        Self { modality: modality.into(), detector: None }
    }

    /// Whether a model of this origin needs [`face`](Self::face) and not [`whole`](Self::whole).
    pub fn needs_detector(origin: &Origin) -> bool {
        origin.features == Self::version(true)
    }

    /// The pooled features of a picture at each of the backbone's layers.
    pub fn features(
        &self,
        backbone: &Backbone,
        image: &DynamicImage,
    ) -> Result<Vec<Zeroizing<Vec<f32>>>, LivenessError> {
        Ok(features(backbone, &self.frame(image)?)?)
    }

    pub(super) fn origin(&self, weights: &Weights, layer: usize) -> Origin {
        let (modality, features) = (self.modality.clone(), Self::version(self.detector.is_some()));
        Origin { modality, features: features.into(), network: Some(*weights.sha256()), layer }
    }

    pub(super) fn load<C>(
        &self,
        capture: &C,
        load: impl Fn(&C) -> Result<DynamicImage, Refusal>,
    ) -> Result<DynamicImage, Refusal> {
        Ok(self.frame(&load(capture)?)?)
    }

    /// The network's input.
    pub(super) fn frame(&self, image: &DynamicImage) -> Result<DynamicImage, LivenessError> {
        // A face in a webcam's picture has about this many pixels; the others get the network's own size.
        let side = if self.modality == "face" { 160 } else { 224 };
        let frame = match &self.detector {
            Some(model) => model.portrait(image, side)?,
            None => {
                image.resize_exact(side.into(), side.into(), FilterType::Triangle).into_rgb32f()
            }
        };
        Ok(relight(frame).ok_or(LivenessError::Blank)?.into())
    }

    fn version(detected: bool) -> &'static str {
        if detected { "detected-face-1" } else { "whole-picture-1" }
    }
}

/// Each map's mean and deviation over the whole frame: texture, and not where anything is.
pub(super) fn features(
    backbone: &Backbone,
    frame: &DynamicImage,
) -> Result<Vec<Zeroizing<Vec<f32>>>, BackboneError> {
    backbone.pooled(frame, [frame.width(), frame.height()], Pooling::means_and_deviations(1, 1))
}

/// Takes out exposure, white balance and contrast. They change from day to day, and a training set
/// whose fakes were shot in another light would otherwise teach just that. `None` if it is blank.
fn relight(mut frame: Rgb32FImage) -> Option<Rgb32FImage> {
    let count = frame.len() as f32 / 3.0;
    let means = [0, 1, 2].map(|c| frame.pixels().map(|pixel| pixel[c]).sum::<f32>() / count);
    for pixel in frame.pixels_mut() {
        pixel.0 = [0, 1, 2].map(|c| (pixel[c] - means[c]) / means[c].max(1.0 / 255.0));
    }
    let deviation = (frame.iter().map(|shade| shade * shade).sum::<f32>() / (3.0 * count)).sqrt();
    let gain = CONTRAST / deviation;
    frame.iter_mut().for_each(|shade| *shade = (0.5 + *shade * gain).clamp(0.0, 1.0));
    (deviation > 0.005).then_some(frame)
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn exposure_and_white_balance_leave_a_frame_as_it_is() {
        let lit = |gains: [f32; 3]| {
            let shade = |x, y| (1 + (3 * x + 5 * y) % 11) as f32 / 12.0;
            relight(Rgb32FImage::from_fn(9, 9, |x, y| Rgb(gains.map(|gain| gain * shade(x, y)))))
        };
        let (noon, dusk) = (lit([1.0; 3]).unwrap(), lit([0.6, 0.4, 0.3]).unwrap());
        assert!(noon.iter().zip(dusk.iter()).all(|(a, b)| (a - b).abs() < 1e-4));
        assert!(lit([0.0; 3]).is_none());
    }
}
