//! A vector with one 32-bit lane for each path of the list, and its portable form.

use core::array::from_fn;

use biokey_core::Bits;
use zeroize::Zeroize;

/// Lanes hold the bit patterns of floats, packed bits, or the numbers of other lanes.
pub(super) trait Lanes: Copy + Zeroize {
    const COUNT: u32;

    fn from_fn(lane: impl Fn(u32) -> u32) -> Self;
    fn splat(value: u32) -> Self;
    fn lane(self, lane: u32) -> u32;
    fn equals(self, other: Self) -> bool;
    /// The sum as floats.
    fn add(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// The unsigned minimum, which orders floats that are not negative as well.
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
    /// Copies each lane's highest bit into all of its bits.
    fn spread_sign(self) -> Self;
    /// Each lane takes the value of the lane that `source` names, modulo the number of lanes.
    fn permute(self, source: Self) -> Self;
}

impl<const N: usize> Lanes for [u32; N] {
    const COUNT: u32 = N as u32;

    #[inline(always)]
    fn from_fn(lane: impl Fn(u32) -> u32) -> Self {
        from_fn(|i| lane(i as u32))
    }

    #[inline(always)]
    fn splat(value: u32) -> Self {
        [value; N]
    }

    #[inline(always)]
    fn lane(self, lane: u32) -> u32 {
        self[lane as usize]
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        self == other
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        from_fn(|i| (f32::from_bits(self[i]) + f32::from_bits(other[i])).to_bits())
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        from_fn(|i| self[i] & other[i])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        from_fn(|i| self[i] ^ other[i])
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        from_fn(|i| self[i].min(other[i]))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        from_fn(|i| self[i].max(other[i]))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        from_fn(|i| self[i] << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        from_fn(|i| self[i] >> bits)
    }

    #[inline(always)]
    fn spread_sign(self) -> Self {
        from_fn(|i| (self[i] >> 31).wrapping_neg())
    }

    #[inline(always)]
    fn permute(self, source: Self) -> Self {
        from_fn(|i| self[source[i] as usize % N])
    }
}

/// The first `len` bits that one lane holds, 32 to a word.
#[inline(always)]
pub(super) fn bits_of_lane<V: Lanes>(words: &[V], lane: u32, len: usize) -> Bits {
    Bits::fill_with(len, |bytes| {
        for (i, byte) in bytes.iter_mut().enumerate() {
            *byte = words[i / 4].lane(lane).to_le_bytes()[i % 4];
        }
    })
}
