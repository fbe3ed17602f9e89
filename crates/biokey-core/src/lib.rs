#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod bits;
mod code;
mod error;
mod extractor;
mod features;
mod inference;
mod operating_point;

pub use bits::Bits;
pub use code::Code;
pub use error::{LengthError, ValueError};
pub use extractor::{Extractor, ExtractorId, Probe};
pub use features::Features;
pub use inference::{Inference, InferenceError, Tensor};
pub use operating_point::{Basis, Cosine, FalseMatchRate, OperatingPoint};
