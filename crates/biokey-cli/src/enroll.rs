//! `biokey enroll` and `biokey reenroll`

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use biokey::{Key, PrivateFile, Record, RecoveryCode, soft_key::Enroller};

use crate::{
    console,
    failure::{At, Failure, Result},
    files::{self, create},
    inspect,
    options::{CaptureOptions, Extras, FactorOptions, PointOptions, Trait, recover},
};

/// Make a new key, and a record that gives it back to you
///
/// Three captures, taken at different moments, serve well. The record holds no picture and no
/// readable template. Back it up: nothing gives the key without it.
#[derive(clap::Args)]
pub(crate) struct Enroll {
    /// The record to create
    record: PathBuf,

    /// Write the recovery code to this new file [default: show it once on the terminal]
    #[arg(long, value_name = "FILE")]
    recovery_file: Option<PathBuf>,

    /// Make no recovery code: the key is then lost with the factor, the model or the biometric
    #[arg(long, conflicts_with = "recovery_file")]
    no_recovery: bool,

    #[command(flatten)]
    lock: Lock,
}

/// Keep a record's key, and change its captures, model or second factor
///
/// The recovery code stays the same. Old copies of the record still open as they did: to revoke
/// those, enrol anew and move your data to the new key.
#[derive(clap::Args)]
pub(crate) struct Reenroll {
    /// The record to replace
    record: PathBuf,

    /// The file with the record's recovery code
    #[arg(long, value_name = "FILE")]
    recovery_file: PathBuf,

    #[command(flatten)]
    lock: Lock,
}

/// What a key is locked under.
#[derive(clap::Args)]
struct Lock {
    #[command(flatten)]
    captures: CaptureOptions,

    #[command(flatten)]
    factor: FactorOptions,

    #[command(flatten)]
    point: PointOptions,

    #[command(flatten)]
    extras: Extras,
}

impl Enroll {
    pub(crate) fn run(self) -> Result {
        let on_terminal = self.recovery_file.is_none() && !self.no_recovery;
        // Under cron or CI, standard error is a log.
        if on_terminal && !io::stderr().is_terminal() {
            return Err(Failure::new(
                "there is no terminal to show the recovery code on; give --recovery-file FILE or --no-recovery",
            ));
        }
        // Both destinations are checked before the slow part, and again as they get their names.
        create(&self.record)?;
        self.recovery_file.as_deref().map(create).transpose()?;

        let rng = &mut rand::rng();
        let (key, code) = (Key::random(rng), RecoveryCode::random(rng));
        let record = self.lock.seal(&key, (!self.no_recovery).then_some(&code))?;

        if let Some(path) = &self.recovery_file {
            let mut file = create(path)?;
            writeln!(file, "{}", *code.to_text()).and_then(|()| file.finish()).at(path)?;
        }
        let written = create(&self.record)
            .and_then(|file| file.finish_with(record.as_bytes()).at(&self.record));
        if let (Err(_), Some(path)) = (&written, &self.recovery_file) {
            // A code without its record opens nothing, and would block the next try.
            fs::remove_file(path).at(path)?;
        }
        written?;

        announce(&self.record, &record);
        if on_terminal {
            let advice =
                "The recovery code is shown only now. With the record, it alone gives the key:";
            writeln!(io::stderr(), "{advice}\n\n    {}\n", *code.to_text())?;
        } else if let Some(path) = &self.recovery_file {
            console::note(format_args!(
                "The recovery code is in {}. With the record it gives the key: keep the two apart.",
                path.display()
            ));
        }
        Ok(())
    }
}

impl Reenroll {
    pub(crate) fn run(self) -> Result {
        let code = files::recovery_code(&self.recovery_file)?;
        let key = recover(&self.record, &files::record(&self.record)?, &code)?;
        let record = self.lock.seal(&key, Some(&code))?;
        let file = PrivateFile::replace(&self.record);
        file.and_then(|file| file.finish_with(record.as_bytes())).at(&self.record)?;
        announce(&self.record, &record);
        console::note(
            "The key and the recovery code are unchanged. Old copies of the record still open.",
        );
        Ok(())
    }
}

impl Lock {
    fn seal(&self, key: &Key, code: Option<&RecoveryCode>) -> Result<Record> {
        let captures = self.captures.files()?;
        if self.factor.biometric_only && captures.kind != Trait::Iris {
            return Err(Failure::new(
                "--biometric-only needs an iris, since a copy of any other record could be opened \
                 in seconds; use a passphrase or --secret-file",
            ));
        }
        let factor = self.factor.given_for_enrolment()?;
        let template =
            captures.template(&self.point.apply(self.extras.modality(captures.kind)?)?)?;
        let factor = factor.map_or_else(FactorOptions::ask_for_enrolment, Ok)?;

        let rng = &mut rand::rng();
        let mut enroller = Enroller::new(&factor, rng)?;
        enroller.add(&template, rng)?;
        Ok(enroller.seal(key, code, rng)?)
    }
}

fn announce(path: &Path, record: &Record) {
    for commitment in record.commitments() {
        let description = commitment.description();
        let rate = inspect::rate(description.operating_point);
        let (path, modality) = (path.display(), &description.modality);
        console::note(format_args!("Enrolled {path}: {modality}, false-match rate {rate}."));
    }
    console::note(inspect::strength(record.factor()));
}
