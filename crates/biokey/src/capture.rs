//! What a sensor or another engine delivers, and reading it from bytes and files.

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
};

use biokey_core::{Features, Probe};
use biokey_vision::{LoadError, MAX_IMAGE_BYTES};
use image::{DynamicImage, GrayImage, RgbImage};
use zeroize::Zeroizing;

use crate::embedding::{self, EmbeddingError};

/// One presentation of a face, an iris or anything else.
#[derive(Clone)]
pub enum Capture {
    /// An upright picture.
    Image(DynamicImage),
    /// Features that were extracted elsewhere.
    Features(Probe),
}

/// The kinds of file that hold captures. The format is told by content, never by the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureKind {
    /// One picture: JPEG, PNG, TIFF, BMP, PGM or WebP.
    Image,
    /// One embedding in each row: `.npy`, CSV or JSON.
    Embedding,
}

/// Why a file holds no capture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureFileError {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is larger than this many bytes.
    #[error("the file is over the limit of {} MB; give a smaller one", .0 / 1_000_000)]
    TooLarge(usize),
    /// It is not a picture that we read.
    #[error(transparent)]
    Image(#[from] LoadError),
    /// It is not a table of embeddings.
    #[error(transparent)]
    Embedding(#[from] EmbeddingError),
}

impl CaptureKind {
    /// The captures in a file's bytes.
    pub fn decode(self, bytes: &[u8]) -> Result<Vec<Capture>, CaptureFileError> {
        Ok(match self {
            Self::Image => vec![biokey_vision::load(bytes)?.into()],
            Self::Embedding => embedding::parse(bytes)?.into_iter().map(Capture::from).collect(),
        })
    }

    /// The captures in a file.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Vec<Capture>, CaptureFileError> {
        let file = File::open(path)?;
        let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        self.read_sized(file, size)
    }

    /// The captures in a stream, which is read to its end.
    pub fn read(self, stream: impl Read) -> Result<Vec<Capture>, CaptureFileError> {
        self.read_sized(stream, 0)
    }

    fn read_sized(self, stream: impl Read, size: usize) -> Result<Vec<Capture>, CaptureFileError> {
        let limit = match self {
            Self::Image => MAX_IMAGE_BYTES,
            Self::Embedding => embedding::MAX_BYTES,
        };
        if size > limit {
            return Err(CaptureFileError::TooLarge(limit));
        }
        let mut bytes = Vec::with_capacity(size);
        if stream.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
            return Err(CaptureFileError::TooLarge(limit));
        }
        self.decode(&Zeroizing::new(bytes))
    }
}

impl From<DynamicImage> for Capture {
    fn from(image: DynamicImage) -> Self {
        Self::Image(image)
    }
}

impl From<GrayImage> for Capture {
    fn from(image: GrayImage) -> Self {
        Self::Image(image.into())
    }
}

impl From<RgbImage> for Capture {
    fn from(image: RgbImage) -> Self {
        Self::Image(image.into())
    }
}

impl From<Features> for Capture {
    fn from(features: Features) -> Self {
        Self::Features(features.into())
    }
}

impl From<Probe> for Capture {
    fn from(probe: Probe) -> Self {
        Self::Features(probe)
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Image(image) => write!(f, "Image({}×{})", image.width(), image.height()),
            Self::Features(probe) => f.debug_tuple("Features").field(probe.primary()).finish(),
        }
    }
}
