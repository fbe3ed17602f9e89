//! Whatever is read as a recovery code is written back as a text that reads the same.
#![no_main]

use biokey_commit::RecoveryCode;
use libfuzzer_sys::fuzz_target;

const STORED: &str = include_str!("../../tests/stored/1/recovery-code.txt");

fuzz_target!(|input: (u8, &str)| {
    let (head, tail) = STORED.split_at(usize::from(input.0) % STORED.len());
    for text in [input.1, &[head, input.1, tail].concat()] {
        if let Ok(code) = text.parse::<RecoveryCode>() {
            assert_eq!(code.to_text().parse::<RecoveryCode>().unwrap().to_text(), code.to_text());
        }
    }
});
