//! Helper bits must not tell whether two records are one person's. The embeddings are synthetic.
#![cfg(test)]

use biokey::{
    Cosine, Factor, Features, Modality,
    evaluate::{Direction, Scores, Unlinkability},
    soft_key,
};
use biokey_core::Bits;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

/// D_sys of the distance between `bits` of two enrolments, on this many pairs of each kind.
fn linkability(pairs: usize, bits: impl Fn(Features, &mut ChaCha20Rng) -> Bits) -> Unlinkability {
    let rng = &mut ChaCha20Rng::seed_from_u64(1);
    let person = |rng: &mut ChaCha20Rng| {
        Features::new((0..128).map(|_| rng.random_range(-1.0..1.0)).collect()).unwrap()
    };
    let (mut mated, mut others) = (Vec::new(), Vec::new());
    for _ in 0..pairs {
        // The very same capture twice is the easiest case for whoever wants to link records.
        let (one, another) = (person(rng), person(rng));
        let first = bits(one.clone(), rng);
        mated.push(first.distance(&bits(one, rng)).unwrap() as f64);
        others.push(first.distance(&bits(another, rng)).unwrap() as f64);
    }
    Scores::new(Direction::Distance, mated, others).unwrap().unlinkability().unwrap()
}

/// All records share one second factor, so that only the salt sets them apart.
fn helper_bits() -> impl Fn(Features, &mut ChaCha20Rng) -> Bits {
    let factor =
        Factor::secret(&std::array::from_fn::<u8, 32, _>(|i| (i * i * 37 + i) as u8)).unwrap();
    let modality = Modality::embedding().with_threshold(Cosine::new(0.6).unwrap());
    move |features, rng| {
        let template = modality.template(&[features.into()]).unwrap();
        let record = soft_key::enroll(&[template], &factor, rng).unwrap().record;
        record.commitments()[0].helper().clone()
    }
}

#[test]
#[ignore = "enrols 300,000 records"]
fn helper_bits_are_unlinkable_on_100_000_pairs() {
    let found = linkability(100_000, helper_bits());
    println!("{found:?}");
    assert!(found.d_sys <= 0.02, "{found:?}");
}

#[test]
fn helper_bits_link_no_better_than_noise() {
    let found = linkability(1500, helper_bits());
    assert!(found.d_sys <= 2.5 * found.noise_floor, "{found:?}");
}

#[test]
fn unprotected_signs_are_found_linkable() {
    let found = linkability(1500, |features, _| Bits::from_signs(features.values()));
    assert!(found.d_sys > 0.99, "{found:?}");
}
