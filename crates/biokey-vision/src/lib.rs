//! Image loading, face alignment and iris features.

pub mod face;
