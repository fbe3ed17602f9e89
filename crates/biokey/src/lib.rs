//! Stable, revocable keys from biometrics.

pub mod face_model;
