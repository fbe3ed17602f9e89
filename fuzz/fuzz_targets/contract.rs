//! What the BCH, Goppa and McEliece targets assert.

use biokey_core::{Bits, Code};

/// Sends a message made of `bytes`, and flips the bits at `flips`. Up to `t` errors must be
/// corrected; past that, a decoder fails or returns a codeword within `t` of its input.
pub fn check(code: &dyn Code, t: usize, flips: &[u16], bytes: &[u8]) {
    let n = code.length();
    let message = Bits::fill_with(code.dimension(), |message| {
        message.iter_mut().zip(bytes.iter().cycle()).for_each(|(own, byte)| *own = *byte);
    });
    let noise = Bits::fill_with(n, |noise| {
        flips.iter().map(|&i| usize::from(i) % n).for_each(|i| noise[i / 8] ^= 1 << (i % 8));
    });
    let word = code.encode(&message).unwrap().xor(&noise).unwrap();
    let list = code.decode(&word.to_signs()).unwrap();
    assert!(list.len() <= 1);
    assert!(noise.weight() > t || list == [message]);
    for message in list {
        assert!(code.encode(&message).unwrap().distance(&word).unwrap() <= t);
    }
}

/// Two bytes to a position.
pub fn positions(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}
