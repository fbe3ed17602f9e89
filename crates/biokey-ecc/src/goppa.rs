//! Binary Goppa codes (Goppa 1970).

mod polynomial;

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;

use biokey_core::{Bits, Code, LengthError};
use chacha20::{
    ChaCha20Rng,
    rand_core::{Rng, SeedableRng},
};
use zeroize::Zeroizing;

use crate::{
    CodingError, Field, ParameterError,
    alternant::{self, Alternant, Definition, Portable},
    locator::KeyEquation,
    matrix::{self, Matrix},
    permutation,
    sliced::{self, Plane},
};
use polynomial::Polynomial;

const SHORTEST: usize = 8;
const LONGEST: usize = 8192;
const MOST_ERRORS: usize = 256;

/// A systematic binary Goppa code, generated from a seed that may be secret.
///
/// ```
/// use biokey_ecc::{Bits, Code, Goppa};
///
/// let code = Goppa::from_seed(128, 14, &[7; 32])?;
/// assert_eq!(code.dimension(), 30);
///
/// let message = Bits::from_fn(30, |i| i % 3 == 0);
/// let noise = Bits::from_fn(128, |i| i % 9 == 8);
/// let received = code.encode(&message)?.xor(&noise)?;
/// assert_eq!(code.decode_bits(&received)?, message);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The field is the smallest GF(2^m) with n elements, and the dimension is n - m·t. A codeword is
/// the message and then the parity. The same n, t and seed give the same code in every release.
///
/// Encoding and decoding are constant time in the word and in the code; only whether decoding
/// succeeded decides a branch. The time to generate a code depends only on the candidates that
/// were rejected. The code is wiped when its last clone is dropped.
#[derive(Clone)]
pub struct Goppa {
    length: usize,
    dimension: usize,
    errors: usize,
    /// The parity checks, whose last m·t columns are the identity.
    checks: Arc<Matrix>,
    decoder: Alternant,
}

impl Goppa {
    /// The code of `length` bits, from 8 to 8,192, that corrects `errors`, from 2 to 256.
    pub fn from_seed(
        length: usize,
        errors: usize,
        seed: &[u8; 32],
    ) -> Result<Self, ParameterError> {
        Self::generate(length, errors, &mut stream(seed, length, errors))
    }

    /// t, the errors that the decoder corrects.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// The codeword within t errors of `word`, if there is one.
    pub fn correct(&self, word: &Bits) -> Result<Bits, CodingError> {
        CodingError::check_length(self.length, word.len())?;
        self.decoder.correct(word).codeword()
    }

    /// The message of the codeword within t errors of `word`, if there is one.
    pub fn decode_bits(&self, word: &Bits) -> Result<Bits, CodingError> {
        Ok(alternant::prefix(&self.correct(word)?, self.dimension))
    }

    /// What is drawn from `rng`, and in which order, is a stored format.
    pub(crate) fn generate(
        length: usize,
        errors: usize,
        rng: &mut ChaCha20Rng,
    ) -> Result<Self, ParameterError> {
        let field = check(length, errors)?;
        let dimension = length - field.degree() as usize * errors;
        loop {
            let polynomial = Polynomial::irreducible(field, errors, rng);
            // A support gives a systematic code 29% of the time, but a rare polynomial never does.
            for _ in 0..16 {
                let elements = shuffled_elements(field, rng);
                let support = &elements[..length];
                let inverses = support.iter().map(|&a| field.inverse(polynomial.evaluate(a)));
                let mut multipliers = Zeroizing::new(inverses.collect::<Vec<u16>>());
                let mut checks = parity_checks(field, errors, support, &multipliers);
                if !checks.reduce(dimension) {
                    continue;
                }
                // g and g² define the same binary code, and g² gives the 2t syndromes.
                multipliers.iter_mut().for_each(|y| *y = field.mul(*y, *y));
                let decoder = Alternant::new(Definition {
                    equation: KeyEquation { field, errors, narrow_sense: false },
                    elements: &elements,
                    multipliers: &multipliers,
                });
                return Ok(Self { length, dimension, errors, checks: Arc::new(checks), decoder });
            }
        }
    }
}

