//! Decoding at exactly t errors, beside decapsulation, which also expands its key and hashes.

use biokey_ecc::Goppa;
use pqcrypto_classicmceliece::mceliece348864 as c;

use crate::{Report, noise::damaged, time};

pub fn run(report: &mut Report) {
    let case = "goppa-3488-t64";
    if !report.wants(case) {
        return;
    }
    let code = Goppa::from_seed(3488, 64, &[0; 32]).unwrap();
    let words = damaged(&code, 64, 16);
    assert!(words.iter().all(|(message, word)| code.decode_bits(word).as_ref() == Ok(message)));
    let ours = time(&words, |(_, word)| code.decode_bits(word));

    // Both peers keep their keys on the stack.
    let peers = std::thread::Builder::new().stack_size(64 << 20).spawn(|| (rust_peer(), c_peer()));
    let (rust, c) = peers.unwrap().join().unwrap();
    report.add(case, ours, "classic-mceliece-rust", rust);
    report.add(case, ours, "pqcrypto-classicmceliece", c);
}

fn rust_peer() -> f64 {
    use classic_mceliece_rust::{decapsulate_boxed, encapsulate_boxed, keypair_boxed};
    let rng = &mut rand_08::thread_rng();
    let (public, secret) = keypair_boxed(rng);
    let (ciphertext, shared) = encapsulate_boxed(&public, rng);
    assert_eq!(decapsulate_boxed(&ciphertext, &secret).as_array(), shared.as_array());
    time(&[ciphertext], |ciphertext| decapsulate_boxed(ciphertext, &secret))
}

fn c_peer() -> f64 {
    let (public, secret) = c::keypair();
    let sent: Vec<_> = (0..16).map(|_| c::encapsulate(&public)).collect();
    assert!(sent.iter().all(|(shared, ciphertext)| c::decapsulate(ciphertext, &secret) == *shared));
    time(&sent, |(_, ciphertext)| c::decapsulate(ciphertext, &secret))
}
