//! A changed record gives an error or the key that was enrolled, never another one.
#![no_main]

use std::sync::LazyLock;

use biokey_commit::{Key, Record, RecoveryCode};
use libfuzzer_sys::fuzz_target;
use sha2::{Digest, Sha256};

const STORED: &[u8] = include_bytes!("../../tests/stored/1/iris.biokey");

static RIGHT: LazyLock<(RecoveryCode, Key)> = LazyLock::new(|| {
    let code = include_str!("../../tests/stored/1/recovery-code.txt").parse().unwrap();
    let key = Record::from_bytes(STORED).unwrap().recover(&code).unwrap();
    (code, key)
});

fuzz_target!(|data: &[u8]| {
    let _ = Record::from_bytes(data);
    // The data as a whole record, and as changes to a good one; both get a checksum that fits.
    check([&STORED[..8], data].concat());
    let mut changed = STORED[..STORED.len() - 16].to_vec();
    for &[low, high, byte] in data.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([low, high])) % changed.len();
        changed[place] = byte;
    }
    check(changed);
});

fn check(mut bytes: Vec<u8>) {
    bytes.extend(&Sha256::digest(&bytes)[..16]);
    let Ok(record) = Record::from_bytes(&bytes) else { return };
    assert_eq!(record.as_bytes(), bytes);
    assert!((1..=8).contains(&record.commitments().len()));
    let (code, key) = &*RIGHT;
    assert!(record.recover(code).ok().is_none_or(|found| found == *key));
    if let Ok(attempt) = record.attempt(&biokey_commit::hazmat::biometric_only()) {
        assert!(attempt.key(&[]).is_err());
    }
}
