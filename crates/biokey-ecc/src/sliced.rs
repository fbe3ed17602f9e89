//! Bit-sliced field elements: a block has one plane for each bit of an element, and one element
//! in each lane. Arithmetic on a block is AND and XOR of planes, so it takes constant time.
//!
//! Whatever is generic over [`Plane`] is `inline(always)`, so that it is compiled with the
//! instruction set of its caller.

use core::ops::{BitAnd, BitOr, BitXor};

use zeroize::DefaultIsZeroes;

use crate::Field;

/// [`Plane::LANES`] field elements. Planes from the field's degree up are not used.
pub(crate) type Block<P> = [P; 16];

/// One bit in each lane. Lane `i` is bit `i % 64` of word `i / 64`.
pub(crate) trait Plane:
    DefaultIsZeroes + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// 64, 128 or 256.
    const LANES: usize;

    fn from_fn(word: impl Fn(usize) -> u64) -> Self;
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];

    /// Shifts each word right by fewer than 64 bits.
    fn shr(self, bits: usize) -> Self;
    /// Shifts each word left by fewer than 64 bits.
    fn shl(self, bits: usize) -> Self;
    /// Moves the words down by one or two places, and fills up from `next`.
    fn words_down(self, next: Self, places: usize) -> Self;
    /// Moves the words up by one or two places, and fills up from `previous`.
    fn words_up(self, previous: Self, places: usize) -> Self;
    /// Lane 0 in every lane.
    fn spread_first(self) -> Self;

    /// [`product`], as a function of its own.
    fn product<const M: usize>(out: &mut Block<Self>, a: &Block<Self>, b: &Block<Self>, add: bool);

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::from_fn(|_| word)
    }

    /// In plane number `index` of a longer vector, the lanes that come before lane `end`.
    #[inline(always)]
    fn before(end: usize, index: usize) -> Self {
        Self::from_fn(|word| {
            let count = end.saturating_sub(index * Self::LANES + 64 * word);
            !u64::MAX.unbounded_shl(count.min(64) as u32)
        })
    }

    /// Moves the lanes down by `lanes`, which is 1 to 64 or 128, and fills up from `next`.
    #[inline(always)]
    fn down(self, next: Self, lanes: usize) -> Self {
        if lanes < 64 {
            self.shr(lanes) | self.words_down(next, 1).shl(64 - lanes)
        } else {
            self.words_down(next, lanes / 64)
        }
    }

    /// Moves the lanes up by `lanes`, which is 1 to 64 or 128, and fills up from `previous`.
    #[inline(always)]
    fn up(self, previous: Self, lanes: usize) -> Self {
        if lanes < 64 {
            self.shl(lanes) | self.words_up(previous, 1).shr(64 - lanes)
        } else {
            self.words_up(previous, lanes / 64)
        }
    }

    /// The number of ones.
    #[inline(always)]
    fn weight(self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// Sets `out` to `a * b`, lane by lane.
#[inline(always)]
pub(crate) fn mul<P: Plane>(field: Field, out: &mut Block<P>, a: &Block<P>, b: &Block<P>) {
    product_for(field)(out, a, b, false);
}

/// Adds `a * b` to `out`, lane by lane.
#[inline(always)]
pub(crate) fn mul_add<P: Plane>(field: Field, out: &mut Block<P>, a: &Block<P>, b: &Block<P>) {
    product_for(field)(out, a, b, true);
}

type Product<P> = fn(&mut Block<P>, &Block<P>, &Block<P>, bool);

#[inline(always)]
fn product_for<P: Plane>(field: Field) -> Product<P> {
    macro_rules! table {
        ($($m:literal)*) => { &[$(P::product::<$m>),*] };
    }
    let products: &[Product<P>; 14] = table!(3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    products[field.degree() as usize - 3]
}

/// Multiplies in GF(2^M) by Horner's rule, which keeps the whole sum in registers.
#[inline(always)]
pub(crate) fn product<P: Plane, const M: usize>(
    out: &mut Block<P>,
    a: &Block<P>,
    b: &Block<P>,
    add: bool,
) {
    let polynomial = const { Field::holding(1 << M).polynomial() };
    let mut sum = [P::default(); M];
    for j in 0..M {
        sum[j] = a[j] & b[M - 1];
    }
    for i in (0..M - 1).rev() {
        let overflow = sum[M - 1];
        for j in (1..M).rev() {
            sum[j] = sum[j - 1] ^ (a[j] & b[i]);
            if polynomial >> j & 1 == 1 {
                sum[j] = sum[j] ^ overflow;
            }
        }
        sum[0] = overflow ^ (a[0] & b[i]);
    }
    if add {
        for j in 0..M {
            out[j] = out[j] ^ sum[j];
        }
    } else {
        out[..M].copy_from_slice(&sum);
    }
}

/// The planes of a block that `field` uses.
#[inline(always)]
pub(crate) fn planes(field: Field) -> core::ops::Range<usize> {
    0..(field.degree() as usize).min(16)
}

/// The lanes of `block` that are not zero.
#[inline(always)]
pub(crate) fn nonzero<P: Plane>(field: Field, block: &Block<P>) -> P {
    let mut any = P::default();
    for p in planes(field) {
        any = any | block[p];
    }
    any
}

/// Adds `elements` to the lanes of `blocks`, in order.
#[inline(always)]
pub(crate) fn add_elements<P: Plane>(
    field: Field,
    blocks: &mut [Block<P>],
    elements: impl Iterator<Item = u16>,
) {
    for (i, element) in elements.enumerate() {
        let block = &mut blocks[i / P::LANES];
        for p in planes(field) {
            block[p].words_mut()[i % P::LANES / 64] ^= u64::from(element >> p & 1) << (i % 64);
        }
    }
}

/// A plane of `N` ordinary words, for any processor.
#[derive(Clone, Copy)]
pub(crate) struct Words<const N: usize>([u64; N]);

impl<const N: usize> Default for Words<N> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> DefaultIsZeroes for Words<N> {}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|i| self.0[i].$method(other.0[i]))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Plane for Words<N> {
    const LANES: usize = 64 * N;

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        Self(core::array::from_fn(word))
    }

    fn words(&self) -> &[u64] {
        &self.0
    }

    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        Self::from_fn(|i| self.0[i] >> bits)
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        Self::from_fn(|i| self.0[i] << bits)
    }

    #[inline(always)]
    fn words_down(self, next: Self, places: usize) -> Self {
        Self::from_fn(|i| if i + places < N { self.0 } else { next.0 }[(i + places) % N])
    }

    #[inline(always)]
    fn words_up(self, previous: Self, places: usize) -> Self {
        Self::from_fn(|i| if i >= places { self.0 } else { previous.0 }[(i + N - places) % N])
    }

    #[inline(always)]
    fn spread_first(self) -> Self {
        Self::splat(crate::constant_time::mask(self.0[0] & 1 == 1))
    }

    fn product<const M: usize>(out: &mut Block<Self>, a: &Block<Self>, b: &Block<Self>, add: bool) {
        product::<Self, M>(out, a, b, add);
    }
}
