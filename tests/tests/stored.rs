//! Files of format version 1, made from synthetic input by the `store` example, keep their key.

use std::{fs, path::Path};

use biokey::{
    Calibration, Factor, Key, Modality, Record, age, hazmat,
    post_quantum::{self, KeyPair},
    soft_key,
    vision::synthetic::Eye,
};
use biokey_tests::*;
use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

fn stored(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/1").join(name))
        .expect("a stored file")
}

fn record(name: &str) -> Record {
    Record::from_bytes(&stored(name)).expect("a valid record")
}

fn recovered() -> Key {
    let code = String::from_utf8_lossy(&stored("recovery-code.txt")).parse().expect("a valid code");
    record("embedding.biokey").recover(&code).expect("the right code")
}

#[test]
fn the_recovery_code_gives_the_same_keys() {
    let derive = |purpose, bits| HEXLOWER.encode(&recovered().derive(purpose, bits).unwrap());
    assert_eq!(derive("", 256), "a00165918110146ed35c2c5c770f5c406d1ecbf61113caa93fa212e389f96665");
    assert_eq!(derive("disk", 128), "7e4285f8a0ff89182d709c1bfb0e56f9");
}

#[test]
fn an_embedding_and_a_passphrase_open_their_record() {
    let probe = reading(&Modality::embedding(), at_cosine(&person(1), 0.8, 1));
    let factor = Factor::passphrase("cr\u{e8}me br\u{fb}l\u{e9}e").unwrap();
    assert_eq!(
        soft_key::reproduce(&record("embedding.biokey"), &[probe], &factor),
        Ok(recovered())
    );
}

#[test]
fn a_new_capture_of_the_eye_opens_its_record() {
    let probe = reading(&Modality::iris(), Eye::new(1).capture(4));
    let key = soft_key::reproduce(&record("iris.biokey"), &[probe], &hazmat::biometric_only());
    assert_eq!(key, Ok(recovered()));
}

#[test]
fn a_calibrated_record_opens_with_its_calibration_alone() {
    let open = |modality: Modality| {
        let probe = reading(&modality, at_cosine(&person(1), 0.7, 1));
        soft_key::reproduce(&record("calibrated.biokey"), &[probe], &secret(1))
    };
    let calibration = Calibration::from_bytes(&stored("embedding.calibration")).unwrap();
    assert_eq!(open(Modality::embedding().with_calibration(calibration).unwrap()), Ok(recovered()));
    assert!(open(Modality::embedding()).unwrap_err().to_string().contains("needs the calibration"));
}

#[test]
fn an_encrypted_file_opens() {
    let mut letter = Vec::new();
    age::decrypt(&recovered(), &stored("letter.age")[..], &mut letter).unwrap();
    assert_eq!(letter, b"a stored letter");
}

#[test]
fn the_post_quantum_key_pair_is_the_same() {
    let pair = KeyPair::derive(&recovered());
    assert_eq!(
        HEXLOWER.encode(&Sha256::digest(pair.public())),
        "79cac1e79fac1b167c09d1ca66338263a7f92dfaa3978c689b8f75e6dbc5f5d8"
    );
    let (ciphertext, secret) = post_quantum::encapsulate(pair.public(), &mut rng(1));
    assert_eq!(pair.decapsulate(&ciphertext).as_array(), secret.as_array());
}
