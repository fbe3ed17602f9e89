//! Choosing an operating point from what is known of a modality's false-match rates.

use biokey_core::{Cosine, FalseMatchRate, OperatingPoint};
use biokey_fusion::{ThresholdError, Thresholds};
use biokey_vision::iris::IrisExtractor;

const IRIS_RATE: FalseMatchRate = rate(1e-7);
/// Two enrolment captures agree from 0.9 of the cosine that this share of strangers reach. At the
/// full cosine, one LFW person in a hundred could not enrol.
const AGREEMENT_RATE: FalseMatchRate = rate(1e-2);

#[derive(Clone)]
pub(super) enum Rates {
    Unknown,
    Table(Thresholds),
    Iris,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Request {
    Default,
    Rate(FalseMatchRate),
    Threshold(Cosine),
}

/// Why no threshold can be chosen.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PointError {
    /// Nothing is known of these features.
    #[error("no threshold is known for these features, and none can be guessed")]
    Unknown,
    /// The thresholds do not reach the rate.
    #[error(transparent)]
    Rate(#[from] ThresholdError),
}

impl Rates {
    pub(super) fn point(
        &self,
        request: Request,
        captures: usize,
    ) -> Result<OperatingPoint, PointError> {
        let iris = IrisExtractor::default();
        Ok(match (request, self) {
            (Request::Threshold(threshold), _) => {
                let rate = match self {
                    Self::Unknown => None,
                    Self::Table(table) => table.rate_at(threshold, captures),
                    Self::Iris => iris.rate_at(threshold, captures),
                };
                OperatingPoint { threshold, rate }
            }
            (_, Self::Unknown) => return Err(PointError::Unknown),
            (Request::Default, Self::Table(table)) => table.default_point(captures)?,
            (Request::Rate(rate), Self::Table(table)) => table.operating_point(rate, captures)?,
            (Request::Default, Self::Iris) => iris.operating_point(IRIS_RATE, captures),
            (Request::Rate(rate), Self::Iris) => iris.operating_point(rate, captures),
        })
    }

    /// The least cosine between two captures that may be enrolled together at `threshold`.
    pub(super) fn agreement(&self, threshold: Cosine) -> Cosine {
        let point = self.point(Request::Rate(AGREEMENT_RATE), 1);
        // With no rates known: what that comes to for faces, as a share of the threshold.
        let least = point.map_or(0.65 * threshold.get(), |point| 0.9 * point.threshold.get());
        Cosine::clamped(least.min(threshold.get()))
    }
}

const fn rate(fraction: f64) -> FalseMatchRate {
    match FalseMatchRate::new(fraction) {
        Ok(rate) => rate,
        Err(_) => panic!("a constant rate lies between 0 and 1"),
    }
}
