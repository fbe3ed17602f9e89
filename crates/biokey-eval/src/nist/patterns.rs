//! Sections 2.7 to 2.9, 2.11 and 2.12: how often short patterns occur.

use std::f64::consts::{LN_2, SQRT_2};

use statrs::function::erf::erfc;

use super::{chi_squared_tail, goodness_of_fit, value};

const TEMPLATE: usize = 9;

pub(super) fn non_overlapping(bits: &[u8]) -> Vec<f64> {
    let size = bits.len() / 8;
    let blocks: Vec<_> =
        bits.chunks_exact(size).take(8).map(|b| count(b.iter(), TEMPLATE)).collect();
    let chance = 0.5f64.powi(TEMPLATE as i32);
    let mean = (size - TEMPLATE + 1) as f64 * chance;
    let variance = size as f64 * (chance - (2 * TEMPLATE - 1) as f64 * chance * chance);
    // A template that no shift of itself overlaps cannot overlap in the sequence either.
    let aperiodic = |t: &usize| (1..TEMPLATE).all(|n| t >> (TEMPLATE - n) != t & ((1 << n) - 1));
    let p_value = |template: usize| {
        let terms = blocks.iter().map(|counts| (counts[template] - mean).powi(2) / variance);
        chi_squared_tail(terms.sum(), blocks.len())
    };
    (0..1 << TEMPLATE).filter(aperiodic).map(p_value).collect()
}

pub(super) fn overlapping(bits: &[u8]) -> f64 {
    // Revision 1a's corrected chances. Its worked example still has the earlier approximation.
    const CHANCES: [f64; 6] = [0.364091, 0.185659, 0.139381, 0.100571, 0.070432, 0.139865];
    let hits = |block: &[u8]| block.windows(TEMPLATE).filter(|w| *w == [1; TEMPLATE]).count();
    goodness_of_fit(bits.chunks_exact(1032).map(hits), &CHANCES)
}

pub(super) fn universal(bits: &[u8]) -> f64 {
    // The statistic's mean and variance for words of 6 to 16 bits.
    const MOMENTS: [(f64, f64); 11] = [
        (5.2177052, 2.954),
        (6.1962507, 3.125),
        (7.1836656, 3.238),
        (8.1764248, 3.311),
        (9.1723243, 3.356),
        (10.170032, 3.384),
        (11.168765, 3.401),
        (12.168070, 3.410),
        (13.167693, 3.416),
        (14.167488, 3.419),
        (15.167379, 3.421),
    ];
    let width = (7..=16).take_while(|&w| bits.len() / w >= 1010 << w).last().unwrap_or(6);
    let warm_up = 10 << width;
    let mut last_seen = vec![0; 1 << width];
    let mut sum = 0.0;
    for (place, word) in (1usize..).zip(bits.chunks_exact(width).map(value)) {
        if place > warm_up {
            sum += ((place - last_seen[word]) as f64).log2();
        }
        last_seen[word] = place;
    }
    let (mean, variance) = MOMENTS[width - 6];
    let (words, width) = ((bits.len() / width - warm_up) as f64, width as f64);
    let factor = 0.7 - 0.8 / width + (4.0 + 32.0 / width) * words.powf(-3.0 / width) / 15.0;
    erfc((sum / words - mean).abs() / (SQRT_2 * factor * (variance / words).sqrt()))
}

pub(super) fn serial(bits: &[u8], width: usize) -> [f64; 2] {
    let n = bits.len() as f64;
    let [a, b, c] = [width, width - 1, width - 2].map(|width| {
        let counts = count_cyclic(bits, width);
        counts.iter().map(|count| count * count).sum::<f64>() * counts.len() as f64 / n - n
    });
    [chi_squared_tail(a - b, 1 << (width - 1)), chi_squared_tail(a - 2.0 * b + c, 1 << (width - 2))]
}

pub(super) fn entropy(bits: &[u8], width: usize) -> f64 {
    let n = bits.len() as f64;
    let [short, long] = [width, width + 1].map(|width| {
        let seen = count_cyclic(bits, width).into_iter().filter(|&count| count > 0.0);
        seen.map(|count| count / n * (count / n).ln()).sum::<f64>()
    });
    chi_squared_tail(2.0 * n * (LN_2 - (short - long)), 1 << width)
}

fn count_cyclic(bits: &[u8], width: usize) -> Vec<f64> {
    count(bits.iter().chain(&bits[..width - 1]), width)
}

/// How often each pattern of `width` bits occurs, overlaps included.
fn count<'a>(bits: impl Iterator<Item = &'a u8>, width: usize) -> Vec<f64> {
    let mut counts = vec![0.0; 1 << width];
    let windows = bits.scan(0, |window, &bit| {
        *window = (*window << 1 | usize::from(bit)) & ((1 << width) - 1);
        Some(*window)
    });
    windows.skip(width - 1).for_each(|window| counts[window] += 1.0);
    counts
}
