#![doc = include_str!("../README.md")]

mod binarise;
mod calibration;
mod pca;
mod separation;
mod thresholds;

pub use binarise::Binariser;
pub use calibration::{Calibration, FitError, FormatError};
pub use separation::Separation;
pub use thresholds::{ThresholdError, Thresholds};
