//! The keyed permutation.

use biokey_commit::{Permutation, Seed};
use biokey_core::Bits;

/// For each place, the place that its bit came from.
fn sources(seed: u8, length: usize) -> Vec<usize> {
    let permutation = Permutation::new(&Seed::from_bytes([seed; 32]), length);
    let moved = |from| permutation.apply(&Bits::from_fn(length, |i| i == from)).expect("it fits");
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by_key(|&from| moved(from).iter().position(|bit| bit).expect("the bit is kept"));
    sources
}

/// Records depend on this order. It is from Python's `cryptography`.
#[test]
fn the_order_is_fixed() {
    assert_eq!(sources(1, 10), [6, 1, 9, 7, 0, 5, 8, 2, 4, 3]);
}

#[test]
fn every_order_occurs() {
    let orders: std::collections::BTreeSet<_> = (0..=255).map(|seed| sources(seed, 4)).collect();
    assert_eq!(orders.len(), 24);
}

#[test]
fn another_length_is_refused() {
    assert!(Permutation::new(&Seed::from_bytes([0; 32]), 8).apply(&Bits::zeros(9)).is_err());
}
