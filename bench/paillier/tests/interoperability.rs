//! Keys and ciphertexts travel both ways between biokey-he and each other library.

use biokey_bench_paillier::{FastPaillier, PaillierRs, Peer, Python};
use biokey_he::paillier::{KeySize, Plaintext, PrivateKey};

fn exchange<P: Peer>(peer: fn(&[u8], &[u8]) -> P) {
    let rng = &mut rand::rng();
    let theirs = Python::generate(2048);
    let imported = PrivateKey::from_primes(&theirs[0], &theirs[1]).unwrap();
    for private in [PrivateKey::generate(KeySize::Bits3072, rng), imported] {
        let (public, [p, q]) = (private.public_key(), private.primes());
        let peer = peer(&p, &q);
        let large = vec![0xa5; public.size().bits() as usize / 8 - 1];
        let value = Plaintext::from_be_bytes(&large).unwrap();

        assert_eq!(peer.decrypt(&public.encrypt(&value, rng).unwrap().to_be_bytes()), large);
        let foreign = public.ciphertext(&peer.encrypt(&large)).unwrap();
        assert_eq!(private.decrypt(&foreign).unwrap(), value);

        // Their 50 and our -8, added and tripled.
        let fifty = public.ciphertext(&peer.encrypt(&[50])).unwrap();
        let mixed = fifty.add(&public.encrypt(-8, rng).unwrap()).unwrap().mul_plain(3).unwrap();
        assert_eq!(peer.decrypt(&mixed.to_be_bytes()), [126]);
        assert_eq!(private.decrypt(&mixed.neg()).unwrap(), (-126).into());
    }
}

#[test]
fn fast_paillier() {
    exchange(FastPaillier::new);
}

#[test]
fn paillier_rs() {
    exchange(PaillierRs::new);
}

#[test]
fn python_paillier() {
    exchange(Python::new);
}
