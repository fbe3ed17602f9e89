//! Looking up thresholds and rates.
#![allow(clippy::unwrap_used)]

use biokey_core::{Basis, Cosine, FalseMatchRate};
use biokey_fusion::{ThresholdError, Thresholds};
use proptest::{prelude::*, test_runner::RngSeed};

fn rate(fraction: f64) -> FalseMatchRate {
    FalseMatchRate::new(fraction).unwrap()
}

fn table(rows: &[(f64, f32)]) -> Result<Thresholds, ThresholdError> {
    Thresholds::new(rows.iter().map(|&(r, c)| (rate(r), Cosine::clamped(c), Basis::Measured)), 3)
}

fn usual() -> Thresholds {
    table(&[(1e-4, 0.7), (1e-2, 0.5), (1e-3, 0.6)]).unwrap()
}

#[test]
fn a_row_is_raised_only_by_the_soft_edge() {
    let point = usual().default_point(3).unwrap();
    assert!((point.threshold.get() - 0.70295).abs() < 1e-4);
    assert_eq!(point.rate, Some((rate(1e-4), Basis::Measured)));
    assert_eq!(usual().rate_at(point.threshold, 3), point.rate);
}

#[test]
fn the_ends_of_the_table_are_labelled() {
    let point = |fraction| usual().operating_point(rate(fraction), 3);
    assert_eq!(point(0.5), point(1e-2));
    assert_eq!(point(9e-5).unwrap().rate, Some((rate(9e-5), Basis::Extrapolated)));
    assert_eq!(point(1e-10), Err(ThresholdError::RateTooLow { lowest: 1e-9 }));
    assert_eq!(usual().rate_at(Cosine::clamped(0.4), 3), None);
    assert_eq!(usual().rate_at(Cosine::clamped(1.0), 3), Some((rate(1e-9), Basis::Extrapolated)));

    let one_row = table(&[(1e-3, 0.6)]).unwrap();
    assert_eq!(one_row.default_point(3), Err(ThresholdError::RateTooLow { lowest: 1e-3 }));
    assert!(one_row.operating_point(rate(1e-3), 3).is_ok());
}

#[test]
fn an_unmeasured_threshold_has_no_rate() {
    let threshold = Cosine::clamped(0.6);
    let thresholds = Thresholds::unmeasured(threshold);
    let point = thresholds.default_point(3).unwrap();
    assert_eq!((point.threshold, point.rate), (threshold, None));
    assert_eq!(thresholds.operating_point(rate(1e-4), 3), Err(ThresholdError::NotMeasured));
    assert_eq!(thresholds.rate_at(threshold, 3), None);
}

#[test]
fn contradictions_are_refused() {
    for rows in [&[][..], &[(1e-2, 0.6), (1e-3, 0.5)], &[(1e-2, 0.5), (1e-2, 0.6)], &[(1e-2, 1.0)]]
    {
        assert_eq!(table(rows), Err(ThresholdError::Table));
    }
    assert_eq!(usual().default_point(0), Err(ThresholdError::NoCaptures));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn thresholds_rise_and_invert(exponent in -8.5..-2.0f64, captures in 1..50usize) {
        let asked = 10f64.powf(exponent);
        let at = |fraction, n| usual().operating_point(rate(fraction), n).unwrap().threshold;
        prop_assert!(at(asked / 2.0, captures) > at(asked, captures));
        prop_assert!(at(asked, captures + 1) > at(asked, captures));
        let (found, _) = usual().rate_at(at(asked, captures), captures).unwrap();
        prop_assert!((found.get() / asked - 1.0).abs() < 1e-3);
    }
}
