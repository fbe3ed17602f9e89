use core::{fmt, iter};

use zeroize::{Zeroize, Zeroizing};

use super::generator;
use crate::{
    CodingError, Field, ParameterError,
    constant_time::{mask, reveal},
    locator::KeyEquation,
    sliced::{self, Block, Plane, Words, planes},
};

type Word = Words<1>;

/// A BCH code that corrects `T` flipped bits in a buffer and its parity, with no allocator.
///
/// ```
/// use biokey_ecc::BchBytes;
///
/// // Made at compile time, so it can stay in flash.
/// static CODE: BchBytes<8> = match BchBytes::new(512) {
///     Ok(code) => code,
///     Err(_) => panic!("512 bytes fit in a codeword"),
/// };
///
/// let mut sector = [0x5a; 512];
/// let mut parity = [0; CODE.parity_len()];
/// CODE.encode(&sector, &mut parity)?;
///
/// sector[100] ^= 0b0111_0000;
/// parity[3] ^= 1;
/// assert_eq!(CODE.correct(&mut sector, &mut parity)?, 4);
/// assert_eq!(sector, [0x5a; 512]);
/// # Ok::<(), biokey_ecc::CodingError>(())
/// ```
///
/// **Bit order.** The codeword is the data and then the parity, each byte from its most significant
/// bit. Unused low bits of the last parity byte are written as zeros, and ignored when read.
///
/// **RAM.** The value takes 16·`T` bytes and three words. [`Self::correct`] needs about 2 KiB of
/// stack for `T` up to 31, 3 KiB up to 127, and 7 KiB up to 511, which is the largest `T`.
///
/// Encoding and correcting are constant time, except that a failure takes longer than a success.
#[derive(Clone)]
pub struct BchBytes<const T: usize> {
    field: Field,
    data_len: usize,
    parity_bits: usize,
    /// Eight registers of 2·T bytes.
    table: [[u8; 16]; T],
}

impl<const T: usize> BchBytes<T> {
    /// The code for buffers of `data_len` bytes, over the smallest field in which they fit.
    ///
    /// Data and parity together have at most 65,535 bits.
    pub const fn new(data_len: usize) -> Result<Self, ParameterError> {
        const { assert!(T >= 1 && T <= 511, "BchBytes corrects from 1 to 511 errors") };
        let mut field = Field::holding(2 * T + 2);
        loop {
            let parity_bits = generator::parity_bits(field, T);
            let room = (field.units() - parity_bits) / 8;
            if data_len == 0 || (data_len > room && field.degree() == 16) {
                let nearest = if data_len == 0 { 1 } else { room };
                return Err(ParameterError::DataLength { bytes: data_len, nearest });
            }
            if data_len <= room {
                let mut table = [[0; 16]; T];
                generator::fill_table(field, T, table.as_flattened_mut());
                return Ok(Self { field, data_len, parity_bits, table });
            }
            field = Field::holding(field.units() + 2);
        }
    }

    /// The bytes of data in a codeword.
    pub const fn data_len(&self) -> usize {
        self.data_len
    }

    /// The bytes of parity in a codeword: at most 2·`T`.
    pub const fn parity_len(&self) -> usize {
        self.parity_bits.div_ceil(8)
    }

    /// The field of the generator's roots.
    pub const fn field(&self) -> Field {
        self.field
    }

    /// Writes the parity of `data`.
    pub fn encode(&self, data: &[u8], parity: &mut [u8]) -> Result<(), CodingError> {
        let register = self.remainder(data, parity)?;
        for (byte, reflected) in parity.iter_mut().zip(register.as_flattened()) {
            *byte = reflected.reverse_bits();
        }
        Ok(())
    }

    /// Corrects both buffers in place, and returns the number of bits that it flipped.
    ///
    /// On an error, both are as they were. More than `T` flipped bits can also give a wrong
    /// codeword, which is then within `T` bits of the input.
    pub fn correct(&self, data: &mut [u8], parity: &mut [u8]) -> Result<usize, CodingError> {
        // The size of an array cannot be computed from `T`.
        match const { KeyEquation::blocks::<Word>(T) } {
            ..=1 => self.correct_in::<1>(data, parity),
            2..=4 => self.correct_in::<4>(data, parity),
            _ => self.correct_in::<16>(data, parity),
        }
    }

