//! The additive FFT (Gao and Mateer 2010), which evaluates a polynomial at every field element,
//! and its transpose, which gives syndromes (Bernstein, Chou and Schwabe 2013).
//!
//! Level l splits on bit l of the index. On the coefficients it substitutes βx for x (the twist)
//! and writes the result as f₀(x² + x) + x·f₁(x² + x); on the values it is a butterfly. Before a
//! butterfly within a plane, its index bit trades places with the lowest bit of the block number,
//! so that every product fills all lanes. The trades are not undone: see [`Fft::slot`].

use alloc::{vec, vec::Vec};

use crate::{
    Field,
    permutation::{down_in_group, lower, up_in_group},
    sliced::{Block, Plane, add_elements, mul, mul_add, planes},
};

/// The public constants of the transforms of up to 2^levels coefficients.
pub(super) struct Fft<P> {
    field: Field,
    levels: Vec<Level<P>>,
    /// For each bit of an element, the bit of the slot number that it ends in.
    slot_bits: Vec<usize>,
}

struct Level<P> {
    twists: Vec<Block<P>>,
    /// One block for each pair of blocks.
    twiddles: Vec<Block<P>>,
}

impl<P: Plane> Fft<P> {
    const LANE_BITS: usize = P::LANES.ilog2() as usize;

    pub(super) fn new(field: Field, coefficients: usize) -> Self {
        let m = field.degree() as usize;
        // A butterfly needs two blocks, so a small field gets index bits that stand for nothing.
        let index_bits = m.max(Self::LANE_BITS + 1);
        let size = coefficients.next_power_of_two();

        let mut basis: Vec<u16> = (0..index_bits).map(|i| if i < m { 1 << i } else { 0 }).collect();
        let mut bases = Vec::new();
        for level in 0..size.ilog2() as usize {
            let (beta, mut scaled) = (basis[level], vec![0; index_bits]);
            let inverse = field.inverse(beta);
            for i in level + 1..m {
                scaled[i] = field.mul(basis[i], inverse);
                basis[i] = field.mul(scaled[i], scaled[i]) ^ scaled[i];
            }
            bases.push((beta, scaled));
        }

        let mut slot_bits: Vec<usize> = (0..index_bits).collect();
        let mut levels = Vec::new();
        for (level, (beta, scaled)) in bases.into_iter().enumerate().rev() {
            if level < Self::LANE_BITS {
                let traded = slot_bits.iter().position(|&bit| bit == Self::LANE_BITS);
                slot_bits.swap(level, traded.unwrap_or(level));
            }
            let mut twists = vec![Block::default(); size.div_ceil(P::LANES)];
            let powers = core::iter::successors(Some(1), |&power| Some(field.mul(power, beta)));
            let powers = powers.flat_map(|power| core::iter::repeat_n(power, 1 << level));
            add_elements(field, &mut twists, powers.take(size));

            let twiddle = |pair| {
                let block = lower(pair, Self::block_stride(level));
                core::array::from_fn(|p| {
                    let terms = (0..m).filter(|&i| scaled[i] >> p & 1 == 1);
                    terms.fold(P::default(), |sum, i| sum ^ index_bit(slot_bits[i], block))
                })
            };
            let twiddles = (0..1 << (index_bits - Self::LANE_BITS - 1)).map(twiddle).collect();
            levels.push(Level { twists, twiddles });
        }
        levels.reverse();
        Self { field, levels, slot_bits }
    }

    /// The blocks in a vector of values.
    pub(super) fn blocks(&self) -> usize {
        1 << (self.slot_bits.len() - Self::LANE_BITS)
    }

    /// The lane, in a vector of values, that belongs to `element`. It is a permutation of the lanes.
    pub(super) fn slot(&self, element: u64) -> u64 {
        self.slot_bits.iter().enumerate().fold(0, |slot, (i, to)| slot | (element >> i & 1) << to)
    }

    /// Replaces a polynomial by its values. It has `count` coefficients, and zeros after them up to
    /// a power of two and a whole block.
    #[inline(always)]
    pub(super) fn evaluate(&self, values: &mut [Block<P>], count: usize, spare: &mut Block<P>) {
        let size = count.next_power_of_two();
        let (levels, used) = (size.ilog2() as usize, size.div_ceil(P::LANES));
        for level in 0..levels {
            self.twist(&mut values[..used], level, spare);
            for bit in (level..levels - 1).rev() {
                self.add_quarter::<false>(&mut values[..used], bit, 2);
                self.add_quarter::<false>(&mut values[..used], bit, 1);
            }
        }

        // What is left is one constant for each residue of the index modulo `size`.
        for bit in levels..Self::LANE_BITS {
            for p in planes(self.field) {
                values[0][p] = values[0][p] | up_in_group(values[0][p], 1 << bit);
            }
        }
        for b in used..values.len() {
            values[b] = values[b - used];
        }

        for level in (0..levels).rev() {
            for (pair, twiddle) in self.levels[level].twiddles.iter().enumerate() {
                let (low, high) = Self::pair(values, level, pair);
                self.trade(low, high, level);
                mul_add(self.field, low, high, twiddle);
                self.add(high, low);
            }
        }
    }

