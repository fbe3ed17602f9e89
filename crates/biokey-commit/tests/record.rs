//! Records through the public API, on synthetic bits.

use biokey_commit::*;
use biokey_core::{Bits, Code};
use biokey_ecc::Polar;
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use sha2::{Digest, Sha256};

struct Enrolled {
    record: Record,
    key: Key,
    recovery: RecoveryCode,
    readings: Vec<Bits>,
}

fn code() -> Polar {
    Polar::new(512, 128).expect("valid parameters")
}

fn secret(seed: u64) -> Factor {
    Factor::secret(&StdRng::seed_from_u64(seed).random::<[u8; 32]>()).expect("a random secret")
}

fn enrol(
    factor: &Factor,
    modalities: usize,
    description: &Description,
) -> Result<Enrolled, SealError> {
    let rng = &mut StdRng::seed_from_u64(1);
    let (key, recovery) = (Key::random(rng), RecoveryCode::random(rng));
    let readings: Vec<Bits> = (0..modalities).map(|_| Bits::random(512, rng)).collect();
    let mut builder = RecordBuilder::new("test", factor, rng)?;
    for reading in &readings {
        builder.commit(description.clone(), &code(), reading, rng)?;
    }
    Ok(Enrolled { record: builder.seal(&key, Some(&recovery), rng)?, key, recovery, readings })
}

fn open(record: &Record, factor: &Factor, readings: &[Bits]) -> Result<Key, OpenError> {
    let attempt = record.attempt(factor)?;
    let mut messages = Vec::new();
    for (index, reading) in readings.iter().enumerate() {
        messages.extend(attempt.open(index, &code(), &reading.to_signs())?);
    }
    attempt.key(&messages)
}

/// What a forger does after changing a record.
fn mend_checksum(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_at_mut(bytes.len() - 16);
    checksum.copy_from_slice(&Sha256::digest(body)[..16]);
}

#[test]
fn every_flipped_bit_and_every_cut_is_noticed_without_the_key() {
    let record = enrol(&secret(1), 1, &Description::default()).unwrap().record;
    let bytes = record.as_bytes();
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Record::from_bytes(&damaged).is_err(), "bit {bit}");
    }
    for len in 0..bytes.len() {
        assert!(Record::from_bytes(&bytes[..len]).is_err(), "length {len}");
    }
}

