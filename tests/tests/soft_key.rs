//! The soft key through the facade, on synthetic embeddings and eyes.

use std::sync::Arc;

use biokey::{
    Capture, Code, Cosine, ExtractorId, Features, Key, Mismatch, Modality, PointError, Record,
    TemplateError,
    soft_key::{self, EnrollError, Enroller, Enrolment, ReproduceError, Unlocker},
    vision::synthetic::Eye,
};
use biokey_core::{Bits, LengthError};
use biokey_tests::*;
use proptest::{prelude::*, test_runner::RngSeed};

fn enrol(modality: &Modality, features: &Features, seed: u64) -> Enrolment {
    soft_key::enroll(&[template(modality, features)], &secret(1), &mut rng(seed)).expect("a record")
}

fn named(name: &str, version: &str, model: Option<[u8; 32]>) -> Modality {
    Modality::external(name, ExtractorId { version: version.into(), model })
        .with_threshold(Cosine::clamped(0.5))
}

#[test]
fn the_threshold_is_where_half_of_the_probes_decode() {
    for threshold in [0.14, 0.19, 0.24, 0.3, 0.41, 0.55, 0.6, 0.69, 0.8, 0.92, 0.99] {
        let modality = embeddings(threshold);
        let opened = |cosine: f32| {
            let opens = |&seed: &u64| {
                let record = enrol(&modality, &person(seed), seed).record;
                let probe = reading(&modality, at_cosine(&person(seed), cosine, seed));
                soft_key::reproduce(&record, &[probe], &secret(1)).is_ok()
            };
            (0..200).filter(opens).count()
        };
        let margin = 0.08f32.min(0.9 * (1.0 - threshold));
        let counts = [threshold - margin, threshold, threshold + margin].map(opened);
        assert!(matches!(counts, [0..=1, 70..=130, 199..=200]), "{threshold}: {counts:?}");
    }
}

