//! Any size and seed give a Goppa code, or a McEliece key, that keeps its contract.
#![no_main]

mod contract;

use biokey_ecc::{Goppa, hazmat::McEliece};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, bool, [u8; 32], &[u8])| {
    let (length, errors, scrambled, seed, flips) = input;
    let (n, t, flips) =
        (usize::from(length) + 8, usize::from(errors % 32), contract::positions(flips));
    if scrambled {
        let Ok(code) = McEliece::from_seed(n, t, &seed) else { return };
        contract::check(&code, t, &flips, &seed);
    } else {
        let Ok(code) = Goppa::from_seed(n, t, &seed) else { return };
        contract::check(&code, t, &flips, &seed);
    }
});
