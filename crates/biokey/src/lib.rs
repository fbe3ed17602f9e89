//! Stable, revocable keys from biometrics.
