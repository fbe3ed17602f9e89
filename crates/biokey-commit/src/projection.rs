use std::fmt;

use biokey_core::{Bits, Features, LengthError};
use zeroize::Zeroizing;

use crate::secret::Seed;

/// A keyed, pseudo-random rotation of feature vectors into a longer space.
///
/// It keeps angles, so two vectors at an angle θ differ in about θ/π of their projected signs,
/// whatever the features are. Each of three rounds flips signs by the key and applies the
/// Walsh-Hadamard transform (Andoni et al. 2015). It runs in constant time.
#[derive(Clone)]
pub struct Projection {
    dimension: usize,
    length: usize,
    flips: [Bits; 3],
}

impl Projection {
    /// The projection of `dimension` features to `length` values.
    pub fn new(seed: &Seed, dimension: usize, length: usize) -> Self {
        let size = dimension.max(length).max(8).next_power_of_two();
        let flips = [0, 1, 2].map(|round| seed.child("round", &[round]).stream(size));
        Self { dimension, length, flips }
    }

    /// The projected values. Their signs are the bits to enrol; a probe's values serve as
    /// log-likelihood ratios for those bits.
    pub fn apply(&self, features: &Features) -> Result<Zeroizing<Vec<f32>>, LengthError> {
        LengthError::check(self.dimension, features.dimension())?;
        let mut values = Zeroizing::new(vec![0.0; self.flips[0].len()]);
        values[..self.dimension].copy_from_slice(features.values());
        for flips in &self.flips {
            flips.flip_signs(&mut values)?;
            walsh_hadamard(&mut values);
        }
        values.truncate(self.length);
        Ok(values)
    }
}

impl fmt::Debug for Projection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Projection")
            .field("dimension", &self.dimension)
            .field("length", &self.length)
            .finish_non_exhaustive()
    }
}

/// In natural order and not normalised. The length is a power of two, at least 8.
fn walsh_hadamard(values: &mut [f32]) {
    // The first three stages run on blocks of a fixed size, so that they stay in registers.
    for block in values.as_chunks_mut::<8>().0 {
        for half in [1, 2, 4] {
            let sign = |i: usize| if i & half == 0 { 1.0 } else { -1.0 };
            *block = std::array::from_fn(|i| block[i ^ half] + sign(i) * block[i]);
        }
    }
    for stage in 3..values.len().ilog2() {
        for pair in values.as_chunks_mut::<8>().0.chunks_exact_mut(2 << (stage - 3)) {
            let (first, second) = pair.split_at_mut(1 << (stage - 3));
            for (a, b) in first.iter_mut().zip(second) {
                (*a, *b) =
                    (std::array::from_fn(|i| a[i] + b[i]), std::array::from_fn(|i| a[i] - b[i]));
            }
        }
    }
}
