use std::collections::BTreeSet;

use biokey_core::LengthError;

use crate::{Classifier, Error, Example, Rates};

/// How classifiers did on the examples that they were not trained on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// The decisions.
    pub rates: Rates,
    /// One less the mean squared hinge loss, with both classes weighing the same: 1 if every
    /// example lies beyond its margin, and about 0 or less for guessing. Many features make no
    /// error on one day's captures; this still ranks them, by how safely they avoid one.
    pub merit: f64,
}

impl Validation {
    /// Tests each fold with a classifier that is trained on all others. `folds` gives each
    /// example's fold; keep all captures of one person, live and fake, in the same one.
    pub fn run(examples: &[Example<'_>], folds: &[usize]) -> Result<Self, Error> {
        LengthError::check(examples.len(), folds.len())?;
        let mut scores = Vec::with_capacity(examples.len());
        for held_out in BTreeSet::from_iter(folds) {
            let (test, train): (Vec<_>, Vec<_>) =
                examples.iter().zip(folds).partition(|(_, fold)| *fold == held_out);
            let classifier = Classifier::fit(&Vec::from_iter(train.iter().map(|(e, _)| **e)))?;
            for (example, _) in test {
                scores.push((example.live, classifier.score(example.features)?));
            }
        }
        if scores.is_empty() {
            return Err(Error::OneClass);
        }
        let rates: Rates = scores.iter().map(|&(live, score)| (live, score > 0.0)).collect();
        let loss = |&(live, score): &(bool, f64)| {
            let (margin, count) = if live { (score, rates.live) } else { (-score, rates.fake) };
            (1.0 - margin).max(0.0).powi(2) / (2 * count) as f64
        };
        Ok(Self { rates, merit: 1.0 - scores.iter().map(loss).sum::<f64>() })
    }

    /// Fails if the labels may be wrong, or the features useless.
    ///
    /// ACER must be under 35%, and 3.5 standard errors under a half. Guessing passes that about
    /// once in 4,000 tries, which leaves room for having chosen the best of a hundred layers.
    pub fn check_above_chance(&self) -> Result<(), Error> {
        let acer = self.rates.acer().ok_or(Error::OneClass)?;
        let error = 0.25 * (1.0 / self.rates.live as f64 + 1.0 / self.rates.fake as f64).sqrt();
        let limit = (0.5 - 3.5 * error).clamp(0.0, 0.35);
        if acer < limit { Ok(()) } else { Err(Error::NearChance { acer, limit }) }
    }
}
