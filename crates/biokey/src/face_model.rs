//! A face detector and an embedder, loaded as a `model.toml` describes them.

mod description;
#[cfg(feature = "download")]
mod hub;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use biokey_core::{Extractor, ExtractorId, InferenceError, Probe};
use biokey_fusion::Thresholds;
pub use biokey_nn::Engine;
#[cfg(feature = "download")]
pub use biokey_nn::Progress;
use biokey_nn::{ModelFile, ModelFileError};
pub use biokey_vision::face::FaceError;
use biokey_vision::face::FaceExtractor;
use image::DynamicImage;

use self::description::Description;

/// Turns photos into face embeddings, and knows their thresholds. Clones share the networks.
///
/// ```no_run
/// use biokey::face_model::{Engine, FaceModel};
/// use biokey_core::Extractor;
///
/// let model = FaceModel::from_dir("models/facenet", Engine::default())?;
/// let probe = model.extract(&image::open("alice.jpg")?)?;
/// let point = model.thresholds().default_point(3)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct FaceModel {
    extractor: FaceExtractor,
    description: Arc<Description>,
}

impl FaceModel {
    /// Loads the model that `model.toml` in `dir` describes, from the files beside it.
    pub fn from_dir(dir: impl AsRef<Path>, engine: Engine) -> Result<Self, FaceModelError> {
        let dir = dir.as_ref();
        let path = dir.join("model.toml");
        let mut text = String::new();
        File::open(&path)
            .and_then(|file| file.take(Description::MAX_SIZE as u64 + 1).read_to_string(&mut text))
            .map_err(|cause| FaceModelError::Read { path, cause })?;
        let description = Description::parse(&text)?;
        let (detector, embedder) =
            (description.detector.read(dir)?, description.embedder.read(dir)?);
        Self::load(description, &detector, embedder, engine)
    }

    /// Loads a model from the text of its `model.toml` and the content of its two ONNX files.
    pub fn from_bytes(
        description: &str,
        detector: &[u8],
        embedder: impl Into<Vec<u8>>,
        engine: Engine,
    ) -> Result<Self, FaceModelError> {
        let (description, embedder) = (Description::parse(description)?, embedder.into());
        description.detector.check(detector)?;
        description.embedder.check(&embedder)?;
        Self::load(description, detector, embedder, engine)
    }

    /// Takes each image as an aligned face, and runs no detector. This changes the id.
    #[must_use]
    pub fn cropped(self) -> Self {
        Self { extractor: self.extractor.cropped(), ..self }
    }

    /// Of several faces of similar size, takes the central one instead of refusing the photo.
    #[must_use]
    pub fn central_face(self) -> Self {
        Self { extractor: self.extractor.central_face(), ..self }
    }

    /// The name in its description.
    pub fn name(&self) -> &str {
        &self.description.name
    }

    /// The thresholds for its embeddings as they are, with no calibration.
    pub fn thresholds(&self) -> &Thresholds {
        &self.description.thresholds
    }

    #[cfg(feature = "liveness")]
    pub(crate) fn portrait(
        &self,
        image: &DynamicImage,
        side: u8,
    ) -> Result<image::Rgb32FImage, FaceError> {
        self.extractor.portrait(image, side)
    }

    fn load(
        description: Description,
        detector: &[u8],
        embedder: Vec<u8>,
        engine: Engine,
    ) -> Result<Self, FaceModelError> {
        let failed =
            |file: &ModelFile, cause| FaceModelError::Load { file: file.name().into(), cause };
        let extractor = FaceExtractor::new(
            engine.load_any_size(detector).map_err(|e| failed(&description.detector, e))?.into(),
            engine.load(embedder).map_err(|e| failed(&description.embedder, e))?.into(),
            description.crop.clone(),
            description.digest(),
        );
        Ok(Self {
            extractor: extractor.map_err(description::invalid)?,
            description: description.into(),
        })
    }
}

impl Extractor for FaceModel {
    type Capture = DynamicImage;
    type Error = FaceError;

    fn id(&self) -> ExtractorId {
        self.extractor.id()
    }

    fn extract(&self, image: &DynamicImage) -> Result<Probe, FaceError> {
        self.extractor.extract(image)
    }

    fn extract_for_enrolment(&self, image: &DynamicImage) -> Result<Probe, FaceError> {
        self.extractor.extract_for_enrolment(image)
    }
}

/// Why a face model did not load.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FaceModelError {
    /// There is no readable `model.toml`.
    #[error("cannot read {}: {cause}; a face model is a folder with this file", path.display())]
    Read {
        /// Where it was looked for.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The description is malformed.
    #[error("model.toml is not valid: {0}")]
    Description(String),
    /// A network's file is missing, or not the described one.
    #[error(transparent)]
    File(#[from] ModelFileError),
    /// A network's file could not be downloaded.
    #[cfg(feature = "download")]
    #[error(transparent)]
    Download(#[from] biokey_nn::DownloadError),
    /// The engine is missing, or cannot run a network.
    #[error("cannot load {file}: {cause}")]
    Load {
        /// The network's file.
        file: String,
        /// The engine's reason.
        cause: InferenceError,
    },
}
