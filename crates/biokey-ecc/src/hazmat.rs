//! Textbook McEliece (1978), as a scrambled code for a fuzzy commitment.
//!
//! **Do not encrypt messages with it.** Ciphertexts are malleable, two of one message give the
//! message away, so do a decryptor's failures, and short codes are broken by brute force. For
//! post-quantum encryption use Classic McEliece, as in the crate `classic-mceliece-rust`.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;

use biokey_core::{Bits, Code, LengthError};
use chacha20::rand_core::{CryptoRng, Rng};
use zeroize::Zeroizing;

use crate::{
    CodingError, Goppa, ParameterError,
    alternant::{self, Portable},
    constant_time::mask,
    goppa,
    matrix::{self, Matrix},
    permutation::Permutation,
    sliced::Plane,
};

/// A McEliece private key: a Goppa code G, an invertible matrix S and a permutation P.
///
/// ```
/// use biokey_ecc::{Bits, Code, hazmat::McEliece};
///
/// let key = McEliece::from_seed(128, 14, &[7; 32])?;
/// let message = Bits::from_fn(key.dimension(), |i| i % 3 == 0);
/// let ciphertext = key.public_key().encrypt(&message, &mut rand::rng())?;
/// assert_eq!(key.decrypt(&ciphertext)?, message);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// As a [`Code`] it encodes m to m·S·G·P, with no errors added, and decodes by decrypting. The
/// same n, t and seed give the same key in every release. It is constant time as [`Goppa`] is.
#[derive(Clone)]
pub struct McEliece {
    code: Goppa,
    /// S is the product of the two triangles of this matrix, each with ones on its diagonal.
    scrambler: Arc<Matrix>,
    permutation: Arc<Permutation<Portable>>,
}

/// The matrix S·G·P, and the number of errors that a sender adds.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey {
    rows: Vec<Bits>,
    length: usize,
    errors: usize,
}

impl McEliece {
    /// The key of a secret `seed`, with the sizes that [`Goppa::from_seed`] allows.
    pub fn from_seed(
        length: usize,
        errors: usize,
        seed: &[u8; 32],
    ) -> Result<Self, ParameterError> {
        let mut rng = goppa::stream(seed, length, errors);
        let code = Goppa::generate(length, errors, &mut rng)?;
        let k = code.dimension();
        let mut scrambler = Matrix::zeros(k, k);
        for row in scrambler.rows_mut() {
            let words = row.iter_mut().flat_map(Plane::words_mut);
            words.take(k.div_ceil(64)).for_each(|word| *word = rng.next_u64());
        }
        let permutation = Arc::new(random_permutation(length, &mut rng));
        Ok(Self { code, scrambler: Arc::new(scrambler), permutation })
    }

    /// t, the errors in a ciphertext.
    pub fn errors(&self) -> usize {
        self.code.errors()
    }

    /// Computes the public key, which takes as long as encoding k messages.
    pub fn public_key(&self) -> PublicKey {
        let k = self.dimension();
        let rows = (0..k).flat_map(|row| self.encode(&Bits::from_fn(k, |i| i == row))).collect();
        PublicKey { rows, length: self.length(), errors: self.errors() }
    }

    /// The message whose codeword is within t errors of `ciphertext`, if there is one.
    pub fn decrypt(&self, ciphertext: &Bits) -> Result<Bits, CodingError> {
        let (n, k) = (self.length(), self.dimension());
        CodingError::check_length(n, ciphertext.len())?;
        let mut word = matrix::to_row(ciphertext, n.next_power_of_two());
        self.permutation.undo(&mut word);
        let mut message = matrix::to_row(&self.code.decode_bits(&matrix::to_bits(&word, n))?, k);
        (0..k).rev().for_each(|i| self.add_later(&mut message, i));
        (0..k).for_each(|i| self.add_earlier(&mut message, i));
        Ok(matrix::to_bits(&message, k))
    }

