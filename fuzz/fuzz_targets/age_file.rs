//! A changed age file gives an error or the text that was encrypted.
#![no_main]

use std::sync::LazyLock;

use biokey::{Key, Record, age};
use libfuzzer_sys::fuzz_target;

const LETTER: &[u8] = include_bytes!("../../tests/stored/1/letter.age");

static KEY: LazyLock<Key> = LazyLock::new(|| {
    let code = include_str!("../../tests/stored/1/recovery-code.txt").parse().unwrap();
    let record = Record::from_bytes(include_bytes!("../../tests/stored/1/iris.biokey"));
    record.unwrap().recover(&code).unwrap()
});

fuzz_target!(|input: (u16, &[u8])| {
    let (head, tail) = LETTER.split_at(usize::from(input.0) % LETTER.len());
    let mut text = Vec::new();
    if age::decrypt(&KEY, &[head, input.1, tail].concat()[..], &mut text).is_ok() {
        assert_eq!(text, b"a stored letter");
    }
});
