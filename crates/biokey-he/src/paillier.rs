//! Paillier's additively homomorphic encryption, with the generator n + 1.
//!
//! A ciphertext of m is (1 + m·n)·ρ mod n², where the noise ρ is a random n-th power.

mod ciphertext;
mod error;
mod factor;
mod modulus;
mod noise;
mod packed;
mod plaintext;
mod primes;
mod private_key;
mod public_key;
mod ring;

pub use ciphertext::Ciphertext;
pub use error::Error;
pub use modulus::KeySize;
pub use packed::{Packed, Slots};
pub use plaintext::Plaintext;
pub use private_key::PrivateKey;
pub use public_key::PublicKey;
