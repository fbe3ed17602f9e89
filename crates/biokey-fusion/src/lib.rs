//! Thresholds for a false-match rate.

mod thresholds;

pub use thresholds::{ThresholdError, Thresholds};
