//! Binary narrow-sense BCH codes (Hocquenghem 1959; Bose and Ray-Chaudhuri 1960).

mod bytes;
#[cfg(feature = "alloc")]
mod code;
mod generator;

pub use bytes::BchBytes;
#[cfg(feature = "alloc")]
pub use code::Bch;
