//! The neural-code paper's application: a 152 kB text under AES-128, -192 and -256, with a key from
//! a (synthetic) biometric, and the time of each stage. GCM replaces the paper's CBC, which has no
//! integrity.

use std::{error::Error, time::Instant};

use aes_gcm::{
    Aes128Gcm, Aes256Gcm, AesGcm, KeyInit, Nonce,
    aead::{Aead, consts::U12},
    aes::Aes192,
};
use biokey::{Capture, Factor, Key, Modality, soft_key, vision::synthetic::Eye};
use rand::RngExt;

fn main() -> Result<(), Box<dyn Error>> {
    let rng = &mut rand::rng();
    let (iris, eye) = (Modality::iris(), Eye::new(1));
    let factor = Factor::secret(&rng.random::<[u8; 32]>())?;
    let [captures @ .., probe] = [1, 2, 3, 4].map(|shot| Capture::from(eye.capture(shot)));

    let template = timed("read three captures", || iris.template(&captures))?;
    let enrolled = timed("enrol", || soft_key::enroll(&[template], &factor, rng))?;
    let reading = timed("read a new capture", || iris.read(&probe))?;
    let key = timed("reproduce", || soft_key::reproduce(&enrolled.record, &[reading], &factor))?;

    let text = "Nineteen bytes here".repeat(8000);
    round_trip::<Aes128Gcm>(&enrolled.key, &key, &text)?;
    round_trip::<AesGcm<Aes192, U12>>(&enrolled.key, &key, &text)?;
    round_trip::<Aes256Gcm>(&enrolled.key, &key, &text)
}

/// Encrypts under the key of the enrolment, and decrypts under the reproduced one.
fn round_trip<Cipher: KeyInit + Aead<NonceSize = U12>>(
    enrolled: &Key,
    reproduced: &Key,
    text: &str,
) -> Result<(), Box<dyn Error>> {
    let bits = 8 * Cipher::key_size();
    let cipher = |key: &Key| -> Result<Cipher, Box<dyn Error>> {
        Ok(Cipher::new_from_slice(&key.derive("text", bits)?)?)
    };
    let (sender, receiver) = (cipher(enrolled)?, cipher(reproduced)?);
    let nonce = Nonce::from(rand::random::<[u8; 12]>());
    let sealed = timed(&format!("AES-{bits} encrypt"), || sender.encrypt(&nonce, text.as_bytes()))?;
    let opened = timed(&format!("AES-{bits} decrypt"), || receiver.decrypt(&nonce, &sealed[..]))?;
    assert_eq!(opened, text.as_bytes());
    Ok(())
}

fn timed<T>(stage: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{stage:<22}{:>8.3} ms", start.elapsed().as_secs_f64() * 1e3);
    result
}
