//! Calibrations of synthetic people.
#![allow(clippy::unwrap_used)]

use std::sync::LazyLock;

use biokey_core::{Basis, ExtractorId, FalseMatchRate, Features, ValueError};
use biokey_fusion::{Calibration, FitError, FormatError};
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

/// Everyone shares an offset. Identity lies mostly in the first axes, and noise in all.
struct Population {
    rng: ChaCha8Rng,
    dimension: usize,
    noise: f32,
}

impl Population {
    fn new(dimension: usize, noise: f32) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(7), dimension, noise }
    }

    fn normal(&mut self) -> f32 {
        (0..6).map(|_| self.rng.random::<f32>() - 0.5).sum::<f32>() * 2f32.sqrt()
    }

    fn people(&mut self, count: usize, captures: usize) -> Vec<Vec<Features>> {
        let person = |_| {
            let axes = 0..self.dimension;
            let axis = |i| 0.5 + self.normal() / (1.0 + i as f32 / 12.0);
            let identity: Vec<f32> = axes.map(axis).collect();
            let capture = |_| {
                let values = identity.iter().map(|value| value + self.noise * self.normal());
                Features::new(values.collect()).unwrap()
            };
            (0..captures).map(capture).collect()
        };
        (0..count).map(person).collect()
    }

    /// The share of a quarter of a million new strangers' attempts that a soft decoder accepts.
    fn false_matches(&mut self, calibration: &Calibration, rate: f64, captures: usize) -> f64 {
        let rate = FalseMatchRate::new(rate).unwrap();
        let point = calibration.thresholds().operating_point(rate, captures).unwrap();
        let [templates, probes] = [captures, 1].map(|captures| {
            let people = self.people(500, captures);
            people.iter().map(|person| template(calibration, person)).collect::<Vec<_>>()
        });
        let pairs = templates.iter().flat_map(|a| probes.iter().map(move |b| a.cosine(b).unwrap()));
        let threshold = point.threshold.get();
        let near = pairs.filter(|cosine| cosine.get() > threshold - 0.1);
        near.filter(|cosine| cosine.get() + 0.015 * self.normal() > threshold).count() as f64 / 25e4
    }
}

fn template(calibration: &Calibration, captures: &[Features]) -> Features {
    let calibrated: Vec<_> = captures.iter().map(|one| calibration.apply(one).unwrap()).collect();
    Features::mean(&calibrated).unwrap()
}

fn id() -> ExtractorId {
    ExtractorId { version: "synthetic-1".into(), model: Some([9; 32]) }
}

fn fit(people: &[Vec<Features>]) -> Result<Calibration, FitError> {
    Calibration::fit(id(), people)
}

#[test]
fn the_rate_holds_for_new_people_and_any_number_of_captures() {
    // So much noise stretches averaged scores more than usual, which takes several captures to see.
    for (noise, captures_each) in [(0.1, 1), (0.5, 4)] {
        let mut population = Population::new(96, noise);
        let calibration = fit(&population.people(400, captures_each)).unwrap();
        for captures in [1, 3, 20] {
            let measured = population.false_matches(&calibration, 1e-3, captures);
            assert!((1e-4..=1e-3).contains(&measured), "{noise}, {captures}: {measured}");
        }
    }
}

#[test]
fn few_people_in_many_dimensions_give_a_safe_extrapolated_rate() {
    let mut population = Population::new(300, 0.1);
    let calibration = fit(&population.people(Calibration::MIN_PEOPLE, 1)).unwrap();
    let basis = |rate| {
        let point = calibration.thresholds().operating_point(FalseMatchRate::new(rate).unwrap(), 1);
        point.unwrap().rate.unwrap().1
    };
    // There are 1,225 pairs.
    assert_eq!((basis(3e-3), basis(2e-3)), (Basis::Measured, Basis::Extrapolated));
    assert!(population.false_matches(&calibration, 1e-4, 3) <= 1e-4);
}

