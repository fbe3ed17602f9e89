//! Synthetic people for the tests that cross crates.

use biokey::{Capture, Cosine, Factor, Features, Modality, Reading, Template};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A generator that gives the same numbers in every release.
pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The bytes of a secret file.
pub fn secret_bytes(seed: u64) -> [u8; 32] {
    let mut bytes = [0; 32];
    rng(seed).fill_bytes(&mut bytes);
    bytes
}

/// A secret-file factor.
pub fn secret(seed: u64) -> Factor {
    Factor::secret(&secret_bytes(seed)).expect("random bytes")
}

/// A random direction in 128 dimensions.
pub fn person(seed: u64) -> Features {
    let mut rng = rng(seed);
    Features::new((0..128).map(|_| rng.next_u32() as i32 as f32).collect()).expect("not zero")
}

/// A capture at exactly this cosine to `features`, in a direction that `seed` picks.
pub fn at_cosine(features: &Features, cosine: f32, seed: u64) -> Features {
    let noise = person(!seed);
    let along = noise.cosine(features).expect("equal lengths").get();
    let scale = ((1.0 - cosine * cosine) / (1.0 - along * along)).sqrt();
    let mix = |(own, noise): (&f32, &f32)| cosine * own + scale * (noise - along * own);
    Features::new(features.values().iter().zip(noise.values()).map(mix).collect())
        .expect("not zero")
}

/// Embeddings, at this threshold.
pub fn embeddings(threshold: f32) -> Modality {
    Modality::embedding().with_threshold(Cosine::clamped(threshold))
}

/// The template of one capture.
pub fn template(modality: &Modality, features: &Features) -> Template {
    modality.template(&[features.clone().into()]).expect("one good capture")
}

/// The reading of one capture.
pub fn reading(modality: &Modality, capture: impl Into<Capture>) -> Reading {
    modality.read(&capture.into()).expect("a good capture")
}
