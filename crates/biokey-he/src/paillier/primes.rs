//! The search for a key's primes. Nothing here is constant time.

use std::sync::LazyLock;

use crypto_bigint::{BoxedUint, ConcatenatingMul, Limb, NonZero, RandomBits, Reciprocal, Resize};
use crypto_primes::Flavor;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::ring::Secret;

pub(super) fn is_prime(x: &BoxedUint) -> bool {
    !has_small_factor(x) && crypto_primes::is_prime(Flavor::Any, x)
}

pub(super) fn has_small_factor(x: &BoxedUint) -> bool {
    static SMALL_PRIMES: LazyLock<Vec<Reciprocal>> = LazyLock::new(|| {
        (2..4096u32)
            .filter(|p| (2..=p.isqrt()).all(|d| p % d != 0))
            .map(|p| Reciprocal::new(NonZero::<Limb>::new_unwrap(Limb::from(p))))
            .collect()
    });
    SMALL_PRIMES.iter().any(|prime| x.rem_limb_with_reciprocal(prime) == Limb::ZERO)
}

/// A random prime 2·`order`·k + 1 of `bits` bits. Its top two bits are set, so that a product of
/// two has twice as many.
pub(super) fn random<R: CryptoRng + ?Sized>(bits: u32, order: &BoxedUint, rng: &mut R) -> Secret {
    loop {
        let k = Zeroizing::new(BoxedUint::random_bits(rng, bits - order.bit_width()));
        let half = Zeroizing::new(k.concatenating_mul(order));
        if half.bit_width() != bits - 1 || !half.bit_vartime(bits - 3) {
            continue;
        }
        let mut candidate = Zeroizing::new((&*half).resize_unchecked(bits));
        candidate.shl_assign(1);
        candidate.wrapping_add_assign(BoxedUint::one());
        if is_prime(&candidate) {
            return candidate;
        }
    }
}
