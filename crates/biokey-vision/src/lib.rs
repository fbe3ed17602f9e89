#![doc = include_str!("../README.md")]

pub mod face;
mod load;

pub use load::{LoadError, MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, load};
