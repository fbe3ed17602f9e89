//! Sections 2.5, 2.6 and 2.10: linear and periodic structure.

use rustfft::{FftPlanner, num_complex::Complex};
use statrs::function::erf::erfc;

use super::{goodness_of_fit, value};

pub(super) fn rank(bits: &[u8]) -> f64 {
    // Of a random 32 × 32 matrix: full rank, one less, and the rest.
    const CHANCES: [f64; 3] = [0.288_788_095_2, 0.577_576_190_2, 0.133_635_714_6];
    let deficit = |matrix: &[u8]| {
        let mut basis = Vec::with_capacity(32);
        for row in matrix.chunks_exact(32).map(value) {
            let rest = basis.iter().fold(row, |row, known| row.min(row ^ known));
            basis.extend((rest != 0).then_some(rest));
        }
        32 - basis.len()
    };
    goodness_of_fit(bits.chunks_exact(1024).map(deficit), &CHANCES)
}

pub(super) fn spectral(bits: &[u8]) -> f64 {
    let n = bits.len() as f64;
    let mut signal: Vec<_> =
        bits.iter().map(|&b| Complex::from(2.0 * f64::from(b) - 1.0)).collect();
    FftPlanner::new().plan_fft_forward(bits.len()).process(&mut signal);
    let limit = n * 20f64.ln();
    let below = signal[..bits.len() / 2].iter().filter(|peak| peak.norm_sqr() < limit).count();
    erfc((below as f64 - 0.95 * n / 2.0).abs() / (n * 0.95 * 0.05 / 2.0).sqrt())
}

const BLOCK: usize = 500;

pub(super) fn linear_complexity(bits: &[u8]) -> f64 {
    let chances = [96.0, 32.0, 8.0, 2.0, 4.0, 16.0, 48.0].map(f64::recip);
    // For an even block length, the standard's T is the complexity less half that length.
    let class = |block| (shortest_register(block) + 3).saturating_sub(BLOCK / 2);
    goodness_of_fit(bits.chunks_exact(BLOCK).map(class), &chances)
}

/// Berlekamp-Massey, on polynomials packed into words.
fn shortest_register(bits: &[u8]) -> usize {
    type Polynomial = [u64; BLOCK / 64 + 1];
    let shift_in = |words: &mut Polynomial, bit: u64| {
        words.iter_mut().fold(bit, |carry, word| std::mem::replace(word, *word << 1 | carry) >> 63);
    };
    let (mut recent, mut current) = (Polynomial::default(), Polynomial::default());
    current[0] = 1;
    let (mut previous, mut length) = (current, 0);
    for (i, &bit) in bits.iter().enumerate() {
        shift_in(&mut recent, bit.into());
        shift_in(&mut previous, 0);
        let products = current.iter().zip(&recent).fold(0, |sum, (a, b)| sum ^ a & b);
        if products.count_ones() % 2 == 1 {
            let before = current;
            current.iter_mut().zip(&previous).for_each(|(word, other)| *word ^= other);
            if 2 * length <= i {
                (previous, length) = (before, i + 1 - length);
            }
        }
    }
    length
}
