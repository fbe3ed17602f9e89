//! Min-sum list decoding (Balatsoukas-Stimming et al. 2015), with one path in each vector lane.
//!
//! No path is ever copied. A node reports from which lane each surviving path came, and its parent
//! shuffles its own ratios and bits when it next reads them.
//!
//! Everything is inlined, so that it is compiled with the caller's instruction set.

use alloc::{vec, vec::Vec};

use biokey_core::Bits;
use zeroize::Zeroizing;

use super::{
    Polar,
    construction::{Kind, Step},
    lanes::{Lanes, bits_of_lane},
    transform,
};

const SIGN: u32 = 1 << 31;
/// Ratios are cut here, so that a sum of all of them stays finite.
const LARGEST_RATIO: f32 = 1e30;
/// The cost of a lane that holds no path yet.
const UNUSED: u32 = f32::INFINITY.to_bits();

#[inline(always)]
pub(super) fn decode<V: Lanes>(code: &Polar, received: &[f32]) -> Vec<Bits> {
    let finite = |r: &f32| if r.is_nan() { 0.0 } else { r.clamp(-LARGEST_RATIO, LARGEST_RATIO) };
    let channel: Zeroizing<Vec<u32>> =
        Zeroizing::new(received.iter().map(|ratio| finite(ratio).to_bits()).collect());
    // A node of s bits has its ratios at s..2s. The root's are the channel's, the same in all lanes.
    let mut ratios = Zeroizing::new(vec![V::splat(0); code.length]);
    let mut words = Zeroizing::new(vec![V::splat(0); code.length / 32]);
    let mut costs = V::from_fn(|lane| if lane == 0 { 0 } else { UNUSED });
    // Where each path was when the last finished node began, and the same for each left child.
    let mut origin = V::from_fn(|lane| lane);
    let mut left_origins = [origin; 16];

    for &Step { kind, level, start } in &code.schedule {
        let (size, start) = (1usize << level, usize::from(start));
        let (below, own) = ratios.split_at_mut(size);
        let child = &mut below[size / 2..];
        match kind {
            Kind::Left if own.is_empty() => left(&channel, V::splat, child),
            Kind::Left => left(own, |ratio| ratio, child),
            Kind::Right => {
                left_origins[usize::from(level)] = origin;
                if own.is_empty() {
                    right(&channel, V::splat, &words, start, child);
                } else {
                    right(
                        own,
                        #[inline(always)]
                        |r: V| r.permute(origin),
                        &words,
                        start,
                        child,
                    );
                }
            }
            Kind::Join => {
                join(&mut words, start, size / 2, origin);
                origin = left_origins[usize::from(level)].permute(origin);
            }
            Kind::Frozen => {
                costs = costs.add(penalty(&own[..size], 0));
                origin = V::from_fn(|lane| lane);
            }
            Kind::Repetition => {
                let own = &own[..size];
                let ones;
                (costs, origin, ones) =
                    fork(costs.add(penalty(own, 0)), costs.add(penalty(own, SIGN)));
                repeat(&mut words, start, size, origin, ones);
            }
        }
    }
    messages(code, &mut words, costs)
}

/// The ratio of a ⊕ b: the product of the signs and the lesser magnitude.
#[inline(always)]
fn left<T: Copy, V: Lanes>(parent: &[T], read: impl Fn(T) -> V, child: &mut [V]) {
    let (first, second) = parent.split_at(child.len());
    let (sign, magnitude) = (V::splat(SIGN), V::splat(!SIGN));
    for ((ratio, &a), &b) in child.iter_mut().zip(first).zip(second) {
        let (a, b) = (read(a), read(b));
        *ratio = a.and(magnitude).min(b.and(magnitude)).xor(a.xor(b).and(sign));
    }
}

/// The ratio of b, once a ⊕ b is decided: b's own plus or minus a's.
#[inline(always)]
fn right<T: Copy, V: Lanes>(
    parent: &[T],
    read: impl Fn(T) -> V,
    words: &[V],
    start: usize,
    child: &mut [V],
) {
    let (first, second) = parent.split_at(child.len());
    let chunks = child.chunks_mut(32).zip(first.chunks(32)).zip(second.chunks(32));
    for (((child, first), second), word) in chunks.zip(&words[start / 32..]) {
        let mut decided = word.shr(start as u32 % 32);
        for ((ratio, &a), &b) in child.iter_mut().zip(first).zip(second) {
            *ratio = read(a).xor(decided.shl(31)).add(read(b));
            decided = decided.shr(1);
        }
    }
}

