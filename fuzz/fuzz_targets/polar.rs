//! Any floats give a list of distinct messages, and a clean codeword gives its own message first.
#![no_main]

use biokey_core::{Bits, Code};
use biokey_ecc::Polar;

libfuzzer_sys::fuzz_target!(|input: (u8, u16, u8, &[u8])| {
    let (log_length, dimension, list_size, bytes) = input;
    let length = 1 << (log_length % 12);
    let list_size = usize::from(list_size % 40);
    let code = Polar::new(length, usize::from(dimension) % (length + 2));
    let Ok(code) = code.and_then(|code| code.with_list_size(list_size)) else { return };
    let byte = |i: usize| bytes.get(i % bytes.len().max(1)).copied().unwrap_or(0);

    let float = |i: usize| f32::from_le_bytes([0, 1, 2, 3].map(|j| byte(4 * i + j)));
    let list = code.decode(&(0..length).map(float).collect::<Vec<_>>()).unwrap();
    assert!(list.len() <= list_size);
    for (i, message) in list.iter().enumerate() {
        assert_eq!(message.len(), code.dimension());
        assert!(!list[..i].contains(message));
    }

    let message = Bits::from_fn(code.dimension(), |i| byte(i / 8) >> (i % 8) & 1 == 1);
    let clean = code.encode(&message).unwrap().to_signs();
    assert_eq!(code.decode(&clean).unwrap().first(), Some(&message));
});
