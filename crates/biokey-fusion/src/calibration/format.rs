//! The stored form of a calibration, which `docs/calibration.md` specifies.

use biokey_core::{Basis, Cosine, ExtractorId, FalseMatchRate};
use nalgebra::DMatrix;
use sha2::{Digest, Sha256};

use super::{
    Calibration,
    transform::{MAX_AXES, MAX_GROUPS, Transform},
};
use crate::thresholds::Table;

const MAGIC: &[u8] = b"biokey-calibration";
const VERSION: u8 = 1;

impl Calibration {
    /// No stored calibration is longer than this: 48 MiB.
    pub const MAX_SIZE: usize = 48 << 20;

    /// The stored form. It ends with the SHA-256 of all before it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Transform { mean, groups, offset, axes } = &self.transform;
        let ExtractorId { version, model } = &self.extractor;
        let mut bytes = [MAGIC, &[VERSION, version.len() as u8], version.as_bytes()].concat();
        bytes.push(model.is_some().into());
        bytes.extend(model.iter().flatten());
        bytes.extend(self.people.to_le_bytes());
        bytes.extend((mean.len() as u32).to_le_bytes());
        bytes.extend([groups.ncols(), axes.ncols(), self.table.rows.len()].map(|n| n as u8));
        bytes.extend(self.table.noise.to_le_bytes());
        for (rate, cosine, _) in &self.table.rows {
            bytes.extend(rate.get().to_le_bytes());
            bytes.extend(cosine.get().to_le_bytes());
        }
        let values = mean.iter().chain(groups).chain(offset).chain(axes);
        bytes.extend(values.flat_map(|value| value.to_le_bytes()));
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    /// Reads the stored form. The checksum finds damage, not forgery.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        match bytes.strip_prefix(MAGIC).ok_or(FormatError::NotACalibration)? {
            _ if bytes.len() > Self::MAX_SIZE => return Err(FormatError::Damaged),
            &[version, ..] if version > VERSION => return Err(FormatError::Newer(version)),
            _ => {}
        }
        bytes
            .split_last_chunk::<32>()
            .filter(|(body, checksum)| Sha256::digest(body)[..] == checksum[..])
            .and_then(|(body, _)| Reader(body.get(MAGIC.len()..)?).calibration())
            .ok_or(FormatError::Damaged)
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn calibration(mut self) -> Option<Calibration> {
        let [VERSION, length] = self.array()? else { return None };
        let version = str::from_utf8(self.0.split_off(..usize::from(length))?).ok()?.into();
        let model = match self.array()? {
            [0] => None,
            [1] => Some(self.array()?),
            _ => return None,
        };
        let people = u32::from_le_bytes(self.array()?);
        let dimension = u32::from_le_bytes(self.array()?) as usize;
        let [groups, axes, rows] = self.array()?.map(usize::from);
        let fits = (1..=Calibration::MAX_DIMENSION).contains(&dimension);
        if !fits || groups > MAX_GROUPS || axes > MAX_AXES {
            return None;
        }
        let noise = f32::from_le_bytes(self.array()?);
        let row = |_| {
            let rate = FalseMatchRate::new(f64::from_le_bytes(self.array()?)).ok()?;
            Some((rate, Cosine::new(f32::from_le_bytes(self.array()?)).ok()?, Basis::Measured))
        };
        let rows: Vec<_> = (0..rows).map(row).collect::<Option<_>>()?;
        // One calibration has one stored form, since records name it by its hash.
        let table = Table::new(rows.clone(), 1, noise).ok().filter(|table| table.rows == rows)?;
        let transform = Transform {
            mean: self.matrix(dimension, 1)?.column(0).into(),
            groups: self.matrix(dimension, groups)?,
            offset: self.matrix(dimension, 1)?.column(0).into(),
            axes: self.matrix(dimension, axes)?,
        };
        let extractor = ExtractorId { version, model };
        self.0.is_empty().then(|| Calibration::new(extractor, people, transform, table))
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn matrix(&mut self, rows: usize, columns: usize) -> Option<DMatrix<f32>> {
        let (values, _) = self.0.split_off(..4 * rows * columns)?.as_chunks();
        let values = values.iter().map(|&value| f32::from_le_bytes(value));
        // Each column is a unit vector, a mean of such, or a difference of two means.
        Some(DMatrix::from_iterator(rows, columns, values))
            .filter(|matrix| matrix.iter().all(|value| value.abs() <= 4.0))
    }
}

/// Why bytes are not a usable calibration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// They do not start as one.
    #[error("this is not a calibration; make one with `biokey calibrate`")]
    NotACalibration,
    /// The format's version is later than this release knows.
    #[error("the calibration has format version {0}, from a newer release; upgrade biokey")]
    Newer(u8),
    /// The checksum, the length or a field is wrong.
    #[error("the calibration is damaged or cut short; restore it from a copy")]
    Damaged,
}
