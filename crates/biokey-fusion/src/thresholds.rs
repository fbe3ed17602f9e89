use std::ops::RangeInclusive;

use biokey_core::{Basis, Cosine, FalseMatchRate, OperatingPoint};

/// The cosine at which strangers match at each rate, in one feature space.
///
/// The answers allow for the number of captures in the template and for a decoder's soft edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Thresholds(Known);

#[derive(Clone, Debug, PartialEq)]
enum Known {
    Threshold(Cosine),
    Table(Table),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    /// At least one; rates fall and cosines rise.
    pub(crate) rows: Vec<Row>,
    /// How many captures the templates had when the rows were measured.
    pub(crate) captures: usize,
    /// The share of one capture's variance that averaging removes, as strangers' scores show it.
    pub(crate) noise: f32,
}

pub(crate) type Row = (FalseMatchRate, Cosine, Basis);

/// A table's `noise` where it is not measured: FaceNet's before and after whitening, and a bound
/// below both.
const RAW_NOISE: f32 = 0.17;
pub(crate) const WHITENED_NOISE: f32 = 0.12;
const LEAST_NOISE: f32 = 0.08;
pub(crate) const NOISE_RANGE: RangeInclusive<f32> = WHITENED_NOISE..=0.95;
/// The standard deviation of the cosine at which a decoder starts to succeed.
const SOFT_EDGE: f64 = 0.015;
/// Beyond the table, the curve is this much steeper than within it.
const EXTRAPOLATION_MARGIN: f64 = 1.25;
pub(crate) const DECADES: [f64; 9] = [1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];

impl Thresholds {
    /// The rate for those who ask for none: 1 in 10,000.
    pub const DEFAULT_RATE: FalseMatchRate = known_rate(1e-4);

    /// A table, in any order, for the plain cosine of a probe to the mean of `captures` captures.
    pub fn new(
        rows: impl IntoIterator<Item = (FalseMatchRate, Cosine, Basis)>,
        captures: usize,
    ) -> Result<Self, ThresholdError> {
        Table::new(rows.into_iter().collect(), captures, RAW_NOISE).map(Self::from_table)
    }

    pub(crate) fn from_table(table: Table) -> Self {
        Self(Known::Table(table))
    }

    /// One threshold, whose rate nobody has measured.
    pub fn unmeasured(threshold: Cosine) -> Self {
        Self(Known::Threshold(threshold))
    }

    /// The point for [`DEFAULT_RATE`](Self::DEFAULT_RATE), or else the unmeasured threshold.
    pub fn default_point(&self, captures: usize) -> Result<OperatingPoint, ThresholdError> {
        match self.0 {
            Known::Threshold(threshold) => Ok(OperatingPoint { threshold, rate: None }),
            Known::Table(_) => self.operating_point(Self::DEFAULT_RATE, captures),
        }
    }

    /// The threshold at which strangers match the mean of `captures` captures at `rate` or less.
    ///
    /// Below a table of several rows, down to 1e-9, it is extrapolated.
    /// A rate above the table's highest gets that row's threshold, and the point states its rate.
    pub fn operating_point(
        &self,
        rate: FalseMatchRate,
        captures: usize,
    ) -> Result<OperatingPoint, ThresholdError> {
        let knots = self.knots(captures)?;
        let (highest, lowest) = (knots[0].rate, knots[knots.len() - 1].rate);
        if rate < lowest {
            return Err(ThresholdError::RateTooLow { lowest: lowest.get() });
        }
        let rate = if rate > highest { highest } else { rate };
        let next = knots.partition_point(|knot| knot.rate > rate);
        let [a, b] = [&knots[next.saturating_sub(1)], &knots[next]];
        let z = interpolate(depth(rate), [depth(a.rate), depth(b.rate)], [a.z, b.z]);
        let threshold = Cosine::clamped(z.tanh() as f32);
        Ok(OperatingPoint { threshold, rate: Some((rate, b.basis)) })
    }

    /// The inverse of [`operating_point`](Self::operating_point); `None` below the table.
    /// A threshold above it gets the lowest rate that the table supports.
    pub fn rate_at(&self, threshold: Cosine, captures: usize) -> Option<(FalseMatchRate, Basis)> {
        let knots = self.knots(captures).ok()?;
        // Compared as `f32`, so that a knot's own threshold finds that knot.
        let cosine = |knot: &Knot| knot.z.tanh() as f32;
        let next = knots.partition_point(|knot| cosine(knot) < threshold.get());
        let b = &knots[next.min(knots.len() - 1)];
        if cosine(b) <= threshold.get() {
            return Some((b.rate, b.basis));
        }
        let a = &knots[next.checked_sub(1)?];
        let z = f64::from(threshold.get()).atanh();
        let depth = interpolate(z, [a.z, b.z], [depth(a.rate), depth(b.rate)]);
        Some((FalseMatchRate::new((-depth * depth / 2.0).exp()).ok()?, b.basis))
    }

