//! The three symmetric secrets, and what is derived from them and sealed under them.

use std::fmt;

use aes_gcm::{Aes256Gcm, Nonce, aead::Aead};
use crypto_bigint::CtEq;
use hmac::{Hmac, KeyInit, Mac};
use rand_core::CryptoRng;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use zeroize::Zeroizing;

macro_rules! secret {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name(pub(super) Key);

        impl $name {
            /// A new secret.
            pub fn random<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
                Self(Key(Zeroizing::new(random(rng))))
            }

            /// A secret from uniformly random bytes. A password is not that: stretch it first.
            pub fn from_bytes(bytes: &[u8; 32]) -> Self {
                Self(Key(Zeroizing::new(*bytes)))
            }

            /// The bytes to store.
            pub fn as_bytes(&self) -> &[u8; 32] {
                &self.0.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

secret! {
    /// The client's second factor, from which its mask, permutation and signing key come.
    ClientSecret
}
secret! {
    /// The authentication server's key for rows and challenges. Keep it outside the database.
    StorageKey
}
secret! {
    /// The key that the authentication server and the matcher share, and nobody else.
    LinkKey
}

#[derive(Clone)]
pub(super) struct Key(pub(super) Zeroizing<[u8; 32]>);

/// Bytes under AES-256-GCM. The salt gives each its own key, so there is no limit on their number.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Sealed {
    pub(super) salt: [u8; 32],
    bytes: Vec<u8>,
}

impl Key {
    /// HMAC-SHA-256 of the label and the parts, each after its length.
    pub(super) fn derive(&self, label: &str, parts: &[&[u8]]) -> Self {
        let mut mac = Hmac::<Sha256>::new_from_slice(&*self.0).expect("HMAC takes any key");
        for part in [b"biokey-he/1", label.as_bytes()].iter().chain(parts) {
            mac.update(&(part.len() as u64).to_le_bytes());
            mac.update(part);
        }
        Self(Zeroizing::new(mac.finalize().into_bytes().into()))
    }

    /// Whether `tag` is this value, in constant time.
    pub(super) fn is(&self, tag: &[u8; 32]) -> bool {
        self.0.ct_eq(tag).to_bool()
    }

    pub(super) fn seal<R: CryptoRng + ?Sized>(&self, bytes: &[u8], rng: &mut R) -> Sealed {
        let salt = random(rng);
        let bytes = self.cipher(&salt).encrypt(&Nonce::default(), bytes);
        Sealed { salt, bytes: bytes.expect("a message is far below GCM's limit") }
    }

    pub(super) fn open(&self, sealed: &Sealed) -> Option<Vec<u8>> {
        self.cipher(&sealed.salt).decrypt(&Nonce::default(), &sealed.bytes[..]).ok()
    }

    fn cipher(&self, salt: &[u8; 32]) -> Aes256Gcm {
        Aes256Gcm::new((&*self.derive("seal", &[salt]).0).into())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").finish_non_exhaustive()
    }
}

pub(super) fn random<R: CryptoRng + ?Sized>(rng: &mut R) -> [u8; 32] {
    let mut bytes = [0; 32];
    rng.fill_bytes(&mut bytes);
    bytes
}
