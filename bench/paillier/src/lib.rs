//! The other Paillier libraries, behind one interface of big-endian bytes.

use std::{env, process::Command};

use fast_paillier::{DecryptionKey, backend::Integer};
use num_bigint::{BigInt, Sign};

/// Plaintexts are residues below n / 2.
pub trait Peer {
    fn encrypt(&self, m: &[u8]) -> Vec<u8>;
    fn decrypt(&self, c: &[u8]) -> Vec<u8>;
}

pub struct FastPaillier(DecryptionKey);

impl FastPaillier {
    pub fn new(p: &[u8], q: &[u8]) -> Self {
        let [p, q] = [p, q].map(Integer::from_bytes_msf);
        Self(DecryptionKey::from_primes(p, q).expect("two primes"))
    }
}

impl Peer for FastPaillier {
    fn encrypt(&self, m: &[u8]) -> Vec<u8> {
        let (key, m) = (self.0.encryption_key(), Integer::from_bytes_msf(m));
        key.encrypt_with_random(&mut rand_08::thread_rng(), &m).expect("in range").0.to_bytes_msf()
    }

    fn decrypt(&self, c: &[u8]) -> Vec<u8> {
        self.0.decrypt(&Integer::from_bytes_msf(c)).expect("a ciphertext").to_bytes_msf()
    }
}

/// `paillier-rs` cannot hand out the keys that it generates, so its key is filled in here.
pub struct PaillierRs(paillier_rs::PrivKey);

impl PaillierRs {
    pub fn new(p: &[u8], q: &[u8]) -> Self {
        let [p, q] = [p, q].map(big);
        let (n, lambda): (BigInt, BigInt) = (&p * &q, (p - 1) * (q - 1));
        let mu = lambda.modpow(&(&lambda - 1), &n);
        let pk = paillier_rs::PubKey { g: &n + 1, nn: &n * &n, n };
        Self(paillier_rs::PrivKey { lambda, mu, pk })
    }
}

impl Peer for PaillierRs {
    fn encrypt(&self, m: &[u8]) -> Vec<u8> {
        self.0.pk.encrypt(&big(m)).expect("in range").to_bytes_be().1
    }

    fn decrypt(&self, c: &[u8]) -> Vec<u8> {
        self.0.decrypt(&big(c)).expect("a ciphertext").to_bytes_be().1
    }
}

/// python-paillier, run by the interpreter in `PYTHON`, or else by `python3`.
pub struct Python([BigInt; 2]);

impl Python {
    pub fn new(p: &[u8], q: &[u8]) -> Self {
        Self([p, q].map(big))
    }

    /// The primes of a key of its own making.
    pub fn generate(bits: u32) -> Vec<Vec<u8>> {
        run("keygen", &[&bits.into()])
    }

    /// Milliseconds to encrypt and to decrypt, measured inside the interpreter.
    pub fn time(&self) -> [f64; 2] {
        let times = run("time", &[&self.0[0], &self.0[1]]);
        [0, 1].map(|i| times[i].iter().fold(0.0, |sum, &byte| sum * 256.0 + f64::from(byte)) / 1e3)
    }
}

impl Peer for Python {
    fn encrypt(&self, m: &[u8]) -> Vec<u8> {
        run("encrypt", &[&(&self.0[0] * &self.0[1]), &big(m)]).remove(0)
    }

    fn decrypt(&self, c: &[u8]) -> Vec<u8> {
        run("decrypt", &[&self.0[0], &self.0[1], &big(c)]).remove(0)
    }
}

fn run(command: &str, numbers: &[&BigInt]) -> Vec<Vec<u8>> {
    let output = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()))
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/peer.py"), command])
        .args(numbers.iter().map(|number| number.to_str_radix(16)))
        .output()
        .expect("a Python interpreter");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let parse = |hex| BigInt::parse_bytes(hex, 16).expect("a number").to_bytes_be().1;
    output.stdout.trim_ascii().split(|&byte| byte == b' ').map(parse).collect()
}

fn big(bytes: &[u8]) -> BigInt {
    BigInt::from_bytes_be(Sign::Plus, bytes)
}
