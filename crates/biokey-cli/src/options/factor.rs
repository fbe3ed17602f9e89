use std::path::{Path, PathBuf};

use biokey::{Factor, FactorError, hazmat};
use zeroize::Zeroizing;

use crate::{
    failure::{At, Failure, Result},
    files,
};

const MOST_SECRET_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
#[group(id = "factor", multiple = false)]
#[command(next_help_heading = "Second factor (by default, a passphrase is asked for)")]
pub(crate) struct FactorOptions {
    /// A file of at least 32 random bytes, as `biokey secret` makes
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,

    /// A file with a passphrase of at least 8 characters on one line
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,

    /// No second factor, for an iris only: a copy of the record can then be attacked offline
    #[arg(long)]
    pub(crate) biometric_only: bool,
}

impl FactorOptions {
    /// The factor that the options give, or `None` if it is to be asked for.
    pub(crate) fn given(&self) -> Result<Option<Factor>> {
        Ok(match (&self.secret_file, &self.passphrase_file) {
            (Some(path), _) => Some(secret_file(path)?),
            (_, Some(path)) => {
                Some(Factor::passphrase(&files::read_text(path, "a passphrase")?).at(path)?)
            }
            _ => self.biometric_only.then(hazmat::biometric_only),
        })
    }

    /// The same, refused if it is too weak for a new record.
    pub(crate) fn given_for_enrolment(&self) -> Result<Option<Factor>> {
        let factor = self.given()?;
        if let (Some(factor), Some(path)) = (&factor, &self.passphrase_file) {
            factor.check_for_enrolment().at(path)?;
        }
        Ok(factor)
    }

    pub(crate) fn ask() -> Result<Factor> {
        Ok(Factor::passphrase(&prompt("Passphrase: ")?)?)
    }

    pub(crate) fn ask_for_enrolment() -> Result<Factor> {
        let text = prompt("New passphrase: ")?;
        let factor = Factor::passphrase(&text)?;
        factor.check_for_enrolment()?;
        if prompt("The same again: ")? != text {
            return Err(Failure::new("the two passphrases differ; run the command again"));
        }
        Ok(factor)
    }
}

pub(crate) fn secret_file(path: &Path) -> Result<Factor> {
    let advise = |cause: FactorError| {
        Failure::at(path, format_args!("{cause}: make it with `biokey secret -o FILE`"))
    };
    Factor::secret(&files::read(path, "a secret file", MOST_SECRET_BYTES)?).map_err(advise)
}

fn prompt(question: &str) -> Result<Zeroizing<String>> {
    rpassword::prompt_password(question).map(Zeroizing::new).map_err(|_| {
        Failure::new("cannot ask for a passphrase without a terminal; give --passphrase-file or --secret-file")
    })
}
