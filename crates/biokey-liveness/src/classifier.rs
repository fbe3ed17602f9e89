use std::fmt;

use biokey_core::LengthError;
use linfa::{Dataset, traits::Fit};
use linfa_svm::Svm;
use ndarray::{Array1, Array2};

use crate::Error;

/// The most examples of each class in one machine. The solver keeps a square matrix over them.
const SHARD: usize = 128;
/// The cost of a class's mean hinge loss, against half the squared weight, for vectors of about
/// unit length. It is fixed: cross-validation within one day's captures would choose a higher cost
/// than holds up on another day.
const COST: f64 = 64.0;

/// The features of one capture, and the truth about it.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    /// Of one length in all examples.
    pub features: &'a [f32],
    /// `false` for a fake.
    pub live: bool,
}

/// A hyperplane, with live captures on its positive side.
#[derive(Clone, PartialEq)]
pub struct Classifier {
    weights: Vec<f32>,
    bias: f32,
}

impl Classifier {
    /// The longest feature vector.
    pub const MAX_FEATURES: usize = 1 << 16;

    /// Trains a soft-margin linear machine on standardised features. The two classes weigh the
    /// same, whatever their sizes.
    ///
    /// A large set is dealt into shards, and their hyperplanes are averaged. So time is linear in
    /// the number of examples, and the solver's memory is constant.
    pub fn fit(examples: &[Example<'_>]) -> Result<Self, Error> {
        let dimension = examples.first().ok_or(Error::OneClass)?.features.len();
        examples.iter().try_for_each(|example| check(dimension, example.features))?;
        let classes = [true, false].map(|live| {
            Vec::from_iter(examples.iter().filter(|e| e.live == live).map(|e| e.features))
        });
        if classes.iter().any(Vec::is_empty) {
            return Err(Error::OneClass);
        }
        let (centre, scale) = standardisation(&classes);

        let shards = classes[0].len().max(classes[1].len()).div_ceil(SHARD);
        let (mut weights, mut bias) = (Array1::<f64>::zeros(dimension), 0.0);
        for shard in 0..shards {
            let [live, fake] = classes.each_ref().map(|class| deal(class, shard));
            let rows = [&live[..], &fake[..]].concat();
            let records = Array2::from_shape_fn((rows.len(), dimension), |(i, j)| {
                (f64::from(rows[i][j]) - centre[j]) * scale[j]
            });
            let (shard_weights, shard_bias) = solve(records, live.len())?;
            weights += &(shard_weights * &scale / shards as f64);
            bias += shard_bias / shards as f64;
        }
        let bias = bias - weights.dot(&centre);
        Self::new(weights.iter().map(|&weight| weight as f32).collect(), bias as f32)
    }

    /// A classifier from its parts.
    pub fn new(weights: Vec<f32>, bias: f32) -> Result<Self, Error> {
        check(weights.len(), &weights).and(check(1, &[bias]))?;
        Ok(Self { weights, bias })
    }

    /// One weight for each feature.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The score of a vector of zeros.
    pub fn bias(&self) -> f32 {
        self.bias
    }

    /// Positive for live. The margins lie at 1 and -1.
    pub fn score(&self, features: &[f32]) -> Result<f64, Error> {
        check(self.weights.len(), features)?;
        let terms = self.weights.iter().zip(features).map(|(&w, &x)| f64::from(w) * f64::from(x));
        Ok(terms.sum::<f64>() + f64::from(self.bias))
    }

    /// Whether the score is positive.
    pub fn is_live(&self, features: &[f32]) -> Result<bool, Error> {
        Ok(self.score(features)? > 0.0)
    }
}

fn check(dimension: usize, values: &[f32]) -> Result<(), Error> {
    LengthError::check(dimension, values.len())?;
    let fits = (1..=Classifier::MAX_FEATURES).contains(&dimension);
    if fits && values.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(Error::Features) }
}

/// The point midway between the classes, and the factors that give each feature the same spread
/// and a vector about unit length.
fn standardisation(classes: &[Vec<&[f32]>; 2]) -> (Array1<f64>, Array1<f64>) {
    let dimension = classes[0][0].len();
    let mean_of = |term: &dyn Fn(usize, f64) -> f64| {
        let mut mean = Array1::<f64>::zeros(dimension);
        for class in classes {
            let share = 0.5 / class.len() as f64;
            for (j, &x) in class.iter().flat_map(|features| features.iter().enumerate()) {
                mean[j] += share * term(j, f64::from(x));
            }
        }
        mean
    };
    let centre = mean_of(&|_, x| x);
    let variance = mean_of(&|j, x| (x - centre[j]).powi(2));
    // A feature that varies by no more than rounding is constant, and is left out.
    let scale = Array1::from_shape_fn(dimension, |j| {
        let varies = variance[j].sqrt() > 1e-6 * centre[j].abs() + 1e-30;
        if varies { (variance[j] * dimension as f64).sqrt().recip() } else { 0.0 }
    });
    (centre, scale)
}

/// One shard's share of a class, taken evenly from all of it. A class that is too small to fill
/// every shard serves in several.
fn deal<'a>(class: &[&'a [f32]], shard: usize) -> Vec<&'a [f32]> {
    let hands = class.len().div_ceil(SHARD);
    class.iter().skip(shard % hands).step_by(hands).copied().collect()
}

/// The weights and bias for records of which the first `live` are live.
fn solve(records: Array2<f64>, live: usize) -> Result<(Array1<f64>, f64), Error> {
    let count = records.nrows();
    let dataset = Dataset::new(records, Array1::from_shape_fn(count, |i| i < live));
    let machine = Svm::<f64, bool>::params()
        .linear_kernel()
        .pos_neg_weights(COST / live as f64, COST / (count - live) as f64)
        .eps(1e-3)
        .fit(&dataset)
        .map_err(|error| Error::Solver(error.to_string()))?;
    // linfa keeps the hyperplane to itself, but its multipliers carry their labels' signs.
    Ok((Array1::from(machine.alpha).dot(&dataset.records), -machine.rho))
}

impl fmt::Debug for Example<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Example").field("live", &self.live).finish_non_exhaustive()
    }
}

impl fmt::Debug for Classifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classifier").field("features", &self.weights.len()).finish_non_exhaustive()
    }
}
