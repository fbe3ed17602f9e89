//! The record parser. It allocates nothing for bytes that the input does not hold.

use std::collections::BTreeMap;

use biokey_core::{Basis, Bits, Cosine, FalseMatchRate, OperatingPoint};

use super::{
    CHECKSUM_LEN, MAGIC, Record,
    RecordError::{self, Invalid},
    Sealed, VERSION, write,
};
use crate::{
    Commitment, Description, FactorKind, PassphraseCost,
    slot::{BiometricSlot, RecoverySlot, WrappedKey},
};

type Result<T> = std::result::Result<T, RecordError>;

pub(super) fn record(bytes: &[u8]) -> Result<Record> {
    let mut reader = Reader { bytes: checked_body(bytes)?, position: MAGIC.len() + 2 };
    let recipient = reader.array()?;
    let has_recovery = match reader.array()? {
        [0] => false,
        [1] => true,
        _ => return Err(Invalid("its slots are of an unknown kind")),
    };
    let biometric = reader.sealed(Reader::biometric_slot)?;
    let recovery = has_recovery
        .then(|| reader.sealed(|reader| Ok(RecoverySlot { salt: reader.array()? })))
        .transpose()?;
    if reader.position != reader.bytes.len() {
        return Err(Invalid("it has bytes after its last slot"));
    }
    Ok(Record { bytes: bytes.into(), recipient, biometric, recovery })
}

/// All but the checksum, once the magic, version, size and checksum are right.
fn checked_body(bytes: &[u8]) -> Result<&[u8]> {
    if bytes.is_empty() {
        return Err(RecordError::Empty);
    }
    if !bytes.iter().zip(MAGIC).all(|(a, b)| a == b) {
        return Err(RecordError::NotARecord);
    }
    let version = Reader { bytes, position: MAGIC.len() }.array().map(u16::from_le_bytes);
    match version {
        Ok(VERSION) => {}
        Ok(version) if version > VERSION => return Err(RecordError::Newer(version)),
        _ => return Err(RecordError::Damaged),
    }
    if bytes.len() > Record::MAX_LEN {
        return Err(Invalid("it is over the limit of 64 KiB"));
    }
    match bytes.split_last_chunk::<CHECKSUM_LEN>() {
        Some((body, checksum)) if *checksum == write::checksum(body) => Ok(body),
        _ => Err(RecordError::Damaged),
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    fn sealed<Slot>(&mut self, slot: fn(&mut Self) -> Result<Slot>) -> Result<Sealed<Slot>> {
        let start = self.position;
        let slot = slot(self)?;
        let span = start..self.position;
        Ok(Sealed { slot, span, key: WrappedKey { masked: self.array()?, tag: self.array()? } })
    }

    fn biometric_slot(&mut self) -> Result<BiometricSlot> {
        let scheme = self.text()?;
        let factor = match self.array()? {
            [0] => FactorKind::BiometricOnly,
            [1] => FactorKind::SecretFile,
            [2] => FactorKind::Passphrase(PassphraseCost::new(self.u32()?, self.u32()?).ok_or(
                Invalid(
                    "its Argon2 cost is outside the limits of 64 MiB to 1 GiB and 3 to 10 passes",
                ),
            )?),
            _ => return Err(Invalid("its second factor is of an unknown kind")),
        };
        let salt = self.array()?;
        let [count @ 1..=8] = self.array()? else {
            return Err(Invalid("it must have from 1 to 8 commitments"));
        };
        let commitments = (0..count).map(|_| self.commitment()).collect::<Result<_>>()?;
        Ok(BiometricSlot { scheme, factor, salt, commitments })
    }

    fn commitment(&mut self) -> Result<Commitment> {
        let description = Description {
            modality: self.text()?,
            features: self.text()?,
            dimension: self.at_most_65536("it has over 65536 features")?,
            digests: self.digests()?,
            operating_point: self.operating_point()?,
        };
        let code = self.text()?;
        let length = self.at_most_65536("its code is over 65536 bits long")? as usize;
        let bytes = self.take(length.div_ceil(8))?;
        let helper = Bits::fill_with(length, |own| own.copy_from_slice(bytes));
        Ok(Commitment { description, code, helper, check: self.array()? })
    }

    fn digests(&mut self) -> Result<BTreeMap<String, [u8; 32]>> {
        let [count] = self.array()?;
        let digests: Vec<_> =
            (0..count).map(|_| Ok((self.text()?, self.array()?))).collect::<Result<_>>()?;
        if !digests.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(Invalid("its digests are not in order"));
        }
        Ok(digests.into_iter().collect())
    }

    fn operating_point(&mut self) -> Result<Option<OperatingPoint>> {
        const WRONG: RecordError = Invalid("its operating point is out of range");
        let basis = match self.array()? {
            [0] => return Ok(None),
            [1] => None,
            [2] => Some(Basis::Measured),
            [3] => Some(Basis::Extrapolated),
            _ => return Err(WRONG),
        };
        let threshold = Cosine::new(f32::from_le_bytes(self.array()?)).or(Err(WRONG))?;
        let rate = basis.map(|basis| {
            Ok((FalseMatchRate::new(f64::from_le_bytes(self.array()?)).or(Err(WRONG))?, basis))
        });
        Ok(Some(OperatingPoint { threshold, rate: rate.transpose()? }))
    }

    /// Printable ASCII only, so that a forged record cannot send escapes to a terminal.
    fn text(&mut self) -> Result<String> {
        let [len] = self.array()?;
        let printable = |&byte: &u8| matches!(byte, b' '..=b'~').then_some(char::from(byte));
        let text: Option<String> = self.take(len.into())?.iter().map(printable).collect();
        text.ok_or(Invalid("a name in it is not printable ASCII"))
    }

    fn at_most_65536(&mut self, complaint: &'static str) -> Result<u32> {
        Some(self.u32()?).filter(|&value| value <= 65_536).ok_or(Invalid(complaint))
    }

    fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|i| bytes[i]))
    }

    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let bytes = self.bytes.get(self.position..self.position + len);
        self.position += len;
        bytes.ok_or(Invalid("a field runs past its end"))
    }
}
