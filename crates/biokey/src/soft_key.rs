//! The soft key: any features, a keyed projection, and a polar code that is decoded with the
//! probe's confidence in each bit. It needs no training.
//!
//! [`enroll`] and [`reproduce`] do the whole job. [`Enroller`] keeps an existing key or takes
//! another code, and [`Unlocker`] tries many probes on one record.

mod code_choice;
mod enroller;
mod unlocker;

use biokey_commit::{Factor, Key, Record, RecoveryCode};
use rand_core::CryptoRng;

pub use self::{
    code_choice::{ThresholdOutOfRange, code_for},
    enroller::{EnrollError, Enroller},
    unlocker::{ReproduceError, Unlocker},
};
use crate::{Reading, Template};

/// The scheme's name in records and on the command line.
pub const NAME: &str = "soft-key";

/// What enrolment yields.
#[derive(Debug)]
pub struct Enrolment {
    /// Store this, and back it up: neither a capture nor the code gives the key without it.
    pub record: Record,
    /// The new key.
    pub key: Key,
    /// Give this to the person, to keep apart from the record.
    pub recovery_code: RecoveryCode,
}

/// Draws a new key and locks it under one template for each modality, and the second factor.
pub fn enroll<R: CryptoRng + ?Sized>(
    templates: &[Template],
    factor: &Factor,
    rng: &mut R,
) -> Result<Enrolment, EnrollError> {
    let (key, recovery_code) = (Key::random(rng), RecoveryCode::random(rng));
    let mut enroller = Enroller::new(factor, rng)?;
    templates.iter().try_for_each(|template| enroller.add(template, rng))?;
    let record = enroller.seal(&key, Some(&recovery_code), rng)?;
    Ok(Enrolment { record, key, recovery_code })
}

/// The record's key, if the factor is right and each of its modalities has a reading that matches.
///
/// Each further reading of a modality is a further chance of a false match. Not constant time.
pub fn reproduce(
    record: &Record,
    readings: &[Reading],
    factor: &Factor,
) -> Result<Key, ReproduceError> {
    Unlocker::new(record, factor)?.reproduce(readings)
}
