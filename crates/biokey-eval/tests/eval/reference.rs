use biokey_eval::{Direction, Error, Outcome, Rate, Scores, Trials, degrees_of_freedom};
use serde_json::Value;

use crate::synthetic::{Noise, assert_close};

fn answers<T: serde::de::DeserializeOwned>(name: &str) -> Vec<T> {
    let all: Value = serde_json::from_str(include_str!("../reference.json")).unwrap();
    let answers: Vec<T> = serde_json::from_value(all[name].clone()).unwrap();
    assert!(!answers.is_empty());
    answers
}

#[test]
fn verification_agrees_with_scikit_learn_and_pyeer() {
    for case in answers::<Value>("verification") {
        for (direction, sign) in [(Direction::Similarity, 1.0), (Direction::Distance, -1.0)] {
            let answer = |name: &str| case[name].as_f64().unwrap();
            let (mut noise, steps) = (Noise(answer("seed") as u64), answer("steps"));
            let mut draw = |count, mean: f64, spread: f64| {
                (0..count)
                    .map(|_| sign * ((mean + spread * noise.normal()) * steps).floor())
                    .collect()
            };
            let scores =
                Scores::new(direction, draw(2000, 2.5, 1.2), draw(20000, 0.0, 1.0)).unwrap();
            let share = scores.genuine_share();
            assert_eq!(scores.curve().count() as f64, answer("points"));
            assert_close(scores.auc(), answer("auc"), 1e-12);
            assert_close(scores.eer(), answer("eer"), 1e-10);
            assert_close(1.0 - scores.at_fmr(0.01).fnmr, answer("gar_at_1_percent"), 1e-12);
            assert_close(scores.at(sign * 2.0 * steps).f1(share), answer("f1_at_2"), 1e-12);
            assert_close(scores.best_f1(share).f1(share), answer("best_f1"), 1e-12);
            assert_close(scores.at_fmr(0.0).fnmr, answer("pyeer_zero_fmr"), 1e-12);
            // pyeer takes the middle of the nearest point's two rates, where we interpolate.
            assert_close(scores.eer(), answer("pyeer_eer"), 0.5 / 2000.0 + 0.02 / steps);
            assert_eq!(scores.at(scores.at_fmr(0.01).threshold), scores.at_fmr(0.01));
        }
    }
}

#[test]
fn ranks_agree_with_scikit_learn() {
    let (mut trials, mut noise) = (Trials::new(Direction::Similarity), Noise(3));
    for (probe, subject) in (0..300).flat_map(|probe| (0..30).map(move |subject| (probe, subject)))
    {
        let score = noise.normal() + if subject == probe % 30 { 2.0 } else { 0.0 };
        let names = [subject, probe % 30, probe].map(|number| number.to_string());
        trials.push((&names[0], "enrolled"), (&names[1], &names[2]), Outcome::Rejected(score));
    }
    let cmc = trials.cmc().unwrap();
    for (rank, expected) in (1..).zip(answers("ranks")) {
        assert_close(cmc.rank(rank), expected, 1e-12);
    }
    assert_eq!([cmc.rank(0), cmc.rank(1000)], [0.0, 1.0]);
}

#[test]
fn independent_intervals_agree_with_scipy() {
    for [events, trials, low, high, upper] in answers::<[f64; 5]>("binomial") {
        let rate = Rate::independent(events as u64, trials as u64).unwrap();
        for (found, expected) in rate.interval_95().into_iter().zip([low, high]) {
            assert_close(found, expected, 1e-4 * (high - low));
        }
        assert_close(rate.upper_95(), upper, 1e-4 * (high - low));
    }
}

#[test]
fn d_sys_agrees_with_its_integral_and_knows_its_bias() {
    let mut noise = Noise(4);
    let mut estimate = |shift: f64, count| {
        let mut draw = |mean: f64| (0..count).map(|_| mean + noise.normal()).collect();
        Scores::new(Direction::Distance, draw(shift), draw(0.0)).unwrap().unlinkability().unwrap()
    };
    for [shift, exact] in answers::<[f64; 2]>("d_sys") {
        assert_close(estimate(shift, 200_000).d_sys, exact, 0.005);
    }
    let unlinked: Vec<_> = (0..20).map(|_| estimate(0.0, 10_000)).collect();
    let mean = unlinked.iter().map(|found| found.d_sys).sum::<f64>() / 20.0;
    assert_close(mean / unlinked[0].noise_floor, 1.0, 0.2);
}

#[test]
fn degrees_of_freedom_count_independent_bits() {
    let mut noise = Noise(6);
    let mut distance = || (0..249).filter(|_| noise.uniform() < 0.5).count() as f64 / 249.0;
    let distances: Vec<_> = (0..20_000).map(|_| distance()).collect();
    assert_close(degrees_of_freedom(&distances).unwrap(), 249.0, 6.0);
    for useless in [&[][..], &[0.1, 0.1, 0.1], &[120.0, 130.0], &[0.5, f64::NAN]] {
        assert_eq!(degrees_of_freedom(useless), None);
    }
}

#[test]
fn extreme_scores_have_the_obvious_rates() {
    let scores = |genuine: &[f64], impostor: &[f64]| {
        Scores::new(Direction::Similarity, genuine.into(), impostor.into())
    };
    let measures = |scores: Scores| (scores.eer(), scores.auc(), scores.at_fmr(0.0).fnmr);
    assert_eq!(measures(scores(&[1.0], &[0.0]).unwrap()), (0.0, 1.0, 0.0));
    assert_eq!(measures(scores(&[0.0], &[-0.0]).unwrap()), (0.5, 0.5, 1.0));
    assert_eq!(measures(scores(&[0.0], &[1.0]).unwrap()), (1.0, 0.0, 1.0));
    assert!(matches!(scores(&[], &[0.0]), Err(Error::NoGenuine)));
    assert!(matches!(scores(&[0.0], &[]), Err(Error::NoImpostor)));
    assert!(matches!(scores(&[f64::NAN], &[0.0]), Err(Error::NotFinite)));
}
