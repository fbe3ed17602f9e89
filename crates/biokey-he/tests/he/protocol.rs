use biokey_core::Bits;
use biokey_he::hamming::*;
use biokey_he::paillier::PrivateKey;
use proptest::prelude::*;
use rand::rngs::StdRng;

use crate::{DEFAULT, KEY, TEXTBOOK, cases, seeded, through_json};

const USER: &str = "user 1";
const NOW: u64 = 1000;

struct Scene {
    rng: StdRng,
    service: Service,
    client: Client,
    server: MemoryServer,
    matcher: Matcher,
    template: Bits,
}

fn authenticator(service: &Service) -> Authenticator {
    Authenticator::new(service, &StorageKey::from_bytes(&[1; 32]), &LinkKey::from_bytes(&[2; 32]))
}

fn client(service: &Service, secret: u8, user: &str, words: &str) -> Client {
    Client::new(service, &ClientSecret::from_bytes(&[secret; 32]), user, words).unwrap()
}

impl Scene {
    /// One enrolled user, and a threshold of a quarter.
    fn new(key: &PrivateKey, bits: usize, liveness: Option<[u8; 32]>) -> Self {
        let mut rng = seeded(bits as u64);
        let service = Service::new("example.org", key.public_key(), [0; 32], bits).unwrap();
        let link = LinkKey::from_bytes(&[2; 32]);
        let mut scene = Self {
            matcher: Matcher::new(&service, key.clone(), &link, bits / 4).unwrap(),
            server: MemoryServer::new(authenticator(&through_json(&service))),
            client: client(&service, 3, USER, "caf\u{e9}"),
            template: Bits::random(bits, &mut rng),
            service,
            rng,
        };
        let enrolment = scene.enrolment(Operation::Enrol, liveness);
        scene.server.enrol(&enrolment, NOW, &mut scene.rng).unwrap();
        scene
    }

    fn challenge(&mut self, user: &str, operation: Operation) -> Challenge {
        through_json(&self.server.challenge(user, operation, NOW, &mut self.rng).unwrap())
    }

    fn enrolment(&mut self, operation: Operation, liveness: Option<[u8; 32]>) -> Enrolment {
        let challenge = self.challenge(USER, operation);
        through_json(
            &self.client.enrol(&challenge, &self.template, liveness, &mut self.rng).unwrap(),
        )
    }

    /// A probe whose alternatives lie at these distances from the template.
    fn probe(&mut self, distances: &[usize], liveness: Option<Liveness>) -> Probe {
        let flips = |&d: &usize| Bits::from_fn(self.template.len(), |i| i < d);
        let bits: Vec<_> =
            distances.iter().map(|d| self.template.xor(&flips(d)).unwrap()).collect();
        let challenge = self.challenge(USER, Operation::Verify);
        through_json(&self.client.probe(&challenge, &bits, liveness, &mut self.rng).unwrap())
    }

    fn decide_at(&mut self, probe: &Probe, now: u64) -> Result<bool, Error> {
        let (query, pending) = self.server.query(probe, now, &mut self.rng)?;
        pending.decide(&through_json(&self.matcher.answer(&through_json(&query))?))
    }

