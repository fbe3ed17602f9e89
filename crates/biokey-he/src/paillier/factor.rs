//! Decryption modulo one prime, in constant time.

use crypto_bigint::modular::{FixedMontyForm, FixedMontyParams};
use crypto_bigint::{BoxedUint, Choice, ConcatenatingMul, Odd, U2048, U3072, U4096, Uint};
use zeroize::Zeroizing;

use super::{Error, KeySize, primes::Secret};

/// One of the modulus's two primes, p.
pub(super) struct Factor {
    pub(super) prime: Zeroizing<Odd<BoxedUint>>,
    square: Box<dyn Powers>,
    /// The exponent p - 1, which removes any noise.
    pub(super) full: Exponent,
    /// The order of the key's own noise, which removes only that.
    pub(super) short: Option<Exponent>,
}

/// An exponent e that removes noise, so that cᵉ = 1 + m·e·q·p (mod p²).
pub(super) struct Exponent {
    pub(super) value: Secret,
    bits: u32,
    /// 1 / (e·q) mod p.
    scale: Secret,
}

impl Factor {
    /// `prime` and `other` are the two primes, at half of the key's precision.
    pub(super) fn new(
        size: KeySize,
        prime: &BoxedUint,
        other: &BoxedUint,
        order: Option<Secret>,
    ) -> Result<Self, Error> {
        let invalid = Error::InvalidKey("its primes and orders do not fit together");
        let prime = Zeroizing::new(prime.to_odd().into_option().ok_or(invalid)?);
        let exponent = |value: Secret, bits| {
            let product = Zeroizing::new(value.concatenating_mul(other));
            let scale = Zeroizing::new(product.rem(prime.as_nz_ref())).invert_odd_mod(&prime);
            Ok(Exponent { value, bits, scale: Zeroizing::new(scale.into_option().ok_or(invalid)?) })
        };
        let below = Zeroizing::new(prime.wrapping_sub(BoxedUint::one()));
        let full: Result<_, Error> = exponent(below, size.bits() / 2);
        let short = order.map(|order| exponent(order, size.order_bits())).transpose()?;
        let square = Zeroizing::new(BoxedUint::concatenating_mul(&prime, &**prime));
        let square = match size {
            KeySize::Bits2048 => powers::<{ U2048::LIMBS }>(&square),
            KeySize::Bits3072 => powers::<{ U3072::LIMBS }>(&square),
            KeySize::Bits4096 => powers::<{ U4096::LIMBS }>(&square),
        };
        Ok(Self { full: full?, short, square, prime })
    }

    /// The plaintext modulo p, and whether the exponent did remove the noise.
    pub(super) fn decrypt(&self, c: &BoxedUint, exponent: &Exponent) -> (Secret, Choice) {
        let p = self.prime.as_nz_ref();
        let (quotient, remainder) = self.square.power(c, &exponent.value, exponent.bits).div_rem(p);
        let (quotient, remainder) = (Zeroizing::new(quotient), Zeroizing::new(remainder));
        let product = Zeroizing::new(quotient.concatenating_mul(&*exponent.scale));
        (Zeroizing::new(product.rem(p)), remainder.is_one())
    }

    /// `base`^`exponent` mod p², for a base of twice that size.
    pub(super) fn power(&self, base: &BoxedUint, exponent: &BoxedUint) -> Secret {
        self.square.power(base, exponent, exponent.bits_precision())
    }
}

/// Powers modulo p². Only the fixed-size Montgomery parameters of `crypto-bigint` can be wiped,
/// so this hides their size.
trait Powers: Send + Sync {
    fn power(&self, base: &BoxedUint, exponent: &BoxedUint, bits: u32) -> Secret;
}

fn powers<const LIMBS: usize>(square: &BoxedUint) -> Box<dyn Powers> {
    let square = fixed::<LIMBS>(square).to_odd().expect("the square of an odd prime is odd");
    Box::new(Zeroizing::new(FixedMontyParams::new(square)))
}

impl<const LIMBS: usize> Powers for Zeroizing<FixedMontyParams<LIMBS>> {
    fn power(&self, base: &BoxedUint, exponent: &BoxedUint, bits: u32) -> Secret {
        let base = Zeroizing::new(base.rem(self.modulus().as_nz_ref()));
        let base = Zeroizing::new(FixedMontyForm::new(&base, self));
        let power = Zeroizing::new(base.pow_amm_bounded_exp(&fixed(exponent), bits));
        Zeroizing::new(BoxedUint::from(power.retrieve()))
    }
}

fn fixed<const LIMBS: usize>(x: &BoxedUint) -> Zeroizing<Uint<LIMBS>> {
    let words = x.as_words();
    Zeroizing::new(Uint::from_words(std::array::from_fn(|i| words.get(i).copied().unwrap_or(0))))
}
