//! A list of eight paths in one AVX2 register.
#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::{arch::x86_64::*, mem::transmute};

use biokey_core::Bits;

use super::{Polar, decoder, lanes::Lanes};

cpufeatures::new!(cpu_avx2, "avx2");

/// Decodes with a list of 8, or returns `None` on a processor without AVX2.
pub(super) fn decode(code: &Polar, received: &[f32]) -> Option<Vec<Bits>> {
    #[target_feature(enable = "avx2")]
    fn with_avx2(code: &Polar, received: &[f32]) -> Vec<Bits> {
        decoder::decode::<Avx2>(code, received)
    }
    // SAFETY: the processor has AVX2.
    cpu_avx2::get().then(|| unsafe { with_avx2(code, received) })
}

/// Private to this file, so that it is used only under the check in [`decode`].
#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Default for Avx2 {
    #[inline(always)]
    fn default() -> Self {
        Self::from_fn(|_| 0)
    }
}

impl zeroize::DefaultIsZeroes for Avx2 {}

macro_rules! methods {
    ($(fn $name:ident($($argument:tt)*) $body:block)*) => {$(
        #[inline(always)]
        fn $name($($argument)*) -> Self {
            // SAFETY: `Avx2` is used only where the processor has AVX2; nothing touches memory.
            Self(unsafe { $body })
        }
    )*};
}

impl Lanes for Avx2 {
    const COUNT: u32 = 8;

    #[inline(always)]
    fn lane(self, lane: u32) -> u32 {
        // SAFETY: both types are 32 bytes with no invalid pattern.
        unsafe { transmute::<__m256i, [u32; 8]>(self.0)[lane as usize] }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        let difference = self.xor(other).0;
        // SAFETY: as in `methods`.
        unsafe { _mm256_testz_si256(difference, difference) == 1 }
    }

    methods! {
        fn from_fn(lane: impl Fn(u32) -> u32) { transmute::<[u32; 8], __m256i>(Lanes::from_fn(lane)) }
        fn splat(value: u32) { _mm256_set1_epi32(value as i32) }
        fn add(self, other: Self) {
            let (a, b) = (_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(other.0));
            _mm256_castps_si256(_mm256_add_ps(a, b))
        }
        fn and(self, other: Self) { _mm256_and_si256(self.0, other.0) }
        fn xor(self, other: Self) { _mm256_xor_si256(self.0, other.0) }
        fn min(self, other: Self) { _mm256_min_epu32(self.0, other.0) }
        fn max(self, other: Self) { _mm256_max_epu32(self.0, other.0) }
        fn shl(self, bits: u32) { _mm256_sllv_epi32(self.0, Self::splat(bits).0) }
        fn shr(self, bits: u32) { _mm256_srlv_epi32(self.0, Self::splat(bits).0) }
        fn spread_sign(self) { _mm256_srai_epi32::<31>(self.0) }
        fn permute(self, source: Self) { _mm256_permutevar8x32_epi32(self.0, source.0) }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn agrees_with_the_portable_path() {
        let mut rng = StdRng::seed_from_u64(1);
        for (n, k) in [(128, 1), (128, 128), (512, 100), (2048, 448), (16384, 300)] {
            let code = Polar::new(n, k).unwrap();
            let received: Vec<f32> = (0..n).map(|_| rng.random_range(-1.0..1.0)).collect();
            let portable = decoder::decode::<[u32; 8]>(&code, &received);
            assert_eq!(decode(&code, &received), cpu_avx2::get().then_some(portable));
        }
    }
}
