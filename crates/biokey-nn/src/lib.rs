#![doc = include_str!("../README.md")]

pub mod backbone;
mod engine;
#[cfg(feature = "download")]
mod hub;
mod model_file;

pub use engine::Engine;
#[cfg(feature = "download")]
pub use hub::{DownloadError, Hub, Progress};
pub use model_file::{ModelFile, ModelFileError};
