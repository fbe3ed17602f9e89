use crypto_bigint::BoxedUint;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::{Ciphertext, Error, KeySize, Plaintext, PrivateKey, PublicKey, modulus::Modulus};
use crate::wire::{Kind, serde_as_bytes};

const KIND: Kind = Kind { tag: b'V', name: "a packed Paillier vector" };

/// The width of a packed vector's slots, and a public bound on the values in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    bits: u32,
    bound: u64,
}

impl Slots {
    /// Slots of 1 to 64 `bits`, which hold values from zero to `bound`, inclusive.
    pub const fn new(bits: u32, bound: u64) -> Result<Self, Error> {
        if bits == 0 || bits > 64 {
            Err(Error::SlotWidth(bits))
        } else if bound > u64::MAX >> (64 - bits) {
            Err(Error::Overflow)
        } else {
            Ok(Self { bits, bound })
        }
    }

    /// The width.
    pub fn bits(self) -> u32 {
        self.bits
    }

    /// The largest value that a slot may hold.
    pub fn bound(self) -> u64 {
        self.bound
    }

    /// How many slots one ciphertext holds.
    pub fn per_ciphertext(self, size: KeySize) -> usize {
        // Three spare bits keep the plaintext below n / 2, even if n is one bit short.
        ((size.bits() - 3) / self.bits) as usize
    }

    fn grow(self, bound: Option<u64>) -> Result<Self, Error> {
        Self::new(self.bits, bound.ok_or(Error::Overflow)?)
    }

    /// Slot i of a plaintext is its bits from i·width up.
    fn pack(self, size: KeySize, values: &[u64]) -> Result<Vec<Plaintext>, Error> {
        if values.iter().fold(false, |over, &value| over | (value > self.bound)) {
            return Err(Error::OutOfRange);
        }
        let pack = |values: &[u64]| {
            let mut bytes = Zeroizing::new(vec![0; size.bits() as usize / 8 + 16]);
            for (i, &value) in values.iter().enumerate() {
                let start = i * self.bits as usize;
                let shifted = (u128::from(value) << (start % 8)).to_le_bytes();
                bytes[start / 8..].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
            }
            Plaintext::unsigned(BoxedUint::from_le_slice_truncated(&bytes, size.bits()))
        };
        Ok(values.chunks(self.per_ciphertext(size)).map(pack).collect())
    }

    fn unpack(self, little_endian: &[u8], index: usize) -> u64 {
        let start = index * self.bits as usize;
        let bytes = little_endian[start / 8..].iter().take(9).rev();
        let window = bytes.fold(0, |sum, &byte| sum << 8 | u128::from(byte));
        (window >> (start % 8)) as u64 & u64::MAX >> (64 - self.bits)
    }
}

/// An encrypted vector of small unsigned integers, many to a ciphertext.
///
/// It carries a bound on its values, and refuses an operation after which a slot could overflow.
/// Only the encrypting party can check values against the bound, so it is that party's word.
/// Operations are constant time in the values; bounds are public.
///
/// ```
/// # use biokey_he::paillier::*;
/// # let rng = &mut rand::rng();
/// # let private = PrivateKey::generate(KeySize::Bits2048, rng);
/// let votes = Packed::encrypt(private.public_key(), &[1, 0, 100], Slots::new(8, 100)?, rng)?;
/// let twice = votes.add(&votes)?;
/// assert_eq!(*twice.decrypt(&private)?, [2, 0, 200]);
/// assert_eq!(twice.add(&votes), Err(Error::Overflow));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed {
    // Invariant: there is at least one, and just enough for `len` slots.
    ciphertexts: Vec<Ciphertext>,
    slots: Slots,
    len: usize,
}

impl Packed {
    /// Encrypts one or more values, none of which may exceed the slots' bound.
    pub fn encrypt<R: CryptoRng + ?Sized>(
        key: &PublicKey,
        values: &[u64],
        slots: Slots,
        rng: &mut R,
    ) -> Result<Self, Error> {
        let plaintexts = slots.pack(key.size(), values)?;
        Self::collect(plaintexts.into_iter().map(|m| key.encrypt(m, rng)), slots, values.len())
    }

