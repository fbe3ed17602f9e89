//! A buffer is corrected to a codeword within T bits, or left as it was.
#![no_main]

use biokey_ecc::BchBytes;

fn check<const T: usize>(data_len: usize, flips: &[u8]) {
    let Ok(code) = BchBytes::<T>::new(data_len) else { return assert_eq!(data_len, 0) };
    let encoded = |mut word: Vec<u8>| {
        let (data, parity) = word.split_at_mut(data_len);
        code.encode(data, parity).unwrap();
        word
    };
    let distance = |a: &[u8], b: &[u8]| -> usize {
        a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones() as usize).sum()
    };
    let len = data_len + code.parity_len();
    let sent = encoded(flips.iter().copied().cycle().chain([0; 512]).take(len).collect());
    let mut received = sent.clone();
    for &pair in flips.as_chunks().0 {
        let i = usize::from(u16::from_le_bytes(pair)) % (8 * len);
        received[i / 8] ^= 1 << (i % 8);
    }

    let mut word = received.clone();
    let (data, parity) = word.split_at_mut(data_len);
    let result = code.correct(data, parity);
    let errors = distance(&sent, &received);
    assert!(errors > T || (result.is_ok() && word[..data_len] == sent[..data_len]));
    assert_eq!(distance(&word, &received), result.unwrap_or(0));
    if let Ok(flipped) = result {
        assert!(flipped <= T);
        // The last byte may hold unused bits, so a second pass vouches for it.
        assert_eq!(encoded(word.clone())[..len - 1], word[..len - 1]);
        let (data, parity) = word.split_at_mut(data_len);
        assert_eq!(code.correct(data, parity), Ok(0));
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (choice, data_len, flips) = input;
    let checks = [check::<1>, check::<2>, check::<3>, check::<8>, check::<31>, check::<40>];
    checks[usize::from(choice) % checks.len()](data_len.into(), flips);
});
