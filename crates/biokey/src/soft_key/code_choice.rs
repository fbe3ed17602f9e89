//! A code's rate sets its threshold. This is the measured table between the two.

use biokey_core::Cosine;
use biokey_ecc::Polar;

/// For each length, dimensions with the cosine at which half of all probes decode. They are
/// measured on random vectors, most by a staircase of 1,500 trials, and a test checks the table.
///
/// The first length that reaches a threshold serves it: shorter codes are faster, and longer ones
/// keep the dimension at 128 or more, and the edge sharp, at low cosines.
#[rustfmt::skip]
const HALF_DECODE: [(usize, &[(usize, f32)]); 4] = [
    (2048, &[(320, 0.585), (384, 0.634), (448, 0.674), (512, 0.711), (640, 0.772), (768, 0.824),
             (896, 0.863), (1024, 0.896), (1216, 0.935), (1408, 0.963), (1600, 0.983), (1708, 0.990),
             (1792, 0.994)]),
    (4096, &[(128, 0.273), (160, 0.307), (200, 0.343), (256, 0.388), (320, 0.432), (400, 0.479),
             (512, 0.537), (640, 0.590)]),
    (8192, &[(128, 0.196), (160, 0.221), (200, 0.247), (256, 0.281)]),
    (16384, &[(128, 0.140), (160, 0.158), (200, 0.176), (256, 0.201)]),
];

/// A threshold that no code has.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the soft key serves thresholds from 0.14 to 0.994, not {}; choose another", .0.get())]
pub struct ThresholdOutOfRange(Cosine);

/// The code under which half of the probes at this cosine to the template give the key.
///
/// The edge is soft: its standard deviation is at most about 0.02.
pub fn code_for(threshold: Cosine) -> Result<Polar, ThresholdOutOfRange> {
    let wanted = threshold.get();
    // The dimension is close to linear in the capacity of a Gaussian channel of this correlation.
    let capacity = |cosine: f32| -(1.0 - cosine * cosine).ln();
    let interpolate = |length, pair: &[(usize, f32)]| match *pair {
        [(k0, low), (k1, high)] if (low..=high).contains(&wanted) => {
            let share = (capacity(wanted) - capacity(low)) / (capacity(high) - capacity(low));
            Polar::new(length, k0 + (share * (k1 - k0) as f32).ceil() as usize).ok()
        }
        _ => None,
    };
    (HALF_DECODE.iter())
        .find_map(|(length, rows)| rows.windows(2).find_map(|pair| interpolate(*length, pair)))
        .ok_or(ThresholdOutOfRange(threshold))
}
