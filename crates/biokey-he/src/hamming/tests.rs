//! What a cheating party can and cannot do. These need the insides of messages.

use std::sync::LazyLock;

use biokey_core::Bits;
use rand::{SeedableRng, rngs::StdRng};

use super::messages::{Capture, Signed};
use super::service::BITS;
use super::*;
use crate::paillier::{self, KeySize, Packed, PrivateKey, Slots};

static KEY: LazyLock<PrivateKey> =
    LazyLock::new(|| PrivateKey::generate(KeySize::Bits2048, &mut StdRng::seed_from_u64(1)));

const USER: &str = "user 1";
/// Two full ciphertexts.
const LEN: usize = 254;

struct Scene {
    rng: StdRng,
    service: Service,
    client: Client,
    server: Authenticator,
    matcher: Matcher,
    template: Bits,
    row: Row,
}

impl Scene {
    fn new() -> Self {
        let mut rng = StdRng::seed_from_u64(2);
        let service = Service::new("example.org", KEY.public_key(), [0; 32], LEN).unwrap();
        let link = LinkKey::random(&mut rng);
        let server = Authenticator::new(&service, &StorageKey::random(&mut rng), &link);
        let matcher = Matcher::new(&service, KEY.clone(), &link, 60).unwrap();
        let client = Client::new(&service, &ClientSecret::random(&mut rng), USER, "").unwrap();
        let template = Bits::random(LEN, &mut rng);
        let challenge = server.challenge(USER, Operation::Enrol, None, 0, &mut rng).unwrap();
        let enrolment = client.enrol(&challenge, &template, None, &mut rng).unwrap();
        let (_, row) = server.enrol(&enrolment, 0, &mut rng).unwrap();
        Self { rng, service, client, server, matcher, template, row }
    }

    fn challenge(&mut self) -> Challenge {
        self.server.challenge(USER, Operation::Verify, Some(&self.row), 0, &mut self.rng).unwrap()
    }

    fn probe(&mut self, bits: &Bits) -> Probe {
        let challenge = self.challenge();
        self.client.probe(&challenge, std::slice::from_ref(bits), None, &mut self.rng).unwrap()
    }

    /// A probe of any bytes, signed with the right client secret.
    fn forge(&mut self, ciphertexts: &[u8]) -> Probe {
        let challenge = self.challenge();
        let key = self.client.signing_key(&challenge.0.terms.salt);
        let capture = Capture { liveness: None, alternatives: vec![ciphertexts.to_vec()] };
        Probe(Signed::new(&self.service, &challenge, capture, &key))
    }

    fn query(&mut self, probe: &Probe) -> Result<(Query, Pending), Error> {
        self.server.admit(probe, Some(&self.row), 0)?.1.query(&mut self.rng)
    }

    fn decide(&mut self, probe: &Probe) -> Result<bool, Error> {
        let (query, pending) = self.query(probe)?;
        pending.decide(&self.matcher.answer(&query)?)
    }

    fn masked(&mut self, bits: &Bits) -> Vec<u64> {
        let salt = self.challenge().0.terms.salt;
        let key = self.client.mask_key(&salt);
        mask::apply(&key, std::slice::from_ref(bits))[0].to_vec()
    }
}

#[test]
fn the_matcher_sees_the_permuted_differences_and_otherwise_uniform_slots() {
    let mut scene = Scene::new();
    let template = scene.template.clone();
    let capture = template.xor(&Bits::from_fn(LEN, |i| i < 32)).unwrap();
    let (reference, probe_bits) = (scene.masked(&template), scene.masked(&capture));
    let differences: Vec<u64> = reference.iter().zip(&probe_bits).map(|(a, b)| a ^ b).collect();
    assert_eq!(differences.iter().sum::<u64>(), 32);
    assert!(differences[..32].iter().sum::<u64>() < 16, "the positions are not permuted");

    // Where the bits agree, the paper's matcher reads the masked bit off the sum, 0 or 2.
    let mut agreeing = [Vec::new(), Vec::new()];
    let probe = scene.probe(&capture);
    for _ in 0..40 {
        let query = scene.query(&probe).unwrap().0;
        let slots = scene.matcher.view(&query).unwrap().remove(0).unwrap();
        assert_eq!(slots.iter().map(|slot| slot & 1).collect::<Vec<_>>(), differences);
        for (slot, &bit) in slots.iter().zip(&reference).filter(|(slot, _)| *slot & 1 == 0) {
            agreeing[bit as usize].push(*slot);
        }
    }
    for slots in agreeing {
        // Each nibble of the half-slot is uniform: χ² with 15 degrees passes 50 once in 10⁵.
        for shift in [1, 5, 9, 12] {
            let mut counts = [0.0; 16];
            slots.iter().for_each(|slot| counts[(slot >> shift & 15) as usize] += 1.0);
            let mean = slots.len() as f64 / 16.0;
            assert!(counts.iter().map(|count| (count - mean).powi(2) / mean).sum::<f64>() < 50.0);
        }
    }
}

