use biokey_core::{Basis, Cosine, FalseMatchRate, OperatingPoint};

/// The cosine at which strangers match at each rate, in one feature space.
///
/// The answers allow for the number of captures in the template and for a decoder's soft edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Thresholds(Table);

#[derive(Clone, Debug, PartialEq)]
enum Table {
    Unmeasured(Cosine),
    /// At least one row; rates fall and cosines rise.
    Rates {
        rows: Vec<Row>,
        captures: usize,
    },
}

type Row = (FalseMatchRate, Cosine, Basis);

/// Beyond the table, the curve is this much steeper than within it.
const EXTRAPOLATION_MARGIN: f64 = 1.25;
/// Added to the Fisher transform of each threshold.
const ALLOWANCE: f64 = 0.008;

impl Thresholds {
    /// The rate for those who ask for none: 1 in 10,000.
    pub const DEFAULT_RATE: FalseMatchRate = known_rate(1e-4);
    /// The lowest rate to which a table is extrapolated: 1e-9.
    pub const MIN_RATE: FalseMatchRate = known_rate(1e-9);

    /// A table, in any order, for the plain cosine of a probe to the mean of `captures` captures.
    pub fn new(
        rows: impl IntoIterator<Item = (FalseMatchRate, Cosine, Basis)>,
        captures: usize,
    ) -> Result<Self, ThresholdError> {
        let mut rows: Vec<Row> = rows.into_iter().collect();
        rows.sort_by(|a, b| b.0.get().total_cmp(&a.0.get()));
        let ordered = rows.is_sorted_by(|a, b| a.0 > b.0 && a.1 < b.1);
        let in_range = rows.iter().all(|row| row.1.get() > 0.0 && row.1.get() < 1.0);
        if rows.is_empty() || !ordered || !in_range {
            return Err(ThresholdError::Table);
        }
        if captures == 0 {
            return Err(ThresholdError::NoCaptures);
        }
        Ok(Self(Table::Rates { rows, captures }))
    }

    /// One threshold, whose rate nobody has measured.
    pub fn unmeasured(threshold: Cosine) -> Self {
        Self(Table::Unmeasured(threshold))
    }

    /// The point for [`DEFAULT_RATE`](Self::DEFAULT_RATE), or else the unmeasured threshold.
    pub fn default_point(&self, captures: usize) -> Result<OperatingPoint, ThresholdError> {
        match self.0 {
            Table::Unmeasured(threshold) => Ok(OperatingPoint { threshold, rate: None }),
            Table::Rates { .. } => self.operating_point(Self::DEFAULT_RATE, captures),
        }
    }

    /// The threshold at which strangers match the mean of `captures` captures at `rate` or less.
    ///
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

    /// The rows as they hold for `captures`, and one more at `MIN_RATE` if they show a slope.
    fn knots(&self, captures: usize) -> Result<Vec<Knot>, ThresholdError> {
        let Table::Rates { rows, captures: reference } = &self.0 else {
            return Err(ThresholdError::NotMeasured);
        };
        if captures == 0 {
            return Err(ThresholdError::NoCaptures);
        }
        let gain = spread(captures) / spread(*reference);
        let knot = |&(rate, cosine, basis): &Row| Knot {
            rate,
            z: gain * f64::from(cosine.get()).atanh() + ALLOWANCE,
            basis,
        };
        let mut knots: Vec<Knot> = rows.iter().map(knot).collect();
        if let [first, .., last] = &knots[..]
            && last.rate > Self::MIN_RATE
        {
            let slope = (last.z - first.z) / (depth(last.rate) - depth(first.rate));
            let rise = EXTRAPOLATION_MARGIN * slope * (depth(Self::MIN_RATE) - depth(last.rate));
            knots.push(Knot { rate: Self::MIN_RATE, z: last.z + rise, basis: Basis::Extrapolated });
        }
        Ok(knots)
    }
}

/// A point of the curve. `z` is the Fisher transform of the threshold, `atanh(cosine)`.
struct Knot {
    rate: FalseMatchRate,
    z: f64,
    basis: Basis,
}

fn spread(captures: usize) -> f64 {
    (1.0 - 0.1 + 0.1 / captures as f64).sqrt().recip()
}

/// The quantiles of a Gaussian tail are close to linear in this.
fn depth(rate: FalseMatchRate) -> f64 {
    (-2.0 * rate.get().ln()).sqrt()
}

fn interpolate(x: f64, [x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> f64 {
    if x == x1 { y1 } else { y0 + (y1 - y0) * (x - x0) / (x1 - x0) }
}

const fn known_rate(fraction: f64) -> FalseMatchRate {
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
