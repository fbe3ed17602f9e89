//! Made-up captures, for demonstrations and tests. They say nothing about real error rates.
//!
//! A seed gives the same picture on every platform and in every release: drawing uses only integer
//! hashes and the floating-point operations that IEEE 754 rounds exactly.

mod eye;
mod noise;
mod spoof;

pub use eye::Eye;
pub use spoof::Spoof;
