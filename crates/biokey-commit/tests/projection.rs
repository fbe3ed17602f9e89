//! The projection keeps angles, whatever the vectors look like.

use biokey_commit::{Projection, Seed};
use biokey_core::{Bits, Features};
use proptest::{prelude::*, test_runner::RngSeed};

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    /// Vectors with two values that are not zero are the hardest to spread.
    #[test]
    fn signs_differ_by_the_angle(dimension in 2..9000usize, angle in 0.0..3.0f32, seed: [u8; 32]) {
        let signs = |seed, angle: f32| {
            let mut values = vec![0.0; dimension];
            (values[0], values[dimension - 1]) = angle.sin_cos();
            let projection = Projection::new(&Seed::from_bytes(seed), dimension, 4096);
            Bits::from_signs(&projection.apply(&Features::new(values).unwrap()).unwrap())
        };
        let share = |other: Bits| signs(seed, 0.0).distance(&other).unwrap() as f32 / 4096.0;
        prop_assert!((share(signs(seed, angle)) - angle / std::f32::consts::PI).abs() < 0.035);
        prop_assert!((share(signs(seed.map(|byte| !byte), 0.0)) - 0.5).abs() < 0.035);
    }
}
