use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::keys::Key;
use super::service::{BLINDED_SUMS, check_alternatives};
use super::{Answer, Error, LinkKey, Query, Service};
use crate::paillier::{self, PrivateKey};

/// The only holder of the private key. It keeps no state, and answers only queries that are sealed
/// under its link key.
#[derive(Clone, Debug)]
pub struct Matcher {
    service: Service,
    key: PrivateKey,
    pub(super) link: Link,
    threshold: usize,
}

impl Matcher {
    /// A matcher that says yes to a distance of at most `threshold` bits.
    pub fn new(
        service: &Service,
        key: PrivateKey,
        link: &LinkKey,
        threshold: usize,
    ) -> Result<Self, Error> {
        if key.public_key() != service.public_key() {
            return Err(paillier::Error::InvalidKey("it is not the service's key").into());
        }
        if threshold >= service.template_bits().div_ceil(2) {
            return Err(Error::Threshold(threshold));
        }
        Ok(Self { service: service.clone(), key, link: Link::new(service, link), threshold })
    }

    /// Yes if any alternative is within the threshold. All are decrypted, whichever matches.
    /// A client that encrypted something other than bits gets a plain no, if that shows.
    pub fn answer(&self, query: &Query) -> Result<Answer, Error> {
        let distances = self.measure(query)?;
        let close = |distance: &Option<usize>| distance.is_some_and(|d| d <= self.threshold);
        let matched = distances.iter().fold(false, |any, distance| any | close(distance));
        Ok(Answer(*self.link.answer(query, matched).0))
    }

    /// The exact Hamming distance of each alternative, for tests and evaluations. Never pass it
    /// on: whoever sees distances can climb to a match.
    pub fn distances(&self, query: &Query) -> Result<Vec<usize>, Error> {
        let distances: Option<_> = self.measure(query)?.into_iter().collect();
        distances.ok_or(paillier::Error::OutOfRange.into())
    }

    fn measure(&self, query: &Query) -> Result<Vec<Option<usize>>, Error> {
        let odd = |slots: &Zeroizing<Vec<u64>>| slots.iter().map(|slot| (slot & 1) as usize).sum();
        Ok(self.view(query)?.iter().map(|slots| slots.as_ref().map(odd)).collect())
    }

    /// All that the matcher sees: each alternative's slots, unless they are out of range.
    pub(super) fn view(&self, query: &Query) -> Result<Vec<Option<Zeroizing<Vec<u64>>>>, Error> {
        let sums = self.link.open(query)?;
        check_alternatives(sums.len())?;
        let read = |sum: &Vec<u8>| self.service.read(sum, BLINDED_SUMS);
        sums.iter().map(|sum| Ok(read(sum)?.decrypt(&self.key).ok())).collect()
    }
}

/// The channel between the two servers.
///
/// A query is encrypted, and not just authenticated: a query less its probe is the reference plus
/// even numbers, which would match if it were sent as a probe.
#[derive(Clone, Debug)]
pub(super) struct Link(Key);

impl Link {
    pub(super) fn new(service: &Service, key: &LinkKey) -> Self {
        Self(key.0.derive("link", &[service.digest()]))
    }

    pub(super) fn seal<R: CryptoRng + ?Sized>(&self, sums: &[Vec<u8>], rng: &mut R) -> Query {
        Query(self.0.seal(&Query::KIND.encode(&sums), rng))
    }

    pub(super) fn open(&self, query: &Query) -> Result<Vec<Vec<u8>>, Error> {
        Ok(Query::KIND.decode(&self.0.open(&query.0).ok_or(Error::Link)?)?)
    }

    pub(super) fn answer(&self, query: &Query, matched: bool) -> Key {
        self.0.derive("answer", &[&query.0.salt, &[u8::from(matched)]])
    }
}
