//! The key schedule's one primitive: a 256-bit secret from which others follow by label.

use std::fmt;

use biokey_core::Bits;
use chacha20::{
    ChaCha20,
    cipher::{KeyIvInit, StreamCipher},
};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

/// 256 secret bits that key something, such as a projection.
#[derive(Clone)]
pub struct Seed(pub(crate) Zeroizing<[u8; 32]>);

impl Seed {
    /// Wraps 32 uniformly random bytes.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(Zeroizing::new(bytes))
    }

    /// HKDF-Extract.
    pub(crate) fn extract(salt: &[u8; 32], input: &[u8]) -> Self {
        Self::from_bytes(hmac(salt, &[input]))
    }

    /// An independent secret: HKDF-Expand, with the label, a zero byte and `context` as its info.
    pub(crate) fn child(&self, label: &str, context: &[u8]) -> Self {
        Self::from_bytes(hmac(&self.0, &[b"biokey/1/", label.as_bytes(), &[0], context, &[1]]))
    }

    pub(crate) fn authenticate(&self, bytes: &[u8]) -> [u8; 32] {
        hmac(&self.0, &[bytes])
    }

    /// The first `len` bits of the ChaCha20 stream under this key.
    pub(crate) fn stream(&self, len: usize) -> Bits {
        let mut cipher = ChaCha20::new((&*self.0).into(), &Default::default());
        Bits::fill_with(len, |bytes| cipher.apply_keystream(bytes))
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seed").finish_non_exhaustive()
    }
}

fn hmac(key: &[u8; 32], parts: &[&[u8]]) -> [u8; 32] {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    parts.iter().for_each(|part| mac.update(part));
    mac.finalize().into_bytes().into()
}

pub(crate) fn random_bytes<R: rand_core::CryptoRng + ?Sized>(rng: &mut R) -> [u8; 32] {
    let mut bytes = [0; 32];
    rng.fill_bytes(&mut bytes);
    bytes
}
