use biokey_core::{Bits, Code, LengthError};
use rand_core::CryptoRng;

use crate::{
    Commitment, Description, Factor, FactorError, Key, Message, Record, RecordError, RecoveryCode,
    record::write,
    secret::{Seed, random_bytes},
    slot::{BiometricSlot, RecoverySlot, WrappedKey},
};

/// Makes a record: one [commitment](Self::commit) for each modality, then the [seal](Self::seal).
#[derive(Debug)]
pub struct RecordBuilder {
    slot: BiometricSlot,
    root: Seed,
    messages: Vec<Message>,
}

/// Why a record cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SealError {
    /// The second factor is too weak.
    #[error(transparent)]
    Factor(#[from] FactorError),
    /// The bits are not as many as the code is long.
    #[error("the bits do not fit the code: {0}")]
    Length(#[from] LengthError),
    /// The record would break a limit of the format.
    #[error(transparent)]
    Format(#[from] RecordError),
}

impl RecordBuilder {
    /// Draws a salt and stretches the factor, which for a passphrase takes a moment.
    pub fn new<R: CryptoRng + ?Sized>(
        scheme: &str,
        factor: &Factor,
        rng: &mut R,
    ) -> Result<Self, SealError> {
        factor.check_for_enrolment()?;
        let salt = random_bytes(rng);
        let root = factor.stretch(factor.kind(), &salt).expect("a factor is of its own kind");
        let slot = BiometricSlot {
            scheme: scheme.into(),
            factor: factor.kind(),
            salt,
            commitments: vec![],
        };
        Ok(Self { slot, root, messages: vec![] })
    }

    /// A secret with which to key the bits of the next commitment, as a
    /// [`Projection`](crate::Projection) does. [`Attempt::seed`](crate::Attempt::seed) gives it again.
    pub fn seed(&self) -> Seed {
        BiometricSlot::scheme_seed(&self.root, self.messages.len())
    }

    /// Commits to `bits` with a fresh random message. Opening the record will need all commitments.
    pub fn commit<R: CryptoRng + ?Sized>(
        &mut self,
        description: Description,
        code: &dyn Code,
        bits: &Bits,
        rng: &mut R,
    ) -> Result<(), SealError> {
        let secret = BiometricSlot::commitment_secret(&self.root, self.messages.len());
        let (commitment, message) = Commitment::new(description, &secret, code, bits, rng)?;
        self.slot.commitments.push(commitment);
        self.messages.push(message);
        Ok(())
    }

    /// Wraps `key` under the commitments and, if there is one, under the recovery code.
    pub fn seal<R: CryptoRng + ?Sized>(
        self,
        key: &Key,
        recovery: Option<&RecoveryCode>,
        rng: &mut R,
    ) -> Result<Record, SealError> {
        let header = write::header(&key.x25519_public(), recovery.is_some());
        let mut bytes = header.clone();
        let mut append = |slot: Vec<u8>, slot_key: Seed| {
            let wrapped = WrappedKey::new(key, &slot_key, &[&header[..], &slot].concat());
            bytes.extend([&slot[..], &wrapped.masked, &wrapped.tag].concat());
        };
        append(write::biometric_slot(&self.slot)?, BiometricSlot::key(&self.root, &self.messages));
        if let Some(code) = recovery {
            let slot = RecoverySlot { salt: random_bytes(rng) };
            append(slot.salt.into(), slot.key(code));
        }
        bytes.extend(write::checksum(&bytes));
        // Reading it back applies every limit, so no record is made that could not be opened.
        Ok(Record::from_bytes(&bytes)?)
    }
}
