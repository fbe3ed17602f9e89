use crate::ValueError;

/// A similarity from -1 to 1; higher is more alike.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Cosine(f32);

impl Cosine {
    /// Fails outside -1 to 1.
    pub fn new(value: f32) -> Result<Self, ValueError> {
        if value.abs() <= 1.0 { Ok(Self(value)) } else { Err(ValueError::Cosine(value)) }
    }

    /// The nearest cosine to `value`. A NaN becomes -1, which matches nothing.
    pub const fn clamped(value: f32) -> Self {
        Self(value.max(-1.0).min(1.0))
    }

    /// The number.
    pub const fn get(self) -> f32 {
        self.0
    }
}

/// The fraction of strangers' attempts that match, above 0 and below 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct FalseMatchRate(f64);

impl FalseMatchRate {
    /// Fails unless `fraction` is strictly between 0 and 1.
    pub const fn new(fraction: f64) -> Result<Self, ValueError> {
        if fraction > 0.0 && fraction < 1.0 {
            Ok(Self(fraction))
        } else {
            Err(ValueError::Rate(fraction))
        }
    }

    /// The fraction.
    pub const fn get(self) -> f64 {
        self.0
    }
}

/// What a stated rate rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// Counted, in trials enough to expect three false matches or more.
    Measured,
    /// Read from a fitted tail, with a margin.
    Extrapolated,
}

/// A threshold, and what is known of its false-match rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OperatingPoint {
    /// The cosine from which a probe matches.
    pub threshold: Cosine,
    /// The rate at that threshold; `None` where it is unknown.
    pub rate: Option<(FalseMatchRate, Basis)>,
}
