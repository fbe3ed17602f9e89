//! Sections 2.1 to 2.4: ones and runs.

use statrs::function::erf::erfc;

use super::{chi_squared_tail, goodness_of_fit, ones};

pub(super) fn monobit(bits: &[u8]) -> f64 {
    let n = bits.len() as f64;
    erfc((2.0 * ones(bits) - n).abs() / (2.0 * n).sqrt())
}

pub(super) fn block(bits: &[u8], size: usize) -> f64 {
    let excess = bits.chunks_exact(size).map(|block| (ones(block) / size as f64 - 0.5).powi(2));
    chi_squared_tail(4.0 * size as f64 * excess.sum::<f64>(), bits.len() / size)
}

pub(super) fn runs(bits: &[u8]) -> f64 {
    let n = bits.len() as f64;
    let share = ones(bits) / n;
    if (share - 0.5).abs() >= 2.0 / n.sqrt() {
        return 0.0;
    }
    let runs = bits.chunk_by(|a, b| a == b).count() as f64;
    let changes = 2.0 * share * (1.0 - share);
    erfc((runs - n * changes).abs() / (changes * (2.0 * n).sqrt()))
}

pub(super) fn longest_run(bits: &[u8]) -> f64 {
    let (size, shortest, chances): (_, _, &[f64]) = match bits.len() {
        ..6272 => (8, 1, &[55.0 / 256.0, 94.0 / 256.0, 59.0 / 256.0, 48.0 / 256.0]),
        6272..750_000 => (128, 4, &[0.1174, 0.2430, 0.2493, 0.1752, 0.1027, 0.1124]),
        _ => (10_000, 10, &[0.0882, 0.2092, 0.2483, 0.1933, 0.1208, 0.0675, 0.0727]),
    };
    let longest =
        |block: &[u8]| block.split(|&bit| bit == 0).map(<[u8]>::len).fold(shortest, usize::max);
    goodness_of_fit(bits.chunks_exact(size).map(|block| longest(block) - shortest), chances)
}
