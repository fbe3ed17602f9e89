//! The decoder on planes of 256 lanes.
//!
//! `Ymm` is private to this module, which uses one only once AVX2 has been detected.
#![allow(unsafe_code)]

use core::{
    arch::x86_64::*,
    ops::{BitAnd, BitOr, BitXor},
};

use biokey_core::Bits;
use zeroize::DefaultIsZeroes;

use super::{Correction, Definition, Locate, Tables};
use crate::sliced::{self, Block, Plane};

cpufeatures::new!(detected, "avx2", "popcnt");

pub(super) struct Decoder(Tables<Ymm>);

impl Decoder {
    /// `None` if the processor lacks AVX2.
    pub(super) fn new(definition: Definition<'_>) -> Option<Self> {
        #[target_feature(enable = "avx2")]
        fn tables(definition: Definition<'_>) -> Tables<Ymm> {
            Tables::new(definition)
        }
        // SAFETY: the feature has just been detected.
        detected::get().then(|| Self(unsafe { tables(definition) }))
    }
}

impl Locate for Decoder {
    fn locate(&self, word: &Bits) -> Correction {
        #[target_feature(enable = "avx2,popcnt")]
        fn run(tables: &Tables<Ymm>, word: &Bits) -> Correction {
            tables.run(word)
        }
        // SAFETY: a `Decoder` exists only if both features were detected.
        unsafe { run(&self.0, word) }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Ymm(__m256i);

/// A `Ymm` from intrinsics that touch no memory.
macro_rules! ymm {
    ($intrinsics:expr) => {
        // SAFETY: they need only AVX2, without which no `Ymm` is used.
        Ymm(unsafe { $intrinsics })
    };
}

impl Default for Ymm {
    #[inline(always)]
    fn default() -> Self {
        ymm!(_mm256_setzero_si256())
    }
}

impl DefaultIsZeroes for Ymm {}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Ymm {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                ymm!($intrinsic(self.0, other.0))
            }
        }
    )*};
}
operators!(
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256
);

impl Plane for Ymm {
    const LANES: usize = 256;

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        let [a, b, c, d] = [word(0) as i64, word(1) as i64, word(2) as i64, word(3) as i64];
        ymm!(_mm256_setr_epi64x(a, b, c, d))
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        // SAFETY: both types are 32 bytes of any value, and `Ymm` is the more strictly aligned.
        unsafe { &*(&raw const *self).cast::<[u64; 4]>() }
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `words`.
        unsafe { &mut *(&raw mut *self).cast::<[u64; 4]>() }
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        ymm!(_mm256_srl_epi64(self.0, _mm_cvtsi64_si128(bits as i64)))
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        ymm!(_mm256_sll_epi64(self.0, _mm_cvtsi64_si128(bits as i64)))
    }

    #[inline(always)]
    fn words_down(self, next: Self, places: usize) -> Self {
        let by_two = ymm!(_mm256_permute2x128_si256::<0x21>(self.0, next.0));
        if places == 2 { by_two } else { ymm!(_mm256_alignr_epi8::<8>(by_two.0, self.0)) }
    }

    #[inline(always)]
    fn words_up(self, previous: Self, places: usize) -> Self {
        let by_two = ymm!(_mm256_permute2x128_si256::<0x21>(previous.0, self.0));
        if places == 2 { by_two } else { ymm!(_mm256_alignr_epi8::<8>(self.0, by_two.0)) }
    }

    #[inline(always)]
    fn spread_first(self) -> Self {
        let signs = ymm!(_mm256_broadcastd_epi32(_mm256_castsi256_si128(self.0)));
        ymm!(_mm256_srai_epi32::<31>(_mm256_slli_epi32::<31>(signs.0)))
    }

    #[inline(always)]
    fn before(end: usize, index: usize) -> Self {
        // A shift by 64 or more gives zero.
        let count = end.saturating_sub(256 * index).min(256) as i64;
        let starts = Self::from_fn(|word| 64 * word as u64);
        let counts = ymm!(_mm256_subs_epu16(_mm256_set1_epi64x(count), starts.0));
        let ones = Self::splat(u64::MAX);
        ones ^ ymm!(_mm256_sllv_epi64(ones.0, counts.0))
    }

    fn product<const M: usize>(out: &mut Block<Self>, a: &Block<Self>, b: &Block<Self>, add: bool) {
        #[target_feature(enable = "avx2")]
        fn product<const M: usize>(
            out: &mut Block<Ymm>,
            a: &Block<Ymm>,
            b: &Block<Ymm>,
            add: bool,
        ) {
            sliced::product::<Ymm, M>(out, a, b, add);
        }
        // SAFETY: no `Ymm` is used without AVX2.
        unsafe { product::<M>(out, a, b, add) }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

    use super::*;
    use crate::{Field, alternant::Portable, locator::KeyEquation};

    #[test]
    fn it_agrees_with_the_portable_decoder() {
        let rng = &mut StdRng::seed_from_u64(0);
        for (m, errors) in (3..=16).flat_map(|m| [1, 3, 17, 64, 127, 300].map(|t| (m, t))) {
            let (field, n) = (Field::new(m).unwrap(), (1usize << m) - 1);
            if 2 * errors >= n || (m > 13 && errors != 17) {
                continue;
            }
            let mut elements: Vec<u16> = (0..=n as u16).collect();
            elements.shuffle(rng);
            let multipliers: Vec<u16> = (0..n).map(|_| rng.random_range(1..=n as u16)).collect();
            let equation = KeyEquation { field, errors, narrow_sense: false };
            let definition =
                Definition { equation, elements: &elements, multipliers: &multipliers };
            let (portable, fast) = (Tables::<Portable>::new(definition), Decoder::new(definition));
            for weight in [0, 1, errors - 1, errors, errors + 1, n / 2] {
                let mut ones: Vec<bool> = (0..n).map(|i| i < weight).collect();
                ones.shuffle(rng);
                let word = Bits::from_fn(n, |i| ones[i]);
                let result = |decoder: &dyn Locate| {
                    let correction = decoder.locate(&word);
                    correction.valid.then_some((correction.word, correction.flipped))
                };
                assert!(weight > errors || result(&portable) == Some((Bits::zeros(n), weight)));
                assert!(fast.iter().all(|fast| result(fast) == result(&portable)), "{m} {errors}");
            }
        }
    }
}