    /// The values. Fails if one is above the bound, which no honest party brings about.
    pub fn decrypt(&self, key: &PrivateKey) -> Result<Zeroizing<Vec<u64>>, Error> {
        let mut values = Zeroizing::new(Vec::with_capacity(self.len));
        let mut over = false;
        for ciphertext in &self.ciphertexts {
            let plaintext = key.decrypt(ciphertext)?;
            let bytes = Zeroizing::new(plaintext.magnitude.to_le_bytes());
            let count = self.slots.per_ciphertext(self.size()).min(self.len - values.len());
            values.extend((0..count).map(|i| self.slots.unpack(&bytes, i)));
            over |= plaintext.is_negative();
            over |= plaintext.magnitude.bit_width() > count as u32 * self.slots.bits;
        }
        over = values.iter().fold(over, |over, &value| over | (value > self.slots.bound));
        if over { Err(Error::OutOfRange) } else { Ok(values) }
    }

    /// The encrypted sums, slot by slot.
    pub fn add(&self, other: &Self) -> Result<Self, Error> {
        if (self.len, self.slots.bits) != (other.len, other.slots.bits) {
            return Err(Error::Shape);
        }
        let slots = self.slots.grow(self.slots.bound.checked_add(other.slots.bound))?;
        let sums = self.ciphertexts.iter().zip(&other.ciphertexts).map(|(a, b)| a.add(b));
        Self::collect(sums, slots, self.len)
    }

    /// The encrypted sums with plain `values`, none of which may exceed `bound`.
    pub fn add_plain(&self, values: &[u64], bound: u64) -> Result<Self, Error> {
        if self.len != values.len() {
            return Err(Error::Shape);
        }
        let slots = self.slots.grow(self.slots.bound.checked_add(bound))?;
        let terms = Slots::new(slots.bits, bound)?.pack(self.size(), values)?;
        let sums = self.ciphertexts.iter().zip(terms).map(|(c, term)| c.add_plain(term));
        Self::collect(sums, slots, self.len)
    }

    /// Every slot times `factor`, which the new bound gives away.
    pub fn mul_plain(&self, factor: u64) -> Result<Self, Error> {
        let slots = self.slots.grow(self.slots.bound.checked_mul(factor))?;
        Self::collect(self.ciphertexts.iter().map(|c| c.mul_plain(factor)), slots, self.len)
    }

    /// A fresh encryption of the same values, as [`PublicKey::rerandomize`] gives.
    pub fn rerandomize<R: CryptoRng + ?Sized>(
        &self,
        key: &PublicKey,
        rng: &mut R,
    ) -> Result<Self, Error> {
        let fresh = self.ciphertexts.iter().map(|c| key.rerandomize(c, rng));
        Self::collect(fresh, self.slots, self.len)
    }

    /// The number of values, which is never zero.
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The slots' width and present bound.
    pub fn slots(&self) -> Slots {
        self.slots
    }

    /// The ciphertexts as bare numbers, end to end, for a reader who knows the rest.
    pub fn to_be_bytes(&self) -> Vec<u8> {
        self.ciphertexts.iter().map(Ciphertext::to_be_bytes).collect::<Vec<_>>().concat()
    }

    /// Reads and validates what [`to_be_bytes`](Self::to_be_bytes) wrote of `len` values.
    pub fn from_be_bytes(
        key: &PublicKey,
        bytes: &[u8],
        slots: Slots,
        len: usize,
    ) -> Result<Self, Error> {
        let count = len.div_ceil(slots.per_ciphertext(key.size()));
        let each = key.size().ciphertext_bytes();
        if count.checked_mul(each) != Some(bytes.len()) {
            return Err(Error::Shape);
        }
        let ciphertexts = Ciphertext::read_all(&key.modulus, bytes.chunks(each))?;
        Self::collect(ciphertexts.into_iter().map(Ok), slots, len)
    }

    /// The stored form, which serde uses too. It includes the modulus and the slots.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Slots { bits, bound } = self.slots;
        KIND.encode(&(self.modulus().n.to_be_bytes(), bits, bound, self.len, self.to_be_bytes()))
    }

    /// Reads and validates the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (n, bits, bound, len, numbers): (Vec<u8>, _, _, _, Vec<u8>) = KIND.decode(bytes)?;
        Self::from_be_bytes(&PublicKey::from_modulus(&n)?, &numbers, Slots::new(bits, bound)?, len)
    }

    fn collect(
        ciphertexts: impl Iterator<Item = Result<Ciphertext, Error>>,
        slots: Slots,
        len: usize,
    ) -> Result<Self, Error> {
        if len == 0 {
            return Err(Error::Shape);
        }
        Ok(Self { ciphertexts: ciphertexts.collect::<Result<_, _>>()?, slots, len })
    }

    fn modulus(&self) -> &Modulus {
        &self.ciphertexts[0].modulus
    }

    fn size(&self) -> KeySize {
        self.modulus().size
    }
}

serde_as_bytes!(Packed);
