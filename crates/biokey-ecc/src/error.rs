/// Parameters that no field or code has. Each variant names the nearest valid ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// The m of GF(2^m) is not from 3 to 16.
    #[error("a field's degree is from 3 to 16; the nearest is {nearest}")]
    Degree {
        /// The nearest valid degree.
        nearest: u32,
    },
    /// No code of the family has this length and corrects this many errors.
    #[error(
        "no such code has length {length} and corrects {errors} errors; \
         the nearest has length {nearest_length} and corrects {nearest_errors}"
    )]
    Size {
        /// The n that was asked for.
        length: usize,
        /// The t that was asked for.
        errors: usize,
        /// The nearest valid n.
        nearest_length: usize,
        /// The nearest t that is valid at that length.
        nearest_errors: usize,
    },
    /// No code of the family has this length and room for this many message bits.
    #[error(
        "no such code has length {length} and dimension {dimension}; \
         the nearest has length {nearest_length} and dimension {nearest_dimension}"
    )]
    Dimension {
        /// The n that was asked for.
        length: usize,
        /// The k that was asked for.
        dimension: usize,
        /// The nearest valid n.
        nearest_length: usize,
        /// The nearest k that is valid at that length.
        nearest_dimension: usize,
    },
    /// The buffer is empty, or too long to fit in one codeword with its parity.
    #[error("one codeword cannot protect {bytes} bytes; the nearest size is {nearest}")]
    DataLength {
        /// The bytes of data that were asked for.
        bytes: usize,
        /// The nearest valid number of bytes.
        nearest: usize,
    },
}

/// Why a word was not encoded or corrected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodingError {
    /// An input has the wrong length, in bytes for a slice and in bits for a bit string.
    #[error("expected a length of {expected}, found {found}")]
    Length {
        /// The length that the code needs.
        expected: usize,
        /// The length that it was given.
        found: usize,
    },
    /// No codeword lies within distance t of the word.
    #[error("the word has more errors than the code corrects")]
    TooManyErrors,
}

#[cfg(any(feature = "bch", feature = "goppa"))]
impl CodingError {
    pub(crate) fn check_length(expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { expected, found }) }
    }
}

#[cfg(feature = "alloc")]
impl From<biokey_core::LengthError> for CodingError {
    fn from(error: biokey_core::LengthError) -> Self {
        Self::Length { expected: error.expected, found: error.found }
    }
}
