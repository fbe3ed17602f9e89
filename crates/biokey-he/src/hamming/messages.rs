//! What the parties send and store. The order of fields and variants is part of the format.

use std::fmt;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::keys::Sealed;
use super::service::{check_alternatives, check_name};
use super::{Error, MAX_MESSAGE_BYTES, Service};
use crate::wire::{Kind, serde_as_bytes};

/// What a challenge allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    /// Enrol a user who does not exist.
    Enrol,
    /// Enrol in place of an existing user.
    Replace,
    /// Compare a probe with the enrolment.
    Verify,
}

/// The client's verdict on whether a capture is live. A modified client can say anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Liveness {
    /// The hash of the model that judged.
    pub model: [u8; 32],
    /// Whether it found the capture live.
    pub live: bool,
}

macro_rules! message {
    ($(#[$doc:meta])* $name:ident($body:ty), $tag:literal, $what:literal, $check:expr) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq)]
        pub struct $name(pub(super) $body);

        impl $name {
            pub(super) const KIND: Kind = Kind { tag: $tag, name: $what };

            /// The binary form, which serde uses too.
            pub fn to_bytes(&self) -> Vec<u8> {
                Self::KIND.encode(&self.0)
            }

            /// Reads the binary form. The party that receives it checks the contents.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
                if bytes.len() > MAX_MESSAGE_BYTES {
                    return Err(Self::KIND.malformed().into());
                }
                let message = Self(Self::KIND.decode(bytes)?);
                let check: fn(&Self) -> Result<(), Error> = $check;
                check(&message).map(|()| message)
            }
        }

        serde_as_bytes!($name);

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

message! {
    /// Server to client: leave for one operation by one user, until it expires.
    Challenge(Tagged), b'c', "a challenge", |challenge| check_name(challenge.user())
}
message! {
    /// Client to server: the encrypted reference and the client's public key, signed.
    Enrolment(Signed<Reference>), b'e', "an enrolment", |enrolment| check_name(enrolment.user())
}
message! {
    /// Client to server: the encrypted alternatives and the liveness verdict, signed.
    Probe(Signed<Capture>), b'p', "a probe", |probe| {
        check_name(probe.user()).and(check_alternatives(probe.alternatives()))
    }
}
message! {
    /// Server to database: an enrolment, sealed to its user under the storage key.
    Row(Sealed), b'r', "a stored row", |_| Ok(())
}
message! {
    /// Server to matcher: the blinded sums, sealed under the link key. It names no user.
    Query(Sealed), b'q', "a query", |_| Ok(())
}
message! {
    /// Matcher to server: yes or no to one query, readable only with the link key.
    Answer([u8; 32]), b'a', "an answer", |_| Ok(())
}

impl Challenge {
    /// The user for whom it was issued.
    pub fn user(&self) -> &str {
        &self.0.terms.user
    }

    /// What it allows.
    pub fn operation(&self) -> Operation {
        self.0.terms.operation
    }

    /// The first second at which it no longer works.
    pub fn expires(&self) -> u64 {
        self.0.terms.expires
    }
}

impl Enrolment {
    /// The user that it claims to be for.
    pub fn user(&self) -> &str {
        &self.0.challenge.terms.user
    }

    /// The operation that it claims to be: enrol or replace.
    pub fn operation(&self) -> Operation {
        self.0.challenge.terms.operation
    }
}

impl Probe {
    /// The user that it claims to be from, whose row the server looks up.
    pub fn user(&self) -> &str {
        &self.0.challenge.terms.user
    }

    /// The number of alternatives, to which the cost of matching is proportional.
    pub fn alternatives(&self) -> usize {
        self.0.content.alternatives.len()
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Terms {
    pub(super) user: String,
    pub(super) operation: Operation,
    pub(super) expires: u64,
    pub(super) nonce: [u8; 32],
    /// The enrolment's salt, so that a client need keep nothing but its secret.
    pub(super) salt: [u8; 32],
}

/// Terms with the server's MAC, so that it need not remember having issued them.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tagged {
    pub(super) terms: Terms,
    pub(super) tag: [u8; 32],
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Reference {
    pub(super) salt: [u8; 32],
    pub(super) verifying_key: [u8; 32],
    pub(super) liveness_model: Option<[u8; 32]>,
    pub(super) ciphertexts: Vec<u8>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Capture {
    pub(super) liveness: Option<Liveness>,
    pub(super) alternatives: Vec<Vec<u8>>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Signed<T> {
    pub(super) challenge: Tagged,
    pub(super) content: T,
    signature: [[u8; 32]; 2],
}

impl<T: Serialize> Signed<T> {
    pub(super) fn new(
        service: &Service,
        challenge: &Challenge,
        content: T,
        key: &SigningKey,
    ) -> Self {
        let unsigned = Self { challenge: challenge.0.clone(), content, signature: [[0; 32]; 2] };
        let signature = key.sign(&unsigned.statement(service));
        Self { signature: [*signature.r_bytes(), *signature.s_bytes()], ..unsigned }
    }

    pub(super) fn is_signed_by(&self, service: &Service, key: &[u8; 32]) -> bool {
        let signature = Signature::from_components(self.signature[0], self.signature[1]);
        VerifyingKey::from_bytes(key)
            .and_then(|key| key.verify_strict(&self.statement(service), &signature))
            .is_ok()
    }

    /// The challenge names the user and the operation, and so the type of the content.
    fn statement(&self, service: &Service) -> Vec<u8> {
        let kind = Kind { tag: b's', name: "a signed statement" };
        kind.encode(&(service.digest(), &self.challenge, &self.content))
    }
}
