#![doc = include_str!("../README.md")]

pub mod face;
pub mod iris;
mod load;
mod print_centre;
pub mod synthetic;

pub use load::{LoadError, MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, load};
pub use print_centre::{PrintError, crop_to_print_centre};
