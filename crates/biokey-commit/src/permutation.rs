use std::fmt;

use biokey_core::{Bits, LengthError};
use zeroize::Zeroizing;

use crate::secret::Seed;

/// A keyed, pseudo-random reordering of bits. It keeps Hamming distances and weights.
///
/// The time that it takes does not depend on the bits. Which memory it touches depends on the seed.
#[derive(Clone)]
pub struct Permutation {
    sources: Zeroizing<Vec<usize>>,
}

impl Permutation {
    /// The permutation of `length` bits under this seed.
    pub fn new(seed: &Seed, length: usize) -> Self {
        // Sorting by 128-bit ranks is uniform unless two are equal.
        let stream = seed.child("permutation", &[]).stream(128 * length);
        let (ranks, _) = stream.as_bytes().as_chunks::<16>();
        let mut sources = Zeroizing::new((0..length).collect::<Vec<_>>());
        sources.sort_unstable_by_key(|&i| (u128::from_le_bytes(ranks[i]), i));
        Self { sources }
    }

    /// The bits in their new order.
    pub fn apply(&self, bits: &Bits) -> Result<Bits, LengthError> {
        LengthError::check(self.sources.len(), bits.len())?;
        Ok(Bits::from_fn(bits.len(), |i| bits.get(self.sources[i]).unwrap_or_default()))
    }
}

impl fmt::Debug for Permutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Permutation").field("length", &self.sources.len()).finish_non_exhaustive()
    }
}