#[test]
fn every_threshold_in_range_has_a_code_with_128_bits() {
    for step in 140..=994 {
        let code = soft_key::code_for(Cosine::clamped(step as f32 / 1000.0)).unwrap();
        assert!(code.dimension() >= 128);
    }
    for outside in [-0.5, 0.1, 1.0] {
        assert!(soft_key::code_for(Cosine::clamped(outside)).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_record_never_gives_another_key(place: prop::sample::Index, bit in 0..9u8) {
        let modality = embeddings(0.6);
        let enrolled = enrol(&modality, &person(1), 1);
        let mut bytes = enrolled.record.as_bytes().to_vec();
        match bit {
            8 => bytes.truncate(place.index(bytes.len())),
            _ => *place.get_mut(&mut bytes) ^= 1 << bit,
        }
        let key = Record::from_bytes(&bytes).ok().and_then(|record| {
            soft_key::reproduce(&record, &[reading(&modality, person(1))], &secret(1)).ok()
        });
        prop_assert!(key.is_none_or(|key| key == enrolled.key));
    }

    #[test]
    fn two_enrolments_differ_in_half_of_their_helper_bits(seed in 0..u64::MAX) {
        let [a, b] = [seed, seed + 1].map(|salt| enrol(&embeddings(0.6), &person(seed), salt));
        let [first, second] = [&a, &b].map(|each| each.record.commitments()[0].helper());
        let share = first.distance(second)? as f64 / first.len() as f64;
        prop_assert!((share - 0.5).abs() < 0.05, "{share}");
        prop_assert_ne!(a.key, b.key);
    }
}

#[test]
fn a_record_of_4096_bits_fits_in_a_kibibyte() {
    let modality = named("embedding", &"v".repeat(40), Some([1; 32]));
    let record = enrol(&modality, &person(1), 1).record;
    assert_eq!(record.commitments()[0].helper().len(), 4096);
    // With room for a passphrase's cost, a rate and a calibration's digest.
    assert!(record.as_bytes().len() + 8 + 8 + 44 <= 1024, "{}", record.as_bytes().len());
}

#[test]
fn an_eye_opens_its_record_and_no_other() {
    let iris = Modality::iris();
    let captures = [1, 2, 3].map(|shot| Capture::from(Eye::new(7).capture(shot)));
    let enrolled =
        soft_key::enroll(&[iris.template(&captures).unwrap()], &secret(1), &mut rng(1)).unwrap();
    let open = |eye, factor| {
        let probe = reading(&iris, Eye::new(eye).capture(9));
        soft_key::reproduce(&enrolled.record, &[probe], &secret(factor))
    };
    assert_eq!(open(7, 1), Ok(enrolled.key.clone()));
    assert_eq!(open(8, 1), Err(ReproduceError::NotRecognised));
    assert_eq!(open(7, 2), Err(ReproduceError::NotRecognised));
}

#[test]
fn captures_of_two_people_are_not_enrolled_together() {
    let refusal = |people: &[u64]| {
        let capture = |(&who, shot)| at_cosine(&person(who), 0.9, shot).into();
        let captures: Vec<Capture> = people.iter().zip(0..).map(capture).collect();
        embeddings(0.6).template(&captures).err()
    };
    assert!(refusal(&[1, 1, 1]).is_none());
    assert!(matches!(refusal(&[2, 1, 1]), Some(TemplateError::Disagrees(0))));
    assert!(matches!(refusal(&[1, 2]), Some(TemplateError::Disagrees(_))));
    assert!(matches!(refusal(&[1, 1, 2, 2]), Some(TemplateError::Disagrees(_))));
    assert!(matches!(refusal(&[]), Some(TemplateError::Count(0))));
}

#[test]
fn no_threshold_is_guessed_for_an_unknown_engine() {
    let refusal = Modality::embedding().template(&[person(1).into()]).unwrap_err();
    assert!(matches!(refusal, TemplateError::Point(PointError::Unknown)));
}

#[test]
fn what_differs_from_enrolment_is_named() {
    let record = enrol(&named("voice", "v1", Some([1; 32])), &person(1), 1).record;
    let complaint = |modality: Modality, features| {
        soft_key::reproduce(&record, &[reading(&modality, features)], &secret(1))
            .unwrap_err()
            .to_string()
    };
    let short = Features::new(vec![1.0; 64]).unwrap();
    for (text, expected) in [
        (complaint(named("gait", "v1", Some([1; 32])), person(1)), "voice captures"),
        (complaint(named("voice", "v2", Some([1; 32])), person(1)), "features v1, not v2"),
        (complaint(named("voice", "v1", Some([2; 32])), person(1)), "model that it was made with"),
        (complaint(named("voice", "v1", None), person(1)), "none was given"),
        (complaint(named("voice", "v1", Some([1; 32])), short), "128 features, not 64"),
    ] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn each_modality_must_match_on_its_own() {
    let (voice, gait) = (named("voice", "v1", None), named("gait", "v1", None));
    let templates = [template(&voice, &person(1)), template(&gait, &person(2))];
    let enrolled = soft_key::enroll(&templates, &secret(1), &mut rng(1)).unwrap();
    let unlocker = Unlocker::new(&enrolled.record, &secret(1)).unwrap();
    let open = |a, b| unlocker.reproduce(&[reading(&gait, person(b)), reading(&voice, person(a))]);
    assert_eq!(open(1, 2), Ok(enrolled.key));
    assert_eq!(open(1, 3), Err(ReproduceError::NotRecognised));
    assert_eq!(open(3, 2), Err(ReproduceError::NotRecognised));
    let alone = unlocker.reproduce(&[reading(&voice, person(1))]);
    assert!(matches!(alone, Err(ReproduceError::Mismatch(Mismatch::Modality { .. }))));
}

/// Sends each of this many bits 15 times.
struct Repetition(usize);

impl Code for Repetition {
    fn id(&self) -> String {
        format!("repetition-{}", self.0)
    }

    fn length(&self) -> usize {
        15 * self.0
    }

    fn dimension(&self) -> usize {
        self.0
    }

    fn encode(&self, message: &Bits) -> Result<Bits, LengthError> {
        Ok(Bits::from_fn(self.length(), |i| message.get(i / 15) == Some(true)))
    }

    fn decode(&self, received: &[f32]) -> Result<Vec<Bits>, LengthError> {
        let sums: Vec<f32> = received.chunks(15).map(|copies| copies.iter().sum()).collect();
        Ok(vec![Bits::from_signs(&sums)])
    }
}

#[test]
fn a_code_of_ones_own_plugs_in() {
    let (modality, rng) = (embeddings(0.6), &mut rng(1));
    let (key, template) = (Key::random(rng), template(&modality, &person(1)));
    let mut enroller = Enroller::new(&secret(1), rng).unwrap();
    let too_short = enroller.add_with_code(&template, &Repetition(64), rng);
    assert!(matches!(too_short, Err(EnrollError::ShortMessage(64))));
    enroller.add_with_code(&template, &Repetition(128), rng).unwrap();
    let record = enroller.seal(&key, None, rng).unwrap();

    let unknown = Mismatch::Code("repetition-128".into());
    assert_eq!(Unlocker::new(&record, &secret(1)).unwrap_err(), unknown.into());
    let unlocker = Unlocker::with_codes(&record, &secret(1), &[Arc::new(Repetition(128))]).unwrap();
    assert_eq!(unlocker.reproduce(&[reading(&modality, at_cosine(&person(1), 0.9, 1))]), Ok(key));
}

#[test]
fn schemes_can_be_shared_between_threads() {
    let modality = embeddings(0.6);
    let enrolled = enrol(&modality, &person(1), 1);
    let unlocker = Unlocker::new(&enrolled.record, &secret(1)).unwrap();
    let attempt = || unlocker.reproduce(&[reading(&modality, person(1))]);
    assert_eq!(std::thread::scope(|scope| scope.spawn(attempt).join().unwrap()), Ok(enrolled.key));
}
