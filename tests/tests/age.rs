//! Encrypted files through the facade.

use biokey::{
    Record,
    age::{self, AgeError},
    soft_key::{self, Enrolment},
};
use biokey_tests::*;
use sha2::{Digest, Sha256};

fn enrol(seed: u64) -> Enrolment {
    let template = template(&embeddings(0.6), &person(seed));
    soft_key::enroll(&[template], &secret(1), &mut rng(seed)).expect("a record")
}

fn encrypt(record: &Record, plaintext: &[u8]) -> Result<Vec<u8>, AgeError> {
    let mut ciphertext = Vec::new();
    age::encrypt(record, plaintext, &mut ciphertext).map(|()| ciphertext)
}

fn decrypt(enrolled: &Enrolment, ciphertext: &[u8]) -> Result<Vec<u8>, AgeError> {
    let mut plaintext = Vec::new();
    age::decrypt(&enrolled.key, ciphertext, &mut plaintext).map(|()| plaintext)
}

#[test]
fn files_around_the_chunk_size_come_back() {
    let enrolled = enrol(1);
    for len in [0, 1, 65_535, 65_536, 65_537, 200_000] {
        let plaintext: Vec<u8> = (0..len).map(|i| (i % 251) as u8).collect();
        assert_eq!(
            decrypt(&enrolled, &encrypt(&enrolled.record, &plaintext).unwrap()).unwrap(),
            plaintext
        );
    }
}

#[test]
fn each_failure_has_its_own_error() {
    let enrolled = enrol(1);
    let ciphertext = encrypt(&enrolled.record, &[7; 70_000]).unwrap();
    let failure = |bytes: &[u8]| decrypt(&enrolled, bytes).unwrap_err();
    assert!(matches!(decrypt(&enrol(2), &ciphertext), Err(AgeError::OtherKey)));
    let last_chunk = 70_000 - 65_536 + 16;
    for cut in [1, last_chunk, 70_032, 70_040] {
        assert!(
            matches!(failure(&ciphertext[..ciphertext.len() - cut]), AgeError::Damaged),
            "{cut}"
        );
    }
    assert!(matches!(failure(&[&ciphertext[..], b"more"].concat()), AgeError::Damaged));
    let endless_header = ["age-encryption.org/v1\n", &"-> a\n\n".repeat(100_000)].concat();
    for not_age in [
        &b""[..],
        b"a plain text, long enough to be looked at as armour\n",
        endless_header.as_bytes(),
    ] {
        assert!(matches!(failure(not_age), AgeError::NotAge));
    }
}

#[test]
fn a_forged_public_key_of_low_order_is_an_error() {
    let mut bytes = enrol(1).record.as_bytes().to_vec();
    bytes.truncate(bytes.len() - 16);
    bytes[8..40].fill(0);
    bytes.extend(&Sha256::digest(&bytes)[..16]);
    assert!(matches!(
        encrypt(&Record::from_bytes(&bytes).unwrap(), b"text"),
        Err(AgeError::Recipient)
    ));
}
