use std::{fmt, sync::Arc};

use crypto_bigint::{BoxedUint, CtAssign};
use zeroize::Zeroizing;

use super::{Error, Plaintext, modulus::Modulus, ring::Digits};
use crate::wire::{Kind, serde_as_bytes};

const KIND: Kind = Kind { tag: b'C', name: "a Paillier ciphertext" };

/// An encrypted integer, which knows its key's modulus and is always valid under it.
///
/// The arithmetic adds no randomness: whoever sees an operation's input and output can work out
/// its plaintext operand. [`PublicKey::rerandomize`](super::PublicKey::rerandomize) a result
/// before it leaves you. All operations are constant time in their plaintext operands.
#[derive(Clone)]
pub struct Ciphertext {
    pub(super) modulus: Arc<Modulus>,
    pub(super) value: BoxedUint,
}

impl Ciphertext {
    /// The encrypted sum.
    pub fn add(&self, other: &Self) -> Result<Self, Error> {
        self.modulus.check_same(&other.modulus)?;
        Ok(self.times(&self.modulus.ring.split(&other.value)))
    }

    /// The encrypted difference.
    pub fn sub(&self, other: &Self) -> Result<Self, Error> {
        self.add(&other.neg())
    }

    /// The encrypted opposite.
    pub fn neg(&self) -> Self {
        let inverse = self.value.invert_odd_mod_vartime(&self.modulus.square);
        self.with(inverse.expect("a ciphertext is a unit"))
    }

    /// The encrypted sum with a plaintext.
    pub fn add_plain(&self, term: impl Into<Plaintext>) -> Result<Self, Error> {
        let residue = term.into().to_residue(&self.modulus)?;
        Ok(self.times(&self.modulus.generator_power(&residue)))
    }

    /// The encrypted product with a plaintext. A narrow or unsigned type is faster.
    pub fn mul_plain(&self, factor: impl Into<Plaintext>) -> Result<Self, Error> {
        let factor = factor.into();
        factor.to_residue(&self.modulus)?;
        let mut base = Zeroizing::new(self.value.clone());
        if let Some(negative) = factor.negative {
            base.ct_assign(&self.neg().value, negative);
        }
        let ring = &self.modulus.ring;
        let power = ring.pow(&ring.enter(&base), &factor.magnitude);
        Ok(self.with((*ring.join(&ring.leave(&power))).clone()))
    }

    /// The bare number, big-endian and padded to the key's size, as other libraries take it.
    /// [`PublicKey::ciphertext`](super::PublicKey::ciphertext) reads it.
    pub fn to_be_bytes(&self) -> Vec<u8> {
        self.value.to_be_bytes().into_vec()
    }

    /// The stored form, which serde uses too. It includes the modulus, and so is half as long
    /// again as the bare number.
    pub fn to_bytes(&self) -> Vec<u8> {
        KIND.encode(&(self.modulus.n.to_be_bytes(), self.to_be_bytes()))
    }

    /// Reads and validates the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (n, value): (Vec<u8>, Vec<u8>) = KIND.decode(bytes)?;
        Ok(Self::read_all(&Modulus::from_be_bytes(&n)?, [&value[..]])?.remove(0))
    }

    pub(super) fn read_all<'a>(
        modulus: &Arc<Modulus>,
        numbers: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<Vec<Self>, Error> {
        let units = modulus.units(numbers)?;
        Ok(units.into_iter().map(|value| Self { modulus: modulus.clone(), value }).collect())
    }

    fn times(&self, unit: &Digits) -> Self {
        self.with(self.modulus.product(&self.modulus.ring.enter(&self.value), unit))
    }

    pub(super) fn with(&self, value: BoxedUint) -> Self {
        Self { modulus: self.modulus.clone(), value }
    }
}

serde_as_bytes!(Ciphertext);

impl PartialEq for Ciphertext {
    fn eq(&self, other: &Self) -> bool {
        self.modulus.n == other.modulus.n && self.value == other.value
    }
}

impl Eq for Ciphertext {}

impl fmt::Debug for Ciphertext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ciphertext").field("size", &self.modulus.size).finish_non_exhaustive()
    }
}
