//! The field, the BCH and Goppa codes, and the suite that every `Code` passes.
#![allow(clippy::unwrap_used)]

mod bch;
mod bytes;
mod conformance;
mod field;
mod goppa;

use biokey_ecc::{Bits, Code, CodingError};
use proptest::test_runner::{Config, RngSeed};
use rand::{SeedableRng, rngs::StdRng, seq::index};

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

/// `length` bits with `weight` ones at random places.
fn noise(length: usize, weight: usize, rng: &mut StdRng) -> Bits {
    Bits::fill_with(length, |bytes| {
        index::sample(rng, length, weight).iter().for_each(|i| bytes[i / 8] |= 1 << (i % 8));
    })
}

fn from_integer(value: usize, length: usize) -> Bits {
    Bits::from_fn(length, |i| value >> i & 1 == 1)
}

fn from_text(text: &str) -> Bits {
    Bits::from_fn(text.len(), |i| text.as_bytes()[i] == b'1')
}

/// Decodes every word of a short code, and compares with the spheres around its codewords.
fn check_every_word(
    code: &dyn Code,
    t: usize,
    correct: impl Fn(&Bits) -> Result<Bits, CodingError>,
) {
    let (n, k) = (code.length(), code.dimension());
    let patterns: Vec<usize> = (0..1usize << n).filter(|e| e.count_ones() as usize <= t).collect();
    let mut nearest = vec![None; 1 << n];
    for message in 0..1 << k {
        let codeword = code.encode(&from_integer(message, k)).unwrap();
        let centre =
            codeword.iter().enumerate().map(|(i, bit)| usize::from(bit) << i).sum::<usize>();
        for pattern in &patterns {
            assert_eq!(nearest[centre ^ pattern].replace(centre), None, "spheres overlap");
        }
    }
    for (word, centre) in nearest.into_iter().enumerate() {
        let expected = centre.map(|c| from_integer(c, n)).ok_or(CodingError::TooManyErrors);
        assert_eq!(correct(&from_integer(word, n)), expected, "{}: {word:b}", code.id());
    }
}