    fn knots(&self, captures: usize) -> Result<Vec<Knot>, ThresholdError> {
        match &self.0 {
            Known::Threshold(_) => Err(ThresholdError::NotMeasured),
            Known::Table(_) if captures == 0 => Err(ThresholdError::NoCaptures),
            Known::Table(table) => Ok(table.knots(captures)),
        }
    }
}

impl Table {
    pub(crate) fn new(
        mut rows: Vec<Row>,
        captures: usize,
        noise: f32,
    ) -> Result<Self, ThresholdError> {
        rows.sort_by(|a, b| b.0.get().total_cmp(&a.0.get()));
        let ordered = rows.is_sorted_by(|a, b| a.0 > b.0 && a.1 < b.1);
        let in_range = rows.iter().all(|row| row.1.get() > 0.0 && row.1.get() < 1.0);
        if rows.is_empty() || !ordered || !in_range || !NOISE_RANGE.contains(&noise) {
            return Err(ThresholdError::Table);
        }
        if captures == 0 {
            return Err(ThresholdError::NoCaptures);
        }
        Ok(Self { rows, captures, noise })
    }

    /// The rows as they hold for `captures`, and more down to 1e-9 if they show a slope.
    fn knots(&self, captures: usize) -> Vec<Knot> {
        // Less noise in the template stretches strangers' scores. Either way, err on the high side.
        let noise = f64::from(if captures < self.captures { LEAST_NOISE } else { self.noise });
        let variance = |captures| 1.0 - noise + noise / captures as f64;
        let gain = (variance(self.captures) / variance(captures)).sqrt();
        let knot = |&(rate, cosine, basis): &Row| Knot {
            rate,
            z: gain * f64::from(cosine.get()).atanh(),
            basis,
        };
        let mut knots: Vec<Knot> = self.rows.iter().map(knot).collect();
        extrapolate(&mut knots);
        for knot in &mut knots {
            // The decoder's noise is independent of the score, so their variances add.
            let cosine = knot.z.tanh().hypot(SOFT_EDGE * depth(knot.rate));
            knot.z = cosine.min(1.0 - 1e-7).atanh();
        }
        knots
    }
}

/// A point of the curve. `z` is the Fisher transform of the threshold, `atanh(cosine)`.
#[derive(Clone, Copy)]
struct Knot {
    rate: FalseMatchRate,
    z: f64,
    basis: Basis,
}

/// Continues the steepest chord that ends at the last knot and spans a decade, or the whole table.
fn extrapolate(knots: &mut Vec<Knot>) {
    let [first, .., last] = knots[..] else { return };
    let slope = |from: &Knot| (last.z - from.z) / (depth(last.rate) - depth(from.rate));
    let far = knots.iter().filter(|knot| knot.rate.get() > 9.0 * last.rate.get());
    let slope = EXTRAPOLATION_MARGIN * far.map(slope).fold(slope(&first), f64::max);
    let lower = DECADES.into_iter().map(known_rate).filter(|&rate| rate < last.rate);
    knots.extend(lower.map(|rate| Knot {
        rate,
        z: last.z + slope * (depth(rate) - depth(last.rate)),
        basis: Basis::Extrapolated,
    }));
}

/// The quantiles of a Gaussian tail are close to linear in this.
fn depth(rate: FalseMatchRate) -> f64 {
    (-2.0 * rate.get().ln()).sqrt()
}

fn interpolate(x: f64, [x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> f64 {
    if x == x1 { y1 } else { y0 + (y1 - y0) * (x - x0) / (x1 - x0) }
}

pub(crate) const fn known_rate(fraction: f64) -> FalseMatchRate {
    match FalseMatchRate::new(fraction) {
        Ok(rate) => rate,
        Err(_) => panic!("a constant rate lies between 0 and 1"),
    }
}

/// Why there is no threshold for a rate.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ThresholdError {
    /// There is one threshold, and no rate.
    #[error("this model's false-match rates are not measured; calibrate it to choose a rate")]
    NotMeasured,
    /// The rate is further than the table can be extrapolated.
    #[error("no threshold is known for so low a false-match rate; ask for {lowest:e} or more")]
    RateTooLow {
        /// The lowest rate that has a threshold.
        lowest: f64,
    },
    /// The rows are missing or contradict each other.
    #[error("thresholds need a row or more, with cosines from 0 to 1 that rise as the rate falls")]
    Table,
    /// A template of no captures.
    #[error("a template needs at least one capture")]
    NoCaptures,
}
