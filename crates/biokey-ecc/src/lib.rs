//! Error-correcting codes.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "polar")]
mod polar;

#[cfg(feature = "polar")]
pub use polar::{Polar, PolarError};
