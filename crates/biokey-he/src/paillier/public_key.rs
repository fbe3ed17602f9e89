use std::{fmt, sync::Arc};

use crypto_bigint::BoxedUint;
use rand_core::CryptoRng;

use super::noise::{self, FixedBase};
use super::{Ciphertext, Error, KeySize, Plaintext, modulus::Modulus, ring::Digits};
use crate::wire::{Kind, serde_as_bytes};

const KIND: Kind = Kind { tag: b'P', name: "a Paillier public key" };

/// The key that encrypts. Clones are cheap, and share the table that the first encryption builds.
///
/// Reading a key checks its size and that it has no small factor. No check can show that its
/// owner made it honestly, so get it from a source that you trust.
#[derive(Clone)]
pub struct PublicKey {
    pub(super) modulus: Arc<Modulus>,
    pub(super) fixed_base: Option<Arc<FixedBase>>,
}

impl PublicKey {
    /// Another library's key, from its big-endian modulus. It encrypts the textbook way.
    pub fn from_modulus(n: &[u8]) -> Result<Self, Error> {
        Self::from_parts(n, None)
    }

    /// The modulus, big-endian, which is all that another library needs.
    pub fn modulus(&self) -> Vec<u8> {
        self.modulus.n.to_be_bytes().into_vec()
    }

    /// The size of the modulus.
    pub fn size(&self) -> KeySize {
        self.modulus.size
    }

    /// Encrypts a value, in constant time.
    pub fn encrypt<R: CryptoRng + ?Sized>(
        &self,
        value: impl Into<Plaintext>,
        rng: &mut R,
    ) -> Result<Ciphertext, Error> {
        let power = self.modulus.generator_power(&*value.into().to_residue(&self.modulus)?);
        let value = self.modulus.product(&self.noise(rng), &power);
        Ok(Ciphertext { modulus: self.modulus.clone(), value })
    }

    /// A fresh ciphertext of the same value, in constant time.
    ///
    /// Under a key from [`PrivateKey::generate`](super::PrivateKey::generate), the private key's
    /// owner can still link another library's ciphertext to its fresh form. To prevent that, use
    /// the key that [`from_modulus`](Self::from_modulus) makes of this one's modulus.
    pub fn rerandomize<R: CryptoRng + ?Sized>(
        &self,
        ciphertext: &Ciphertext,
        rng: &mut R,
    ) -> Result<Ciphertext, Error> {
        self.modulus.check_same(&ciphertext.modulus)?;
        let digits = self.modulus.ring.split(&ciphertext.value);
        Ok(ciphertext.with(self.modulus.product(&self.noise(rng), &digits)))
    }

    /// Validates a bare big-endian number as a ciphertext under this key.
    ///
    /// A bare number does not name its key. One that was made under another key may pass, and
    /// decrypts to a random value.
    pub fn ciphertext(&self, number: &[u8]) -> Result<Ciphertext, Error> {
        Ok(Ciphertext::read_all(&self.modulus, [number])?.remove(0))
    }

    /// The stored form, which serde uses too.
    pub fn to_bytes(&self) -> Vec<u8> {
        KIND.encode(&(self.modulus(), self.base()))
    }

    /// Reads and validates the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (n, base): (Vec<u8>, Option<Vec<u8>>) = KIND.decode(bytes)?;
        Self::from_parts(&n, base.as_deref())
    }

    pub(super) fn from_parts(n: &[u8], base: Option<&[u8]>) -> Result<Self, Error> {
        let modulus = Modulus::from_be_bytes(n)?;
        let fixed_base = base.map(|base| read_base(&modulus, base)).transpose()?;
        Ok(Self { modulus, fixed_base })
    }

    pub(super) fn base(&self) -> Option<Box<[u8]>> {
        self.fixed_base.as_ref().map(|fixed| fixed.base.to_be_bytes())
    }

    fn noise<R: CryptoRng + ?Sized>(&self, rng: &mut R) -> Digits {
        match &self.fixed_base {
            Some(fixed) => fixed.draw(&self.modulus, rng),
            None => noise::uniform(&self.modulus, rng),
        }
    }
}

fn read_base(modulus: &Modulus, bytes: &[u8]) -> Result<Arc<FixedBase>, Error> {
    let invalid = Error::InvalidKey("the base of the noise would hide nothing");
    let base = modulus.units([bytes]).map_err(|_| invalid)?.remove(0);
    // A base that is ±1 modulo a prime makes no noise there.
    let n = modulus.n.as_nz_ref();
    let square = base.rem_vartime(n).square_mod_vartime(n);
    let hides = modulus.is_coprime(&square.wrapping_sub(BoxedUint::one()));
    if hides { Ok(Arc::new(FixedBase::new(base))) } else { Err(invalid) }
}

serde_as_bytes!(PublicKey);

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.modulus.n == other.modulus.n && self.base() == other.base()
    }
}

impl Eq for PublicKey {}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicKey").field("size", &self.size()).finish_non_exhaustive()
    }
}
