/// An input has another length than the operation needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a length of {expected}, found {found}")]
pub struct LengthError {
    /// The length that the operation needs.
    pub expected: usize,
    /// The length that it was given.
    pub found: usize,
}

impl LengthError {
    /// Fails unless the two lengths are equal.
    pub fn check(expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self { expected, found }) }
    }
}

/// A value that its type cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ValueError {
    /// A feature vector is empty or all zeros, so it has no direction.
    #[error("the vector is empty or all zeros")]
    Zero,
    /// A feature vector holds a NaN or an infinity.
    #[error("the vector holds a value that is not finite")]
    NotFinite,
    /// Vectors that belong together differ in length.
    #[error("the vectors differ in length: {0}")]
    Length(#[from] LengthError),
    /// A cosine outside -1 to 1.
    #[error("{0} is not a cosine, which lies between -1 and 1")]
    Cosine(f32),
    /// A rate that is not strictly between 0 and 1.
    #[error("{0} is not a false-match rate, which is a fraction above 0 and below 1, such as 1e-4")]
    Rate(f64),
}
