//! Any size gives a code that keeps its contract, or an error that names a valid size.
#![no_main]

mod contract;

use biokey_ecc::{Bch, ParameterError};

libfuzzer_sys::fuzz_target!(|input: (u16, u16, [u8; 8], &[u8])| {
    let (length, errors, message, flips) = input;
    let code = match Bch::new(usize::from(length % 1100), usize::from(errors % 300)) {
        Err(ParameterError::Size { nearest_length, nearest_errors, .. }) => {
            Bch::new(nearest_length, nearest_errors)
        }
        other => other,
    };
    let code = code.unwrap();
    contract::check(&code, code.errors(), &contract::positions(flips), &message);
});
