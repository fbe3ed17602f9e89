use biokey_eval::Rate;

use crate::synthetic::{Noise, assert_close};

/// How often the interval holds `truth`, and how often the binomial one does.
fn coverage(truth: f64, mut experiment: impl FnMut() -> Vec<(u32, u32, bool)>) -> (f64, f64) {
    let holds = |rate: Rate| {
        let [low, high] = rate.interval_95();
        f64::from(u8::from((low..=high).contains(&truth))) / 400.0
    };
    (0..400).fold((0.0, 0.0), |(ours, binomial), _| {
        let rate = Rate::between_people(experiment()).unwrap();
        let naive = Rate::independent(rate.events(), rate.trials()).unwrap();
        (ours + holds(rate), binomial + holds(naive))
    })
}

#[test]
fn intervals_hold_when_a_few_people_make_most_misses() {
    let mut noise = Noise(1);
    // With the rarest of them, many experiments see no miss at all.
    for share in [0.02, 0.1, 0.3] {
        let (ours, binomial) = coverage(share * 0.8, || {
            let mut trials = Vec::new();
            for person in 0..40 {
                let chance = if noise.uniform() < share { 0.8 } else { 0.0 };
                trials.extend((0..20).map(|_| (person, person, noise.uniform() < chance)));
            }
            trials
        });
        assert!(ours >= 0.94 && binomial < 0.7, "{share}: {ours}, {binomial}");
    }
}

#[test]
fn intervals_hold_when_some_people_resemble_many() {
    let mut noise = Noise(2);
    for rate in [0.0005, 0.01, 0.05] {
        let (ours, binomial) = coverage(rate, || {
            let plainness: Vec<_> = (0..50).map(|_| 3.0 * noise.uniform().powi(2)).collect();
            let mut trials = Vec::new();
            for (a, b) in (0..50).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let alike = noise.uniform() < 2.0 * rate * plainness[a] * plainness[b];
                let sides = [(a, b), (b, a)].into_iter().cycle().take(10);
                trials.extend(
                    sides.map(|(a, b)| (a as u32, b as u32, alike && noise.uniform() < 0.5)),
                );
            }
            trials
        });
        assert!(ours >= 0.94 && binomial < 0.7, "{rate}: {ours}, {binomial}");
    }
}

#[test]
fn repeating_people_does_not_shrink_the_bound_of_no_errors() {
    let bound = |repeats: u32, errors: u32| {
        let trials = (0..100 * repeats).map(|i| (i % 100, i % 100, i < errors));
        Rate::between_people(trials).unwrap().upper_95()
    };
    assert_close(bound(1, 0), 1.0 - 0.05f64.powf(0.01), 1e-9);
    assert_close(bound(50, 0), bound(1, 0), 1e-9);
    assert!((0..20).all(|errors| bound(50, errors + 1) > 0.99 * bound(50, errors)));
    assert_eq!(Rate::between_people([]), None);
}
