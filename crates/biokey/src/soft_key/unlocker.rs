use std::{fmt, sync::Arc};

use biokey_commit::{Attempt, Factor, Key, Message, OpenError, Projection, Record};
use biokey_core::Code;

use super::NAME;
use crate::{Mismatch, Reading, codes};

/// A record with its factor applied and its codes built, for any number of attempts.
pub struct Unlocker {
    attempt: Attempt,
    decoders: Vec<(Projection, Arc<dyn Code>)>,
}

/// Why a record did not give its key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReproduceError {
    /// A wrong person or a wrong factor. Which one is not told.
    #[error("not recognised")]
    NotRecognised,
    /// The record was made with other captures, files or features.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// There are too many readings.
    #[error(
        "at most {} captures may be tried at once, since each adds to the false-match rate",
        Unlocker::MAX_READINGS
    )]
    TooManyReadings,
    /// The record asks for another kind of factor, or does not fit its own code.
    #[error(transparent)]
    Record(OpenError),
}

impl Unlocker {
    /// The most readings in one attempt.
    pub const MAX_READINGS: usize = 32;

    /// Applies the factor, which for a passphrase takes a moment.
    pub fn new(record: &Record, factor: &Factor) -> Result<Self, ReproduceError> {
        Self::with_codes(record, factor, &[])
    }

    /// Like [`new`](Self::new), for a record that may use codes of your own.
    pub fn with_codes(
        record: &Record,
        factor: &Factor,
        own: &[Arc<dyn Code>],
    ) -> Result<Self, ReproduceError> {
        if record.scheme() != NAME {
            return Err(Mismatch::Scheme(record.scheme().into()).into());
        }
        let attempt = record.attempt(factor)?;
        let mut decoders = Vec::new();
        for (index, commitment) in record.commitments().iter().enumerate() {
            let id = commitment.code();
            let code = codes::find(id, own).ok_or_else(|| Mismatch::Code(id.into()))?;
            let dimension = commitment.description().dimension as usize;
            decoders.push((Projection::new(&attempt.seed(index), dimension, code.length()), code));
        }
        Ok(Self { attempt, decoders })
    }

    /// One attempt, as [`reproduce`](super::reproduce) makes it.
    pub fn reproduce(&self, readings: &[Reading]) -> Result<Key, ReproduceError> {
        if readings.len() > Self::MAX_READINGS {
            return Err(ReproduceError::TooManyReadings);
        }
        readings.iter().try_for_each(|reading| reading.space.check(self.attempt.record()))?;
        let mut messages = Vec::new();
        for index in 0..self.decoders.len() {
            messages.extend(self.open(index, readings)?);
        }
        Ok(self.attempt.key(&messages)?)
    }

    fn open(&self, index: usize, readings: &[Reading]) -> Result<Option<Message>, ReproduceError> {
        let record = self.attempt.record();
        let (stored, (projection, code)) =
            (record.commitments()[index].description(), &self.decoders[index]);
        let own = || readings.iter().filter(|reading| reading.space.modality == stored.modality);
        if own().next().is_none() {
            return Err(Mismatch::modality(record).into());
        }
        let wanted = stored.dimension as usize;
        if let Some(given) = own().map(|r| r.probe().primary().dimension()).find(|&d| d != wanted) {
            return Err(Mismatch::Dimension { wanted, given }.into());
        }
        for features in own().flat_map(|reading| reading.probe().alternatives()) {
            let ratios = projection.apply(features).map_err(OpenError::from)?;
            if let Some(message) = self.attempt.open(index, &**code, &ratios)? {
                return Ok(Some(message));
            }
        }
        Ok(None)
    }
}

impl From<OpenError> for ReproduceError {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::NotRecognised => Self::NotRecognised,
            other => Self::Record(other),
        }
    }
}

impl fmt::Debug for Unlocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unlocker").field("record", self.attempt.record()).finish_non_exhaustive()
    }
}