/// Counts through every 16-bit value.
struct Counter(u32);

impl rand_core::TryRng for Counter {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        self.0 += 1;
        Ok(self.0 - 1)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        rand_core::utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl rand_core::TryCryptoRng for Counter {}

#[test]
fn a_slot_gives_its_bit_away_once_in_32767_runs() {
    // Two whole cycles of the generator give the exact distribution of a blind.
    let blinds = authenticator::blinds(4 * 32767, &mut Counter(0));
    let histogram = |sum: u64| {
        let mut counts = vec![0i32; 1 << 16];
        blinds.iter().for_each(|blind| counts[(blind + sum) as usize] += 1);
        counts
    };
    let apart: i32 = histogram(0).iter().zip(histogram(2)).map(|(a, b)| (a - b).abs()).sum();
    assert_eq!(blinds.len() as i32 / (apart / 2), 32767);
}

#[test]
fn the_matcher_never_gets_the_stored_reference_or_the_name() {
    let mut scene = Scene::new();
    let reference = scene.server.reference(USER, Some(&scene.row)).unwrap().ciphertexts;
    let probe = scene.probe(&scene.template.clone());
    let query = scene.query(&probe).unwrap().0;
    let link = scene.matcher.link.open(&query).unwrap().concat();
    let contains = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|w| w == part);
    for bytes in [link, query.to_bytes(), scene.row.to_bytes()] {
        assert!(!contains(&bytes, USER.as_bytes()));
        assert!(reference.chunks(16).all(|part| !contains(&bytes, part)));
    }
}

#[test]
fn a_stolen_row_is_no_probe_even_with_the_client_secret() {
    let mut scene = Scene::new();
    // The paper's row is the bare reference, and that does match.
    let bare = scene.server.reference(USER, Some(&scene.row)).unwrap().ciphertexts;
    let probe = scene.forge(&bare);
    assert_eq!(scene.decide(&probe), Ok(true));

    let stolen = scene.row.to_bytes();
    for window in stolen.windows(bare.len()) {
        let probe = scene.forge(window);
        assert_ne!(scene.decide(&probe), Ok(true));
    }
}

#[test]
fn ciphertexts_that_would_cancel_the_reference_are_refused() {
    let mut scene = Scene::new();
    let padded = |number: &[u8]| [vec![0; 512 - number.len()], number.to_vec()].concat().repeat(2);
    let invalid = Err(Error::Paillier(paillier::Error::InvalidCiphertext));
    for number in [&[0][..], &KEY.public_key().modulus(), &KEY.primes()[0], &[0xff; 512]] {
        let probe = scene.forge(&padded(number));
        assert_eq!(scene.decide(&probe), invalid);
    }
}

#[test]
fn slots_that_are_not_bits_get_a_no() {
    let mut scene = Scene::new();
    let wide = Slots::new(16, 0xffff).unwrap();
    for value in [0, 2, 0x8000, 0xfffe, 0xffff] {
        let packed = Packed::encrypt(KEY.public_key(), &[value; LEN], wide, &mut scene.rng);
        let probe = scene.forge(&packed.unwrap().to_be_bytes());
        assert_eq!(scene.decide(&probe), Ok(false));
    }
}

#[test]
fn both_servers_together_get_only_a_masked_template() {
    let mut scene = Scene::new();
    let stored = scene.server.reference(USER, Some(&scene.row)).unwrap().ciphertexts;
    let bits = scene.service.read(&stored, BITS).unwrap().decrypt(&KEY).unwrap();
    let distance = Bits::from_fn(LEN, |i| bits[i] == 1).distance(&scene.template).unwrap();
    assert!((96..160).contains(&distance));
    // A permutation alone would keep the weight.
    assert!((96..160).contains(&scene.masked(&Bits::zeros(LEN)).iter().sum::<u64>()));
}

#[test]
fn the_permutation_is_uniform() {
    let root = ClientSecret::from_bytes(&[7; 32]).0;
    let templates: Vec<_> = (0..6).map(|one| Bits::from_fn(5, |i| i == one)).collect();
    let mut counts = std::collections::HashMap::new();
    for salt in 0..12_000u32 {
        let lanes = mask::apply(&root.derive("test", &[&salt.to_le_bytes()]), &templates);
        let moved = |one: usize| (0..5).position(|i| lanes[one][i] != lanes[5][i]).unwrap();
        *counts.entry([0, 1, 2, 3, 4].map(moved)).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 120);
    assert!(counts.values().all(|count| (55..150).contains(count)));
}