#[test]
fn a_forged_bit_closes_the_slots_that_cover_it_and_never_changes_the_key() {
    let factor = secret(1);
    let Enrolled { record, key, recovery, readings } =
        enrol(&factor, 1, &Description::default()).unwrap();
    let body = record.as_bytes().len() - 16;
    let (header, recovery_slot) = (0..41, body - 96..body);
    for bit in 0..8 * body {
        let (mut bytes, byte) = (record.as_bytes().to_vec(), bit / 8);
        bytes[byte] ^= 1 << (bit % 8);
        mend_checksum(&mut bytes);
        let Ok(forged) = Record::from_bytes(&bytes) else { continue };
        let in_recovery_slot = recovery_slot.contains(&byte);
        assert_eq!(open(&forged, &factor, &readings).ok(), in_recovery_slot.then(|| key.clone()));
        let untouched = !in_recovery_slot && !header.contains(&byte);
        assert_eq!(forged.recover(&recovery).ok(), untouched.then(|| key.clone()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn forged_bytes_give_an_error_or_the_right_key(
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
        cut in 0..40usize,
    ) {
        let factor = secret(1);
        let enrolled = enrol(&factor, 2, &Description::default())?;
        let mut bytes = enrolled.record.as_bytes().to_vec();
        bytes.truncate(bytes.len() - cut.saturating_sub(30));
        edits.iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = *byte);
        mend_checksum(&mut bytes);
        if let Ok(forged) = Record::from_bytes(&bytes) {
            let keys = [open(&forged, &factor, &enrolled.readings), forged.recover(&enrolled.recovery)];
            prop_assert!(keys.iter().flatten().all(|key| *key == enrolled.key));
        }
    }
}

#[test]
fn a_wrong_factor_and_a_wrong_person_look_alike() {
    let enrolled = enrol(&secret(1), 1, &Description::default()).unwrap();
    let stranger = [Bits::random(512, &mut StdRng::seed_from_u64(9))];
    assert_eq!(open(&enrolled.record, &secret(1), &enrolled.readings), Ok(enrolled.key));
    assert_eq!(
        open(&enrolled.record, &secret(2), &enrolled.readings),
        Err(OpenError::NotRecognised)
    );
    assert_eq!(open(&enrolled.record, &secret(1), &stranger), Err(OpenError::NotRecognised));
}

#[test]
fn every_modality_is_needed() {
    let Enrolled { record, key, readings, .. } =
        enrol(&secret(1), 2, &Description::default()).unwrap();
    assert_eq!(open(&record, &secret(1), &readings), Ok(key));
    for wrong in [&readings[..1], &[readings[0].clone(), Bits::zeros(512)], &[]] {
        assert_eq!(open(&record, &secret(1), wrong), Err(OpenError::NotRecognised));
    }
}

#[test]
fn without_the_factor_the_helper_is_no_codeword_away_from_the_reading() {
    let Enrolled { record, readings, .. } = enrol(&secret(1), 1, &Description::default()).unwrap();
    let word = record.commitments()[0].helper().xor(&readings[0]).unwrap();
    let nearest = code().encode(&code().decode(&word.to_signs()).unwrap()[0]).unwrap();
    assert!(nearest.distance(&word).unwrap() > 90);
}

#[test]
fn a_passphrase_is_the_same_composed_or_not() {
    let passphrase = |text| Factor::passphrase(text).unwrap();
    let Enrolled { record, key, readings, .. } =
        enrol(&passphrase("cr\u{e8}me br\u{fb}l\u{e9}e"), 1, &Description::default()).unwrap();
    assert_eq!(open(&record, &passphrase("cre\u{300}me bru\u{302}le\u{301}e"), &readings), Ok(key));
    assert_eq!(open(&record, &passphrase("creme"), &readings), Err(OpenError::NotRecognised));
    assert!(matches!(open(&record, &secret(1), &readings), Err(OpenError::FactorKind { .. })));

    // Memory and passes follow the header, the scheme's name and the factor's kind.
    for (offset, value) in [(47, u32::MAX), (47, 8), (51, 11), (51, 1)] {
        let mut bytes = record.as_bytes().to_vec();
        bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
        mend_checksum(&mut bytes);
        assert!(Record::from_bytes(&bytes).unwrap_err().to_string().contains("Argon2"));
    }
}

#[test]
fn guessable_factors_are_refused() {
    assert_eq!(Factor::secret(b"only twenty bytes...").unwrap_err(), FactorError::ShortSecret(20));
    assert_eq!(Factor::secret(&[7; 4096]).unwrap_err(), FactorError::RepetitiveSecret);
    assert_eq!(
        Factor::passphrase("two\nlines here").unwrap_err(),
        FactorError::MalformedPassphrase
    );
    let seven_letters = Factor::passphrase(&"e\u{301}".repeat(7)).unwrap();
    let refusal = enrol(&seven_letters, 1, &Description::default()).err();
    assert!(matches!(refusal, Some(SealError::Factor(FactorError::ShortPassphrase))));
}

#[test]
fn no_record_is_made_that_could_not_be_read() {
    let named = |name: &str| Description { modality: name.into(), ..Default::default() };
    for (modalities, name) in [(0, "face"), (9, "face"), (1, "\x1b[2J"), (1, &"a".repeat(256))] {
        assert!(matches!(
            enrol(&secret(1), modalities, &named(name)).err(),
            Some(SealError::Format(_))
        ));
    }
}

#[test]
fn a_newer_version_is_named() {
    assert_eq!(Record::from_bytes(b"biokey\x02\x00anything"), Err(RecordError::Newer(2)));
}

#[test]
fn debug_shows_no_secret() {
    let Enrolled { key, recovery, .. } = enrol(&secret(1), 1, &Description::default()).unwrap();
    assert_eq!(
        format!("{key:?} {recovery:?} {:?}", secret(1)),
        "Key(Seed { .. }) RecoveryCode(Seed { .. }) Factor { kind: SecretFile, .. }"
    );
}
