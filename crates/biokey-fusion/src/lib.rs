//! Thresholds for a false-match rate.

mod binarise;
mod separation;
mod thresholds;

pub use binarise::Binariser;
pub use separation::Separation;
pub use thresholds::{ThresholdError, Thresholds};
