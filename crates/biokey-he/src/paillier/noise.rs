//! The random n-th powers that hide a plaintext, in Montgomery form.

use std::sync::OnceLock;

use crypto_bigint::{BoxedUint, RandomMod};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::{modulus::Modulus, ring::Digits};

/// A wider window saves products, but each look-up reads a whole row to hide its index.
const WINDOW: u32 = 5;
const ROW: usize = 1 << WINDOW;

/// Textbook noise: rⁿ for a uniform r.
pub(super) fn uniform<R: CryptoRng + ?Sized>(modulus: &Modulus, rng: &mut R) -> Digits {
    let r = Zeroizing::new(BoxedUint::random_mod_vartime(rng, modulus.n.as_nz_ref()));
    modulus.ring.pow(&modulus.ring.enter(&r), &modulus.n)
}

/// Noise as a short random power of one n-th power, after Damgård, Jurik and Nielsen.
pub(super) struct FixedBase {
    pub(super) base: BoxedUint,
    /// Entry d of row i is the base to the power d·ROWⁱ. Built on first use, which a party that
    /// never encrypts is spared.
    rows: OnceLock<Vec<Digits>>,
}

impl FixedBase {
    pub(super) fn new(base: BoxedUint) -> Self {
        Self { base, rows: OnceLock::new() }
    }

    pub(super) fn draw<R: CryptoRng + ?Sized>(&self, modulus: &Modulus, rng: &mut R) -> Digits {
        let ring = &modulus.ring;
        let rows = self.rows.get_or_init(|| self.powers(modulus));
        let factors = rows.iter().map(|row| ring.look_up(row, rng.next_u32() as usize % ROW));
        factors.reduce(|noise, factor| ring.mul(&noise, &factor)).expect("there are many rows")
    }

    fn powers(&self, modulus: &Modulus) -> Vec<Digits> {
        let ring = &modulus.ring;
        let mut step = ring.enter(&self.base);
        let row = |_| {
            let row = ring.powers(&step, ROW);
            step = ring.mul(&row[row.len() - step.len()..], &step);
            row
        };
        (0..(2 * modulus.size.order_bits()).div_ceil(WINDOW)).map(row).collect()
    }
}