impl Code for Goppa {
    /// `goppa-N-K-T`, such as `goppa-128-30-14`. It says nothing of the seed.
    fn id(&self) -> String {
        format!("goppa-{}-{}-{}", self.length, self.dimension, self.errors)
    }

    fn length(&self) -> usize {
        self.length
    }

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn encode(&self, message: &Bits) -> Result<Bits, LengthError> {
        LengthError::check(self.dimension, message.len())?;
        let mut word = matrix::to_row(message, self.length);
        let message = matrix::to_row(message, self.dimension);
        for (check, i) in (self.dimension..self.length).enumerate() {
            matrix::add_bit(&mut word, i, matrix::dot(self.checks.row(check), &message));
        }
        Ok(matrix::to_bits(&word, self.length))
    }

    fn decode(&self, received: &[f32]) -> Result<Vec<Bits>, LengthError> {
        alternant::decode_signs(self.length, received, |word| self.decode_bits(word))
    }
}

impl fmt::Debug for Goppa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Goppa")
            .field("length", &self.length)
            .field("dimension", &self.dimension)
            .field("errors", &self.errors)
            .finish_non_exhaustive()
    }
}

/// The random stream of a seed. Codes of different sizes from one seed are unrelated.
pub(crate) fn stream(seed: &[u8; 32], length: usize, errors: usize) -> ChaCha20Rng {
    let mut rng = ChaCha20Rng::from_seed(*seed);
    rng.set_stream((length as u64) << 32 | errors as u64);
    rng
}

fn check(length: usize, errors: usize) -> Result<Field, ParameterError> {
    let nearest_length = length.clamp(SHORTEST, LONGEST);
    let field = Field::holding(nearest_length);
    let most = MOST_ERRORS.min((nearest_length - 1) / field.degree() as usize);
    let nearest_errors = errors.clamp(2, most);
    if (nearest_length, nearest_errors) != (length, errors) {
        return Err(ParameterError::Size { length, errors, nearest_length, nearest_errors });
    }
    Ok(field)
}

/// Every element once, sorted by 48 random bits.
fn shuffled_elements(field: Field, rng: &mut ChaCha20Rng) -> Zeroizing<Vec<u16>> {
    let keys = (0..=field.units() as u64).map(|element| rng.next_u64() << 16 | element);
    let mut keys = Zeroizing::new(keys.collect::<Vec<u64>>());
    permutation::sort(&mut keys, |_, _, _| {});
    Zeroizing::new(keys.iter().map(|&key| key as u16).collect())
}

/// The m bits of y·a^j, for each j below t, in the column of each element a of the support.
fn parity_checks(field: Field, errors: usize, support: &[u16], multipliers: &[u16]) -> Matrix {
    let m = field.degree() as usize;
    let mut checks = Matrix::zeros(m * errors, support.len());
    let blocks = support.len().div_ceil(Portable::LANES);
    let mut scratch = alternant::zeros::<Portable>(16 * (2 * blocks + 1));
    let (points, rest) = scratch.as_chunks_mut().0.split_at_mut(blocks);
    let (terms, product) = rest.split_at_mut(blocks);
    sliced::add_elements(field, points, support.iter().copied());
    sliced::add_elements(field, terms, multipliers.iter().copied());
    for (i, row) in checks.rows_mut().enumerate() {
        row.iter_mut().zip(&*terms).for_each(|(plane, block)| *plane = block[i % m]);
        if i % m == m - 1 {
            for (term, point) in terms.iter_mut().zip(&*points) {
                sliced::mul(field, &mut product[0], term, point);
                *term = product[0];
            }
        }
    }
    checks
}
