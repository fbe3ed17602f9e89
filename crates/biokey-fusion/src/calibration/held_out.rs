//! Thresholds from pairs of people whom the transform that scores them has not seen.

use biokey_core::{Basis, Cosine, Features};
use nalgebra::DMatrix;

use super::{spaced, transform::Transform};
use crate::thresholds::{DECADES, NOISE_RANGE, Table, WHITENED_NOISE, known_rate};

/// 8,000 people make 32 million pairs, which measure a rate of 1e-7.
const MAX_FOLD: usize = 1600;
/// How many people of a fold, and how many captures of each, show what averaging does.
const MAX_AVERAGED_PEOPLE: usize = 200;
const MAX_AVERAGED_CAPTURES: usize = 8;
/// A row lets this many fewer pairs through than its rate expects. One makes the rate right on
/// average; the second guards the rows that rest on a handful of pairs.
const MARGIN: f64 = 2.0;

/// `None` if no thresholds tell the people apart.
pub(super) fn table(people: &[&[Features]]) -> Option<Table> {
    let (mut strangers, mut averaging) = (Scores::new(), Averaging::new());
    // Each two folds are held out in turn, so every pair of people is scored once. With few people,
    // more folds keep each fit close to the final one. The count is odd.
    let folds = if people.len() < 1500 { 9 } else { 5 };
    let members = |keep: &dyn Fn(usize) -> bool| -> Vec<&[Features]> {
        (0..people.len()).filter(|i| keep(i % folds)).map(|i| people[i]).collect()
    };
    for (a, step) in (0..folds).flat_map(|a| (1..=folds / 2).map(move |step| (a, step))) {
        let b = (a + step) % folds;
        let transform = Transform::fit(&members(&|fold| fold != a && fold != b));
        let [left, right] = [a, b].map(|own| spaced(&members(&|fold| fold == own), MAX_FOLD));
        let (rows, probes) = (one_each(&transform, &left)?, one_each(&transform, &right)?);
        strangers.add_all(&rows, &probes);
        if step == 1 {
            for (i, cosines) in (rows.transpose() * &rows).column_iter().enumerate() {
                cosines.iter().take(i).for_each(|&cosine| strangers.add(cosine));
            }
        }
        averaging.add(&transform, &left, &probes)?;
    }

    let mut rows = Vec::new();
    let mut previous = 0.0f32;
    for rate in DECADES.into_iter().flat_map(|rate| [rate, 0.3 * rate]) {
        let expected = rate * strangers.total as f64;
        if expected < 3.0 {
            break;
        }
        let allowed = expected - MARGIN;
        previous = strangers.exceeded_by(allowed as u64).max(previous + 1e-4);
        rows.push((known_rate(rate), Cosine::clamped(previous), Basis::Measured));
    }
    rows.retain(|row| row.1.get() < 1.0);
    Table::new(rows, 1, averaging.noise()).ok().filter(|table| table.rows.len() > 1)
}

/// One calibrated capture of each person; not always the first, which is often the best.
fn one_each(transform: &Transform, people: &[&[Features]]) -> Option<DMatrix<f32>> {
    let captures = people.iter().enumerate().map(|(i, captures)| &captures[i % captures.len()]);
    columns(transform, captures.map(|capture| transform.apply(capture).ok()))
}

fn columns(
    transform: &Transform,
    features: impl ExactSizeIterator<Item = Option<Features>>,
) -> Option<DMatrix<f32>> {
    let mut matrix = DMatrix::zeros(transform.mean.len(), features.len());
    for (mut column, features) in matrix.column_iter_mut().zip(features) {
        column.copy_from_slice(features?.values());
    }
    Some(matrix)
}

/// Strangers' scores against single captures, and against the same people's means.
struct Averaging {
    single: Scores,
    mean: Scores,
    /// One over the number of captures in each mean.
    shares: Vec<f64>,
}

impl Averaging {
    fn new() -> Self {
        Self { single: Scores::new(), mean: Scores::new(), shares: Vec::new() }
    }

    fn add(
        &mut self,
        transform: &Transform,
        people: &[&[Features]],
        probes: &DMatrix<f32>,
    ) -> Option<()> {
        let several = people.iter().filter(|captures| captures.len() > 1);
        let people: Vec<&[Features]> = several
            .map(|captures| &captures[..captures.len().min(MAX_AVERAGED_CAPTURES)])
            .take(MAX_AVERAGED_PEOPLE)
            .collect();
        let means = people.iter().map(|captures| {
            let calibrated = captures.iter().map(|capture| transform.apply(capture).ok());
            Features::mean(&calibrated.collect::<Option<Vec<_>>>()?).ok()
        });
        self.mean.add_all(&columns(transform, means)?, probes);
        self.single.add_all(&one_each(transform, &people)?, probes);
        self.shares.extend(people.iter().map(|captures| 1.0 / captures.len() as f64));
        Some(())
    }

    /// Solves `gain² = 1 / (1 - noise + noise / captures)` at the top hundredth of the scores.
    fn noise(&self) -> f32 {
        if self.mean.total < 1000 {
            return WHITENED_NOISE;
        }
        let z = |scores: &Scores| f64::from(scores.exceeded_by(scores.total / 100)).atanh();
        let share = self.shares.iter().sum::<f64>() / self.shares.len() as f64;
        let noise = (1.0 - (z(&self.single) / z(&self.mean)).powi(2)) / (1.0 - share);
        (noise as f32).max(*NOISE_RANGE.start()).min(*NOISE_RANGE.end())
    }
}

/// A histogram of cosines from 0 to 1. Negative ones count as 0.
struct Scores {
    bins: Vec<u32>,
    total: u64,
}

impl Scores {
    const BINS: usize = 1 << 13;

    fn new() -> Self {
        Self { bins: vec![0; Self::BINS], total: 0 }
    }

    fn add(&mut self, cosine: f32) {
        self.bins[((cosine * Self::BINS as f32) as usize).min(Self::BINS - 1)] += 1;
        self.total += 1;
    }

    fn add_all(&mut self, left: &DMatrix<f32>, right: &DMatrix<f32>) {
        (left.transpose() * right).iter().for_each(|&cosine| self.add(cosine));
    }

    /// The lowest bin edge that at most `count` scores reach.
    fn exceeded_by(&self, count: u64) -> f32 {
        let mut above = 0;
        let bin = self.bins.iter().rposition(|&scores| {
            above += u64::from(scores);
            above > count
        });
        bin.map_or(0.0, |bin| (bin + 1) as f32 / Self::BINS as f32)
    }
}
