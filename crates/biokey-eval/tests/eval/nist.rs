use biokey_core::Bits;
use biokey_eval::nist;
use num_bigint::BigUint;

use crate::synthetic::assert_close;

/// The binary digits of e, from its leading "10".
fn e(len: usize) -> Bits {
    /// The sum of a!/k! for k from a + 1 to b, as a fraction.
    fn series(a: u32, b: u32) -> (BigUint, BigUint) {
        if b == a + 1 {
            return (1u8.into(), b.into());
        }
        let ((p, q), (r, s)) = (series(a, a.midpoint(b)), series(a.midpoint(b), b));
        (p * &s + r, q * s)
    }
    let (p, q) = series(0, 70_000);
    let digits = ((p + &q) << (len - 2)) / q;
    Bits::from_fn(len, |i| digits.bit((len - 1 - i) as u64))
}

fn p_values(results: &[nist::TestResult], name: &str) -> Vec<f64> {
    results.iter().find(|test| test.name == name).unwrap().p_values.clone()
}

#[test]
fn e_gives_the_results_of_appendix_b() {
    let results = nist::run(&e(1_000_000));
    for (name, count, index, expected) in [
        ("frequency", 1, 0, 0.953749),
        ("block frequency", 1, 0, 0.211072),
        ("runs", 1, 0, 0.561917),
        ("longest run", 1, 0, 0.718945),
        ("rank", 1, 0, 0.306156),
        ("spectral", 1, 0, 0.847187),
        ("non-overlapping templates", 148, 0, 0.078790),
        ("universal", 1, 0, 0.282568),
        ("serial", 2, 0, 0.766182),
        ("approximate entropy", 1, 0, 0.700073),
        ("cumulative sums", 2, 0, 0.669887),
        ("cumulative sums", 2, 1, 0.724266),
        ("random excursions", 8, 4, 0.786868),
        ("random excursions variant", 18, 8, 0.826009),
        // The standard's counts (329, 164, 150, 111, 78, 136) against its corrected chances.
        ("overlapping template", 1, 0, 0.159027),
    ] {
        let found = p_values(&results, name);
        assert_eq!(found.len(), count, "{name}");
        assert_close(found[index], expected, 2e-6);
    }
    // NIST's figure comes from 0.01047 in place of the first class's chance of 1/96.
    assert_close(p_values(&results, "linear complexity")[0], 0.826335, 2e-4);
    assert!(results.iter().all(|test| test.passed() == Some(true)));
}

#[test]
fn short_worked_examples_agree() {
    let run = |text: &str| nist::run(&Bits::from_fn(text.len(), |i| text.as_bytes()[i] == b'1'));
    let pi = run("11001001000011111101101010100010001000010110100011\
                  00001000110100110001001100011001100010100010111000");
    assert_close(p_values(&pi, "frequency")[0], 0.109599, 1e-6);
    assert_close(p_values(&pi, "runs")[0], 0.500798, 1e-6);
    assert_close(p_values(&pi, "cumulative sums")[0], 0.219194, 1e-6);
    assert_close(p_values(&pi, "cumulative sums")[1], 0.114866, 1e-6);
    let runs = run("1100110000010101011011000100110011100000000000100100110101010001\
                    0001001111010110100000001101011111001100111001101101100010110010");
    assert_close(p_values(&runs, "longest run")[0], 0.180609, 1e-6);
}

#[test]
fn constant_bits_of_any_length_pass_nothing() {
    for len in [0, 1, 99, 100, 128, 1001, 6272, 400_000] {
        for bit in [false, true] {
            let results = nist::run(&Bits::from_fn(len, |_| bit));
            assert_eq!(results.len(), 15);
            assert!(results.iter().all(|test| test.passed() != Some(true)), "{len}: {results:?}");
            assert!(
                results.iter().flat_map(|test| &test.p_values).all(|p| (0.0..=1.0).contains(p))
            );
        }
    }
}
