//! No party panics on any bytes, and none acts on a message that was altered.
#![no_main]

use std::sync::LazyLock;

use biokey_core::Bits;
use biokey_he::hamming::*;
use biokey_he::paillier::{KeySize, PrivateKey};
use rand::{SeedableRng, rngs::StdRng};

struct Run {
    server: Authenticator,
    matcher: Matcher,
    enrolment: Enrolment,
    row: Row,
    probe: Probe,
    query: Query,
    valid: [Vec<u8>; 7],
}

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let rng = &mut StdRng::seed_from_u64(1);
    let key = PrivateKey::generate(KeySize::Bits2048, rng);
    let service = Service::new("example.org", key.public_key(), [0; 32], 64).unwrap();
    let link = LinkKey::random(rng);
    let server = Authenticator::new(&service, &StorageKey::random(rng), &link);
    let matcher = Matcher::new(&service, key, &link, 16).unwrap();
    let client = Client::new(&service, &ClientSecret::random(rng), "user", "").unwrap();
    let bits = Bits::random(64, rng);

    let challenge = server.challenge("user", Operation::Enrol, None, 0, rng).unwrap();
    let enrolment = client.enrol(&challenge, &bits, None, rng).unwrap();
    let (_, row) = server.enrol(&enrolment, 0, rng).unwrap();
    let challenge = server.challenge("user", Operation::Verify, Some(&row), 0, rng).unwrap();
    let probe = client.probe(&challenge, &[bits], None, rng).unwrap();
    let (query, _) = server.admit(&probe, Some(&row), 0).unwrap().1.query(rng).unwrap();
    let valid = [
        service.to_bytes(),
        challenge.to_bytes(),
        enrolment.to_bytes(),
        row.to_bytes(),
        probe.to_bytes(),
        query.to_bytes(),
        matcher.answer(&query).unwrap().to_bytes(),
    ];
    Run { server, matcher, enrolment, row, probe, query, valid }
});

libfuzzer_sys::fuzz_target!(|input: (u8, u16, &[u8])| {
    let (kind, offset, patch) = input;
    let run = &*RUN;
    let mut patched = run.valid[usize::from(kind) % run.valid.len()].clone();
    let offset = usize::from(offset) % patched.len();
    patched[offset..].iter_mut().zip(patch).for_each(|(byte, new)| *byte = *new);

    for bytes in [patch, &patched] {
        if let Ok(service) = Service::from_bytes(bytes) {
            assert_eq!(Service::from_bytes(&service.to_bytes()), Ok(service));
        }
        if let Ok(challenge) = Challenge::from_bytes(bytes) {
            assert_eq!(challenge.to_bytes(), bytes);
        }
        if let Ok(answer) = Answer::from_bytes(bytes) {
            assert_eq!(answer.to_bytes(), bytes);
        }
        if let Ok(enrolment) = Enrolment::from_bytes(bytes) {
            let accepted = run.server.enrol(&enrolment, 0, &mut StdRng::seed_from_u64(2)).is_ok();
            assert_eq!(accepted, bytes == run.enrolment.to_bytes());
        }
        if let Ok(probe) = Probe::from_bytes(bytes) {
            let admitted = run.server.admit(&probe, Some(&run.row), 0).is_ok();
            assert_eq!(admitted, bytes == run.probe.to_bytes());
        }
        if let Ok(row) = Row::from_bytes(bytes) {
            let admitted = run.server.admit(&run.probe, Some(&row), 0).is_ok();
            assert_eq!(admitted, bytes == run.row.to_bytes());
        }
        if let Ok(query) = Query::from_bytes(bytes) {
            assert_eq!(run.matcher.answer(&query).is_ok(), bytes == run.query.to_bytes());
        }
    }
});
