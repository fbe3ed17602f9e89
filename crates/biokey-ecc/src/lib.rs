#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(any(all(feature = "bch", feature = "alloc"), feature = "goppa"))]
mod alternant;
#[cfg(feature = "bch")]
mod bch;
#[cfg(any(feature = "bch", feature = "goppa"))]
mod constant_time;
mod error;
mod field;
#[cfg(feature = "goppa")]
mod goppa;
#[cfg(feature = "hazmat")]
pub mod hazmat;
#[cfg(any(feature = "bch", feature = "goppa"))]
mod locator;
#[cfg(feature = "goppa")]
mod matrix;
#[cfg(any(all(feature = "bch", feature = "alloc"), feature = "goppa"))]
mod permutation;
#[cfg(feature = "polar")]
mod polar;
#[cfg(any(feature = "bch", feature = "goppa"))]
mod sliced;

#[cfg(all(feature = "bch", feature = "alloc"))]
pub use bch::Bch;
#[cfg(feature = "bch")]
pub use bch::BchBytes;
#[cfg(feature = "alloc")]
pub use biokey_core::{Bits, Code, LengthError};
pub use error::{CodingError, ParameterError};
pub use field::Field;
#[cfg(feature = "goppa")]
pub use goppa::Goppa;
#[cfg(feature = "polar")]
pub use polar::{Polar, PolarError};
