use std::fmt;

use crypto_bigint::{BoxedUint, Choice, CtEq, CtGt, CtSelect, Resize};
use zeroize::Zeroizing;

use super::{Error, modulus::Modulus};

/// A signed integer of any size, wiped when dropped. Every primitive integer converts into one.
///
/// A key holds the values from -(n - 1)/2 to (n - 1)/2, and arithmetic on ciphertexts wraps
/// around at those ends. Operations take a time that depends on the type or the number of bytes
/// that a value came from, and not on the value.
#[derive(Clone)]
pub struct Plaintext {
    pub(super) magnitude: Zeroizing<BoxedUint>,
    /// `None` if the value is known in public not to be negative.
    pub(super) negative: Option<Choice>,
}

impl Plaintext {
    /// The number with these big-endian digits. Negate it with `-`.
    pub fn from_be_bytes(magnitude: &[u8]) -> Result<Self, Error> {
        // Twice the largest modulus leaves room for any padding.
        if magnitude.len() > 1024 {
            return Err(Error::OutOfRange);
        }
        let precision = 8 * magnitude.len().max(1) as u32;
        Ok(Self::unsigned(BoxedUint::from_be_slice_truncated(magnitude, precision)))
    }

    /// The absolute value, big-endian, with leading zeros.
    pub fn magnitude_be_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.magnitude.to_be_bytes().into_vec())
    }

    /// Whether the value is below zero.
    pub fn is_negative(&self) -> bool {
        self.sign().to_bool()
    }

    /// The value, if it fits. Not constant time in the sign.
    pub fn to_i128(&self) -> Result<i128, Error> {
        let low = Zeroizing::new((&*self.magnitude).try_resize(128).ok_or(Error::OutOfRange)?);
        let bytes = Zeroizing::new(low.to_le_bytes());
        let magnitude = bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u128::from(byte));
        let value = match self.is_negative() {
            true => 0i128.checked_sub_unsigned(magnitude),
            false => 0i128.checked_add_unsigned(magnitude),
        };
        value.ok_or(Error::OutOfRange)
    }

    pub(super) fn unsigned(magnitude: BoxedUint) -> Self {
        Self { magnitude: Zeroizing::new(magnitude), negative: None }
    }

    pub(super) fn from_residue(residue: &BoxedUint, modulus: &Modulus) -> Self {
        let opposite = Zeroizing::new(modulus.n.wrapping_sub(residue));
        let negative = residue.ct_gt(&opposite);
        Self {
            magnitude: Zeroizing::new(residue.ct_select(&opposite, negative)),
            negative: Some(negative),
        }
    }

    pub(super) fn to_residue(&self, modulus: &Modulus) -> Result<Zeroizing<BoxedUint>, Error> {
        let magnitude = (&*self.magnitude).try_resize(modulus.size.bits()).map(Zeroizing::new);
        let half = modulus.n.shr(1);
        let magnitude = magnitude.filter(|m| !m.ct_gt(&half).to_bool()).ok_or(Error::OutOfRange)?;
        let opposite = Zeroizing::new(modulus.n.wrapping_sub(&*magnitude));
        Ok(Zeroizing::new(magnitude.ct_select(&opposite, self.sign())))
    }

    fn sign(&self) -> Choice {
        self.negative.unwrap_or(Choice::FALSE) & self.magnitude.is_nonzero()
    }
}

macro_rules! from_integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl From<$unsigned> for Plaintext {
            fn from(value: $unsigned) -> Self {
                Self::unsigned(BoxedUint::from_be_slice_truncated(&value.to_be_bytes(), <$unsigned>::BITS))
            }
        }

        impl From<$signed> for Plaintext {
            fn from(value: $signed) -> Self {
                let sign = value >> (<$signed>::BITS - 1);
                let magnitude = Self::from((value ^ sign).wrapping_sub(sign).cast_unsigned()).magnitude;
                Self { magnitude, negative: Some(Choice::from_u8_lsb(sign as u8)) }
            }
        }
    )*};
}
from_integers!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize;);

impl From<&Plaintext> for Plaintext {
    fn from(value: &Plaintext) -> Self {
        value.clone()
    }
}

impl std::ops::Neg for Plaintext {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: Some(!self.sign()), magnitude: self.magnitude }
    }
}

impl PartialEq for Plaintext {
    fn eq(&self, other: &Self) -> bool {
        (self.magnitude.ct_eq(&*other.magnitude) & !(self.sign() ^ other.sign())).to_bool()
    }
}

impl Eq for Plaintext {}

impl fmt::Debug for Plaintext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plaintext").finish_non_exhaustive()
    }
}
