//! The crate through its public interface, on synthetic scores.
#![cfg(test)]

mod csv;
mod intervals;
#[cfg(feature = "nist")]
mod nist;
mod protocols;
mod reference;
mod report;
mod synthetic;
