use alloc::{vec, vec::Vec};
use core::fmt;

use rand_core::CryptoRng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::LengthError;

/// A string of bits, wiped when dropped.
///
/// Bit `i` is bit `i % 8` of byte `i / 8`, counted from the least significant. No operation
/// branches on a bit's value.
#[derive(Clone)]
pub struct Bits {
    // Invariant: the bits of the last byte past `len` are zero.
    bytes: Zeroizing<Vec<u8>>,
    len: usize,
}

impl Bits {
    /// `len` zeros.
    pub fn zeros(len: usize) -> Self {
        Self::fill_with(len, |_| {})
    }

    /// `len` uniformly random bits.
    pub fn random<R: CryptoRng + ?Sized>(len: usize, rng: &mut R) -> Self {
        Self::fill_with(len, |bytes| rng.fill_bytes(bytes))
    }

    /// `len` bits, which `fill` writes into zeroed bytes. Bits past `len` are dropped.
    pub fn fill_with(len: usize, fill: impl FnOnce(&mut [u8])) -> Self {
        let mut bytes = Zeroizing::new(vec![0; len.div_ceil(8)]);
        fill(&mut bytes);
        if let Some(last) = bytes.last_mut() {
            *last &= 0xff >> (len.wrapping_neg() % 8);
        }
        Self { bytes, len }
    }

    /// `len` bits, of which bit `i` is `bit(i)`.
    pub fn from_fn(len: usize, mut bit: impl FnMut(usize) -> bool) -> Self {
        Self::fill_with(len, |bytes| {
            (0..len).for_each(|i| bytes[i / 8] |= u8::from(bit(i)) << (i % 8));
        })
    }

    /// The first `len` bits of `bytes`, which must be just long enough to hold them.
    pub fn from_bytes(bytes: &[u8], len: usize) -> Result<Self, LengthError> {
        LengthError::check(len.div_ceil(8), bytes.len())?;
        Ok(Self::fill_with(len, |own| own.copy_from_slice(bytes)))
    }

    /// A one for each negative value: the hard decisions of log-likelihood ratios.
    pub fn from_signs(values: &[f32]) -> Self {
        Self::fill_with(values.len(), |bytes| {
            for (byte, values) in bytes.iter_mut().zip(values.chunks(8)) {
                *byte = values.iter().rev().fold(0, |bits, &v| bits << 1 | u8::from(v < 0.0));
            }
        })
    }

    /// The number of bits.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bits.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The packed bits. The last byte is padded with zeros.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Bit `index`, or `None` past the end.
    pub fn get(&self, index: usize) -> Option<bool> {
        (index < self.len).then(|| self.bit(index))
    }

    /// The bits in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> + '_ {
        (0..self.len).map(|i| self.bit(i))
    }

    /// The number of ones.
    pub fn weight(&self) -> usize {
        self.bytes.iter().map(|byte| byte.count_ones() as usize).sum()
    }

    /// The bitwise exclusive or.
    pub fn xor(&self, other: &Self) -> Result<Self, LengthError> {
        LengthError::check(self.len, other.len)?;
        let mut sum = self.clone();
        sum.bytes.iter_mut().zip(other.as_bytes()).for_each(|(a, b)| *a ^= b);
        Ok(sum)
    }

    /// The Hamming distance.
    pub fn distance(&self, other: &Self) -> Result<usize, LengthError> {
        Ok(self.xor(other)?.weight())
    }

    /// Negates each value whose bit is one: exclusive or, on log-likelihood ratios.
    pub fn flip_signs(&self, values: &mut [f32]) -> Result<(), LengthError> {
        LengthError::check(self.len, values.len())?;
        self.flip(values);
        Ok(())
    }

    /// Equally sure log-likelihood ratios: 1 for a zero and -1 for a one.
    pub fn to_signs(&self) -> Zeroizing<Vec<f32>> {
        // A conversion from each bit would compile to a table look-up by that bit.
        let mut signs = Zeroizing::new(vec![1.0; self.len]);
        self.flip(&mut signs);
        signs
    }

    fn flip(&self, values: &mut [f32]) {
        let flip = |values: &mut [f32], byte: u8| {
            for (i, value) in values.iter_mut().enumerate() {
                *value = f32::from_bits(value.to_bits() ^ (u32::from(byte) >> i << 31));
            }
        };
        // Chunks of a fixed size let the compiler use vector instructions.
        let (whole, rest) = values.as_chunks_mut::<8>();
        whole.iter_mut().zip(self.as_bytes()).for_each(|(values, &byte)| flip(values, byte));
        flip(rest, self.bytes.last().copied().unwrap_or(0));
    }

    fn bit(&self, index: usize) -> bool {
        self.bytes[index / 8] >> (index % 8) & 1 == 1
    }
}

impl PartialEq for Bits {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && bool::from(self.bytes.ct_eq(&other.bytes))
    }
}

impl Eq for Bits {}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bits").field("len", &self.len).finish_non_exhaustive()
    }
}
