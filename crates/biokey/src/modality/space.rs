//! What a record remembers of the features that it was made with.

use std::collections::BTreeMap;

use biokey_commit::{Description, Record};
use biokey_core::{ExtractorId, OperatingPoint};
use data_encoding::HEXLOWER;

/// Features can be compared only within one space.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) modality: String,
    features: String,
    digests: BTreeMap<String, [u8; 32]>,
}

/// Captures, a model or a calibration other than those that are needed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// The record is of another scheme.
    #[error("this record belongs to the scheme {0}; open it with that scheme")]
    Scheme(String),
    /// The record has other modalities.
    #[error("this record opens with {wanted} captures; give those")]
    Modality {
        /// The record's modalities.
        wanted: String,
    },
    /// The record was made with another feature algorithm or version.
    #[error(
        "this record was made with the features {wanted}, not {given}; use the settings of its enrolment"
    )]
    Features {
        /// The record's.
        wanted: String,
        /// The captures'.
        given: String,
    },
    /// The record was made with a model or calibration that is missing or different.
    #[error("this record needs the {role} that it was made with (digest {}), and {} was given", HEXLOWER.encode(&.digest[..8]), if *.given { "another" } else { "none" })]
    File {
        /// `model`, `calibration` or `liveness model`.
        role: String,
        /// The SHA-256 digest that the record names.
        digest: [u8; 32],
        /// Whether another one was given.
        given: bool,
    },
    /// The record was made without this kind of file.
    #[error("this record was made without a {0}; leave it out")]
    Unneeded(String),
    /// The features are of another length.
    #[error(
        "this record was made from {wanted} features, not {given}; use the engine of its enrolment"
    )]
    Dimension {
        /// The record's.
        wanted: usize,
        /// The capture's.
        given: usize,
    },
    /// The record names a code that is not known.
    #[error(
        "this record uses the code {0}, which is not known here; open it with the program that made it"
    )]
    Code(String),
    /// A calibration was learnt from other features.
    #[error("the calibration was made for another modality, model or cropping; calibrate anew")]
    Calibration,
}

impl Space {
    pub(super) fn new(modality: &str, id: &ExtractorId) -> Self {
        Self {
            modality: modality.into(),
            features: id.version.clone(),
            digests: id.model.into_iter().map(|digest| ("model".into(), digest)).collect(),
        }
    }

    /// The same space, with one more file that a record needs.
    pub(super) fn with(&self, role: &str, digest: [u8; 32]) -> Self {
        let mut space = self.clone();
        space.digests.insert(role.into(), digest);
        space
    }

    pub(crate) fn describe(&self, dimension: usize, point: Option<OperatingPoint>) -> Description {
        Description {
            modality: self.modality.clone(),
            features: self.features.clone(),
            dimension: u32::try_from(dimension).unwrap_or(u32::MAX),
            digests: self.digests.clone(),
            operating_point: point,
        }
    }

    pub(crate) fn check(&self, record: &Record) -> Result<(), Mismatch> {
        let stored = (record.commitments().iter().map(|commitment| commitment.description()))
            .find(|stored| stored.modality == self.modality)
            .ok_or_else(|| Mismatch::modality(record))?;
        for (role, digest) in &stored.digests {
            let given = self.digests.get(role);
            if given != Some(digest) {
                let (role, digest) = (role.clone(), *digest);
                return Err(Mismatch::File { role, digest, given: given.is_some() });
            }
        }
        if let Some(role) = self.digests.keys().find(|&role| !stored.digests.contains_key(role)) {
            return Err(Mismatch::Unneeded(role.clone()));
        }
        if stored.features != self.features {
            let (wanted, given) = (stored.features.clone(), self.features.clone());
            return Err(Mismatch::Features { wanted, given });
        }
        Ok(())
    }
}

impl Mismatch {
    /// The error for captures of a kind that `record` does not have.
    pub fn modality(record: &Record) -> Self {
        let names: Vec<&str> =
            record.commitments().iter().map(|each| &*each.description().modality).collect();
        Self::Modality { wanted: names.join(" and ") }
    }
}
