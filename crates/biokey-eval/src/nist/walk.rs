//! Sections 2.13 to 2.15: the sequence as a random walk.

use std::f64::consts::SQRT_2;

use statrs::function::erf::erfc;

use super::goodness_of_fit;

pub(super) fn cumulative_sums(bits: &[u8]) -> [f64; 2] {
    let n = bits.len() as i64;
    let forward = walk(bits.iter()).map(i64::abs).fold(1, i64::max);
    let backward = walk(bits.iter().rev()).map(i64::abs).fold(1, i64::max);
    [forward, backward].map(|reach| {
        let normal = |k: i64| erfc(-(k * reach) as f64 / (n as f64).sqrt() / SQRT_2) / 2.0;
        let between = |k: i64| normal(k + 2) - normal(k);
        let steps = n / reach;
        let inside: f64 = ((1 - steps) / 4..=(steps - 1) / 4).map(|k| between(4 * k - 1)).sum();
        let outside: f64 = ((-3 - steps) / 4..=(steps - 1) / 4).map(|k| between(4 * k + 1)).sum();
        (1.0 - inside + outside).clamp(0.0, 1.0)
    })
}

pub(super) fn excursions(bits: &[u8]) -> Vec<f64> {
    per_state(bits, 4, |cycles, state| {
        let leave = 0.5 / state.abs() as f64;
        let chances = [0, 1, 2, 3, 4, 5].map(|visits| match visits {
            0 => 1.0 - leave,
            5 => leave * (1.0 - leave).powi(4),
            _ => leave * leave * (1.0 - leave).powi(visits - 1),
        });
        goodness_of_fit(cycles.iter().map(|cycle| visits(cycle, state)), &chances)
    })
}

pub(super) fn excursions_variant(bits: &[u8]) -> Vec<f64> {
    per_state(bits, 9, |cycles, state| {
        let total: usize = cycles.iter().map(|cycle| visits(cycle, state)).sum();
        let variance = cycles.len() as f64 * (4 * state.abs() - 2) as f64;
        erfc(total.abs_diff(cycles.len()) as f64 / (2.0 * variance).sqrt())
    })
}

/// Cuts the walk at each return to zero and tests each other state within `reach`.
fn per_state(bits: &[u8], reach: i64, p_value: impl Fn(&[&[i64]], i64) -> f64) -> Vec<f64> {
    let walk: Vec<_> = walk(bits.iter()).collect();
    let cycles: Vec<_> = walk.split_inclusive(|&state| state == 0).collect();
    if (cycles.len() as f64) < (0.005 * (bits.len() as f64).sqrt()).max(500.0) {
        return Vec::new();
    }
    (-reach..=reach).filter(|&state| state != 0).map(|state| p_value(&cycles, state)).collect()
}

fn visits(cycle: &[i64], state: i64) -> usize {
    cycle.iter().filter(|&&visited| visited == state).count()
}

fn walk<'a>(bits: impl Iterator<Item = &'a u8>) -> impl Iterator<Item = i64> {
    bits.scan(0, |sum, &bit| {
        *sum += 2 * i64::from(bit) - 1;
        Some(*sum)
    })
}
