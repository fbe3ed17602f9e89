#![doc = include_str!("../README.md")]

#[cfg(feature = "hamming")]
pub mod hamming;
pub mod paillier;
mod wire;

pub use wire::FormatError;
