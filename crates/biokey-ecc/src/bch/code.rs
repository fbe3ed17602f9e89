use alloc::{format, string::String, vec, vec::Vec};
use core::{fmt, iter};

use biokey_core::{Bits, Code, LengthError};
use zeroize::Zeroizing;

use super::generator;
use crate::{
    CodingError, Field, ParameterError,
    alternant::{self, Alternant, Definition},
    locator::KeyEquation,
};

const SHORTEST: usize = 4;
const LONGEST: usize = 1 << 16;

/// A systematic binary BCH code of any length from 4 to 65,536 bits.
///
/// ```
/// use biokey_ecc::{Bch, Bits, Code};
///
/// let code = Bch::best(1023, 150)?;
/// assert_eq!((code.dimension(), code.errors()), (123, 170));
///
/// let message = Bits::from_fn(123, |i| i % 3 == 0);
/// let noise = Bits::from_fn(1023, |i| i % 6 == 5);
/// let received = code.encode(&message)?.xor(&noise)?;
/// assert_eq!(code.decode_bits(&received)?, message);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A codeword is the message and then the parity; bit 0 is the coefficient of highest degree.
/// The code comes from the primitive narrow-sense code of length 2^m - 1, with the smallest m:
///
/// - A length of 2^m, from 8 up, is **extended**: its last bit makes the weight even.
/// - Any other length is **shortened**: leading message bits are zero and not sent.
///
/// Encoding and decoding are constant time. Only whether decoding succeeded decides a branch.
#[derive(Clone)]
pub struct Bch {
    shape: Shape,
    dimension: usize,
    errors: usize,
    table: Vec<u8>,
    decoder: Alternant,
}

/// What a length settles.
#[derive(Clone, Copy)]
struct Shape {
    length: usize,
    field: Field,
    /// The length without the extension bit.
    cyclic: usize,
}

impl Bch {
    /// The code of `length` bits with the longest message that corrects `errors`, and no more.
    ///
    /// `errors` may be anything from 1 to where no message bit is left.
    pub fn new(length: usize, errors: usize) -> Result<Self, ParameterError> {
        Ok(Self::build(Shape::correcting(length, errors)?, errors))
    }

    /// The same codewords as [`Self::new`], with a decoder that corrects as many errors as their
    /// generator allows, which may be more than `errors`.
    pub fn best(length: usize, errors: usize) -> Result<Self, ParameterError> {
        let shape = Shape::correcting(length, errors)?;
        Ok(Self::build(shape, shape.most_errors(shape.dimension(errors))))
    }

    /// The code of `length` bits that corrects the most errors and has at least `dimension` bits
    /// in its message.
    pub fn with_dimension(length: usize, dimension: usize) -> Result<Self, ParameterError> {
        let shape = Shape::nearest(length);
        let (nearest_length, nearest_dimension) =
            (shape.length, dimension.clamp(1, shape.dimension(1)));
        if (nearest_length, nearest_dimension) != (length, dimension) {
            return Err(ParameterError::Dimension {
                length,
                dimension,
                nearest_length,
                nearest_dimension,
            });
        }
        Ok(Self::build(shape, shape.most_errors(dimension)))
    }

    /// t, the errors that the decoder corrects.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// The field of the generator's roots.
    pub fn field(&self) -> Field {
        self.shape.field
    }

    /// The coefficients of the generator polynomial, highest degree first.
    pub fn generator(&self) -> Bits {
        let tail = &self.table[self.table.len() / 8 * 7..];
        Bits::from_fn(self.shape.cyclic - self.dimension + 1, |i| i == 0 || bit(tail, i - 1))
    }

    /// The codeword within t errors of `word`, if there is one.
    pub fn correct(&self, word: &Bits) -> Result<Bits, CodingError> {
        CodingError::check_length(self.shape.length, word.len())?;
        let mut correction = self.decoder.correct(word);
        if self.shape.cyclic < self.shape.length {
            correction.valid &= correction.flipped + correction.word.weight() % 2 <= self.errors;
            correction.word = make_even(&correction.word);
        }
        correction.codeword()
    }

    /// The message of the codeword within t errors of `word`, if there is one.
    pub fn decode_bits(&self, word: &Bits) -> Result<Bits, CodingError> {
        Ok(alternant::prefix(&self.correct(word)?, self.dimension))
    }

