//! The fifteen statistical tests of NIST SP 800-22 revision 1a.
//!
//! They find gross faults in a generator. Passing says nothing of how hard a key is to guess:
//! the hashes of 1, 2, 3, … pass too.
//!
//! ```
//! let alternating = biokey_core::Bits::from_fn(10_000, |i| i % 2 == 0);
//! let results = biokey_eval::nist::run(&alternating);
//! let verdict = |name| results.iter().find(|test| test.name == name)?.passed();
//! assert_eq!(verdict("frequency"), Some(true));
//! assert_eq!(verdict("runs"), Some(false));
//! assert_eq!(verdict("universal"), None); // needs more bits
//! ```

mod frequency;
mod patterns;
mod structure;
mod walk;

use biokey_core::Bits;
use statrs::function::gamma::checked_gamma_ur;

/// What one test found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's name in the standard, in lower case.
    pub name: &'static str,
    /// One for most tests; else forward before backward, and templates and states in rising order.
    /// Empty where the test does not apply: too few bits, or too few cycles of the random walk.
    pub p_values: Vec<f64>,
}

impl TestResult {
    /// The verdict at the standard's level of 1%, which several p-values share (Bonferroni), so
    /// that random bits fail each test about once in a hundred runs. `None` if it does not apply.
    pub fn passed(&self) -> Option<bool> {
        let least = self.p_values.iter().copied().reduce(f64::min)?;
        Some(least >= 0.01 / self.p_values.len() as f64)
    }
}

/// Runs every test on one sequence, in the standard's order. A million bits are enough for all.
///
/// Parameters are the defaults of NIST's suite: blocks of 128 bits for frequency and 500 for
/// linear complexity, templates of 9 bits, and patterns of 16 bits (serial) and 10 bits
/// (approximate entropy), or fewer where the sequence is short.
pub fn run(bits: &Bits) -> Vec<TestResult> {
    let bits: &[u8] = &bits.iter().map(u8::from).collect::<Vec<_>>();
    let log = bits.len().max(1).ilog2() as usize;
    let test = |name, least_bits: usize, p_values: &dyn Fn() -> Vec<f64>| TestResult {
        name,
        p_values: if bits.len() >= least_bits { p_values() } else { Vec::new() },
    };
    vec![
        test("frequency", 100, &|| vec![frequency::monobit(bits)]),
        test("block frequency", 128, &|| vec![frequency::block(bits, 128)]),
        test("runs", 100, &|| vec![frequency::runs(bits)]),
        test("longest run", 128, &|| vec![frequency::longest_run(bits)]),
        test("rank", 38 * 1024, &|| vec![structure::rank(bits)]),
        test("spectral", 1000, &|| vec![structure::spectral(bits)]),
        // The template tests' limits make five the least count to expect in a block or class.
        test("non-overlapping templates", 8 * 2568, &|| patterns::non_overlapping(bits)),
        test("overlapping template", 71 * 1032, &|| vec![patterns::overlapping(bits)]),
        test("universal", 387_840, &|| vec![patterns::universal(bits)]),
        test("linear complexity", 200 * 500, &|| vec![structure::linear_complexity(bits)]),
        test("serial", 128, &|| patterns::serial(bits, 16.min(log - 3)).into()),
        test("approximate entropy", 128, &|| vec![patterns::entropy(bits, 10.min(log - 6))]),
        test("cumulative sums", 100, &|| walk::cumulative_sums(bits).into()),
        test("random excursions", 100, &|| walk::excursions(bits)),
        test("random excursions variant", 100, &|| walk::excursions_variant(bits)),
    ]
}

/// The chance that χ² with `freedom` degrees exceeds `statistic`.
fn chi_squared_tail(statistic: f64, freedom: usize) -> f64 {
    // The only argument refused here is a statistic of zero, or a rounding error below it.
    checked_gamma_ur(freedom as f64 / 2.0, statistic / 2.0).unwrap_or(1.0)
}

/// Pearson's test of observed classes against their chances. The last class takes all beyond it.
fn goodness_of_fit(classes: impl Iterator<Item = usize>, chances: &[f64]) -> f64 {
    let mut counts = vec![0.0; chances.len()];
    classes.for_each(|class| counts[class.min(chances.len() - 1)] += 1.0);
    let total: f64 = counts.iter().sum();
    let terms =
        counts.iter().zip(chances).map(|(count, p)| (count - total * p).powi(2) / (total * p));
    chi_squared_tail(terms.sum(), chances.len() - 1)
}

fn ones(bits: &[u8]) -> f64 {
    bits.iter().map(|&bit| u64::from(bit)).sum::<u64>() as f64
}

/// The bits as a number, the first one highest.
fn value(bits: &[u8]) -> usize {
    bits.iter().fold(0, |value, &bit| value << 1 | usize::from(bit))
}
