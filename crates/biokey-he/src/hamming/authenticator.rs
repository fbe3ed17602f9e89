use std::{fmt, time::Duration};

use ed25519_dalek::SigningKey;
use rand_core::CryptoRng;
use serde::Serialize;
use zeroize::Zeroizing;

use super::keys::{Key, random};
use super::matcher::Link;
use super::messages::{Reference, Signed, Tagged, Terms};
use super::service::{BITS, MAX_BLIND, check_name};
use super::{
    Answer, Challenge, Enrolment, Error, LinkKey, Operation, Probe, Query, Row, Service, StorageKey,
};
use crate::paillier::Packed;

/// The authentication server's logic. It keeps no state, so any replica can take any step.
///
/// Its caller stores the [`Row`]s, refuses a [`Ticket`] that it has seen before, limits attempts,
/// and decides who may enrol and replace. [`MemoryServer`](super::MemoryServer) does the first
/// two in memory. Times are seconds on one clock, such as Unix time.
#[derive(Clone, Debug)]
pub struct Authenticator {
    service: Service,
    storage: Key,
    link: Link,
    lifetime: u64,
    /// The key against which an unknown user's probe is checked, to take about as long.
    decoy_key: [u8; 32],
}

/// The mark of a challenge that has been answered with a good signature.
///
/// Record it atomically before acting on the request, and refuse the request if it was there:
/// nothing else stops a replay. It may be forgotten once it has expired on every replica's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[must_use = "a request can be replayed unless its ticket is recorded"]
pub struct Ticket {
    /// The first second at which the challenge no longer works.
    pub expires: u64,
    /// The challenge's random number.
    pub nonce: [u8; 32],
}

impl Authenticator {
    /// A server whose challenges last two minutes.
    pub fn new(service: &Service, storage: &StorageKey, link: &LinkKey) -> Self {
        let storage = storage.0.derive("storage", &[service.digest()]);
        let decoy = SigningKey::from_bytes(&storage.derive("decoy key", &[]).0);
        Self {
            service: service.clone(),
            link: Link::new(service, link),
            lifetime: 120,
            decoy_key: decoy.verifying_key().to_bytes(),
            storage,
        }
    }

    /// Sets how long a challenge lasts, in whole seconds.
    #[must_use]
    pub fn with_challenge_lifetime(self, lifetime: Duration) -> Self {
        Self { lifetime: lifetime.as_secs(), ..self }
    }

    /// Issues a challenge. `row` is the user's, if there is one, and matters only for verifying.
    /// An unknown user's challenge looks like any other.
    pub fn challenge<R: CryptoRng + ?Sized>(
        &self,
        user: &str,
        operation: Operation,
        row: Option<&Row>,
        now: u64,
        rng: &mut R,
    ) -> Result<Challenge, Error> {
        check_name(user)?;
        let salt = self.reference(user, row.filter(|_| operation == Operation::Verify))?.salt;
        let expires = now.saturating_add(self.lifetime);
        let terms = Terms { user: user.into(), operation, expires, nonce: random(rng), salt };
        Ok(Challenge(Tagged { tag: *self.tag(&terms).0, terms }))
    }

    /// Checks an enrolment, and seals it into the row to store for [`Enrolment::user`].
    pub fn enrol<R: CryptoRng + ?Sized>(
        &self,
        enrolment: &Enrolment,
        now: u64,
        rng: &mut R,
    ) -> Result<(Ticket, Row), Error> {
        let reference = &enrolment.0.content;
        let operations = [Operation::Enrol, Operation::Replace];
        let ticket = self.authenticate(&enrolment.0, &reference.verifying_key, &operations, now)?;
        self.service.read(&reference.ciphertexts, BITS)?;
        let sealed = self.row_key(enrolment.user()).seal(&Row::KIND.encode(reference), rng);
        Ok((ticket, Row(sealed)))
    }

