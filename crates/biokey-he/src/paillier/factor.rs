//! Decryption modulo one prime, in constant time.

use crypto_bigint::{BoxedUint, Choice, ConcatenatingMul, Odd};
use zeroize::Zeroizing;

use super::Error;
use super::ring::{self, Ring, Secret};

/// One of the modulus's two primes, p.
pub(super) struct Factor {
    ring: Ring,
    /// The exponent p - 1, which removes any noise.
    pub(super) full: Exponent,
    /// The order of the key's own noise, which removes only that.
    pub(super) short: Option<Exponent>,
}

/// An exponent e that removes noise, so that cᵉ = 1 + m·e·q·p (mod p²).
pub(super) struct Exponent {
    pub(super) value: Secret,
    /// 1 / (e·q) mod p.
    scale: Secret,
}

impl Factor {
    /// `prime` and `other` are the two primes.
    pub(super) fn new(
        prime: &BoxedUint,
        other: &BoxedUint,
        order: Option<Secret>,
    ) -> Result<Self, Error> {
        let invalid = Error::InvalidKey("its primes and orders do not fit together");
        let prime = Zeroizing::new(prime.to_odd().into_option().ok_or(invalid)?);
        let exponent = |value: Secret| {
            let product = Zeroizing::new(value.concatenating_mul(other));
            let scale = Zeroizing::new(product.rem(prime.as_nz_ref())).invert_odd_mod(&prime);
            scale.into_option().map(|scale| Exponent { value, scale: scale.into() }).ok_or(invalid)
        };
        let full = exponent(prime.wrapping_sub(BoxedUint::one()).into())?;
        Ok(Self { full, short: order.map(exponent).transpose()?, ring: Ring::new(&prime) })
    }

    pub(super) fn prime(&self) -> &Odd<BoxedUint> {
        self.ring.root()
    }

    /// The plaintext modulo p, and whether the exponent did remove the noise.
    pub(super) fn decrypt(&self, c: &BoxedUint, exponent: &Exponent) -> (Secret, Choice) {
        let power = self.ring.pow(&self.ring.enter(c), &exponent.value);
        let [one, multiple] = ring::parts(&self.ring.leave(&power));
        let product = Zeroizing::new(multiple.concatenating_mul(&*exponent.scale));
        (Zeroizing::new(product.rem(self.prime().as_nz_ref())), one.is_one())
    }
}
