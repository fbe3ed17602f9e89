//! Error-correcting codes.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
