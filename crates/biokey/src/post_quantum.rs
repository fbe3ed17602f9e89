//! A Classic McEliece key pair (`mceliece6688128f`) that follows from the key.
//!
//! Publish the public key, about 1 MB. A sender [encapsulates](encapsulate) a shared secret to it
//! and encrypts under that; the owner reproduces the key and [decapsulates](KeyPair::decapsulate).

use std::fmt;

use biokey_commit::Key;
use classic_mceliece_rust::SecretKey;
pub use classic_mceliece_rust::{Ciphertext, PublicKey, SharedSecret};
use rand_chacha::ChaCha20Rng;
use rand_core::{CryptoRng, SeedableRng};

/// The key pair. Its secret half is never stored, and is wiped when dropped.
pub struct KeyPair {
    public: PublicKey<'static>,
    secret: SecretKey<'static>,
}

impl KeyPair {
    /// The same pair for the same key, in every release. This takes about a second.
    pub fn derive(key: &Key) -> Self {
        let mut rng = ChaCha20Rng::from_seed(*key.post_quantum_seed());
        let (public, secret) = classic_mceliece_rust::keypair_boxed(&mut Adapter(&mut rng));
        Self { public, secret }
    }

    /// The half to publish.
    pub fn public(&self) -> &PublicKey<'static> {
        &self.public
    }

    /// The sender's secret. A wrong or altered ciphertext gives an unrelated one, not an error, so
    /// use it with an authenticated cipher.
    pub fn decapsulate(&self, ciphertext: &Ciphertext) -> SharedSecret<'static> {
        classic_mceliece_rust::decapsulate_boxed(ciphertext, &self.secret)
    }
}

impl fmt::Debug for KeyPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyPair").finish_non_exhaustive()
    }
}

/// A fresh 256-bit secret, and the ciphertext from which the owner of `public` gets it too.
pub fn encapsulate<R: CryptoRng + ?Sized>(
    public: &PublicKey<'_>,
    rng: &mut R,
) -> (Ciphertext, SharedSecret<'static>) {
    classic_mceliece_rust::encapsulate_boxed(public, &mut Adapter(rng))
}

/// `classic-mceliece-rust` takes the traits of `rand_core` 0.6.
struct Adapter<'a, R: ?Sized>(&'a mut R);

impl<R: CryptoRng + ?Sized> rand_core_06::CryptoRng for Adapter<'_, R> {}

impl<R: CryptoRng + ?Sized> rand_core_06::RngCore for Adapter<'_, R> {
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core_06::Error> {
        self.0.fill_bytes(bytes);
        Ok(())
    }
}
