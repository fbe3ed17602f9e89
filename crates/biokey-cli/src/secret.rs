//! `biokey secret`

use std::path::{Path, PathBuf};

use biokey::Factor;
use rand::RngExt;
use zeroize::Zeroizing;

use crate::{
    console,
    failure::{At, Result},
    files,
};

/// Make a secret file, to use as a second factor
///
/// Against a thief who copies a record, this file is the whole of the key's strength. Keep it
/// apart from the record, such as on a USB stick.
#[derive(clap::Args)]
pub(crate) struct Secret {
    /// The file to create
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Secret {
    pub(crate) fn run(self) -> Result {
        create(&self.output)?;
        console::note(format_args!(
            "Wrote {}. Keep it apart from your record.",
            self.output.display()
        ));
        Ok(())
    }
}

pub(crate) fn create(path: &Path) -> Result<Factor> {
    let bytes = Zeroizing::new(rand::rng().random::<[u8; 32]>());
    files::create(path)?.finish_with(&*bytes).at(path)?;
    Ok(Factor::secret(&*bytes)?)
}
