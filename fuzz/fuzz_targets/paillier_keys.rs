//! Any bytes are refused, or give a key or ciphertext that can be used and stored again.
#![no_main]

use std::sync::LazyLock;

use biokey_he::paillier::{Ciphertext, KeySize, Packed, PrivateKey, PublicKey, Slots};
use rand::{SeedableRng, rngs::StdRng};

/// A key, and one valid encoding of each kind.
static VALID: LazyLock<(PrivateKey, [Vec<u8>; 4])> = LazyLock::new(|| {
    let rng = &mut StdRng::seed_from_u64(1);
    let private = PrivateKey::generate(KeySize::Bits2048, rng);
    let public = private.public_key();
    let packed = Packed::encrypt(public, &[1, 2], Slots::new(8, 9).unwrap(), rng).unwrap();
    let ciphertext = public.encrypt(1, rng).unwrap();
    let all =
        [private.to_bytes().to_vec(), public.to_bytes(), ciphertext.to_bytes(), packed.to_bytes()];
    (private, all)
});

libfuzzer_sys::fuzz_target!(|input: (u8, u16, &[u8])| {
    // Random bytes rarely get past the sizes, so they are also laid over a valid encoding.
    let (kind, offset, patch) = input;
    let (key, valid) = &*VALID;
    let mut patched = valid[usize::from(kind) % valid.len()].clone();
    let offset = usize::from(offset) % patched.len();
    patched[offset..].iter_mut().zip(patch).for_each(|(byte, new)| *byte = *new);

    for bytes in [patch, &patched] {
        if let Ok(private) = PrivateKey::from_bytes(bytes) {
            assert_eq!(private.public_key().size(), KeySize::Bits2048);
        }
        for public in
            [PublicKey::from_bytes(bytes), PublicKey::from_modulus(bytes)].iter().flatten()
        {
            assert_eq!(PublicKey::from_bytes(&public.to_bytes()).as_ref(), Ok(public));
        }
        for c in
            [Ciphertext::from_bytes(bytes), key.public_key().ciphertext(bytes)].iter().flatten()
        {
            assert_eq!(Ciphertext::from_bytes(&c.to_bytes()).as_ref(), Ok(c));
            if let Ok(zero) = key.decrypt(&c.sub(c).unwrap()) {
                assert_eq!(zero, 0.into());
            }
        }
        if let Ok(packed) = Packed::from_bytes(bytes)
            && let Ok(values) = packed.decrypt(key)
        {
            assert_eq!(values.len(), packed.len());
            assert!(values.iter().all(|&value| value <= packed.slots().bound()));
        }
    }
});
