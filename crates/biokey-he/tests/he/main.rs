//! Tests of the public interface.
#![expect(clippy::unwrap_used)]

mod paillier;
mod protocol;

use std::sync::LazyLock;

use biokey_he::paillier::{KeySize, PrivateKey};
use proptest::test_runner::{Config, RngSeed};
use rand::{SeedableRng, rngs::StdRng};

static KEY: LazyLock<PrivateKey> =
    LazyLock::new(|| PrivateKey::generate(KeySize::Bits2048, &mut seeded(1)));
static TEXTBOOK: LazyLock<PrivateKey> =
    LazyLock::new(|| PrivateKey::generate_textbook(KeySize::Bits2048, &mut seeded(2)));
static DEFAULT: LazyLock<PrivateKey> =
    LazyLock::new(|| PrivateKey::generate(KeySize::default(), &mut seeded(3)));

fn seeded(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}
