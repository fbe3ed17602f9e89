//! Verifies a bit string against an enrolled one, while no server can read either.
//!
//! ```
//! use biokey_core::Bits;
//! use biokey_he::hamming::*;
//! use biokey_he::paillier::{KeySize, PrivateKey};
//!
//! let rng = &mut rand::rng();
//! let now = 1_800_000_000;
//! let private = PrivateKey::generate(KeySize::default(), rng);
//! let service = Service::new("example.org", private.public_key(), [0; 32], 512)?;
//! let link = LinkKey::random(rng);
//! let matcher = Matcher::new(&service, private, &link, 100)?;
//! let mut server = MemoryServer::new(Authenticator::new(&service, &StorageKey::random(rng), &link));
//! let client = Client::new(&service, &ClientSecret::random(rng), "user 1", "")?;
//!
//! let template = Bits::random(512, rng);
//! let challenge = server.challenge("user 1", Operation::Enrol, now, rng)?;
//! server.enrol(&client.enrol(&challenge, &template, None, rng)?, now, rng)?;
//!
//! let capture = template.xor(&Bits::from_fn(512, |i| i % 8 == 0))?;
//! let challenge = server.challenge("user 1", Operation::Verify, now, rng)?;
//! let probe = client.probe(&challenge, &[capture], None, rng)?;
//! let (query, pending) = server.query(&probe, now, rng)?;
//! assert_eq!(matcher.distances(&query)?, [64]);
//! assert!(pending.decide(&matcher.answer(&query)?)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The [`Client`] masks and permutes its bits, and encrypts them one to a 16-bit slot. The
//! [`Authenticator`] adds a probe to the stored reference, and a random even number to each slot.
//! The [`Matcher`], which alone can decrypt, counts the odd slots: they are the differing bits.
//!
//! | Who | Learns |
//! |---|---|
//! | The database | Nothing of a template. |
//! | The authentication server | Yes or no. If it cheats, the masked templates, from the matcher's answers. |
//! | The matcher | Which permuted bits differ, and each masked bit with probability 2⁻¹⁵ a run. |
//! | Both servers | The masked templates. With a client's secret too, that client's template. |
//!
//! Send the client's messages over TLS. An [`Enrolment`] or a [`Probe`] that is overheard by
//! someone who has the client's secret can be signed anew, and then matches.

mod authenticator;
mod client;
mod error;
mod keys;
mod mask;
mod matcher;
mod memory;
mod messages;
mod service;

pub use authenticator::{Attempt, Authenticator, Pending, Ticket};
pub use client::Client;
pub use error::Error;
pub use keys::{ClientSecret, LinkKey, StorageKey};
pub use matcher::Matcher;
pub use memory::MemoryServer;
pub use messages::{Answer, Challenge, Enrolment, Liveness, Operation, Probe, Query, Row};
pub use service::Service;

/// The most alternatives, such as rotations of an iris, that one probe may carry.
pub const MAX_ALTERNATIVES: usize = 9;
/// The longest template.
pub const MAX_TEMPLATE_BITS: usize = 1 << 16;
/// The longest name of a user or a service, in bytes.
pub const MAX_NAME_BYTES: usize = 256;
/// The longest message that is read. [`Service::max_message_bytes`] is a tighter limit.
pub const MAX_MESSAGE_BYTES: usize = 3 << 20;

#[cfg(test)]
mod tests;
