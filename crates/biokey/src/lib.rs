//! Stable, revocable keys from biometrics.

pub mod embedding;
pub mod face_model;