    fn correct_in<const BLOCKS: usize>(
        &self,
        data: &mut [u8],
        parity: &mut [u8],
    ) -> Result<usize, CodingError> {
        let mut remainder = self.remainder(data, parity)?;
        for (reflected, byte) in remainder.as_flattened_mut().iter_mut().zip(&*parity) {
            *reflected ^= byte.reverse_bits();
        }
        let mut scratch = Zeroizing::new([[Block::<Word>::default(); BLOCKS]; 2]);
        let [locator, spare] = &mut *scratch;
        let locator = &mut locator[..KeyEquation::blocks::<Word>(T)];

        self.syndromes(remainder.as_flattened(), locator);
        let equation = KeyEquation { field: self.field, errors: T, narrow_sense: true };
        let length = equation.solve(locator, spare);
        let flipped = self.flip_roots(locator, data, parity);
        if reveal(flipped == length) {
            return Ok(flipped);
        }
        // Searching twice spares the memory to keep the roots.
        self.flip_roots(locator, data, parity);
        Err(CodingError::TooManyErrors)
    }

    fn remainder(
        &self,
        data: &[u8],
        parity: &[u8],
    ) -> Result<Zeroizing<[[u8; 2]; T]>, CodingError> {
        CodingError::check_length(self.data_len, data.len())?;
        CodingError::check_length(self.parity_len(), parity.len())?;
        let mut register = Zeroizing::new([[0; 2]; T]);
        let message = data.iter().map(|byte| byte.reverse_bits());
        generator::divide(self.table.as_flattened(), message, register.as_flattened_mut());
        Ok(register)
    }

    /// Evaluates the word's remainder at α, α², and so on.
    #[inline(never)]
    fn syndromes(&self, remainder: &[u8], syndromes: &mut [Block<Word>]) {
        self.evaluate(
            1,
            syndromes.len(),
            self.parity_bits,
            |sum, i| {
                sum[0] = sum[0] ^ Word::splat(mask(remainder[i / 8] >> (i % 8) & 1 == 1));
            },
            |b, values| syndromes[b] = *values,
        );
    }

    /// Flips each bit whose location is the inverse of a root (Chien's search), and counts them.
    #[inline(never)]
    fn flip_roots(&self, locator: &[Block<Word>], data: &mut [u8], parity: &mut [u8]) -> usize {
        let length = 8 * self.data_len + self.parity_bits;
        let mut bytes = data.iter_mut().chain(parity);
        let mut flipped = 0;
        let add_coefficient = |sum: &mut Block<Word>, i: usize| {
            let (block, lane) = (&locator[(T - i) / 64], (T - i) % 64);
            for p in planes(self.field) {
                sum[p] = sum[p] ^ block[p].shr(lane).spread_first();
            }
        };
        let flip = |b, values: &Block<Word>| {
            let inside = Word::before(length, b);
            let roots = inside ^ (inside & sliced::nonzero(self.field, values));
            flipped += roots.weight();
            let errors = roots.words()[0].reverse_bits().to_be_bytes();
            errors.iter().zip(&mut bytes).for_each(|(errors, byte)| *byte ^= errors);
        };
        // Bit i is the coefficient of x^(length - 1 - i).
        let first = self.field.units() - (length - 1);
        self.evaluate(first, length.div_ceil(64), T + 1, add_coefficient, flip);
        flipped
    }

    /// Evaluates a polynomial by Horner's rule at `blocks` blocks of successive powers of α, from
    /// α^`first`. `add_coefficient` adds each of its `terms` coefficients, highest first.
    fn evaluate(
        &self,
        first: usize,
        blocks: usize,
        terms: usize,
        add_coefficient: impl Fn(&mut Block<Word>, usize),
        mut take: impl FnMut(usize, &Block<Word>),
    ) {
        let field = self.field;
        let mut temporaries = [Block::<Word>::default(); 4];
        let powers = iter::successors(Some(field.pow(2, first as u32)), |&a| Some(field.mul(a, 2)));
        sliced::add_elements(field, &mut temporaries, powers.take(64));
        let [points, stride, sum, product] = &mut temporaries;
        let (mut sum, mut product) = (sum, product);
        let alpha_64 = field.pow(2, 64);
        *stride = core::array::from_fn(|p| Word::splat(mask(alpha_64 >> p & 1 == 1)));

        for b in 0..blocks {
            *sum = Block::default();
            add_coefficient(sum, 0);
            for i in 1..terms {
                sliced::mul(field, product, sum, points);
                (sum, product) = (product, sum);
                add_coefficient(sum, i);
            }
            take(b, sum);
            sliced::mul(field, product, points, stride);
            *points = *product;
        }
        temporaries.zeroize();
    }
}

impl<const T: usize> fmt::Debug for BchBytes<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BchBytes")
            .field("errors", &T)
            .field("data_len", &self.data_len)
            .field("parity_len", &self.parity_len())
            .finish()
    }
}
