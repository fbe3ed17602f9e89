mod read;
pub(crate) mod write;

use std::{fmt, ops::Range};

use crate::{
    Attempt, Commitment, Factor, FactorKind, Key, OpenError, RecoveryCode,
    secret::Seed,
    slot::{BiometricSlot, RecoverySlot, WrappedKey},
};

const MAGIC: &[u8; 6] = b"biokey";
const VERSION: u16 = 1;
const HEADER_LEN: usize = 41;
const CHECKSUM_LEN: usize = 16;

/// A wrapped key and the public data that it takes to open it.
#[derive(Clone, PartialEq)]
pub struct Record {
    bytes: Vec<u8>,
    recipient: [u8; 32],
    biometric: Sealed<BiometricSlot>,
    recovery: Option<Sealed<RecoverySlot>>,
}

#[derive(Clone, PartialEq)]
struct Sealed<Slot> {
    slot: Slot,
    /// Where the slot lies in the record's bytes. Its tag covers these and the header.
    span: Range<usize>,
    key: WrappedKey,
}

/// Why bytes are not a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// There are no bytes.
    #[error("the record is empty; restore it from a backup")]
    Empty,
    /// The bytes do not begin as a record does.
    #[error("this is not a biokey record; give the file that enrolment wrote")]
    NotARecord,
    /// The format is newer than this library.
    #[error("the record has format version {0}, which is newer than this biokey; upgrade biokey")]
    Newer(u16),
    /// The checksum does not fit.
    #[error("the record is damaged or cut off; restore it from a backup")]
    Damaged,
    /// The checksum fits, but a field breaks the format's rules or limits.
    #[error("the record is not valid: {0}")]
    Invalid(&'static str),
}

impl Record {
    /// The most bytes that a record has.
    pub const MAX_LEN: usize = 64 * 1024;

    /// Checks the checksum and every limit. Only opening the record shows that it is not forged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordError> {
        read::record(bytes)
    }

    /// The bytes to store, best through a [`PrivateFile`](crate::PrivateFile).
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The version of the format.
    pub fn version(&self) -> u16 {
        VERSION
    }

    /// The name of the scheme that made it.
    pub fn scheme(&self) -> &str {
        &self.biometric.slot.scheme
    }

    /// The public half of [`Key::x25519_secret`].
    pub fn recipient(&self) -> [u8; 32] {
        self.recipient
    }

    /// The kind of second factor that it asks for.
    pub fn factor(&self) -> FactorKind {
        self.biometric.slot.factor
    }

    /// One commitment for each modality.
    pub fn commitments(&self) -> &[Commitment] {
        &self.biometric.slot.commitments
    }

    /// Whether a recovery code opens it too.
    pub fn has_recovery(&self) -> bool {
        self.recovery.is_some()
    }

    /// Applies the second factor, which for a passphrase takes a moment.
    pub fn attempt(&self, factor: &Factor) -> Result<Attempt, OpenError> {
        let (wanted, given) = (self.factor(), factor.kind());
        let root = factor.stretch(wanted, &self.biometric.slot.salt);
        Ok(Attempt {
            record: self.clone(),
            root: root.ok_or(OpenError::FactorKind { wanted, given })?,
        })
    }

    /// The key, from the recovery code alone.
    pub fn recover(&self, code: &RecoveryCode) -> Result<Key, OpenError> {
        let sealed = self.recovery.as_ref().ok_or(OpenError::NoRecovery)?;
        self.unwrap(sealed, &sealed.slot.key(code))
    }

    pub(crate) fn unwrap_biometric(&self, slot_key: &Seed) -> Result<Key, OpenError> {
        self.unwrap(&self.biometric, slot_key)
    }

    fn unwrap<Slot>(&self, sealed: &Sealed<Slot>, slot_key: &Seed) -> Result<Key, OpenError> {
        let public = [&self.bytes[..HEADER_LEN], &self.bytes[sealed.span.clone()]].concat();
        sealed.key.open(slot_key, &public).ok_or(OpenError::NotRecognised)
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record")
            .field("scheme", &self.scheme())
            .field("factor", &self.factor())
            .field("commitments", &self.commitments())
            .field("has_recovery", &self.has_recovery())
            .finish_non_exhaustive()
    }
}
