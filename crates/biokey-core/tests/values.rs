//! Bits against a vector of booleans, and the invariants of features.

use biokey_core::{Bits, Cosine, FalseMatchRate, Features, Probe, ValueError};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn bits_behave_as_booleans(pairs in vec(any::<(bool, bool)>(), 0..100)) {
        let a = Bits::from_fn(pairs.len(), |i| pairs[i].0);
        let b = Bits::from_fn(pairs.len(), |i| pairs[i].1);
        prop_assert!(a.iter().eq(pairs.iter().map(|pair| pair.0)));
        prop_assert_eq!(a.distance(&b)?, pairs.iter().filter(|pair| pair.0 != pair.1).count());
        prop_assert_eq!(&Bits::from_bytes(a.as_bytes(), a.len())?, &a);
        prop_assert_eq!(Bits::fill_with(a.len(), |bytes| bytes.fill(0xff)).weight(), a.len());

        let mut signs = a.to_signs();
        b.flip_signs(&mut signs)?;
        prop_assert_eq!(Bits::from_signs(&signs), a.xor(&b)?);
        prop_assert!(a.xor(&Bits::zeros(a.len() + 1)).is_err());
    }

    #[test]
    fn features_have_unit_length_at_any_scale(values in vec(0.1..1.0f32, 1..100), exponent in -40..38) {
        let scale = 10f64.powi(exponent) as f32;
        let scaled = Features::new(values.iter().map(|value| value * scale).collect())?;
        prop_assert!((scaled.values().iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 1e-4);
        prop_assert!(scaled.cosine(&Features::new(values)?)?.get() > 0.9999);
    }
}

#[test]
fn invalid_values_cannot_be_made() {
    assert_eq!(Features::new(vec![0.0; 3]), Err(ValueError::Zero));
    assert_eq!(Features::new(vec![1.0, f32::NAN]), Err(ValueError::NotFinite));
    assert_eq!(Features::mean([]), Err(ValueError::Zero));
    let [short, long] = [2, 3].map(|len| Features::new(vec![1.0; len]).unwrap());
    assert!(Probe::new(vec![short, long]).is_err() && Probe::new(vec![]).is_err());
    assert!(Cosine::new(f32::NAN).is_err() && Cosine::new(1.5).is_err());
    assert!([0.0, 1.0, f64::NAN].iter().all(|&rate| FalseMatchRate::new(rate).is_err()));
}
