use std::sync::Arc;

use crypto_bigint::{BoxedUint, ConcatenatingMul, Gcd, Odd};

use super::Error;
use super::ring::{Digits, Ring};

/// The size of a key's modulus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeySize {
    /// About 112 bits of security.
    Bits2048,
    /// About 128 bits of security.
    #[default]
    Bits3072,
    /// About 150 bits of security.
    Bits4096,
}

impl KeySize {
    /// The number of bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bits2048 => 2048,
            Self::Bits3072 => 3072,
            Self::Bits4096 => 4096,
        }
    }

    /// The length of a ciphertext as a bare number.
    pub fn ciphertext_bytes(self) -> usize {
        self.bits() as usize / 4
    }

    /// The size of the noise's order modulo each prime. The best known attack takes its square root.
    pub(super) fn order_bits(self) -> u32 {
        match self {
            Self::Bits2048 => 224,
            Self::Bits3072 => 256,
            Self::Bits4096 => 320,
        }
    }

    /// Other libraries' primes can have a product that is one bit short.
    pub(super) fn of_modulus(bits: usize) -> Result<Self, Error> {
        match bits {
            2048 => Ok(Self::Bits2048),
            3071 | 3072 => Ok(Self::Bits3072),
            4095 | 4096 => Ok(Self::Bits4096),
            _ => Err(Error::KeySize(bits)),
        }
    }
}

/// A checked modulus n, with the arithmetic modulo n².
pub(super) struct Modulus {
    pub(super) size: KeySize,
    pub(super) n: Odd<BoxedUint>,
    pub(super) square: Odd<BoxedUint>,
    pub(super) ring: Ring,
}

impl Modulus {
    pub(super) fn from_be_bytes(bytes: &[u8]) -> Result<Arc<Self>, Error> {
        let bytes = significant(bytes);
        let size = KeySize::of_modulus(bit_length(bytes))?;
        let n = BoxedUint::from_be_slice_truncated(bytes, size.bits());
        if super::primes::has_small_factor(&n) {
            return Err(Error::InvalidKey("the modulus has a small factor"));
        }
        let odd = |x: BoxedUint| x.into_odd().expect("2 is a small factor");
        let (square, n) = (odd(n.concatenating_mul(&n)), odd(n));
        Ok(Arc::new(Self { size, ring: Ring::new(&n), n, square }))
    }

    pub(super) fn check_same(&self, other: &Self) -> Result<(), Error> {
        if self.n == other.n { Ok(()) } else { Err(Error::WrongKey) }
    }

    /// Reads public numbers, and checks that all are units below n², with one gcd for them all.
    pub(super) fn units<'a>(
        &self,
        numbers: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<Vec<BoxedUint>, Error> {
        let n = self.n.as_nz_ref();
        let mut product = BoxedUint::one_with_precision(self.size.bits());
        let mut units = Vec::new();
        for bytes in numbers {
            let unit = BoxedUint::from_be_slice(significant(bytes), 2 * self.size.bits())
                .ok()
                .filter(|unit| unit < self.square.as_ref())
                .ok_or(Error::InvalidCiphertext)?;
            product = product.concatenating_mul(&unit.rem_vartime(n)).rem_vartime(n);
            units.push(unit);
        }
        if self.is_coprime(&product) { Ok(units) } else { Err(Error::InvalidCiphertext) }
    }

    /// Whether a public number below n shares no factor with it.
    pub(super) fn is_coprime(&self, x: &BoxedUint) -> bool {
        self.n.gcd_vartime(x).is_one().to_bool()
    }

    /// (1 + n)^m, which is 1 + m·n for a residue m.
    pub(super) fn generator_power(&self, m: &BoxedUint) -> Digits {
        self.ring.digits(&BoxedUint::one(), m)
    }

    /// The product of a Montgomery form and plain digits, as a number that may be public.
    pub(super) fn product(&self, montgomery: &Digits, plain: &Digits) -> BoxedUint {
        (*self.ring.join(&self.ring.mul(montgomery, plain))).clone()
    }
}

/// A big-endian number without its leading zeros.
pub(super) fn significant(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..]
}

pub(super) fn bit_length(bytes: &[u8]) -> usize {
    let bytes = significant(bytes);
    bytes.first().map_or(0, |first| 8 * bytes.len() - first.leading_zeros() as usize)
}
