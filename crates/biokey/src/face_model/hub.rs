//! The default model, from the Hugging Face hub.

use biokey_nn::{Engine, Hub, Progress};

use super::{Description, FaceModel, FaceModelError};

impl FaceModel {
    /// The default model, YuNet with SFace, downloaded on first use and then read from the cache
    /// that [`Hub::from_env`] names.
    ///
    /// Its false-match rates are not measured: it has one strict threshold until it is calibrated.
    pub fn from_hub(
        engine: Engine,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Result<Self, FaceModelError> {
        let (hub, sface) = (Hub::from_env()?, Description::parse(include_str!("sface.toml"))?);
        let detector = hub.fetch("opencv/face_detection_yunet", &sface.detector, &mut progress)?;
        let embedder =
            hub.fetch("opencv/face_recognition_sface", &sface.embedder, &mut progress)?;
        Self::load(sface, &detector, embedder, engine)
    }
}
