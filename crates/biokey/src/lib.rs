#![doc = include_str!("../README.md")]

#[cfg(feature = "age")]
pub mod age;
pub mod backbone;
mod capture;
mod codes;
pub mod embedding;
#[cfg(feature = "eval")]
pub mod evaluate;
pub mod face_model;
#[cfg(feature = "liveness")]
pub mod liveness;
mod modality;
#[cfg(feature = "post-quantum")]
pub mod post_quantum;
pub mod soft_key;

#[cfg(feature = "hazmat")]
pub use biokey_commit::hazmat;
pub use biokey_commit::{
    Commitment, Factor, FactorError, FactorKind, Key, KeyLengthError, OpenError, PrivateFile,
    Record, RecordError, RecoveryCode, RecoveryCodeError,
};
pub use biokey_core::{
    Basis, Code, Cosine, Extractor, ExtractorId, FalseMatchRate, Features, OperatingPoint, Probe,
};
pub use biokey_fusion::{Calibration, ThresholdError, Thresholds};
pub use biokey_vision as vision;
pub use image;

pub use crate::{
    capture::{Capture, CaptureFileError, CaptureKind},
    face_model::FaceModel,
    modality::{CaptureError, Mismatch, Modality, PointError, Reading, Template, TemplateError},
};
