//! The random n-th powers that hide a plaintext.

use std::sync::OnceLock;

use crypto_bigint::modular::BoxedMontyForm;
use crypto_bigint::{BoxedUint, CtAssign, CtEq, RandomMod};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::modulus::Modulus;

/// A wider window saves products, but each look-up reads a whole row to hide its index.
const WINDOW: u32 = 5;
const ROW: usize = 1 << WINDOW;

/// Textbook noise: rⁿ for a uniform r.
pub(super) fn uniform<R: CryptoRng + ?Sized>(modulus: &Modulus, rng: &mut R) -> BoxedMontyForm {
    let r = Zeroizing::new(BoxedUint::random_mod_vartime(rng, modulus.n.as_nz_ref()));
    Zeroizing::new(modulus.to_montgomery(&r)).pow(&modulus.n)
}

/// Noise as a short random power of one n-th power, after Damgård, Jurik and Nielsen.
pub(super) struct FixedBase {
    pub(super) base: BoxedUint,
    /// Entry `i * ROW + d` is the base to the power d·ROWⁱ. Built on first use, which a party
    /// that never encrypts is spared.
    table: OnceLock<Vec<BoxedMontyForm>>,
}

impl FixedBase {
    pub(super) fn new(base: BoxedUint) -> Self {
        Self { base, table: OnceLock::new() }
    }

    pub(super) fn draw<R: CryptoRng + ?Sized>(
        &self,
        modulus: &Modulus,
        rng: &mut R,
    ) -> BoxedMontyForm {
        let table = self.table.get_or_init(|| self.powers(modulus));
        let mut digits = Zeroizing::new(vec![0; table.len() / ROW]);
        rng.fill_bytes(&mut digits);

        let mut noise = BoxedMontyForm::one(&modulus.square);
        let mut chosen = Zeroizing::new(noise.clone());
        for (row, digit) in table.chunks(ROW).zip(digits.iter()) {
            let digit = usize::from(*digit) % ROW;
            for (d, entry) in row.iter().enumerate() {
                chosen.as_montgomery_mut().ct_assign(entry.as_montgomery(), d.ct_eq(&digit));
            }
            noise *= &*chosen;
        }
        noise
    }

    fn powers(&self, modulus: &Modulus) -> Vec<BoxedMontyForm> {
        let rows = (2 * modulus.size.order_bits()).div_ceil(WINDOW);
        let mut table = Vec::with_capacity(rows as usize * ROW);
        let mut step = modulus.to_montgomery(&self.base);
        for _ in 0..rows {
            let mut power = BoxedMontyForm::one(&modulus.square);
            for _ in 0..ROW {
                table.push(power.clone());
                power *= &step;
            }
            step = power;
        }
        table
    }
}
