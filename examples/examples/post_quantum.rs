//! Encrypts a message to the Classic McEliece key pair of a synthetic eye.

use aes_gcm::{Aes256Gcm, KeyInit, Nonce, aead::Aead};
use biokey::{
    Capture, Factor, Modality,
    post_quantum::{self, KeyPair},
    soft_key,
    vision::synthetic::Eye,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rng = &mut rand::rng();
    let (iris, eye) = (Modality::iris(), Eye::new(1));
    let factor = Factor::passphrase("correct horse battery")?;
    let template = iris.template(&[1, 2, 3].map(|shot| Capture::from(eye.capture(shot))))?;
    let enrolled = soft_key::enroll(&[template], &factor, rng)?;
    let public = KeyPair::derive(&enrolled.key).public().to_owned();
    println!("public key: {} bytes", public.as_array().len());

    // The sender has only the public key. Each shared secret is used once, so the nonce is fixed.
    let (capsule, secret) = post_quantum::encapsulate(&public, rng);
    let nonce = Nonce::default();
    let sealed =
        Aes256Gcm::new(secret.as_array().into()).encrypt(&nonce, &b"for your eye only"[..])?;
    println!("sent: {} bytes", capsule.as_array().len() + sealed.len());

    let key =
        soft_key::reproduce(&enrolled.record, &[iris.read(&eye.capture(4).into())?], &factor)?;
    let secret = KeyPair::derive(&key).decapsulate(&capsule);
    let message = Aes256Gcm::new(secret.as_array().into()).decrypt(&nonce, &sealed[..])?;
    println!("received: {}", String::from_utf8(message)?);
    Ok(())
}
