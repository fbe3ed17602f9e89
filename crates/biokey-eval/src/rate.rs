use std::{collections::BTreeMap, iter};

use rayon::slice::ParallelSliceMut;
use statrs::function::beta::checked_beta_reg;

/// A counted rate, with intervals that allow for the same people being tried again and again.
///
/// Trials that share a person are not independent, so they are worth fewer than their number.
/// The counts are divided by the design effect (the variance between people, as in ISO/IEC
/// 19795-1, over the binomial variance), and then bounded as by Clopper and Pearson.
///
/// Few events say little about how events cluster, and none say nothing. So, as in Fay and Feuer's
/// interval, each bound supposes that the next person, or pair of people, would have gone against
/// it in every trial. With no event, the upper bound is therefore about 3 over the number of
/// people (genuine trials) or pairs of people (impostor trials), not 3 over the number of trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    events: u64,
    trials: u64,
    design_effect: f64,
    /// The size of the group, of one person or one pair, that the average trial is in.
    group: f64,
}

impl Rate {
    /// For trials that share no person. `None` without trials, or with more events than trials.
    pub fn independent(events: u64, trials: u64) -> Option<Self> {
        let rate = Self { events, trials, design_effect: 1.0, group: 1.0 };
        (trials > 0 && events <= trials).then_some(rate)
    }

    /// For trials given as two people, the same one twice if genuine, and whether the event
    /// happened. `None` without trials.
    pub fn between_people(trials: impl IntoIterator<Item = (u32, u32, bool)>) -> Option<Self> {
        let (mut pairs, mut events) = (Vec::new(), Vec::new());
        for (a, b, event) in trials {
            let pair = u64::from(a.min(b)) << 32 | u64::from(a.max(b));
            pairs.push(pair);
            events.extend(event.then_some(pair));
        }
        let mut rate = Self::independent(events.len() as u64, pairs.len() as u64)?;
        pairs.par_sort_unstable();
        events.par_sort_unstable();

        // The variance of the count sums residual products over all trials that share a person.
        // Squaring each person's sum counts the products within a pair twice.
        // The same sums over the numbers of trials count the products.
        let (mut variance, mut products, mut squared_sizes) = (0.0, 0.0, 0.0);
        let mut people = BTreeMap::<u32, (f64, f64)>::new();
        let mut events = events.iter().peekable();
        for group in pairs.chunk_by(|a, b| a == b) {
            let (pair, size) = (group[0], group.len() as f64);
            let count = iter::from_fn(|| events.next_if_eq(&&pair)).count();
            let residual = count as f64 - rate.value() * size;
            let mut add = |person| {
                let sums = people.entry(person).or_default();
                *sums = (sums.0 + residual, sums.1 + size);
            };
            let (a, b) = ((pair >> 32) as u32, pair as u32);
            add(a);
            if a != b {
                add(b);
                variance -= residual * residual;
                products -= size * size;
            }
            squared_sizes += size * size;
        }
        for (residual, size) in people.into_values() {
            variance += residual * residual;
            products += size * size;
        }
        let trials = pairs.len() as f64;
        rate.group = squared_sizes / trials;

        // Where all trials that share a person come out alike, the effect is at its worst.
        let worst = products / trials;
        let freedom = trials / worst - 1.0;
        let binomial = rate.events as f64 * (1.0 - rate.value());
        rate.design_effect = if binomial > 0.0 && freedom > 0.0 {
            // The mean and the variance are estimates: apply Bessel's correction, and widen by
            // Student's t over z, in its Cornish-Fisher expansion.
            let widening = 1.0 + 1.21 / freedom + 1.44 / freedom.powi(2);
            (variance / binomial * (1.0 + freedom.recip()) * widening.powi(2)).min(worst).max(1.0)
        } else {
            worst
        };
        Some(rate)
    }

    /// The number of trials in which the event happened.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// The number of trials.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// The fraction.
    pub fn value(&self) -> f64 {
        self.events as f64 / self.trials as f64
    }

    /// The two-sided 95% confidence interval.
    pub fn interval_95(&self) -> [f64; 2] {
        [1.0 - self.upper(self.trials - self.events, 0.975), self.upper(self.events, 0.975)]
    }

    /// The one-sided 95% upper confidence bound.
    pub fn upper_95(&self) -> f64 {
        self.upper(self.events, 0.95)
    }

    fn upper(&self, events: u64, confidence: f64) -> f64 {
        if events == self.trials {
            return 1.0;
        }
        let (events, rest) = (events as f64, (self.trials - events) as f64);
        let effect = (self.design_effect * events + self.group.powi(2)) / (events + self.group);
        let (a, b) = ((events + self.group) / effect, rest / effect);
        let (mut low, mut high) = (events / (events + rest), 1.0);
        for _ in 0..64 {
            let middle = f64::midpoint(low, high);
            if checked_beta_reg(a, b, middle).is_ok_and(|below| below >= confidence) {
                high = middle;
            } else {
                low = middle;
            }
        }
        high
    }
}
