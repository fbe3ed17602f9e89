use biokey_core::{Code, LengthError};

use crate::{FactorKind, Key, Message, Record, secret::Seed, slot::BiometricSlot};

/// A record with its second factor applied, ready to try any number of probes.
///
/// Nothing tells whether the factor is right, short of a probe that opens the record.
#[derive(Debug)]
pub struct Attempt {
    pub(crate) record: Record,
    pub(crate) root: Seed,
}

/// Why a record does not give its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// A wrong person, factor or recovery code, or an altered record. Which one is not told.
    #[error("not recognised")]
    NotRecognised,
    /// The record asks for another kind of second factor.
    #[error("this record was made with {wanted}, but {given} was given")]
    FactorKind {
        /// What the record asks for.
        wanted: FactorKind,
        /// What was given.
        given: FactorKind,
    },
    /// The record was made without a recovery code.
    #[error("this record was made without a recovery code; open it with captures")]
    NoRecovery,
    /// The record has no commitment of that index and code.
    #[error("the record has no such commitment over this code")]
    NoCommitment,
    /// The probe is not as long as the code.
    #[error("the probe does not fit the code: {0}")]
    Length(#[from] LengthError),
}

impl Attempt {
    /// The record.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The [seed](crate::RecordBuilder::seed) that commitment `index` was made with.
    pub fn seed(&self, index: usize) -> Seed {
        BiometricSlot::scheme_seed(&self.root, index)
    }

    /// The message of commitment `index`, if `probe` is close enough to its bits.
    ///
    /// `probe` holds a log-likelihood ratio for each bit. This is constant time only as far as the
    /// code's decoder is.
    pub fn open(
        &self,
        index: usize,
        code: &dyn Code,
        probe: &[f32],
    ) -> Result<Option<Message>, OpenError> {
        let commitment = (self.record.commitments().get(index))
            .filter(|commitment| commitment.code == code.id())
            .ok_or(OpenError::NoCommitment)?;
        Ok(commitment.open(&BiometricSlot::commitment_secret(&self.root, index), code, probe)?)
    }

    /// The key, given the message of every commitment in order.
    pub fn key(&self, messages: &[Message]) -> Result<Key, OpenError> {
        self.record.unwrap_biometric(&BiometricSlot::key(&self.root, messages))
    }
}