    /// Replaces values v by the sums Σ v(a)·a^j over all elements a, for each j up to the number of
    /// coefficients. The lanes after them are junk.
    #[inline(always)]
    pub(super) fn power_sums(&self, values: &mut [Block<P>], spare: &mut Block<P>) {
        let levels = self.levels.len();
        for level in 0..levels {
            for (pair, twiddle) in self.levels[level].twiddles.iter().enumerate() {
                let (low, high) = Self::pair(values, level, pair);
                self.add(low, high);
                mul_add(self.field, high, low, twiddle);
                self.trade(low, high, level);
            }
        }

        let (sums, rest) = values.split_at_mut((1usize << levels).div_ceil(P::LANES));
        for (b, block) in rest.iter().enumerate() {
            self.add(&mut sums[b & (sums.len() - 1)], block);
        }
        for bit in levels..Self::LANE_BITS {
            for p in planes(self.field) {
                sums[0][p] = sums[0][p] ^ down_in_group(sums[0][p], 1 << bit);
            }
        }

        for level in (0..levels).rev() {
            for bit in level..levels - 1 {
                self.add_quarter::<true>(sums, bit, 1);
                self.add_quarter::<true>(sums, bit, 2);
            }
            self.twist(sums, level, spare);
        }
    }

    #[inline(always)]
    fn twist(&self, coefficients: &mut [Block<P>], level: usize, spare: &mut Block<P>) {
        // The first β is 1.
        if level > 0 {
            for (block, twist) in coefficients.iter_mut().zip(&self.levels[level].twists) {
                mul(self.field, spare, block, twist);
                *block = *spare;
            }
        }
    }

    /// In each group of four runs of 2^`bit` lanes, adds run `quarter + 1` to run `quarter`, or
    /// the other way if transposed. Two of these divide by a power of x² + x.
    #[inline(always)]
    fn add_quarter<const TRANSPOSED: bool>(&self, v: &mut [Block<P>], bit: usize, quarter: usize) {
        let (run, target) = (1 << bit, quarter + usize::from(TRANSPOSED));
        for b in 0..v.len() {
            let lanes = (index_bit::<P>(bit, b) ^ P::splat((target as u64 & 1).wrapping_sub(1)))
                & (index_bit::<P>(bit + 1, b) ^ P::splat((target as u64 >> 1).wrapping_sub(1)));
            if run < 32 {
                for p in planes(self.field) {
                    let moved = if TRANSPOSED { v[b][p].shl(run) } else { v[b][p].shr(run) };
                    v[b][p] = v[b][p] ^ (moved & lanes);
                }
                continue;
            }
            // Where there is no such neighbour, `lanes` takes nothing from it.
            let step = run.div_ceil(P::LANES);
            let other =
                if TRANSPOSED { b.saturating_sub(step) } else { (b + step).min(v.len() - 1) };
            for p in planes(self.field) {
                let moved = match (run < P::LANES, TRANSPOSED) {
                    (true, true) => v[b][p].up(v[other][p], run),
                    (true, false) => v[b][p].down(v[other][p], run),
                    (false, _) => v[other][p],
                };
                v[b][p] = v[b][p] ^ (moved & lanes);
            }
        }
    }

    /// Trades bit `level` of the lane number, if there is one, with the choice of block.
    #[inline(always)]
    fn trade(&self, low: &mut Block<P>, high: &mut Block<P>, level: usize) {
        if level < Self::LANE_BITS {
            let lower_lanes = index_bit::<P>(level, 0) ^ P::splat(u64::MAX);
            for p in planes(self.field) {
                let change = (down_in_group(low[p], 1 << level) ^ high[p]) & lower_lanes;
                low[p] = low[p] ^ up_in_group(change, 1 << level);
                high[p] = high[p] ^ change;
            }
        }
    }

    #[inline(always)]
    fn add(&self, sum: &mut Block<P>, term: &Block<P>) {
        for p in planes(self.field) {
            sum[p] = sum[p] ^ term[p];
        }
    }

    #[inline(always)]
    fn pair(values: &mut [Block<P>], level: usize, pair: usize) -> (&mut Block<P>, &mut Block<P>) {
        let stride = Self::block_stride(level);
        let (low, high) = values[lower(pair, stride)..].split_at_mut(stride);
        (&mut low[0], &mut high[0])
    }

    #[inline(always)]
    fn block_stride(level: usize) -> usize {
        1 << level.saturating_sub(Self::LANE_BITS)
    }
}

/// The lanes of block number `block` whose index has bit `bit` set.
#[inline(always)]
fn index_bit<P: Plane>(bit: usize, block: usize) -> P {
    const IN_WORD: [u64; 6] = [
        0xaaaa_aaaa_aaaa_aaaa,
        0xcccc_cccc_cccc_cccc,
        0xf0f0_f0f0_f0f0_f0f0,
        0xff00_ff00_ff00_ff00,
        0xffff_0000_ffff_0000,
        0xffff_ffff_0000_0000,
    ];
    match IN_WORD.get(bit) {
        Some(&pattern) => P::splat(pattern),
        None => {
            P::from_fn(|word| (((block * P::LANES + 64 * word) >> bit & 1) as u64).wrapping_neg())
        }
    }
}
