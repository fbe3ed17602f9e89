//! The client's secret mask and permutation.

use biokey_core::Bits;
use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use crypto_bigint::{CtLt, CtSelect};
use zeroize::Zeroizing;

use super::{MAX_ALTERNATIVES, keys::Key};

/// The low bits of a word, which hold one position of every alternative.
const PAYLOAD: u64 = (1 << MAX_ALTERNATIVES) - 1;

/// Each template's bits, masked and permuted alike, as slot values. The templates have one length.
///
/// A shuffle would index memory by secrets. So each position gets a pseudo-random rank, and a
/// sorting network, whose steps are fixed, puts them in order.
pub(super) fn apply(key: &Key, templates: &[Bits]) -> Vec<Zeroizing<Vec<u64>>> {
    let len = templates.first().map_or(0, Bits::len);
    let mut stream = Zeroizing::new(vec![0; 8 * len]);
    ChaCha20::new((&*key.0).into(), &Default::default()).apply_keystream(&mut stream);

    // Ranks leave the top bit clear, so the padding sorts last.
    let mut words = Zeroizing::new(vec![u64::MAX; len.next_power_of_two()]);
    for (word, random) in words.iter_mut().zip(stream.as_chunks().0) {
        let random = u64::from_le_bytes(*random);
        *word = (random >> 1 & !PAYLOAD) | ((random & 1) * PAYLOAD);
    }
    for (lane, template) in templates.iter().enumerate() {
        words.iter_mut().zip(template.iter()).for_each(|(w, bit)| *w ^= u64::from(bit) << lane);
    }
    sort_by_rank(&mut words);
    let lane = |lane| Zeroizing::new(words[..len].iter().map(|word| word >> lane & 1).collect());
    (0..templates.len()).map(lane).collect()
}

/// Batcher's bitonic sort. It ignores the payload, so that ties fall alike for every template.
fn sort_by_rank(words: &mut [u64]) {
    for level in 1..=words.len().trailing_zeros() {
        for stride in (0..level).rev().map(|bit| 1 << bit) {
            for i in (0..words.len()).filter(|i| i & stride == 0) {
                let (low, high) =
                    if i >> level & 1 == 0 { (i, i | stride) } else { (i | stride, i) };
                let (a, b) = (words[low], words[high]);
                let swap = (b | PAYLOAD).ct_lt(&(a | PAYLOAD));
                (words[low], words[high]) = (a.ct_select(&b, swap), b.ct_select(&a, swap));
            }
        }
    }
}
