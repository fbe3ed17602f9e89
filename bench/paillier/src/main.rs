//! Times biokey-he and its peers on one thread. Each figure is the least CPU time of several runs.

use std::hint::black_box;

use biokey_bench_paillier::{FastPaillier, PaillierRs, Peer, Python};
use biokey_core::Bits;
use biokey_he::hamming::*;
use biokey_he::paillier::{KeySize, Plaintext, PrivateKey};
use rand::{Rng, SeedableRng, rngs::StdRng};
use rustix::time::{ClockId, clock_gettime};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The ciphertexts of a 2048-bit template under a 3072-bit key.
const BATCH: usize = 11;

fn main() -> Result {
    let rng = &mut StdRng::seed_from_u64(1);
    let sizes = [KeySize::Bits2048, KeySize::Bits3072, KeySize::Bits4096];
    let keys = sizes.map(|size| PrivateKey::generate(size, rng));
    let textbook = PrivateKey::generate_textbook(KeySize::Bits3072, rng);
    let row = |name: &str, [encrypt, decrypt]: [f64; 2]| {
        println!("| {name} | {encrypt:.2} | {decrypt:.2} |");
    };

    println!("| ms per ciphertext | Encrypt | Decrypt |\n|---|---|---|");
    for key in &keys {
        row(&format!("biokey-he, {} bits", key.public_key().size().bits()), time_ours(key, 9));
    }
    row("biokey-he, 3072 bits, textbook key", time_ours(&textbook, 3));
    let [p, q] = textbook.primes();
    row("fast-paillier with GMP, 3072 bits", time_peer(&FastPaillier::new(&p, &q), &textbook, 9));
    row("python-paillier with gmpy2, 3072 bits", Python::new(&p, &q).time());
    row("paillier-rs, 3072 bits", time_peer(&PaillierRs::new(&p, &q), &textbook, 1));

    let (fresh, generate) =
        timed(|| [(); 8].map(|()| PrivateKey::generate(KeySize::Bits3072, rng)));
    let (_, first) = timed(|| fresh[0].public_key().encrypt(0, rng));
    println!(
        "\nA 3072-bit key: {:.0} ms to generate, {first:.0} ms to first use\n",
        generate / 8.0
    );

    let number = textbook.public_key().encrypt(0, rng)?.to_be_bytes();
    let (_, read) = timed(|| [(); BATCH].map(|()| textbook.public_key().ciphertext(&number)));
    println!("Validating one ciphertext alone: {:.2} ms\n", read / BATCH as f64);

    println!(
        "| Bits | Alternatives | Client | Server | Matcher | Whole, ms | Probe | Query, bytes |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (bits, alternatives) in [(128, 1), (2048, 1), (2048, 9), (16384, 1)] {
        verification(&keys[1], bits, alternatives, rng)?;
    }
    Ok(())
}

/// Validating a ciphertext is timed apart, since python-paillier does none.
fn time_ours(key: &PrivateKey, runs: usize) -> [f64; 2] {
    let encrypt = |m: &[u8]| {
        let m = Plaintext::from_be_bytes(m).expect("in range");
        key.public_key().encrypt(m, &mut rand::rng()).expect("in range")
    };
    time(key, runs, encrypt, |c| key.decrypt(c).expect("the right key"))
}

fn time_peer(peer: &impl Peer, key: &PrivateKey, runs: usize) -> [f64; 2] {
    time(key, runs, |m| peer.encrypt(m), |c| peer.decrypt(c))
}

fn time<C, P>(
    key: &PrivateKey,
    runs: usize,
    encrypt: impl Fn(&[u8]) -> C,
    decrypt: impl Fn(&C) -> P,
) -> [f64; 2] {
    let mut plaintexts = vec![vec![0; key.public_key().size().bits() as usize / 8 - 1]; BATCH];
    plaintexts.iter_mut().for_each(|m| rand::rng().fill_bytes(m));
    let mut least = [f64::INFINITY; 2];
    for _ in 0..runs {
        let (all, there) = timed(|| plaintexts.iter().map(|m| encrypt(m)).collect::<Vec<_>>());
        let (_, back) = timed(|| all.iter().map(&decrypt).collect::<Vec<_>>());
        least = [least[0].min(there), least[1].min(back)];
    }
    least.map(|ms| ms / BATCH as f64)
}

/// From the challenge to the decision, with every large message written and read.
fn verification(key: &PrivateKey, bits: usize, alternatives: usize, rng: &mut StdRng) -> Result {
    let service = Service::new("example.org", key.public_key(), [0; 32], bits)?;
    let link = LinkKey::random(rng);
    let matcher = Matcher::new(&service, key.clone(), &link, bits / 4)?;
    let mut server =
        MemoryServer::new(Authenticator::new(&service, &StorageKey::random(rng), &link));
    let client = Client::new(&service, &ClientSecret::random(rng), "user", "")?;
    let captures = vec![Bits::random(bits, rng); alternatives];
    let challenge = server.challenge("user", Operation::Enrol, 0, rng)?;
    server.enrol(&client.enrol(&challenge, &captures[0], None, rng)?, 0, rng)?;

    let (mut least, mut sizes) = ([f64::INFINITY; 4], [0; 2]);
    for _ in 0..7 {
        let start = now();
        let challenge = server.challenge("user", Operation::Verify, 0, rng)?;
        let issued = now();
        let probe = client.probe(&challenge, &captures, None, rng)?.to_bytes();
        let probed = now();
        let (query, pending) = server.query(&Probe::from_bytes(&probe)?, 0, rng)?;
        let query = query.to_bytes();
        let queried = now();
        assert!(pending.decide(&matcher.answer(&Query::from_bytes(&query)?)?)?);
        let end = now();
        if end - start < least[3] {
            least =
                [probed - issued, issued - start + queried - probed, end - queried, end - start];
        }
        sizes = [probe.len(), query.len()];
    }
    let times = least.map(|ms| format!("{ms:.1}")).join(" | ");
    println!("| {bits} | {alternatives} | {times} | {} | {} |", sizes[0], sizes[1]);
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = now();
    (black_box(work()), now() - start)
}

/// This thread's CPU time, in milliseconds.
fn now() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}
