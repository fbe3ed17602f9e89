//! The polar code against its definition, and its decoder against exhaustive search.
#![cfg(feature = "polar")]

use biokey_core::{Bits, Code};
use biokey_ecc::{Polar, PolarError};
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// The sum of the ratios that speak against a codeword.
fn cost(codeword: &Bits, received: &[f32]) -> f32 {
    codeword.iter().zip(received).filter(|&(bit, &r)| bit != (r < 0.0)).map(|(_, r)| r.abs()).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn encodes_as_defined(m in 7..=11u32, share in 0.0..1.0, seed: u64) {
        let n = 1usize << m;
        let k = 1 + (share * n as f64) as usize;
        let weight = |i: usize| (0..m).map(|j| (i >> j & 1) as f64 * 2f64.powf(f64::from(j) / 4.0)).sum::<f64>();
        let mut inputs: Vec<usize> = (0..n).collect();
        inputs.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        inputs.truncate(k);
        inputs.sort_unstable();
        let message = Bits::random(k, &mut StdRng::seed_from_u64(seed));
        let expected = Bits::from_fn(n, |j| {
            inputs.iter().zip(message.iter()).filter(|&(i, bit)| bit && i & j == j).count() % 2 == 1
        });
        prop_assert_eq!(Polar::new(n, k)?.encode(&message)?, expected);
    }

    #[test]
    fn a_clean_word_decodes_at_any_scale(
        m in 7..=14u32, share in 0.0..1.0, list in 0..=5u32, seed: u64,
        scale in prop::sample::select(vec![1e-30, 1.0, f32::MAX, f32::INFINITY]),
    ) {
        let n = 1usize << m;
        let code = Polar::new(n, 1 + (share * n as f64) as usize)?.with_list_size(1 << list)?;
        let message = Bits::random(code.dimension(), &mut StdRng::seed_from_u64(seed));
        let received: Vec<f32> = code.encode(&message)?.to_signs().iter().map(|s| s * scale).collect();
        prop_assert_eq!(&code.decode(&received)?[0], &message);
    }

    #[test]
    fn candidates_are_distinct_and_ranked_by_likelihood(k in 1..200usize, list in 0..=5usize, seed: u64) {
        let mut rng = StdRng::seed_from_u64(seed);
        let code = Polar::new(256, k)?.with_list_size(1 << list)?;
        let received: Vec<f32> = (0..256).map(|_| rng.random_range(-1.0..1.0)).collect();
        let candidates = code.decode(&received)?;
        // Where k is no more than `list`, these are all the code's messages.
        prop_assert_eq!(candidates.len(), 1 << list.min(k));
        for (i, pair) in candidates.windows(2).enumerate() {
            prop_assert!(!candidates[..=i].contains(&pair[1]));
            let costs = [cost(&code.encode(&pair[0])?, &received), cost(&code.encode(&pair[1])?, &received)];
            prop_assert!(costs[0] <= costs[1] * 1.001);
        }
    }
}

#[test]
fn a_longer_list_corrects_more() {
    let decoded = |list| {
        let code = Polar::new(512, 128).unwrap().with_list_size(list).unwrap();
        let mut rng = StdRng::seed_from_u64(2);
        let mut trial = || {
            let message = Bits::random(128, &mut rng);
            let mut received = code.encode(&message).unwrap().to_signs();
            for ratio in received.iter_mut() {
                *ratio += 1.35 * ((0..12).map(|_| rng.random::<f32>()).sum::<f32>() - 6.0);
            }
            code.decode(&received).unwrap().contains(&message)
        };
        (0..300).filter(|_| trial()).count()
    };
    let [one, eight, thirty_two] = [1, 8, 32].map(decoded);
    assert!(one + 50 < eight && eight < thirty_two, "{one} {eight} {thirty_two}");
}

#[test]
fn not_a_number_is_an_erasure() {
    let code = Polar::new(128, 16).unwrap();
    let message = Bits::from_bytes(&[0xa5, 0x3c], 16).unwrap();
    let mut received = code.encode(&message).unwrap().to_signs();
    received[..40].fill(f32::NAN);
    assert_eq!(code.decode(&received).unwrap()[0], message);
}

#[test]
fn errors_name_the_nearest_parameters() {
    let error = |n, k| Polar::new(n, k).unwrap_err();
    assert_eq!(error(1000, 10), PolarError::Length { nearest: 1024 });
    assert_eq!(error(usize::MAX, 10), PolarError::Length { nearest: 16384 });
    assert_eq!(error(128, 0), PolarError::Dimension { nearest: 1 });
    assert_eq!(error(128, 129), PolarError::Dimension { nearest: 128 });
    let list = Polar::new(128, 1).unwrap().with_list_size(7);
    assert_eq!(list.unwrap_err(), PolarError::ListSize { nearest: 8 });
}
