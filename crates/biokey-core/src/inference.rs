use alloc::{boxed::Box, vec::Vec};
use core::fmt;

use crate::LengthError;

/// A loaded neural network with one input.
pub trait Inference: Send + Sync {
    /// Runs the network and returns the named outputs in that order; with no names, all of them.
    fn run(&self, input: Tensor, outputs: &[&str]) -> Result<Vec<Tensor>, InferenceError>;
}

/// An engine's own account of why a network did not load or run.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InferenceError(Box<dyn core::error::Error + Send + Sync>);

impl InferenceError {
    /// Wraps an engine's error or a message.
    pub fn new(cause: impl Into<Box<dyn core::error::Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

/// A dense array in row-major order.
#[derive(Clone, PartialEq)]
pub struct Tensor {
    shape: Vec<usize>,
    values: Vec<f32>,
}

impl Tensor {
    /// Fails unless `values` fills `shape` exactly.
    pub fn new(shape: &[usize], values: Vec<f32>) -> Result<Self, LengthError> {
        LengthError::check(shape.iter().fold(1, |n, &side| n.saturating_mul(side)), values.len())?;
        Ok(Self { shape: shape.into(), values })
    }

    /// The size along each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The values.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The values, without a copy.
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tensor").field("shape", &self.shape).finish_non_exhaustive()
    }
}
