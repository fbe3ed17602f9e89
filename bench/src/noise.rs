use biokey_ecc::{Bits, Code};
use rand::{SeedableRng, rngs::StdRng, seq::index};

/// `count` random messages, each with its codeword after exactly `errors` flips.
pub fn damaged(code: &dyn Code, errors: usize, count: usize) -> Vec<(Bits, Bits)> {
    let (rng, n) = (&mut StdRng::seed_from_u64(0), code.length());
    let send = |_| {
        let message = Bits::random(code.dimension(), rng);
        let noise = Bits::fill_with(n, |bytes| {
            index::sample(rng, n, errors).iter().for_each(|i| bytes[i / 8] |= 1 << (i % 8));
        });
        let word = code.encode(&message).unwrap().xor(&noise).unwrap();
        (message, word)
    };
    (0..count).map(send).collect()
}
