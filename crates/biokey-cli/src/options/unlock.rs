use std::path::{Path, PathBuf};

use biokey::{
    Factor, FactorKind, Key, Mismatch, OpenError, Record, RecoveryCode, hazmat,
    soft_key::{self, ReproduceError, Unlocker},
};

use super::{CaptureOptions, Extras, FactorOptions};
use crate::{
    failure::{At, Failure, Result},
    files,
};

/// The two ways into a record: captures with the second factor, or the recovery code.
#[derive(clap::Args)]
pub(crate) struct UnlockOptions {
    /// Open the record with the recovery code in this file, in place of captures and a factor
    #[arg(long, value_name = "FILE", conflicts_with_all = ["captures", "factor"])]
    recovery_file: Option<PathBuf>,

    #[command(flatten)]
    captures: CaptureOptions,

    #[command(flatten)]
    factor: FactorOptions,

    #[command(flatten)]
    extras: Extras,
}

impl UnlockOptions {
    /// The key of the record at `path`.
    pub(crate) fn key(&self, path: &Path) -> Result<Key> {
        let record = files::record(path)?;
        if let Some(code) = &self.recovery_file {
            return recover(path, &record, &files::recovery_code(code)?);
        }
        let captures = self.captures.files()?;
        // Before the modality is made, which may download a model.
        if !record.commitments().iter().any(|c| c.description().modality == captures.kind.name()) {
            return Err(Failure::at(path, Mismatch::modality(&record)));
        }
        let factor = self.given_factor(path, &record)?;
        let modality = self.extras.modality(captures.kind)?;
        modality.check(&record).at(path)?;
        let readings = captures.probes(&modality, Unlocker::MAX_READINGS)?;
        match soft_key::reproduce(&record, &readings, &factor.map_or_else(FactorOptions::ask, Ok)?)
        {
            Err(ReproduceError::NotRecognised) => Err(Failure::NotRecognised),
            key => key.at(path),
        }
    }

    fn given_factor(&self, path: &Path, record: &Record) -> Result<Option<Factor>> {
        let wanted = record.factor();
        let factor = self.factor.given()?;
        let remedy = match (wanted, factor.as_ref().map(Factor::kind)) {
            (FactorKind::BiometricOnly, None) => return Ok(Some(hazmat::biometric_only())),
            (FactorKind::Passphrase(_), None | Some(FactorKind::Passphrase(_))) => {
                return Ok(factor);
            }
            (_, Some(given)) if given == wanted => return Ok(factor),
            (FactorKind::BiometricOnly, _) => "give none",
            (FactorKind::SecretFile, _) => "give it with --secret-file",
            (FactorKind::Passphrase(_), _) => "type it when asked, or give --passphrase-file",
        };
        Err(Failure::at(path, format_args!("this record was made with {wanted}; {remedy}")))
    }
}

/// The key of the record at `path`, from its recovery code.
pub(crate) fn recover(path: &Path, record: &Record, code: &RecoveryCode) -> Result<Key> {
    match record.recover(code) {
        Err(OpenError::NotRecognised) => Err(Failure::NotRecognised),
        key => key.at(path),
    }
}