    /// Checks a probe's challenge and signature against the row of [`Probe::user`], if there is
    /// one. This is cheap; record the ticket and debit the attempt before going on.
    pub fn admit(
        &self,
        probe: &Probe,
        row: Option<&Row>,
        now: u64,
    ) -> Result<(Ticket, Attempt), Error> {
        let reference = self.reference(probe.user(), row)?;
        let key = &reference.verifying_key;
        let ticket = self.authenticate(&probe.0, key, &[Operation::Verify], now)?;
        let capture = &probe.0.content;
        let live = match (reference.liveness_model, capture.liveness) {
            (Some(required), Some(verdict)) => verdict.live && verdict.model == required,
            (Some(_), None) => false,
            (None, verdict) => verdict.is_none_or(|verdict| verdict.live),
        };
        let read = |ciphertexts: &Vec<u8>| self.service.read(ciphertexts, BITS);
        let alternatives = capture.alternatives.iter().map(read).collect::<Result<_, _>>()?;
        let reference = read(&reference.ciphertexts)?;
        Ok((ticket, Attempt { link: self.link.clone(), reference, alternatives, live }))
    }

    fn authenticate<T: Serialize>(
        &self,
        request: &Signed<T>,
        key: &[u8; 32],
        operations: &[Operation],
        now: u64,
    ) -> Result<Ticket, Error> {
        let Tagged { terms, tag } = &request.challenge;
        let good = self.tag(terms).is(tag)
            && operations.contains(&terms.operation)
            && now < terms.expires
            && request.is_signed_by(&self.service, key);
        good.then_some(Ticket { expires: terms.expires, nonce: terms.nonce }).ok_or(Error::Rejected)
    }

    /// The user's enrolment, or a decoy that is always the same for that name.
    pub(super) fn reference(&self, user: &str, row: Option<&Row>) -> Result<Reference, Error> {
        let Some(row) = row else {
            let salt = *self.storage.derive("decoy salt", &[user.as_bytes()]).0;
            return Ok(Reference { salt, verifying_key: self.decoy_key, ..Reference::default() });
        };
        Ok(Row::KIND.decode(&self.row_key(user).open(&row.0).ok_or(Error::Row)?)?)
    }

    fn row_key(&self, user: &str) -> Key {
        self.storage.derive("row", &[user.as_bytes()])
    }

    fn tag(&self, terms: &Terms) -> Key {
        self.storage.derive("challenge", &[&Challenge::KIND.encode(terms)])
    }
}

/// A probe whose signature is good, ready to be matched.
pub struct Attempt {
    link: Link,
    reference: Packed,
    alternatives: Vec<Packed>,
    live: bool,
}

impl Attempt {
    /// The query to send to the matcher, and what reads its answer.
    pub fn query<R: CryptoRng + ?Sized>(self, rng: &mut R) -> Result<(Query, Pending), Error> {
        // The probe's fresh noise already hides the reference's, so none is added.
        let blind = |alternative: &Packed| {
            let blinds = blinds(self.reference.len(), rng);
            Ok(self.reference.add(alternative)?.add_plain(&blinds, MAX_BLIND)?.to_be_bytes())
        };
        let sums: Vec<_> = self.alternatives.iter().map(blind).collect::<Result<_, Error>>()?;
        let query = self.link.seal(&sums, rng);
        let [no, yes] = [false, true].map(|matched| self.link.answer(&query, matched));
        Ok((query, Pending { no, yes, live: self.live }))
    }
}

impl fmt::Debug for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attempt").finish_non_exhaustive()
    }
}

/// Uniform even numbers up to `MAX_BLIND`. A sum of 0 and a sum of 2 then look alike, except at
/// the two ends of the range.
pub(super) fn blinds<R: CryptoRng + ?Sized>(len: usize, rng: &mut R) -> Zeroizing<Vec<u64>> {
    let evens = std::iter::repeat_with(|| u64::from(rng.next_u32() & 0xfffe));
    let mut blinds = Zeroizing::new(Vec::with_capacity(len));
    blinds.extend(evens.filter(|&blind| blind <= MAX_BLIND).take(len));
    blinds
}

/// An attempt that waits for the matcher.
#[derive(Debug)]
pub struct Pending {
    no: Key,
    yes: Key,
    live: bool,
}

impl Pending {
    /// The decision: whether the probe both matches and is live.
    pub fn decide(self, answer: &Answer) -> Result<bool, Error> {
        let (no, yes) = (self.no.is(&answer.0), self.yes.is(&answer.0));
        if no | yes { Ok(yes & self.live) } else { Err(Error::Link) }
    }
}
