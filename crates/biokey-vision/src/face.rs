//! From a photo to a face embedding: detection with YuNet, five-point alignment, and any network
//! that embeds an aligned crop.

mod geometry;
mod locate;
mod portrait;
mod warp;
mod yunet;

use std::{fmt, sync::Arc};

use biokey_core::{Extractor, ExtractorId, Features, Inference, InferenceError, Probe, Tensor};
use image::DynamicImage;

use self::{
    geometry::Affine,
    locate::{Crowd, locate},
    warp::{Photo, Purpose, View},
};

/// What an embedding network expects of its input, a batch of one square colour crop.
#[derive(Clone, Debug, PartialEq)]
pub struct Crop {
    /// The side, in pixels, from 16 to 1024.
    pub size: usize,
    /// The order of the colour planes.
    pub channels: Channels,
    /// Subtracted from each value, which is from 0 to 255.
    pub mean: f32,
    /// Divides each value after that.
    pub std: f32,
    /// Where the eyes, the nose tip and the mouth corners go, each pair from the picture's left to
    /// its right. The centre of the first pixel is (0, 0).
    pub landmarks: [[f32; 2]; 5],
    /// What is brought to those places.
    pub framing: Framing,
}

impl Crop {
    fn check(&self) -> Result<(), CropError> {
        let [left_eye, right_eye, ..] = self.landmarks;
        let inside = |value: &f32| (0.0..self.size as f32).contains(value);
        if !(16..=1024).contains(&self.size) {
            Err(CropError("size must be from 16 to 1024"))
        } else if !(self.mean.is_finite() && self.std.is_finite() && self.std > 0.0) {
            Err(CropError("mean must be a number, and std a number above 0"))
        } else if !self.landmarks.as_flattened().iter().all(inside) {
            Err(CropError("landmarks must lie inside the crop"))
        } else if right_eye[0] - left_eye[0] < 2.0 {
            Err(CropError("landmarks must start with the eye on the picture's left, in pixels"))
        } else {
            Ok(())
        }
    }
}

/// An order of colour planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// Red, green, blue.
    Rgb,
    /// Blue, green, red.
    Bgr,
}

/// How a crop is placed. The two agree on a frontal face; follow the embedder's training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// The landmarks set the tilt, and the detector's box the centre and scale, so that a turned
    /// head stays whole and central. For networks trained on boxes, such as FaceNet.
    Head,
    /// The landmarks set all three, by least squares. For SFace, ArcFace and their kin.
    Landmarks,
}

/// Finds the face in an upright photo, aligns it and embeds it. Clones share the networks.
#[derive(Clone)]
pub struct FaceExtractor {
    detector: Arc<dyn Inference>,
    embedder: Arc<dyn Inference>,
    crop: Crop,
    model: [u8; 32],
    cropped: bool,
    crowd: Crowd,
}

impl FaceExtractor {
    /// `detector` is YuNet, loaded so that it takes any height and width. `model` goes into the
    /// [`ExtractorId`], and should be a digest of both networks and of `crop`.
    pub fn new(
        detector: Arc<dyn Inference>,
        embedder: Arc<dyn Inference>,
        crop: Crop,
        model: [u8; 32],
    ) -> Result<Self, CropError> {
        crop.check()?;
        Ok(Self { detector, embedder, crop, model, cropped: false, crowd: Crowd::Refuse })
    }

    /// Takes each image as an aligned face, and only scales it. This changes the id.
    #[must_use]
    pub fn cropped(self) -> Self {
        Self { cropped: true, ..self }
    }

    /// Of several faces of similar size, takes the central one instead of refusing the photo.
    #[must_use]
    pub fn central_face(self) -> Self {
        Self { crowd: Crowd::TakeCentral, ..self }
    }

    /// Where the crop lies in the photo, and then where else it might have been placed.
    fn place(&self, photo: &Photo<'_>) -> Result<(Affine, Option<Affine>), FaceError> {
        if self.cropped {
            let scale = photo.size().map(|length| length / self.crop.size as f32);
            return Ok((Affine::scaling(scale), None));
        }
        let face = locate(&*self.detector, photo, self.crowd)?;
        let places = self.crop.landmarks.map(|point| point.map(|x| x + 0.5));
        let fitted = Affine::fit(&places, &face.landmarks);
        Ok(match self.crop.framing {
            Framing::Head => (Affine::fit(&places, &face.frontal_landmarks()), Some(fitted)),
            Framing::Landmarks => (fitted, None),
        })
    }

    fn cut(&self, photo: &Photo<'_>, to_photo: Affine) -> Result<View, FaceError> {
        let view = photo.view(to_photo, [self.crop.size; 2], Purpose::Embedding);
        if view.is_blank() { Err(FaceError::Blank) } else { Ok(view) }
    }

    fn embed(&self, view: View) -> Result<Features, FaceError> {
        let input = view.into_tensor(self.crop.channels, self.crop.mean, self.crop.std)?;
        let output = self.embedder.run(input, &[])?.into_iter().next();
        features(Features::new(output.map(Tensor::into_values).unwrap_or_default()))
    }
}

impl Extractor for FaceExtractor {
    type Capture = DynamicImage;
    type Error = FaceError;

    fn id(&self) -> ExtractorId {
        let version = if self.cropped { "face-cropped-1" } else { "face-aligned-1" };
        ExtractorId { version: version.into(), model: Some(self.model) }
    }

    fn extract(&self, image: &DynamicImage) -> Result<Probe, FaceError> {
        let photo = Photo::new(image).ok_or(FaceError::Blank)?;
        Ok(self.embed(self.cut(&photo, self.place(&photo)?.0)?)?.into())
    }

    /// Averages the crop, its mirror image and any other framing, which evens out pose and light.
    fn extract_for_enrolment(&self, image: &DynamicImage) -> Result<Probe, FaceError> {
        let photo = Photo::new(image).ok_or(FaceError::Blank)?;
        let (main, other) = self.place(&photo)?;
        let view = self.cut(&photo, main)?;
        let mut all = vec![self.embed(view.mirrored())?, self.embed(view)?];
        if let Some(other) = other {
            all.push(self.embed(self.cut(&photo, other)?)?);
        }
        Ok(features(Features::mean(&all))?.into())
    }
}

impl fmt::Debug for FaceExtractor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FaceExtractor").field("id", &self.id()).finish_non_exhaustive()
    }
}

fn features(result: Result<Features, biokey_core::ValueError>) -> Result<Features, FaceError> {
    result.map_err(|cause| InferenceError::new(cause).into())
}

/// Why a photo gives no embedding.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FaceError {
    /// The image is of one shade, or nearly.
    #[error("the image is blank; check the light and that the lens is not covered")]
    Blank,
    /// The detector finds no face.
    #[error("no face found; use an upright photo that shows the whole face, near and well lit")]
    NoFace,
    /// It is not clear whose photo this is.
    #[error("{0} faces of similar size; crop the photo to one person")]
    SeveralFaces(usize),
    /// A network failed, or is not of the kind described.
    #[error("the face model failed: {0}")]
    Model(#[from] InferenceError),
}

/// A [`Crop`] that no network could mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CropError(&'static str);
