use sha2::{Digest, Sha256};

use super::{Error, MAX_ALTERNATIVES, MAX_NAME_BYTES, MAX_TEMPLATE_BITS};
use crate::paillier::{Packed, PublicKey, Slots};
use crate::wire::{Kind, serde_as_bytes};

const KIND: Kind = Kind { tag: b'D', name: "a service description" };

/// The largest blind. With it, a sum of two bits still fits its slot.
pub(super) const MAX_BLIND: u64 = (1 << 16) - 4;
/// Slots as the client fills them.
pub(super) const BITS: Slots = slots(1);
/// Slots as the matcher gets them.
pub(super) const BLINDED_SUMS: Slots = slots(MAX_BLIND + 2);

const fn slots(bound: u64) -> Slots {
    match Slots::new(16, bound) {
        Ok(slots) => slots,
        Err(_) => panic!("the bound fits 16 bits"),
    }
}

/// What the three parties agree on, in public. A client pins it, and every signature, mask and
/// stored row is bound to all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Service {
    name: String,
    key: PublicKey,
    profile: [u8; 32],
    template_bits: usize,
    digest: [u8; 32],
}

impl Service {
    /// `key` is the matcher's, and `profile` a hash of whatever turns a capture into bits.
    pub fn new(
        name: &str,
        key: &PublicKey,
        profile: [u8; 32],
        template_bits: usize,
    ) -> Result<Self, Error> {
        check_name(name)?;
        if !(1..=MAX_TEMPLATE_BITS).contains(&template_bits) {
            return Err(Error::TemplateBits(template_bits));
        }
        let service =
            Self { name: name.into(), key: key.clone(), profile, template_bits, digest: [0; 32] };
        Ok(Self { digest: Sha256::digest(service.to_bytes()).into(), ..service })
    }

    /// The name, such as a domain.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The matcher's public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.key
    }

    /// The hash of the feature profile.
    pub fn profile(&self) -> &[u8; 32] {
        &self.profile
    }

    /// The length of every template.
    pub fn template_bits(&self) -> usize {
        self.template_bits
    }

    /// The SHA-256 of the stored form: a short value to pin.
    pub fn digest(&self) -> &[u8; 32] {
        &self.digest
    }

    /// A length that no valid message of this service exceeds, in binary.
    pub fn max_message_bytes(&self) -> usize {
        let size = self.key.size();
        let ciphertexts = self.template_bits.div_ceil(BITS.per_ciphertext(size));
        MAX_ALTERNATIVES * ciphertexts * size.ciphertext_bytes() + MAX_NAME_BYTES + 512
    }

    /// The stored form, which serde uses too.
    pub fn to_bytes(&self) -> Vec<u8> {
        KIND.encode(&(&self.name, self.key.to_bytes(), self.profile, self.template_bits))
    }

    /// Reads and validates the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (name, key, profile, bits): (String, Vec<u8>, _, _) = KIND.decode(bytes)?;
        Self::new(&name, &PublicKey::from_bytes(&key)?, profile, bits)
    }

    pub(super) fn read(&self, ciphertexts: &[u8], slots: Slots) -> Result<Packed, Error> {
        Ok(Packed::from_be_bytes(&self.key, ciphertexts, slots, self.template_bits)?)
    }
}

serde_as_bytes!(Service);

pub(super) fn check_name(name: &str) -> Result<(), Error> {
    if (1..=MAX_NAME_BYTES).contains(&name.len()) { Ok(()) } else { Err(Error::Name) }
}

pub(super) fn check_alternatives(count: usize) -> Result<(), Error> {
    if (1..=MAX_ALTERNATIVES).contains(&count) { Ok(()) } else { Err(Error::Alternatives(count)) }
}
