//! The error locator of an alternant code, by Berlekamp and Massey's algorithm.
//!
//! This is the form without inversions or inner products (Sarwate and Shanbhag 2001). Before step
//! r, lanes 0 to 2t - r - 1 of `current` hold coefficients r to 2t - 1 of C·S, so lane 0 is the
//! discrepancy, and the lanes above them hold C itself. `spare` holds the same for the polynomial
//! that corrects C. A step is then two products of a scalar and a vector, and a shift.

use zeroize::Zeroize;

use crate::{
    Field,
    constant_time::mask,
    sliced::{Block, Plane, mul, mul_add, nonzero, planes},
};

/// The 2t syndromes of a code that corrects t errors.
#[derive(Clone, Copy)]
pub(crate) struct KeyEquation {
    pub(crate) field: Field,
    pub(crate) errors: usize,
    /// The syndromes are S_1 to S_2t of a binary word, so every second discrepancy is zero.
    pub(crate) narrow_sense: bool,
}

impl KeyEquation {
    /// The blocks in each of the two vectors of [`Self::solve`].
    pub(crate) const fn blocks<P: Plane>(errors: usize) -> usize {
        (2 * errors + 2).div_ceil(P::LANES)
    }

    /// Finds the shortest recurrence of the syndromes in the first 2t lanes of `current`, and
    /// returns its length L. If L ≤ t, `current` is left with a multiple of Π(1 - X·x) over the
    /// error locations X, lowest coefficient first.
    ///
    /// A word lies within t errors of a codeword exactly if L ≤ t and L positions are roots.
    #[inline(always)]
    pub(crate) fn solve<P: Plane>(self, current: &mut [Block<P>], spare: &mut [Block<P>]) -> usize {
        let Self { field, errors: t, narrow_sense } = self;
        self.start(current, spare);
        let mut temporaries = [[P::default(); 16]; 3];
        let [scale, discrepancy, sum] = &mut temporaries;
        scale[0] = P::splat(u64::MAX);
        let mut length = 0;

        let step = if narrow_sense { 2 } else { 1 };
        for r in (0..2 * t).step_by(step) {
            for p in planes(field) {
                discrepancy[p] = current[0][p].spread_first();
            }
            let grows = nonzero(field, discrepancy).words()[0] & mask(2 * length <= r);
            length ^= (length ^ (r + 1).wrapping_sub(length)) & grows as usize;
            let grows = P::splat(grows);

            // Coefficients of C past t only matter once decoding has failed.
            let boundary = 2 * t - r;
            let blocks = (boundary + t.min(r + 1) + 1).div_ceil(P::LANES);
            for b in 0..blocks {
                mul(field, sum, &current[b], scale);
                mul_add(field, sum, &spare[b], discrepancy);
                // Not shifting `spare` multiplies it by x^step; its new low coefficients are zero.
                let keep =
                    P::before(boundary, b) ^ P::before(boundary - step, b) ^ P::splat(u64::MAX);
                for p in planes(field) {
                    spare[b][p] = (spare[b][p] ^ ((spare[b][p] ^ current[b][p]) & grows)) & keep;
                    current[b][p] = sum[p].down(P::default(), step);
                }
                if b > 0 {
                    for p in planes(field) {
                        current[b - 1][p] = current[b - 1][p] | P::default().down(sum[p], step);
                    }
                }
            }
            for p in planes(field) {
                scale[p] = scale[p] ^ ((scale[p] ^ discrepancy[p]) & grows);
            }
        }

        for (b, block) in current.iter_mut().enumerate() {
            let keep = P::before(t + 1, b);
            for p in planes(field) {
                block[p] = block[p] & keep;
            }
        }
        temporaries.zeroize();
        length
    }

    /// Sets C to 1 and its corrector to x.
    #[inline(always)]
    fn start<P: Plane>(self, current: &mut [Block<P>], spare: &mut [Block<P>]) {
        let end = 2 * self.errors;
        for b in 0..current.len() {
            let syndromes = P::before(end, b);
            for p in planes(self.field) {
                current[b][p] = current[b][p] & syndromes;
                let previous = if b > 0 { current[b - 1][p] } else { P::default() };
                spare[b][p] = current[b][p].up(previous, 1) & syndromes;
            }
            current[b][0] = current[b][0] | (P::before(end + 1, b) ^ syndromes);
            spare[b][0] = spare[b][0] | (P::before(end + 2, b) ^ P::before(end + 1, b));
        }
    }
}
