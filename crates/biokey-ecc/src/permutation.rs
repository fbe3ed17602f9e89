//! Secret permutations of bits, as the swaps that a bitonic sorting network made (Batcher 1968).
//! Which places are compared depends on the length alone.

use alloc::{boxed::Box, vec};

use zeroize::Zeroizing;

use crate::{constant_time::mask, sliced::Plane};

/// A permutation of the lanes of a vector of planes.
pub(crate) struct Permutation<P: Plane> {
    /// For each layer, the lower lane of each pair that swaps.
    swaps: Zeroizing<Box<[P]>>,
    layers: Box<[usize]>,
}

impl<P: Plane> Permutation<P> {
    /// The permutation that sorts `keys`, whose number is a power of two and fills whole planes.
    pub(crate) fn sorting(keys: &mut [u64]) -> Self {
        let count = keys.len();
        let layers: Box<[usize]> = layers(count).map(|(_, stride)| stride).collect();
        let planes = vec![P::default(); layers.len() * count / P::LANES];
        let mut swaps = Zeroizing::new(planes.into_boxed_slice());
        sort(keys, |layer, i, swapped| {
            let plane = &mut swaps[(layer * count + i) / P::LANES];
            plane.words_mut()[i % P::LANES / 64] |= swapped & 1 << (i % 64);
        });
        Self { swaps, layers }
    }

    /// Moves each lane to where its key went.
    #[inline(always)]
    pub(crate) fn apply(&self, bits: &mut [P]) {
        for (layer, &stride) in self.layers.iter().enumerate() {
            swap(bits, &self.swaps[layer * bits.len()..], stride);
        }
    }

    /// Moves each lane back.
    #[inline(always)]
    pub(crate) fn undo(&self, bits: &mut [P]) {
        for (layer, &stride) in self.layers.iter().enumerate().rev() {
            swap(bits, &self.swaps[layer * bits.len()..], stride);
        }
    }
}

#[inline(always)]
fn swap<P: Plane>(bits: &mut [P], swaps: &[P], stride: usize) {
    if stride < P::LANES {
        for (plane, &swaps) in bits.iter_mut().zip(swaps) {
            let change = (*plane ^ down_in_group(*plane, stride)) & swaps;
            *plane = *plane ^ change ^ up_in_group(change, stride);
        }
    } else {
        let stride = stride / P::LANES;
        for pair in 0..bits.len() / 2 {
            let i = lower(pair, stride);
            let change = (bits[i] ^ bits[i + stride]) & swaps[i];
            bits[i] = bits[i] ^ change;
            bits[i + stride] = bits[i + stride] ^ change;
        }
    }
}

/// The lower index of pair number `pair`, among the pairs of indices that differ in bit `stride`.
#[inline(always)]
pub(crate) fn lower(pair: usize, stride: usize) -> usize {
    pair + (pair & stride.wrapping_neg())
}

/// Moves the upper half of each group of 2·`stride` lanes to its lower half. The rest is junk.
#[inline(always)]
pub(crate) fn down_in_group<P: Plane>(plane: P, stride: usize) -> P {
    if stride < 64 { plane.shr(stride) } else { plane.down(P::default(), stride) }
}

/// Moves the lower half of each group of 2·`stride` lanes to its upper half. The rest is junk,
/// or zero if the upper halves were.
#[inline(always)]
pub(crate) fn up_in_group<P: Plane>(plane: P, stride: usize) -> P {
    if stride < 64 { plane.shl(stride) } else { plane.up(P::default(), stride) }
}

/// Sorts a power of two of keys in constant time. `record` is given the layer, the lower place
/// and a mask that says whether the pair swapped.
pub(crate) fn sort(keys: &mut [u64], mut record: impl FnMut(usize, usize, u64)) {
    for (layer, (run, stride)) in layers(keys.len()).enumerate() {
        for pair in 0..keys.len() / 2 {
            let i = lower(pair, stride);
            let (small, large) = if i & run == 0 { (i, i + stride) } else { (i + stride, i) };
            let swapped = mask(keys[small] > keys[large]);
            let change = (keys[small] ^ keys[large]) & swapped;
            keys[small] ^= change;
            keys[large] ^= change;
            record(layer, i, swapped);
        }
    }
}

/// For each layer, the length of the runs being merged and the distance between compared keys.
fn layers(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..=count.ilog2()).flat_map(|run| (0..run).rev().map(move |stride| (1 << run, 1 << stride)))
}

/// Adds the packed `bytes` to the first lanes of `planes`.
#[inline(always)]
pub(crate) fn load<P: Plane>(planes: &mut [P], bytes: &[u8]) {
    for (plane, bytes) in planes.iter_mut().zip(bytes.chunks(P::LANES / 8)) {
        let (whole, rest) = bytes.as_chunks();
        let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let words = whole.iter().map(|&bytes| u64::from_le_bytes(bytes)).chain([last]);
        plane.words_mut().iter_mut().zip(words).for_each(|(word, new)| *word ^= new);
    }
}

/// Fills `bytes` from the first lanes of `planes`.
#[inline(always)]
pub(crate) fn store<P: Plane>(planes: &[P], bytes: &mut [u8]) {
    let word = |i: usize| planes[64 * i / P::LANES].words()[i % (P::LANES / 64)].to_le_bytes();
    let (whole, rest) = bytes.as_chunks_mut();
    whole.iter_mut().enumerate().for_each(|(i, bytes)| *bytes = word(i));
    rest.iter_mut().enumerate().for_each(|(i, byte)| *byte = word(whole.len())[i]);
}
