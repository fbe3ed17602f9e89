use std::fmt::Display;
use std::io::ErrorKind;

use image::error::{ImageError, UnsupportedErrorKind};
use tiff::TiffError;
use zune_jpeg::errors::DecodeErrors;

use super::{MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE};

/// Why a file gave no image. Each message is one line, with the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file has no bytes.
    #[error("the file is empty; save or copy the picture again")]
    Empty,
    /// The file is longer than [`MAX_IMAGE_BYTES`].
    #[error(
        "the file is over the limit of {} MB for an image; save it as JPEG or scale it down",
        MAX_IMAGE_BYTES / 1_000_000
    )]
    TooManyBytes,
    /// The image exceeds [`MAX_IMAGE_PIXELS`] or [`MAX_IMAGE_SIDE`].
    #[error(
        "the image is {width}x{height}, over the limit of {} megapixels or {MAX_IMAGE_SIDE} \
         pixels a side; scale it down",
        MAX_IMAGE_PIXELS / 1_000_000
    )]
    TooManyPixels {
        /// The width that the header states.
        width: u32,
        /// The height that the header states.
        height: u32,
    },
    /// The file is in a known format that is not read.
    #[error("the file is {format}, which is not supported; {remedy}")]
    OtherFormat {
        /// The format's common name, such as `HEIC`.
        format: String,
        /// How to get a file that is read.
        remedy: &'static str,
    },
    /// The content matches no known format.
    #[error("the file is not a JPEG, PNG, TIFF, WebP, BMP or PNM image; save it as PNG or JPEG")]
    UnknownFormat,
    /// The file ends before the image does.
    #[error("the {format} file is cut off; copy or download it again")]
    CutOff {
        /// The format's common name.
        format: &'static str,
    },
    /// The file breaks its format's rules.
    #[error("the {format} file is damaged ({detail}); copy it again, or use another picture")]
    Damaged {
        /// The format's common name.
        format: &'static str,
        /// What the decoder met.
        detail: String,
    },
    /// The file uses a rare part of its format.
    #[error("this kind of {format} is not supported ({detail}); save it as an ordinary PNG")]
    RareVariant {
        /// The format's common name.
        format: &'static str,
        /// What the decoder met.
        detail: String,
    },
}

/// A decoder's failure, before the format's name is added.
pub(super) enum Fault {
    CutOff,
    Damaged(String),
    RareVariant(String),
    Refused(LoadError),
}

impl Fault {
    pub(super) fn damaged(detail: impl Display) -> Self {
        Self::Damaged(detail.to_string())
    }

    pub(super) fn in_format(self, format: &'static str) -> LoadError {
        match self {
            Self::CutOff => LoadError::CutOff { format },
            Self::Damaged(detail) => LoadError::Damaged { format, detail: one_line(&detail) },
            Self::RareVariant(detail) => {
                LoadError::RareVariant { format, detail: one_line(&detail) }
            }
            Self::Refused(error) => error,
        }
    }
}

/// Decoders quote the file in their messages, which must not reach a terminal unfiltered.
fn one_line(detail: &str) -> String {
    let printable = |c: char| if c.is_ascii_graphic() { c } else { ' ' };
    detail.trim().chars().take(120).map(printable).collect()
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == ErrorKind::UnexpectedEof { Self::CutOff } else { Self::damaged(error) }
    }
}

impl From<ImageError> for Fault {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Unsupported(error) => Self::RareVariant(match error.kind() {
                UnsupportedErrorKind::GenericFeature(feature) => feature,
                _ => "its colour space or bit depth".to_owned(),
            }),
            error => match std::error::Error::source(&error) {
                Some(cause) => Self::damaged(cause),
                None => Self::damaged(error),
            },
        }
    }
}

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(error) => error.into(),
            TiffError::UnsupportedError(error) => Self::RareVariant(error.to_string()),
            error => Self::damaged(error),
        }
    }
}

impl From<DecodeErrors> for Fault {
    fn from(error: DecodeErrors) -> Self {
        match error {
            DecodeErrors::ExhaustedData | DecodeErrors::IoErrors(_) => Self::CutOff,
            DecodeErrors::Unsupported(scheme) => Self::RareVariant(format!("{scheme:?}")),
            error => Self::damaged(error),
        }
    }
}