    fn build(shape: Shape, errors: usize) -> Self {
        let Shape { field, cyclic, .. } = shape;
        let dimension = shape.dimension(errors);
        let mut table = vec![0; 8 * (cyclic - dimension).div_ceil(8)];
        generator::fill_table(field, errors, &mut table);

        let powers = iter::successors(Some(1), |&power| Some(field.mul(power, 2)));
        let mut elements: Vec<u16> = powers.take(field.units()).chain([0]).collect();
        elements[..cyclic].reverse();
        let decoder = Alternant::new(Definition {
            equation: KeyEquation { field, errors, narrow_sense: true },
            elements: &elements,
            multipliers: &elements[..cyclic],
        });
        Self { shape, dimension, errors, table, decoder }
    }
}

impl Code for Bch {
    /// `bch-N-K-T`, such as `bch-1023-123-170`. [`Bch::new`] of N and T makes the code again.
    fn id(&self) -> String {
        format!("bch-{}-{}-{}", self.shape.length, self.dimension, self.errors)
    }

    fn length(&self) -> usize {
        self.shape.length
    }

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn encode(&self, message: &Bits) -> Result<Bits, LengthError> {
        let Shape { length, cyclic, .. } = self.shape;
        let k = self.dimension;
        LengthError::check(k, message.len())?;
        // Leading zeros fill the first byte, and do not change the parity.
        let aligned = shifted(message.as_bytes(), k.wrapping_neg() % 8).take(k.div_ceil(8));
        let mut parity = Zeroizing::new(vec![0; self.table.len() / 8]);
        generator::divide(&self.table, aligned, &mut parity);

        let word = Bits::fill_with(length, |bytes| {
            bytes[..k.div_ceil(8)].copy_from_slice(message.as_bytes());
            let tail = bytes[k / 8..].iter_mut();
            tail.zip(shifted(&parity, k % 8)).for_each(|(byte, parity)| *byte |= parity);
        });
        Ok(if cyclic < length { make_even(&word) } else { word })
    }

    fn decode(&self, received: &[f32]) -> Result<Vec<Bits>, LengthError> {
        alternant::decode_signs(self.shape.length, received, |word| self.decode_bits(word))
    }
}

impl fmt::Debug for Bch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bch")
            .field("length", &self.shape.length)
            .field("dimension", &self.dimension)
            .field("errors", &self.errors)
            .finish()
    }
}

impl Shape {
    fn nearest(length: usize) -> Self {
        let length = length.clamp(SHORTEST, LONGEST);
        let field = Field::holding(length);
        Self { length, field, cyclic: length.min(field.units()) }
    }

    fn correcting(length: usize, errors: usize) -> Result<Self, ParameterError> {
        let shape = Self::nearest(length);
        let (nearest_length, nearest_errors) =
            (shape.length, errors.clamp(1, shape.most_errors(1)));
        if (nearest_length, nearest_errors) != (length, errors) {
            return Err(ParameterError::Size { length, errors, nearest_length, nearest_errors });
        }
        Ok(shape)
    }

    fn dimension(self, errors: usize) -> usize {
        self.cyclic - generator::parity_bits(self.field, errors)
    }

    fn most_errors(self, dimension: usize) -> usize {
        generator::most_errors(self.field, self.cyclic - dimension)
    }
}

fn bit(bytes: &[u8], i: usize) -> bool {
    bytes[i / 8] >> (i % 8) & 1 == 1
}

/// `bytes` after up to seven zero bits.
fn shifted(bytes: &[u8], zeros: usize) -> impl Iterator<Item = u8> {
    let pairs = iter::once(&0).chain(bytes).zip(bytes.iter().chain(&[0]));
    pairs.map(move |(&low, &high)| (u16::from_le_bytes([low, high]) >> (8 - zeros)) as u8)
}

/// Sets the last bit of a word of whole bytes so that its weight is even.
fn make_even(word: &Bits) -> Bits {
    Bits::fill_with(word.len(), |bytes| {
        bytes.copy_from_slice(word.as_bytes());
        bytes[word.len() / 8 - 1] ^= (word.weight() as u8) << 7;
    })
}
