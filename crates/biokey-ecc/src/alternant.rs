//! The decoder of binary alternant codes, which BCH and Goppa codes both are.
//!
//! A word r has the syndromes S_j = Σ r_i·y_i·a_i^j for j below 2t, where a is the support and y
//! the multipliers. They come from a transposed FFT, the error locator from Berlekamp-Massey, and
//! its roots from an FFT. A sorting network moves bits between the word's order and the FFT's.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod fft;

use alloc::{boxed::Box, sync::Arc, vec, vec::Vec};

use biokey_core::{Bits, LengthError};
use zeroize::Zeroizing;

use crate::{
    CodingError,
    constant_time::{mask, reveal},
    locator::KeyEquation,
    permutation::{self, Permutation},
    sliced::{Block, Plane, Words, add_elements, nonzero, planes},
};
use fft::Fft;

/// The plane for processors that have no kernel of their own: SSE2 and NEON hold it in a register.
pub(crate) type Portable = Words<2>;

/// An alternant code.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    pub(crate) equation: KeyEquation,
    /// Every element of the field once: first the support, then the rest.
    pub(crate) elements: &'a [u16],
    /// One for each element of the support, and none is zero.
    pub(crate) multipliers: &'a [u16],
}

/// A decoder, for the best instruction set that the processor has.
#[derive(Clone)]
pub(crate) struct Alternant(Arc<dyn Locate>);

trait Locate: Send + Sync + core::panic::RefUnwindSafe {
    fn locate(&self, word: &Bits) -> Correction;
}

/// What the decoder made of a word. All of it is secret.
pub(crate) struct Correction {
    pub(crate) word: Bits,
    /// The number of bits that were flipped.
    #[cfg_attr(not(feature = "bch"), allow(dead_code))]
    pub(crate) flipped: usize,
    /// Whether `word` is a codeword.
    pub(crate) valid: bool,
}

impl Alternant {
    /// `--cfg biokey_portable` lets the constant-time check reach the portable decoder.
    #[allow(unexpected_cfgs)]
    pub(crate) fn new(definition: Definition<'_>) -> Self {
        #[cfg(target_arch = "x86_64")]
        if !cfg!(biokey_portable)
            && let Some(decoder) = avx2::Decoder::new(definition)
        {
            return Self(Arc::new(decoder));
        }
        Self(Arc::new(Tables::<Portable>::new(definition)))
    }

    /// Corrects the bits of `word` that have an element of the support, and keeps any others.
    pub(crate) fn correct(&self, word: &Bits) -> Correction {
        self.0.locate(word)
    }
}

impl Correction {
    /// The codeword. From here on it is public whether there is one.
    pub(crate) fn codeword(self) -> Result<Bits, CodingError> {
        if reveal(self.valid) { Ok(self.word) } else { Err(CodingError::TooManyErrors) }
    }
}

/// The first `len` bits of `bits`: the message of a systematic codeword.
pub(crate) fn prefix(bits: &Bits, len: usize) -> Bits {
    Bits::fill_with(len, |bytes| bytes.copy_from_slice(&bits.as_bytes()[..bytes.len()]))
}

/// [`biokey_core::Code::decode`], for a code of `length` bits with a hard-decision decoder.
pub(crate) fn decode_signs(
    length: usize,
    received: &[f32],
    decode: impl FnOnce(&Bits) -> Result<Bits, CodingError>,
) -> Result<Vec<Bits>, LengthError> {
    LengthError::check(length, received.len())?;
    Ok(decode(&Bits::from_signs(received)).into_iter().collect())
}

struct Tables<P: Plane> {
    equation: KeyEquation,
    fft: Fft<P>,
    /// From a word's order to the FFT's.
    permutation: Permutation<P>,
    /// In the FFT's order, and zero outside the support.
    multipliers: Zeroizing<Box<[P]>>,
}

