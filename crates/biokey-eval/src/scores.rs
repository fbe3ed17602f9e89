use std::iter;

use rayon::slice::ParallelSliceMut;
use serde::Serialize;

use crate::Error;

/// Which way scores run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Higher is more alike; a score at or above the threshold matches.
    Similarity,
    /// Lower is more alike; a score at or below the threshold matches.
    Distance,
}

impl Direction {
    /// Turns a score into one where higher is more alike, and back.
    pub(crate) fn orient(self, score: f64) -> f64 {
        match self {
            Self::Similarity => score,
            Self::Distance => -score,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Similarity => "similarity",
            Self::Distance => "distance",
        }
    }
}

/// The two error rates at one threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// The least alike score that matches; infinite where nothing does.
    pub threshold: f64,
    /// The fraction of impostor trials that match.
    pub fmr: f64,
    /// The fraction of genuine trials that do not.
    pub fnmr: f64,
}

impl Point {
    /// The F1 score where `genuine_share` of all trials are genuine.
    pub fn f1(&self, genuine_share: f64) -> f64 {
        let hits = genuine_share * (1.0 - self.fnmr);
        let errors = genuine_share * self.fnmr + (1.0 - genuine_share) * self.fmr;
        if hits > 0.0 { 2.0 * hits / (2.0 * hits + errors) } else { 0.0 }
    }
}

/// Genuine and impostor scores, sorted once for every measure that sweeps a threshold.
#[derive(Clone, Debug)]
pub struct Scores {
    pub(crate) direction: Direction,
    pub(crate) genuine: Class,
    pub(crate) impostor: Class,
}

#[derive(Clone, Debug)]
pub(crate) struct Class {
    /// Oriented, the most alike first.
    pub(crate) sorted: Vec<f64>,
    /// Includes the trials without a score, which match at no threshold. Never zero.
    pub(crate) trials: usize,
}

impl Class {
    fn new(direction: Direction, mut scores: Vec<f64>, unscored: usize) -> Result<Self, Error> {
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Error::NotFinite);
        }
        scores.iter_mut().for_each(|score| *score = direction.orient(*score));
        scores.par_sort_unstable_by(|a, b| b.total_cmp(a));
        Ok(Self { trials: scores.len() + unscored, sorted: scores })
    }

    pub(crate) fn matches(&self, oriented_threshold: f64) -> usize {
        self.sorted.partition_point(|&score| score >= oriented_threshold)
    }
}

impl Scores {
    /// Fails if either list is empty or holds a value that is not finite.
    pub fn new(direction: Direction, genuine: Vec<f64>, impostor: Vec<f64>) -> Result<Self, Error> {
        Self::with_failures(direction, (genuine, 0), (impostor, 0))
    }

    /// Each list comes with a count of further trials that gave no score.
    pub(crate) fn with_failures(
        direction: Direction,
        genuine: (Vec<f64>, usize),
        impostor: (Vec<f64>, usize),
    ) -> Result<Self, Error> {
        let genuine = Class::new(direction, genuine.0, genuine.1)?;
        let impostor = Class::new(direction, impostor.0, impostor.1)?;
        match (genuine.trials, impostor.trials) {
            (0, _) => Err(Error::NoGenuine),
            (_, 0) => Err(Error::NoImpostor),
            _ => Ok(Self { direction, genuine, impostor }),
        }
    }

    /// The error rates at `threshold`.
    pub fn at(&self, threshold: f64) -> Point {
        let oriented = self.direction.orient(threshold);
        self.point(oriented, self.genuine.matches(oriented), self.impostor.matches(oriented))
    }

    /// The point with the fewest misses, and then the fewest false matches, whose false-match
    /// rate is at most `fmr`. Nothing is interpolated.
    pub fn at_fmr(&self, fmr: f64) -> Point {
        let allowed = self.curve().take_while(|point| point.fmr <= fmr);
        allowed.fold(self.strictest(), |best, p| if p.fnmr < best.fnmr { p } else { best })
    }

    /// The DET and ROC curve: a point that matches nothing, then one for each distinct score.
    pub fn curve(&self) -> impl Iterator<Item = Point> + '_ {
        let (genuine, impostor) = (&self.genuine.sorted, &self.impostor.sorted);
        let (mut hits, mut false_matches) = (0, 0);
        iter::once(self.strictest()).chain(iter::from_fn(move || {
            let heads = genuine.get(hits).into_iter().chain(impostor.get(false_matches));
            let threshold = heads.copied().reduce(f64::max)?;
            let ties = |rest: &[f64]| rest.iter().take_while(|&&score| score == threshold).count();
            hits += ties(&genuine[hits..]);
            false_matches += ties(&impostor[false_matches..]);
            Some(self.point(threshold, hits, false_matches))
        }))
    }

    /// The equal error rate: where the curve, with straight lines between its points, has
    /// FMR = FNMR.
    pub fn eer(&self) -> f64 {
        let mut last = self.strictest();
        for point in self.curve() {
            if point.fmr >= point.fnmr {
                let (before, after) = (last.fnmr - last.fmr, point.fmr - point.fnmr);
                return last.fmr + (point.fmr - last.fmr) * before / (before + after);
            }
            last = point;
        }
        // So many trials have no score that no threshold brings the misses lower.
        last.fnmr
    }

    /// The area under the ROC curve: how often a genuine trial beats an impostor's, ties half.
    pub fn auc(&self) -> f64 {
        let (area, last) = self.curve().fold((0.0, self.strictest()), |(area, last), point| {
            (area + (point.fmr - last.fmr) * (1.0 - (point.fnmr + last.fnmr) / 2.0), point)
        });
        area + (1.0 - last.fmr) * (1.0 - last.fnmr)
    }

    /// The fraction of the trials that are genuine.
    pub fn genuine_share(&self) -> f64 {
        self.genuine.trials as f64 / (self.genuine.trials + self.impostor.trials) as f64
    }

    /// The point with the highest [F1 score](Point::f1).
    pub fn best_f1(&self, genuine_share: f64) -> Point {
        let scored = self.curve().map(|point| (point.f1(genuine_share), point));
        scored.fold((0.0, self.strictest()), |best, p| if p.0 > best.0 { p } else { best }).1
    }

    fn strictest(&self) -> Point {
        self.point(f64::INFINITY, 0, 0)
    }

    fn point(&self, oriented_threshold: f64, hits: usize, false_matches: usize) -> Point {
        Point {
            threshold: self.direction.orient(oriented_threshold),
            fmr: false_matches as f64 / self.impostor.trials as f64,
            fnmr: (self.genuine.trials - hits) as f64 / self.genuine.trials as f64,
        }
    }
}

/// Daugman's degrees of freedom, μ(1 − μ)/σ², of impostors' Hamming distances, given as fractions:
/// the number of independent bits that would spread them as widely. It is no measure of strength.
///
/// `None` unless the distances lie between 0 and 1, and vary.
pub fn degrees_of_freedom(distances: &[f64]) -> Option<f64> {
    let count = distances.len() as f64;
    let mean = distances.iter().sum::<f64>() / count;
    let variance = distances.iter().map(|d| (d - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let valid = distances.iter().all(|distance| (0.0..=1.0).contains(distance));
    let varied = distances.windows(2).any(|pair| pair[0] != pair[1]);
    (valid && varied).then(|| mean * (1.0 - mean) / variance)
}
