//! Image loading, face alignment and iris features.