impl<P: Plane> Tables<P> {
    fn new(Definition { equation, elements, multipliers }: Definition<'_>) -> Self {
        let fft = Fft::new(equation.field, 2 * equation.errors);
        let blocks = fft.blocks();
        let element = |i: usize| elements.get(i).map_or(i as u64, |&element| element.into());
        let slots: Vec<u64> = (0..blocks * P::LANES).map(|i| fft.slot(element(i))).collect();
        let permutation = Permutation::sorting(&mut Zeroizing::new(slots));

        let mut storage = zeros::<P>(16 * blocks);
        let sliced = storage.as_chunks_mut().0;
        add_elements(equation.field, sliced, multipliers.iter().copied());
        let mut bits = zeros::<P>(blocks);
        for p in planes(equation.field) {
            bits.iter_mut().zip(&*sliced).for_each(|(plane, block)| *plane = block[p]);
            permutation.apply(&mut bits);
            bits.iter().zip(&mut *sliced).for_each(|(plane, block)| block[p] = *plane);
        }
        Self { equation, fft, permutation, multipliers: storage }
    }

    #[inline(always)]
    fn run(&self, word: &Bits) -> Correction {
        let KeyEquation { field, errors: t, .. } = self.equation;
        let multipliers: &[Block<P>] = self.multipliers.as_chunks().0;
        let (blocks, locator_blocks) = (multipliers.len(), KeyEquation::blocks::<P>(t));
        let mut scratch = zeros::<P>(blocks + 16 * (blocks + 2 * locator_blocks));
        let (bits, rest) = scratch.split_at_mut(blocks);
        let (values, rest) = rest.as_chunks_mut().0.split_at_mut(blocks);
        let (locator, spare) = rest.split_at_mut(locator_blocks);

        permutation::load(bits, word.as_bytes());
        self.permutation.apply(bits);
        for b in 0..blocks {
            for p in planes(field) {
                values[b][p] = multipliers[b][p] & bits[b];
            }
        }
        self.fft.power_sums(values, &mut spare[0]);
        let syndrome_blocks = (2 * t).div_ceil(P::LANES);
        locator[..syndrome_blocks].copy_from_slice(&values[..syndrome_blocks]);

        let length = self.equation.solve(locator, spare);

        self.reverse(locator, values);
        self.fft.evaluate(values, t + 1, &mut spare[0]);
        // Reversal makes zero a root whenever there are fewer than t errors. It is an error's
        // location only if the locator's degree falls short of the recurrence's length.
        values[0][0].words_mut()[0] |= self.has_term(locator, length);
        let mut flipped = 0;
        for b in 0..blocks {
            let support = nonzero(field, &multipliers[b]);
            bits[b] = support ^ (support & nonzero(field, &values[b]));
            flipped += bits[b].weight();
        }

        self.permutation.undo(bits);
        permutation::load(bits, word.as_bytes());
        let word = Bits::fill_with(word.len(), |bytes| permutation::store(bits, bytes));
        Correction { word, flipped, valid: (flipped == length) & (length <= t) }
    }

    /// Writes x^t·C(1/x), whose roots are the error locations and not their inverses.
    #[inline(always)]
    fn reverse(&self, locator: &[Block<P>], reversed: &mut [Block<P>]) {
        let (t, width) = (self.equation.errors, P::LANES / 64);
        reversed[..(t + 1).next_power_of_two().div_ceil(P::LANES)].fill(Block::default());
        for p in planes(self.equation.field) {
            let mut below = 0;
            for i in 0..=t / 64 {
                let word = locator[i / width][p].words()[i % width].reverse_bits();
                let to = t / 64 - i;
                reversed[to / width][p].words_mut()[to % width] =
                    word >> (63 - t % 64) | below << 1 << (t % 64);
                below = word;
            }
        }
    }

    /// 1 if the locator has a term of the secret `degree`.
    #[inline(always)]
    fn has_term(&self, locator: &[Block<P>], degree: usize) -> u64 {
        let mut found = 0;
        for (b, block) in locator.iter().enumerate() {
            for (i, word) in nonzero(self.equation.field, block).words().iter().enumerate() {
                found |= word & mask(b * P::LANES / 64 + i == degree / 64);
            }
        }
        // The barrier rules out x86's bit test, which valgrind takes for a memory access.
        core::hint::black_box(found >> (degree % 64)) & 1
    }
}

impl Locate for Tables<Portable> {
    fn locate(&self, word: &Bits) -> Correction {
        self.run(word)
    }
}

/// `count` planes that are wiped when dropped. A `Vec` would be wiped a second time, byte by byte.
#[inline(always)]
pub(crate) fn zeros<P: Plane>(count: usize) -> Zeroizing<Box<[P]>> {
    Zeroizing::new(vec![P::default(); count].into_boxed_slice())
}
