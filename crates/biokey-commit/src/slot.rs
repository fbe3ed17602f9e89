//! Key slots: the key, wrapped once for each way of opening the record.

use subtle::ConstantTimeEq;

use crate::{Commitment, FactorKind, Key, Message, RecoveryCode, secret::Seed};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BiometricSlot {
    pub(crate) scheme: String,
    pub(crate) factor: FactorKind,
    pub(crate) salt: [u8; 32],
    pub(crate) commitments: Vec<Commitment>,
}

impl BiometricSlot {
    /// The secret behind the pad, check value and seed of one commitment.
    pub(crate) fn commitment_secret(root: &Seed, index: usize) -> Seed {
        root.child("commitment", &(index as u64).to_le_bytes())
    }

    /// What the scheme may use to key the making of a commitment's bits.
    pub(crate) fn scheme_seed(root: &Seed, index: usize) -> Seed {
        Self::commitment_secret(root, index).child("scheme", &[])
    }

    /// The slot's key, which needs the factor and every commitment's message.
    pub(crate) fn key(root: &Seed, messages: &[Message]) -> Seed {
        messages
            .iter()
            .fold(root.clone(), |key, message| key.child("message", message.0.as_bytes()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RecoverySlot {
    pub(crate) salt: [u8; 32],
}

impl RecoverySlot {
    pub(crate) fn key(&self, code: &RecoveryCode) -> Seed {
        Seed::extract(&self.salt, &*code.0.0)
    }
}

/// The key under a slot's key, with a tag that commits to that key and to the public bytes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WrappedKey {
    pub(crate) masked: [u8; 32],
    pub(crate) tag: [u8; 32],
}

impl WrappedKey {
    pub(crate) fn new(key: &Key, slot_key: &Seed, public: &[u8]) -> Self {
        let masked = mask(&key.0.0, slot_key);
        Self { masked, tag: tag(&masked, slot_key, public) }
    }

    pub(crate) fn open(&self, slot_key: &Seed, public: &[u8]) -> Option<Key> {
        let genuine = tag(&self.masked, slot_key, public).ct_eq(&self.tag);
        bool::from(genuine).then(|| Key(Seed::from_bytes(mask(&self.masked, slot_key))))
    }
}

/// A one-time pad: a fresh salt makes each slot's key single-use.
fn mask(bytes: &[u8; 32], slot_key: &Seed) -> [u8; 32] {
    let pad = slot_key.child("wrap", &[]);
    std::array::from_fn(|i| bytes[i] ^ pad.0[i])
}

fn tag(masked: &[u8; 32], slot_key: &Seed, public: &[u8]) -> [u8; 32] {
    slot_key.child("tag", &[]).authenticate(&[public, masked].concat())
}
