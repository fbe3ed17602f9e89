//! Training, validation and the model file, on synthetic features.
#![expect(clippy::unwrap_used)]

use biokey_liveness::*;
use rand::{RngExt, SeedableRng, rngs::StdRng};

type Set = Vec<(Vec<f32>, bool)>;

/// Uniform noise in 16 features. Live captures lie `gap` higher in the first four.
fn synthetic(live: usize, fake: usize, gap: f32, seed: u64) -> Set {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut example = |live: bool| {
        let shift = |j| if live && j < 4 { gap } else { 0.0 };
        ((0..16).map(|j| rng.random_range(-1.0..1.0) + shift(j)).collect(), live)
    };
    (0..live + fake).map(|i| example(i < live)).collect()
}

fn examples(set: &Set) -> Vec<Example<'_>> {
    set.iter().map(|(features, live)| Example { features, live: *live }).collect()
}

fn fit(set: &Set) -> Classifier {
    Classifier::fit(&examples(set)).unwrap()
}

fn test(classifier: &Classifier, set: &Set) -> Rates {
    set.iter().map(|(features, live)| (*live, classifier.is_live(features).unwrap())).collect()
}

fn validate(set: &Set) -> Validation {
    Validation::run(&examples(set), &Vec::from_iter((0..set.len()).map(|i| i % 5))).unwrap()
}

#[test]
fn two_points_get_the_widest_margin() {
    let classifier = fit(&vec![(vec![7.0, 5.0], true), (vec![3.0, 5.0], false)]);
    assert!((classifier.weights()[0] - 0.5).abs() < 1e-3 && (classifier.bias() + 2.5).abs() < 1e-2);
    assert_eq!(classifier.weights()[1], 0.0);
}

#[test]
fn large_and_lopsided_sets_come_near_the_best_linear_rule() {
    // The best hyperplane errs on 4.2% of each class.
    let unseen = synthetic(4000, 4000, 1.0, 1);
    for (live, fake) in [(5000, 5000), (100, 3000), (3000, 100)] {
        let rates = test(&fit(&synthetic(live, fake, 1.0, 2)), &unseen);
        assert!(rates.apcer().unwrap().max(rates.bpcer().unwrap()) < 0.08, "{rates:?}");
    }
}

#[test]
fn the_units_of_a_feature_do_not_matter() {
    let set = synthetic(50, 50, 1.0, 3);
    let mut scaled = set.clone();
    scaled.iter_mut().for_each(|(x, _)| (x[0], x[9]) = (x[0] * 1e-9, x[9] * 1e6 + 1e7));
    let (plain, other) = (fit(&set), fit(&scaled));
    for ((a, _), (b, _)) in set.iter().zip(&scaled) {
        assert!((plain.score(a).unwrap() - other.score(b).unwrap()).abs() < 0.02);
    }
}

#[test]
fn merit_ranks_features_that_all_make_no_error() {
    let [narrow, wide] = [1.8, 6.0].map(|gap| validate(&synthetic(40, 40, gap, 4)));
    assert_eq!((narrow.rates.acer(), wide.rates.acer()), (Some(0.0), Some(0.0)));
    assert!(narrow.merit < wide.merit && wide.merit <= 1.0);
    assert_eq!(wide.check_above_chance(), Ok(()));
}

#[test]
fn chance_stops_training() {
    let near_chance =
        |set: &Set| matches!(validate(set).check_above_chance(), Err(Error::NearChance { .. }));
    assert!((0..20).all(|seed| near_chance(&synthetic(20, 20, 0.0, seed))));
    assert!(near_chance(&synthetic(5, 5, 9.0, 0)), "ten captures prove nothing");
    assert!(near_chance(&(0..40).map(|i| (vec![1.0], i < 20)).collect()));
    let mut flipped = synthetic(200, 200, 3.0, 5);
    flipped.iter_mut().step_by(2).for_each(|(_, live)| *live = !*live);
    assert!(near_chance(&flipped));
}

#[test]
fn folds_by_subject_expose_a_classifier_that_only_knows_people() {
    // Each subject is all live or all fake, and has a feature to itself.
    let own = |subject: usize| (0..20).map(|j| f32::from(j == subject)).collect();
    let set: Set = (0..200).map(|i| (own(i / 10), i < 100)).collect();
    assert_eq!(validate(&set).rates.acer(), Some(0.0));
    let by_subject = Vec::from_iter((0..200).map(|i| i / 10 % 5));
    assert!(Validation::run(&examples(&set), &by_subject).unwrap().check_above_chance().is_err());
}

#[test]
fn rates_are_per_class() {
    let decisions = [(true, true), (true, false), (false, true)].into_iter();
    let rates: Rates = decisions.chain([(false, false); 3]).collect();
    assert_eq!([rates.apcer(), rates.bpcer(), rates.acer()], [0.25, 0.5, 0.375].map(Some));
    assert_eq!(Rates::from_iter([(true, true)]).acer(), None);
}

#[test]
fn bad_examples_are_refused() {
    let mut set = synthetic(3, 3, 1.0, 6);
    let classifier = fit(&set);
    assert_eq!(Classifier::fit(&[]), Err(Error::OneClass));
    assert_eq!(Classifier::fit(&examples(&set)[..3]), Err(Error::OneClass));
    assert_eq!(Validation::run(&[], &[]), Err(Error::OneClass));
    assert_eq!(Validation::run(&examples(&set), &[0, 0, 0, 1, 2, 3]), Err(Error::OneClass));
    assert!(matches!(classifier.is_live(&[0.0]), Err(Error::Length(_))));
    assert_eq!(classifier.is_live(&[f32::INFINITY; 16]), Err(Error::Features));
    set[4].0[0] = f32::NAN;
    assert_eq!(Classifier::fit(&examples(&set)), Err(Error::Features));
}

#[test]
fn the_file_keeps_its_format_and_any_change_is_found() {
    let origin = Origin { modality: "face".into(), features: "x".into(), network: None, layer: 3 };
    let model = Model::new(origin, Classifier::new(vec![1.0], -2.0).unwrap()).unwrap();
    let bytes = model.to_bytes();
    let body = b"biokey-liveness\0\x01\x04face\x01x\0\x03\x01\0\0\x80\x3f\0\0\0\xc0";
    assert_eq!(bytes[..bytes.len() - 32], body[..]);
    assert_eq!(Model::from_bytes(&bytes), Ok(model));
    for i in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[i] ^= 2;
        let expected = match i {
            ..16 => Error::NotAModel,
            16 => Error::Version(3),
            _ => Error::Damaged,
        };
        assert_eq!(Model::from_bytes(&altered), Err(expected));
        assert!(Model::from_bytes(&bytes[..i]).is_err());
    }
    assert_eq!(Model::from_bytes(&[&bytes[..], b"\n"].concat()), Err(Error::Damaged));
}
