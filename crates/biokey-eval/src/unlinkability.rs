use std::f64::consts::PI;

use crate::{Error, Scores};

/// How well scores tell whether two protected templates are one person's: D_sys of
/// Gomez-Barrero, Galbally, Rathgeb and Busch (2018), with equal priors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unlinkability {
    /// From 0, unlinkable, to 1, fully linkable.
    pub d_sys: f64,
    /// About what sampling noise alone gives with these counts and bins. The estimate is never
    /// negative, so it is biased upwards by this much where the true value is 0.
    pub noise_floor: f64,
    /// The number of bins that held scores.
    pub bins: usize,
}

impl Scores {
    /// D_sys, with the genuine scores as the mated ones and the impostors' as the non-mated.
    ///
    /// More bins add bias and fewer hide detail. This takes the cube root of the smaller count,
    /// so that both faults fade as scores are added.
    pub fn unlinkability(&self) -> Result<Unlinkability, Error> {
        let (mated, others) = (&self.genuine.sorted, &self.impostor.sorted);
        if mated.is_empty() || others.is_empty() {
            return Err(if mated.is_empty() { Error::NoGenuine } else { Error::NoImpostor });
        }
        let wanted = (mated.len().min(others.len()) as f64).cbrt().ceil() as usize;
        // Quantiles of both classes, closer together in the tails, where the classes may meet.
        let parts = wanted.div_ceil(2).max(2);
        let mut edges = Vec::new();
        for quantile in (0..=parts).map(|i| (1.0 - (PI * i as f64 / parts as f64).cos()) / 2.0) {
            edges.extend(
                [mated, others]
                    .map(|all| all[((all.len() - 1) as f64 * quantile).round() as usize]),
            );
        }
        edges.sort_unstable_by(|a, b| b.total_cmp(a));

        let shares = |edge| {
            let share = |matches: usize, all: &[f64]| matches as f64 / all.len() as f64;
            (share(self.genuine.matches(edge), mated), share(self.impostor.matches(edge), others))
        };
        let spread = (mated.len() as f64).recip() + (others.len() as f64).recip();
        let mut result = Unlinkability { d_sys: 0.0, noise_floor: 0.0, bins: 0 };
        let mut above = (0.0, 0.0);
        for down_to in edges.into_iter().map(shares) {
            let (p, q) = (down_to.0 - above.0, down_to.1 - above.1);
            above = down_to;
            if p + q > 0.0 {
                // 2·LR/(1 + LR) − 1 with LR = p/q, where that is positive.
                result.d_sys += p * ((p - q) / (p + q)).max(0.0);
                // Half the mean positive part of a normal difference p − q.
                result.noise_floor += ((p + q) / 2.0 * spread / (8.0 * PI)).sqrt();
                result.bins += 1;
            }
        }
        Ok(result)
    }
}
