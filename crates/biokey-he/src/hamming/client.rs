use biokey_core::{Bits, LengthError};
use ed25519_dalek::SigningKey;
use rand_core::CryptoRng;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::keys::{Key, random};
use super::messages::{Capture, Reference, Signed};
use super::service::{BITS, check_alternatives, check_name};
use super::{Challenge, ClientSecret, Enrolment, Error, Liveness, Operation, Probe, Service, mask};
use crate::paillier::Packed;

/// One user's side of the protocol. Its work on templates is constant time.
#[derive(Clone, Debug)]
pub struct Client {
    service: Service,
    user: String,
    root: Key,
}

impl Client {
    /// `words` may be empty. They are mixed into the secret, and so are needed for every probe.
    /// The name is taken byte for byte, and the words in Unicode's composed form.
    pub fn new(
        service: &Service,
        secret: &ClientSecret,
        user: &str,
        words: &str,
    ) -> Result<Self, Error> {
        check_name(user)?;
        // Composing at most triples the length, and growing would leave copies behind.
        let mut composed = Zeroizing::new(String::with_capacity(3 * words.len()));
        composed.extend(words.nfc());
        let parts = [service.digest(), user.as_bytes(), composed.as_bytes()];
        let root = secret.0.derive("client", &parts);
        Ok(Self { service: service.clone(), user: user.into(), root })
    }

    /// Answers a challenge to enrol or replace. A fresh salt makes the mask, the permutation and
    /// the signing key new. With a `liveness_model`, every probe needs that model's "live".
    pub fn enrol<R: CryptoRng + ?Sized>(
        &self,
        challenge: &Challenge,
        template: &Bits,
        liveness_model: Option<[u8; 32]>,
        rng: &mut R,
    ) -> Result<Enrolment, Error> {
        self.check(challenge, &[Operation::Enrol, Operation::Replace])?;
        let salt = random(rng);
        let key = self.signing_key(&salt);
        let ciphertexts = self.encrypt(&salt, std::slice::from_ref(template), rng)?.remove(0);
        let verifying_key = key.verifying_key().to_bytes();
        let reference = Reference { salt, verifying_key, liveness_model, ciphertexts };
        Ok(Enrolment(Signed::new(&self.service, challenge, reference, &key)))
    }

    /// Answers a challenge to verify. The probe matches if any of its alternatives does.
    pub fn probe<R: CryptoRng + ?Sized>(
        &self,
        challenge: &Challenge,
        alternatives: &[Bits],
        liveness: Option<Liveness>,
        rng: &mut R,
    ) -> Result<Probe, Error> {
        self.check(challenge, &[Operation::Verify])?;
        let salt = &challenge.0.terms.salt;
        let capture = Capture { liveness, alternatives: self.encrypt(salt, alternatives, rng)? };
        Ok(Probe(Signed::new(&self.service, challenge, capture, &self.signing_key(salt))))
    }

    fn check(&self, challenge: &Challenge, operations: &[Operation]) -> Result<(), Error> {
        let fits = challenge.user() == self.user && operations.contains(&challenge.operation());
        if fits { Ok(()) } else { Err(Error::Challenge) }
    }

    fn encrypt<R: CryptoRng + ?Sized>(
        &self,
        salt: &[u8; 32],
        templates: &[Bits],
        rng: &mut R,
    ) -> Result<Vec<Vec<u8>>, Error> {
        check_alternatives(templates.len())?;
        for template in templates {
            LengthError::check(self.service.template_bits(), template.len())?;
        }
        let key = self.service.public_key();
        mask::apply(&self.mask_key(salt), templates)
            .iter()
            .map(|bits| Ok(Packed::encrypt(key, bits, BITS, rng)?.to_be_bytes()))
            .collect()
    }

    pub(super) fn mask_key(&self, salt: &[u8; 32]) -> Key {
        self.root.derive("mask", &[salt])
    }

    pub(super) fn signing_key(&self, salt: &[u8; 32]) -> SigningKey {
        SigningKey::from_bytes(&self.root.derive("signature", &[salt]).0)
    }
}
