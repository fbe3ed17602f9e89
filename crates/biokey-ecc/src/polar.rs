//! Polar codes (Arıkan 2009) with soft list decoding (Tal and Vardy 2015).

#[cfg(target_arch = "x86_64")]
mod avx2;
mod construction;
mod decoder;
mod lanes;

use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;

use biokey_core::{Bits, Code, LengthError};
use zeroize::Zeroizing;

use construction::Step;
use lanes::Lanes;

/// A polar code with a successive-cancellation list decoder.
///
/// ```
/// use biokey_core::{Bits, Code};
/// use biokey_ecc::Polar;
///
/// let code = Polar::new(1024, 128)?;
/// let message = Bits::from_bytes(b"sixteen bytes!!!", 128)?;
/// let mut received = code.encode(&message)?.to_signs();
/// // A third of the bits arrive wrong, but the receiver is unsure of those.
/// received.iter_mut().step_by(3).for_each(|ratio| *ratio *= -0.2);
/// assert_eq!(code.decode(&received)?[0], message);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The message fills, in order, the k inputs of highest polarization weight (He et al. 2017); the
/// others are zero. Codeword bit `j` is the sum of the inputs `i` with `i & j == j`.
///
/// Encoding is constant time. Decoding is **not**: it skips the sorting of its list whenever a
/// bit is sure enough. It always returns a full list, so confirm a candidate with a checksum or
/// a tag. A ratio that is NaN counts as an erasure.
#[derive(Clone)]
pub struct Polar {
    length: usize,
    /// The inputs that carry the message, ascending.
    information: Vec<u16>,
    schedule: Vec<Step>,
    list_size: usize,
}

/// Parameters that no polar code has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolarError {
    /// The length is not a power of two from 128 to 16,384.
    #[error("a polar code's length is a power of two from 128 to 16384; the nearest is {nearest}")]
    Length {
        /// The nearest valid length.
        nearest: usize,
    },
    /// The dimension is zero or above the length.
    #[error("a polar code's dimension is from 1 to its length; the nearest is {nearest}")]
    Dimension {
        /// The nearest valid dimension.
        nearest: usize,
    },
    /// The list size is not a power of two up to 32.
    #[error("the list size is a power of two from 1 to 32; the nearest is {nearest}")]
    ListSize {
        /// The nearest valid list size.
        nearest: usize,
    },
}

impl Polar {
    /// The code with `length` bits in a codeword and `dimension` in a message, and a list of 8.
    pub fn new(length: usize, dimension: usize) -> Result<Self, PolarError> {
        let nearest = nearest_power_of_two(length, 7..=14);
        if nearest != length {
            return Err(PolarError::Length { nearest });
        }
        let nearest = dimension.clamp(1, length);
        if nearest != dimension {
            return Err(PolarError::Dimension { nearest });
        }
        let information = construction::information_set(length, dimension);
        let schedule = construction::schedule(length, &information);
        Ok(Self { length, information, schedule, list_size: 8 })
    }

    /// Sets how many paths the decoder follows. A longer list corrects a little more; 8 fills a
    /// vector register and so is the fastest for what it corrects.
    pub fn with_list_size(self, list_size: usize) -> Result<Self, PolarError> {
        match nearest_power_of_two(list_size, 0..=5) {
            nearest if nearest == list_size => Ok(Self { list_size, ..self }),
            nearest => Err(PolarError::ListSize { nearest }),
        }
    }
}

impl Code for Polar {
    fn id(&self) -> String {
        format!("polar-{}-{}", self.length, self.dimension())
    }

    fn length(&self) -> usize {
        self.length
    }

    fn dimension(&self) -> usize {
        self.information.len()
    }

    fn encode(&self, message: &Bits) -> Result<Bits, LengthError> {
        LengthError::check(self.dimension(), message.len())?;
        let mut words = Zeroizing::new(vec![[0u32]; self.length / 32]);
        for (&input, bit) in self.information.iter().zip(message.iter()) {
            words[usize::from(input / 32)][0] |= u32::from(bit) << (input % 32);
        }
        transform(&mut words);
        Ok(lanes::bits_of_lane(&words, 0, self.length))
    }

    fn decode(&self, received: &[f32]) -> Result<Vec<Bits>, LengthError> {
        LengthError::check(self.length, received.len())?;
        #[cfg(target_arch = "x86_64")]
        if self.list_size == 8
            && let Some(candidates) = avx2::decode(self, received)
        {
            return Ok(candidates);
        }
        Ok(match self.list_size {
            1 => decoder::decode::<[u32; 1]>(self, received),
            2 => decoder::decode::<[u32; 2]>(self, received),
            4 => decoder::decode::<[u32; 4]>(self, received),
            8 => decoder::decode::<[u32; 8]>(self, received),
            16 => decoder::decode::<[u32; 16]>(self, received),
            _ => decoder::decode::<[u32; 32]>(self, received),
        })
    }
}

impl fmt::Debug for Polar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Polar")
            .field("length", &self.length)
            .field("dimension", &self.dimension())
            .field("list_size", &self.list_size)
            .finish()
    }
}

/// The polar transform of each lane's bits, 32 to a word. It is its own inverse.
#[inline(always)]
fn transform<V: Lanes>(words: &mut [V]) {
    for word in words.iter_mut() {
        for half in [1, 2, 4, 8, 16] {
            let left_halves = u32::MAX / ((1 << half) + 1);
            *word = word.xor(word.shr(half).and(V::splat(left_halves)));
        }
    }
    for level in 0..words.len().ilog2() {
        for node in words.chunks_exact_mut(2 << level) {
            let (left, right) = node.split_at_mut(1 << level);
            for (left, right) in left.iter_mut().zip(right) {
                *left = left.xor(*right);
            }
        }
    }
}

fn nearest_power_of_two(value: usize, exponents: core::ops::RangeInclusive<u32>) -> usize {
    exponents.map(|e| 1usize << e).min_by_key(|power| power.abs_diff(value)).unwrap_or(1)
}
