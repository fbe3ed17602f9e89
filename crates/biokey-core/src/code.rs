use alloc::{string::String, vec::Vec};

use crate::{Bits, LengthError};

/// A binary error-correcting code.
pub trait Code: Send + Sync {
    /// The name under which records refer to this code, such as `polar-2048-448`.
    ///
    /// At most 255 bytes, with no secret in it, and the same in every release.
    fn id(&self) -> String;

    /// n, the bits in a codeword.
    fn length(&self) -> usize;

    /// k, the bits in a message.
    fn dimension(&self) -> usize;

    /// The codeword of a message of k bits.
    fn encode(&self, message: &Bits) -> Result<Bits, LengthError>;

    /// The messages that may have been sent, likeliest first; none if decoding fails.
    ///
    /// `received` has n log-likelihood ratios at any common scale: positive for a zero, negative
    /// for a one. A hard-decision decoder reads only their signs, and [`Bits::to_signs`] makes
    /// ratios of a hard word. Decoders miscorrect, so the caller must confirm a candidate.
    fn decode(&self, received: &[f32]) -> Result<Vec<Bits>, LengthError>;
}
