//! How often a stranger's iris reaches a threshold.

use biokey_core::{Basis, Cosine, FalseMatchRate};

use super::IrisError;
use super::gabor::ALTERNATIVES;

/// The least share of the iris that must be visible.
const LEAST_VISIBLE: f32 = 0.35;
/// A flatter iris leaves only what its borders leak, which all eyes share.
const LEAST_CONTRAST: f32 = 0.002;
/// Captures are refused whose cosines to strangers would have a wider standard deviation.
const WIDEST_SPREAD: f32 = 0.046;
/// Allows for the error of that estimate.
const MARGIN: f64 = 1.05;
/// The standard deviation of a soft decoder's threshold.
const DECODER_SPREAD: f64 = 0.02;

/// Refuses a capture with too few degrees of freedom for the thresholds to hold.
pub(super) fn check_detail(visible: f32, contrast: f32, redundancy: f32) -> Result<(), IrisError> {
    if visible < LEAST_VISIBLE {
        return Err(IrisError::Hidden);
    }
    if contrast < LEAST_CONTRAST {
        return Err(IrisError::Blurred);
    }
    // A least-squares fit over eight cameras, from sharp to useless; see docs/iris.md.
    let spread = (0.0164 + 0.0555 * redundancy) * (0.8 / visible).powf(0.35);
    if spread <= WIDEST_SPREAD {
        Ok(())
    } else if visible < 0.5 {
        Err(IrisError::Hidden)
    } else {
        Err(IrisError::Blurred)
    }
}

/// The standard deviation of one alternative's cosine to a stranger's template.
fn spread(captures: usize) -> f64 {
    // A mean has less sensor noise, which had added degrees of freedom: up to 7% for three.
    let averaging = 1.0 + 0.1 * (1.0 - 1.0 / captures.max(1) as f64);
    (f64::from(WIDEST_SPREAD) * MARGIN * averaging).hypot(DECODER_SPREAD)
}

/// A normal tail for each alternative, summed as if no two ever matched together.
pub(super) fn rate_at(threshold: Cosine, captures: usize) -> Option<(FalseMatchRate, Basis)> {
    let z = f64::from(threshold.get()) / spread(captures);
    let rate = ALTERNATIVES as f64 * libm::erfc(z / std::f64::consts::SQRT_2) / 2.0;
    Some((FalseMatchRate::new(rate.max(f64::MIN_POSITIVE)).ok()?, Basis::Extrapolated))
}

/// The lowest threshold whose rate is at most `rate`, by bisection.
pub(super) fn threshold_for(rate: FalseMatchRate, captures: usize) -> Cosine {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        match rate_at(Cosine::clamped(middle), captures) {
            Some((found, _)) if found <= rate => high = middle,
            _ => low = middle,
        }
    }
    Cosine::clamped(high)
}