#[test]
fn a_person_still_matches() {
    let mut population = Population::new(96, 0.1);
    let calibration = fit(&population.people(300, 1)).unwrap();
    let threshold = calibration.thresholds().default_point(3).unwrap().threshold;
    for person in population.people(50, 4) {
        let [enrolled, probe] = [&person[..3], &person[3..]].map(|c| template(&calibration, c));
        assert!(enrolled.cosine(&probe).unwrap() > threshold);
    }
}

#[test]
fn unusable_people_are_refused() {
    let mut people = Population::new(16, 0.1).people(49, 2);
    people.push(Vec::new());
    assert_eq!(fit(&people), Err(FitError::TooFewPeople(49)));
    assert_eq!(fit(&[]), Err(FitError::TooFewPeople(0)));
    people[49] = vec![people[3][1].clone()];
    assert_eq!(fit(&people), Err(FitError::SharedCapture(3, 49)));
    people[49] = vec![Features::new(vec![1.0; 17]).unwrap()];
    assert!(matches!(fit(&people), Err(FitError::Length { person: 49, .. })));

    let on_a_line = |i| vec![Features::new(vec![1.0, i as f32 * 1e-4, 0.0]).unwrap()];
    assert_eq!(fit(&(0..100).map(on_a_line).collect::<Vec<_>>()), Err(FitError::Indistinct));
}

static STORED: LazyLock<Vec<u8>> =
    LazyLock::new(|| fit(&Population::new(6, 0.1).people(100, 1)).unwrap().to_bytes());

#[test]
fn the_stored_form_round_trips_and_holds_nobody() {
    let people = Population::new(32, 0.1).people(120, 1);
    let calibration = fit(&people).unwrap();
    let bytes = calibration.to_bytes();
    assert_eq!(Calibration::from_bytes(&bytes).unwrap(), calibration);
    assert_eq!((calibration.extractor(), calibration.people()), (&id(), 120));
    let wrong_length = calibration.apply(&Features::new(vec![1.0; 31]).unwrap());
    assert!(matches!(wrong_length, Err(ValueError::Length(_))));

    // Every stored vector after the mean, against everyone's difference from it.
    let body = &bytes[..bytes.len() - 32];
    let rows = usize::from(bytes[18 + 2 + 11 + 33 + 8 + 2]);
    let values = body[18 + 2 + 11 + 33 + 8 + 3 + 4 + 12 * rows..].as_chunks().0;
    let values: Vec<f32> = values.iter().map(|&value| f32::from_le_bytes(value)).collect();
    let (mean, rest) = values.split_at(32);
    for person in &people {
        let own = person[0].values().iter().zip(mean).map(|(a, b)| a - b).collect();
        let own = Features::new(own).unwrap();
        let stored = rest.chunks(32).filter_map(|vector| Features::new(vector.into()).ok());
        assert!(stored.map(|vector| vector.cosine(&own).unwrap().get()).all(|c| c.abs() < 0.9));
    }
}

#[test]
fn damage_is_named() {
    for length in 0..STORED.len() {
        assert!(Calibration::from_bytes(&STORED[..length]).is_err());
    }
    for bit in 0..8 * STORED.len() {
        let mut bytes = STORED.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let expected = match bit / 8 {
            ..18 => FormatError::NotACalibration,
            18 if bytes[18] > 1 => FormatError::Newer(bytes[18]),
            _ => FormatError::Damaged,
        };
        assert_eq!(Calibration::from_bytes(&bytes), Err(expected));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_has_a_good_checksum_is_refused_or_usable(at in 18..220usize, byte: u8) {
        let mut bytes = STORED[..STORED.len() - 32].to_vec();
        bytes[at] = byte;
        bytes.extend(Sha256::digest(&bytes));
        if let Ok(calibration) = Calibration::from_bytes(&bytes) {
            prop_assert_eq!(calibration.to_bytes(), bytes);
            prop_assert!(calibration.apply(&Features::new(vec![1.0; 6]).unwrap()).is_ok());
            prop_assert!(calibration.thresholds().default_point(3).unwrap().threshold.get() > 0.0);
        }
    }
}
