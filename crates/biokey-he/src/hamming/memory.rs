use std::collections::{BTreeSet, HashMap};

use rand_core::CryptoRng;

use super::{
    Authenticator, Challenge, Enrolment, Error, Operation, Pending, Probe, Query, Row, Ticket,
};

/// An authentication server that keeps its rows and used challenges in memory.
///
/// It does not limit attempts, and whoever is given a challenge to enrol or replace may do so.
#[derive(Debug)]
pub struct MemoryServer {
    authenticator: Authenticator,
    rows: HashMap<String, Row>,
    used: BTreeSet<Ticket>,
    /// The latest time seen, so that a clock set back revives no forgotten ticket.
    latest: u64,
}

impl MemoryServer {
    /// A server with no users.
    pub fn new(authenticator: Authenticator) -> Self {
        Self { authenticator, rows: HashMap::new(), used: BTreeSet::new(), latest: 0 }
    }

    /// Issues a challenge.
    pub fn challenge<R: CryptoRng + ?Sized>(
        &self,
        user: &str,
        operation: Operation,
        now: u64,
        rng: &mut R,
    ) -> Result<Challenge, Error> {
        self.authenticator.challenge(user, operation, self.row(user), now.max(self.latest), rng)
    }

    /// Stores an enrolment. Only an answer to a challenge to replace may overwrite one.
    pub fn enrol<R: CryptoRng + ?Sized>(
        &mut self,
        enrolment: &Enrolment,
        now: u64,
        rng: &mut R,
    ) -> Result<(), Error> {
        let (ticket, row) = self.authenticator.enrol(enrolment, now, rng)?;
        self.spend(ticket, now)?;
        match (enrolment.operation(), self.row(enrolment.user())) {
            (Operation::Enrol, Some(_)) => Err(Error::Enrolled),
            (Operation::Replace, None) => Err(Error::Rejected),
            _ => {
                self.rows.insert(enrolment.user().into(), row);
                Ok(())
            }
        }
    }

    /// Admits a probe, once. Gives the query for the matcher, and what reads its answer.
    pub fn query<R: CryptoRng + ?Sized>(
        &mut self,
        probe: &Probe,
        now: u64,
        rng: &mut R,
    ) -> Result<(Query, Pending), Error> {
        let (ticket, attempt) = self.authenticator.admit(probe, self.row(probe.user()), now)?;
        self.spend(ticket, now)?;
        attempt.query(rng)
    }

    /// What is stored of a user.
    pub fn row(&self, user: &str) -> Option<&Row> {
        self.rows.get(user)
    }

    /// Forgets a user, and gives what was stored.
    pub fn remove(&mut self, user: &str) -> Option<Row> {
        self.rows.remove(user)
    }

    fn spend(&mut self, ticket: Ticket, now: u64) -> Result<(), Error> {
        self.latest = self.latest.max(now);
        while self.used.first().is_some_and(|oldest| oldest.expires <= self.latest) {
            self.used.pop_first();
        }
        let fresh = ticket.expires > self.latest && self.used.insert(ticket);
        if fresh { Ok(()) } else { Err(Error::Rejected) }
    }
}