    fn verify(&mut self, distances: &[usize], liveness: Option<Liveness>) -> Result<bool, Error> {
        let probe = self.probe(distances, liveness);
        self.decide_at(&probe, NOW)
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn distances_are_exact(
        bits in prop_oneof![Just(1), Just(127), Just(128), 1..400usize],
        count in 1..=MAX_ALTERNATIVES,
    ) {
        let mut scene = Scene::new(&KEY, bits, None);
        let captures: Vec<_> = (0..count).map(|_| Bits::random(bits, &mut scene.rng)).collect();
        let challenge = scene.challenge(USER, Operation::Verify);
        let probe = scene.client.probe(&challenge, &captures, None, &mut scene.rng).unwrap();
        let (query, _) = scene.server.query(&probe, NOW, &mut scene.rng).unwrap();
        let expected = captures.iter().map(|c| c.distance(&scene.template).unwrap()).collect();
        prop_assert_eq!(scene.matcher.distances(&query), Ok(expected));
        let longest = probe.to_bytes().len().max(query.to_bytes().len());
        prop_assert!(longest <= scene.service.max_message_bytes());
    }
}

#[test]
fn any_alternative_within_the_threshold_matches() {
    for key in [&*KEY, &*TEXTBOOK] {
        let mut scene = Scene::new(key, 100, None);
        assert_eq!(scene.verify(&[25], None), Ok(true));
        assert_eq!(scene.verify(&[26, 100], None), Ok(false));
        assert_eq!(scene.verify(&[50, 0, 50], None), Ok(true));
    }
}

#[test]
fn a_template_of_2048_bits_takes_under_10_kb_a_hop() {
    let mut scene = Scene::new(&DEFAULT, 2048, None);
    let probe = scene.probe(&[300], Some(Liveness { model: [0; 32], live: true }));
    let (query, _) = scene.server.query(&probe, NOW, &mut scene.rng).unwrap();
    assert_eq!(scene.matcher.distances(&query), Ok(vec![300]));
    for bytes in [probe.to_bytes(), query.to_bytes(), scene.server.row(USER).unwrap().to_bytes()] {
        assert!((11 * 768..10_000).contains(&bytes.len()));
    }
}

#[test]
fn a_probe_works_once_and_expires() {
    let mut scene = Scene::new(&KEY, 100, None);
    let (first, second) = (scene.probe(&[0], None), scene.probe(&[0], None));
    assert_eq!(scene.decide_at(&first, NOW + 119), Ok(true));
    assert_eq!(scene.decide_at(&first, NOW + 119), Err(Error::Rejected));
    assert_eq!(scene.decide_at(&second, NOW + 120), Err(Error::Rejected));

    // A later request sweeps the first ticket away. Setting the clock back must not revive it.
    let late = scene.server.challenge(USER, Operation::Verify, NOW + 500, &mut scene.rng).unwrap();
    let late = scene.client.probe(&late, &[scene.template.clone()], None, &mut scene.rng).unwrap();
    assert_eq!(scene.decide_at(&late, NOW + 500), Ok(true));
    assert_eq!(scene.decide_at(&first, NOW), Err(Error::Rejected));
}

#[test]
fn no_byte_of_a_request_can_be_altered_and_trying_spends_nothing() {
    let mut scene = Scene::new(&KEY, 100, None);
    let altered = |bytes: Vec<u8>| {
        (0..bytes.len()).map(move |i| {
            let mut bytes = bytes.clone();
            bytes[i] ^= 1 << (i % 8);
            bytes
        })
    };
    let probe = scene.probe(&[0], Some(Liveness { model: [0; 32], live: true }));
    for bytes in altered(probe.to_bytes()) {
        assert!(Probe::from_bytes(&bytes).and_then(|p| scene.decide_at(&p, NOW)).is_err());
    }
    assert_eq!(scene.decide_at(&probe, NOW), Ok(true));

    let enrolment = scene.enrolment(Operation::Replace, Some([0; 32]));
    let mut enrol = |enrolment: &Enrolment| scene.server.enrol(enrolment, NOW, &mut scene.rng);
    for bytes in altered(enrolment.to_bytes()) {
        assert!(Enrolment::from_bytes(&bytes).and_then(|e| enrol(&e)).is_err());
    }
    assert_eq!(enrol(&enrolment), Ok(()));
    assert_eq!(enrol(&enrolment), Err(Error::Rejected));
}

#[test]
fn the_secret_the_words_and_the_service_must_all_be_right() {
    let mut scene = Scene::new(&KEY, 100, None);
    let service = scene.service.clone();
    let other = |name, profile| Service::new(name, KEY.public_key(), profile, 100).unwrap();
    for (client, expected) in [
        (client(&service, 3, USER, "cafe\u{301}"), Ok(true)),
        (client(&service, 4, USER, "caf\u{e9}"), Err(Error::Rejected)),
        (client(&service, 3, USER, ""), Err(Error::Rejected)),
        (client(&other("example.net", [0; 32]), 3, USER, "caf\u{e9}"), Err(Error::Rejected)),
        (client(&other("example.org", [1; 32]), 3, USER, "caf\u{e9}"), Err(Error::Rejected)),
    ] {
        scene.client = client;
        assert_eq!(scene.verify(&[0], None), expected);
    }
}

#[test]
fn an_unknown_user_gets_a_steady_challenge_and_the_same_refusal() {
    let mut scene = Scene::new(&KEY, 100, None);
    // The salt lies before the tag, which is the last 32 bytes.
    let mut salt = |user| {
        let bytes = scene.challenge(user, Operation::Verify).to_bytes();
        (bytes.len(), bytes[bytes.len() - 64..][..32].to_vec())
    };
    assert_eq!(salt(USER), salt(USER));
    assert_eq!(salt("user 2"), salt("user 2"));
    assert_ne!(salt("user 2"), salt("user 3"));
    assert_eq!(salt("user 2").0, salt(USER).0);
    scene.server.remove(USER).unwrap();
    assert_eq!(scene.verify(&[0], None), Err(Error::Rejected));
}

#[test]
fn a_row_opens_only_for_its_own_user_service_and_key() {
    let mut scene = Scene::new(&KEY, 100, None);
    let row = through_json(scene.server.row(USER).unwrap());
    let replica = authenticator(&scene.service);
    let probe = scene.probe(&[0], None);
    assert!(replica.admit(&probe, Some(&row), NOW).is_ok());

    let challenge = scene.challenge("user 2", Operation::Verify);
    let thief = client(&scene.service, 3, "user 2", "caf\u{e9}");
    let moved = thief.probe(&challenge, &[scene.template.clone()], None, &mut scene.rng).unwrap();
    assert_eq!(replica.admit(&moved, Some(&row), NOW).err(), Some(Error::Row));

    let elsewhere = Service::new("example.net", KEY.public_key(), [0; 32], 100).unwrap();
    let (storage, link) = (StorageKey::from_bytes(&[9; 32]), LinkKey::from_bytes(&[2; 32]));
    for server in [authenticator(&elsewhere), Authenticator::new(&scene.service, &storage, &link)] {
        assert_eq!(server.admit(&probe, Some(&row), NOW).err(), Some(Error::Row));
    }
}

#[test]
fn only_replacing_overwrites_and_it_revokes_the_old_enrolment() {
    let mut scene = Scene::new(&KEY, 100, None);
    let old = scene.probe(&[0], None);
    let again = scene.enrolment(Operation::Enrol, None);
    assert_eq!(scene.server.enrol(&again, NOW, &mut scene.rng), Err(Error::Enrolled));
    let replacement = scene.enrolment(Operation::Replace, None);
    scene.server.enrol(&replacement, NOW, &mut scene.rng).unwrap();
    assert_eq!(scene.decide_at(&old, NOW), Err(Error::Rejected));
    assert_eq!(scene.verify(&[0], None), Ok(true));
}

#[test]
fn the_decision_is_match_and_live() {
    let verdict = |model, live| Some(Liveness { model: [model; 32], live });
    let mut scene = Scene::new(&KEY, 100, Some([5; 32]));
    assert_eq!(scene.verify(&[0], verdict(5, true)), Ok(true));
    assert_eq!(scene.verify(&[50], verdict(5, true)), Ok(false));
    for liveness in [verdict(5, false), verdict(6, true), None] {
        assert_eq!(scene.verify(&[0], liveness), Ok(false));
    }
    assert_eq!(Scene::new(&KEY, 100, None).verify(&[0], verdict(5, false)), Ok(false));
}

#[test]
fn the_servers_hear_only_each_other() {
    let mut scene = Scene::new(&KEY, 100, None);
    let [(good, _), (_, pending)] = [0, 50].map(|distance| {
        let probe = scene.probe(&[distance], None);
        scene.server.query(&probe, NOW, &mut scene.rng).unwrap()
    });
    assert_eq!(pending.decide(&scene.matcher.answer(&good).unwrap()), Err(Error::Link));
    let stranger = Matcher::new(&scene.service, KEY.clone(), &LinkKey::from_bytes(&[9; 32]), 25);
    assert_eq!(stranger.unwrap().answer(&good), Err(Error::Link));
}

#[test]
fn mistakes_are_named() {
    let Scene { mut rng, service, client, server, template, .. } = Scene::new(&KEY, 100, None);
    let challenge = |user, op| server.challenge(user, op, NOW, &mut seeded(0));
    let verify = challenge(USER, Operation::Verify).unwrap();
    assert_eq!(client.enrol(&verify, &template, None, &mut rng), Err(Error::Challenge));
    let mut probe = |challenge, bits: &[Bits]| client.probe(challenge, bits, None, &mut rng).err();
    assert_eq!(probe(&verify, &[]), Some(Error::Alternatives(0)));
    assert_eq!(probe(&verify, &vec![template.clone(); 10]), Some(Error::Alternatives(10)));
    assert!(matches!(probe(&verify, &[template.clone(), Bits::zeros(99)]), Some(Error::Length(_))));
    let others = challenge("user 2", Operation::Verify).unwrap();
    assert_eq!(probe(&others, &[template]), Some(Error::Challenge));
    assert_eq!(challenge("", Operation::Verify), Err(Error::Name));

    let link = LinkKey::from_bytes(&[2; 32]);
    assert_eq!(Matcher::new(&service, KEY.clone(), &link, 50).err(), Some(Error::Threshold(50)));
    assert!(Matcher::new(&service, TEXTBOOK.clone(), &link, 25).is_err());
    assert_eq!(Service::new("a", KEY.public_key(), [0; 32], 0), Err(Error::TemplateBits(0)));
}

#[test]
fn the_largest_service_fits_the_limit_on_messages() {
    for key in [&*KEY, &*DEFAULT] {
        let service = Service::new("a", key.public_key(), [0; 32], MAX_TEMPLATE_BITS).unwrap();
        assert!(service.max_message_bytes() <= MAX_MESSAGE_BYTES);
    }
}