    /// Adds to bit `i` those before it that row `i` selects. Doing so twice undoes it.
    fn add_earlier(&self, bits: &mut [Portable], i: usize) {
        let (row, at) = (self.scrambler.row(i), i / Portable::LANES);
        let edge = [row[at] & Portable::before(i, at)];
        let sum = matrix::dot(&row[..at], bits) ^ matrix::dot(&edge, &bits[at..]);
        matrix::add_bit(bits, i, sum);
    }

    /// Adds to bit `i` those after it that row `i` selects. Doing so twice undoes it.
    fn add_later(&self, bits: &mut [Portable], i: usize) {
        let (row, at) = (self.scrambler.row(i), i / Portable::LANES);
        let edge = [row[at] & Portable::before(i + 1, at)];
        let sum = matrix::dot(&row[at..], &bits[at..]) ^ matrix::dot(&edge, &bits[at..]);
        matrix::add_bit(bits, i, sum);
    }
}

impl Code for McEliece {
    /// `mceliece-N-K-T`, such as `mceliece-128-30-14`. It says nothing of the seed.
    fn id(&self) -> String {
        format!("mceliece-{}-{}-{}", self.length(), self.dimension(), self.errors())
    }

    fn length(&self) -> usize {
        self.code.length()
    }

    fn dimension(&self) -> usize {
        self.code.dimension()
    }

    fn encode(&self, message: &Bits) -> Result<Bits, LengthError> {
        let k = self.dimension();
        LengthError::check(k, message.len())?;
        let mut message = matrix::to_row(message, k);
        (0..k).rev().for_each(|i| self.add_earlier(&mut message, i));
        (0..k).for_each(|i| self.add_later(&mut message, i));
        let word = self.code.encode(&matrix::to_bits(&message, k))?;
        Ok(permute(&self.permutation, &word))
    }

    fn decode(&self, received: &[f32]) -> Result<Vec<Bits>, LengthError> {
        alternant::decode_signs(self.length(), received, |word| self.decrypt(word))
    }
}

impl PublicKey {
    /// The k rows of S·G·P.
    pub fn rows(&self) -> &[Bits] {
        &self.rows
    }

    /// t, the errors in a ciphertext.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// The codeword of `message`, with exactly t errors at random places. It is constant time.
    pub fn encrypt<R: CryptoRng + ?Sized>(
        &self,
        message: &Bits,
        rng: &mut R,
    ) -> Result<Bits, LengthError> {
        LengthError::check(self.rows.len(), message.len())?;
        let n = self.length;
        let errors = permute(&random_permutation(n, rng), &Bits::from_fn(n, |i| i < self.errors));
        Ok(Bits::fill_with(n, |bytes| {
            bytes.copy_from_slice(errors.as_bytes());
            for (row, bit) in self.rows.iter().zip(message.iter()) {
                let mask = mask(bit) as u8;
                bytes.iter_mut().zip(row.as_bytes()).for_each(|(sum, term)| *sum ^= term & mask);
            }
        }))
    }
}

impl fmt::Debug for McEliece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("McEliece").field("code", &self.code).finish_non_exhaustive()
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicKey")
            .field("length", &self.length)
            .field("dimension", &self.rows.len())
            .field("errors", &self.errors)
            .finish_non_exhaustive()
    }
}

/// A uniform permutation of `length` bits. The lanes that pad them sort last, so they stay padding.
fn random_permutation<R: Rng + ?Sized>(length: usize, rng: &mut R) -> Permutation<Portable> {
    let keys = (0..length.next_power_of_two().max(Portable::LANES))
        .map(|i| if i < length { rng.next_u64() >> 1 } else { u64::MAX });
    Permutation::sorting(&mut Zeroizing::new(keys.collect::<Vec<u64>>()))
}

fn permute(permutation: &Permutation<Portable>, bits: &Bits) -> Bits {
    let mut row = matrix::to_row(bits, bits.len().next_power_of_two());
    permutation.apply(&mut row);
    matrix::to_bits(&row, bits.len())
}