#[inline(always)]
fn join<V: Lanes>(words: &mut [V], start: usize, half: usize, origin: V) {
    if half < 32 {
        let word = &mut words[start / 32];
        *word = word.xor(word.shr(half as u32).and(V::splat(run_of_ones(start, half))));
    } else {
        let (first, second) = words[start / 32..].split_at_mut(half / 32);
        for (a, b) in first.iter_mut().zip(second) {
            *a = a.permute(origin).xor(*b);
        }
    }
}

/// Writes a repetition node's bits. The word that it shares with earlier nodes is shuffled at
/// once, so that `join` has nothing to shuffle within a word.
#[inline(always)]
fn repeat<V: Lanes>(words: &mut [V], start: usize, size: usize, origin: V, ones: V) {
    if size < 32 {
        let word = &mut words[start / 32];
        *word = word.permute(origin).xor(ones.and(V::splat(run_of_ones(start, size))));
    } else {
        words[start / 32..][..size / 32].fill(ones);
    }
}

#[inline(always)]
fn run_of_ones(start: usize, len: usize) -> u32 {
    ((1 << len) - 1) << (start % 32)
}

/// What it costs to call every bit zero (`sign` 0) or one: the ratios that speak against it.
#[inline(always)]
fn penalty<V: Lanes>(ratios: &[V], sign: u32) -> V {
    let mut sum = V::splat(0);
    for ratio in ratios {
        sum = sum.add(ratio.xor(V::splat(sign)).max(V::splat(SIGN)).xor(V::splat(SIGN)));
    }
    sum
}

/// Keeps the cheaper half of all paths' two continuations. Returns their costs, the lanes that
/// they came from, and all ones in each lane that chose a one.
#[inline(always)]
fn fork<V: Lanes>(if_zero: V, if_one: V) -> (V, V, V) {
    // A cost's lowest bits give way to the choice and the lane, so that they are sorted with it.
    let cost = V::splat(!(2 * V::COUNT - 1));
    let zero = if_zero.and(cost).xor(V::from_fn(|lane| lane));
    let one = if_one.and(cost).xor(V::from_fn(|lane| V::COUNT + lane));
    let (mut kept, spare) = (zero.min(one), zero.max(one));

    let mut worst = kept;
    for bit in 0..V::COUNT.ilog2() {
        worst = worst.max(worst.permute(V::from_fn(|lane| lane ^ (1 << bit))));
    }
    if !spare.max(worst).equals(spare) {
        kept = sort(kept).min(sort(spare).permute(V::from_fn(|lane| V::COUNT - 1 - lane)));
    }
    (kept.and(cost), kept, kept.shl(31 - V::COUNT.ilog2()).spread_sign())
}

/// Batcher's bitonic network, ascending.
#[inline(always)]
fn sort<V: Lanes>(mut values: V) -> V {
    for merge in 0..V::COUNT.ilog2() {
        for bit in (0..merge + 1).rev() {
            let partner = values.permute(V::from_fn(|lane| lane ^ (1 << bit)));
            let (low, high) = (values.min(partner), values.max(partner));
            let takes_high = V::from_fn(|l| ((l >> bit ^ l >> (merge + 1)) & 1).wrapping_neg());
            values = low.xor(low.xor(high).and(takes_high));
        }
    }
    values
}

/// The messages of the decoded codewords, cheapest first.
#[inline(always)]
fn messages<V: Lanes>(code: &Polar, words: &mut [V], costs: V) -> Vec<Bits> {
    transform(words);
    let dimension = code.information.len();
    let mut packed = Zeroizing::new(vec![V::splat(0); dimension.div_ceil(32)]);
    for (word, inputs) in packed.iter_mut().zip(code.information.chunks(32)) {
        for &input in inputs.iter().rev() {
            let bit = words[usize::from(input / 32)].shr(u32::from(input % 32)).and(V::splat(1));
            *word = word.shl(1).xor(bit);
        }
    }
    let mut lanes: Vec<u32> = (0..V::COUNT).filter(|&lane| costs.lane(lane) < UNUSED).collect();
    lanes.sort_by_key(|&lane| costs.lane(lane));
    lanes.into_iter().map(|lane| bits_of_lane(&packed, lane, dimension)).collect()
}
