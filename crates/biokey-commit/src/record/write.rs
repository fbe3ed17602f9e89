//! The fields of a record as bytes. `read` has the rules that they must meet.

use biokey_core::{Basis, OperatingPoint};
use sha2::{Digest, Sha256};

use super::{CHECKSUM_LEN, MAGIC, RecordError, VERSION};
use crate::{Commitment, FactorKind, slot::BiometricSlot};

pub(crate) fn header(recipient: &[u8; 32], has_recovery: bool) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), recipient, &[has_recovery.into()]].concat()
}

pub(crate) fn biometric_slot(slot: &BiometricSlot) -> Result<Vec<u8>, RecordError> {
    let mut out = Vec::new();
    text(&mut out, &slot.scheme)?;
    match slot.factor {
        FactorKind::BiometricOnly => out.push(0),
        FactorKind::SecretFile => out.push(1),
        FactorKind::Passphrase(cost) => {
            out.push(2);
            out.extend(cost.memory_kib().to_le_bytes());
            out.extend(cost.passes().to_le_bytes());
        }
    }
    out.extend(slot.salt);
    count(&mut out, slot.commitments.len())?;
    slot.commitments.iter().try_for_each(|each| commitment(&mut out, each))?;
    Ok(out)
}

pub(crate) fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_LEN] {
    let digest = Sha256::digest(bytes);
    std::array::from_fn(|i| digest[i])
}

fn commitment(out: &mut Vec<u8>, commitment: &Commitment) -> Result<(), RecordError> {
    let description = &commitment.description;
    text(out, &description.modality)?;
    text(out, &description.features)?;
    out.extend(description.dimension.to_le_bytes());
    count(out, description.digests.len())?;
    for (role, digest) in &description.digests {
        text(out, role)?;
        out.extend(digest);
    }
    operating_point(out, description.operating_point);
    text(out, &commitment.code)?;
    out.extend(u32::try_from(commitment.helper.len()).unwrap_or(u32::MAX).to_le_bytes());
    out.extend(commitment.helper.as_bytes());
    out.extend(commitment.check);
    Ok(())
}

fn operating_point(out: &mut Vec<u8>, point: Option<OperatingPoint>) {
    let Some(OperatingPoint { threshold, rate }) = point else { return out.push(0) };
    out.push(match rate {
        None => 1,
        Some((_, Basis::Measured)) => 2,
        Some((_, Basis::Extrapolated)) => 3,
    });
    out.extend(threshold.get().to_le_bytes());
    out.extend(rate.iter().flat_map(|(rate, _)| rate.get().to_le_bytes()));
}

fn text(out: &mut Vec<u8>, text: &str) -> Result<(), RecordError> {
    count(out, text.len())?;
    out.extend(text.as_bytes());
    Ok(())
}

fn count(out: &mut Vec<u8>, count: usize) -> Result<(), RecordError> {
    let count =
        u8::try_from(count).map_err(|_| RecordError::Invalid("a name or list is too long"))?;
    out.push(count);
    Ok(())
}
