use hkdf::Hkdf;
use rand_core::CryptoRng;
use sha2::Sha256;
use subtle::ConstantTimeEq;
use unicode_normalization::UnicodeNormalization;
use x25519_dalek::{PublicKey, StaticSecret};
use zeroize::Zeroizing;

use crate::secret::{Seed, random_bytes};

/// The 256 random bits that a record guards. They are never used as they are: each use
/// [derives](Self::derive) a key of its own.
#[derive(Clone, Debug)]
pub struct Key(pub(crate) Seed);

/// A key length that HKDF cannot give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a key's length is a multiple of 8 from 8 to 65280 bits, not {0}")]
pub struct KeyLengthError(usize);

impl Key {
    /// A new key.
    pub fn random<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        Self(Seed::from_bytes(random_bytes(rng)))
    }

    /// A key of `bits` bits for one purpose. Keys of other purposes or lengths are unrelated to it.
    pub fn derive(&self, purpose: &str, bits: usize) -> Result<Zeroizing<Vec<u8>>, KeyLengthError> {
        let length = u16::try_from(bits).map_err(|_| KeyLengthError(bits))?;
        if bits == 0 || !bits.is_multiple_of(8) {
            return Err(KeyLengthError(bits));
        }
        let purpose: String = purpose.nfc().collect();
        let info: [&[u8]; 3] = [b"biokey/1/user\0", &length.to_le_bytes(), purpose.as_bytes()];
        let mut key = Zeroizing::new(vec![0; bits / 8]);
        Hkdf::<Sha256>::from_prk(&*self.0.0)
            .expect("the key is as long as a digest")
            .expand_multi_info(&info, &mut key)
            .map_err(|_| KeyLengthError(bits))?;
        Ok(key)
    }

    /// The secret X25519 key whose public half is the record's
    /// [recipient](crate::Record::recipient). No purpose given to [`derive`](Self::derive) yields it.
    pub fn x25519_secret(&self) -> Zeroizing<[u8; 32]> {
        self.0.child("x25519", &[]).0
    }

    /// The seed of a post-quantum key pair, likewise apart from every purpose.
    pub fn post_quantum_seed(&self) -> Zeroizing<[u8; 32]> {
        self.0.child("post-quantum", &[]).0
    }

    pub(crate) fn x25519_public(&self) -> [u8; 32] {
        PublicKey::from(&StaticSecret::from(*self.x25519_secret())).to_bytes()
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.0.0.ct_eq(&*other.0.0).into()
    }
}

impl Eq for Key {}
