use std::path::Path;

use super::{BackboneError, Weights};
use crate::{ModelFile, ModelFileError};

/// A repository on the Hugging Face hub, with the digest that its `model.safetensors` must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pretrained {
    repository: String,
    file: ModelFile,
}

impl Pretrained {
    /// Takes `owner/name` and 64 hexadecimal digits.
    pub fn new(repository: &str, sha256: &str) -> Result<Self, ModelFileError> {
        let file = ModelFile::new("model.safetensors", sha256)?;
        Ok(Self { repository: repository.into(), file })
    }

    /// `timm/densenet121.ra_in1k`: 120 convolutions, 32 MB.
    pub fn densenet121() -> Self {
        let sha256 = "eae900d8ae5b3716efa7f443fcc692aeb5a7f01f72581835c03c8c495f9eda10";
        Self::new("timm/densenet121.ra_in1k", sha256).expect("the digest is well formed")
    }

    /// `timm/vgg16.tv_in1k`: 13 convolutions, 553 MB.
    pub fn vgg16() -> Self {
        let sha256 = "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8";
        Self::new("timm/vgg16.tv_in1k", sha256).expect("the digest is well formed")
    }

    /// The one of the two above that has this digest.
    pub fn with_sha256(sha256: &[u8; 32]) -> Option<Self> {
        [Self::densenet121(), Self::vgg16()].into_iter().find(|known| known.sha256() == sha256)
    }

    /// The repository's `owner/name`.
    pub fn repository(&self) -> &str {
        &self.repository
    }

    /// The pinned digest.
    pub fn sha256(&self) -> &[u8; 32] {
        self.file.sha256()
    }

    /// Reads and checks `model.safetensors` in `folder`.
    pub fn read(&self, folder: &Path) -> Result<Weights, BackboneError> {
        Weights::with_digest(&self.file.read(folder)?, *self.sha256())
    }

    /// Reads the file from the hub's cache, or else downloads it.
    #[cfg(feature = "download")]
    pub fn fetch(
        &self,
        hub: &crate::Hub,
        progress: impl FnMut(crate::Progress<'_>),
    ) -> Result<Weights, BackboneError> {
        Weights::with_digest(&hub.fetch(&self.repository, &self.file, progress)?, *self.sha256())
    }
}
