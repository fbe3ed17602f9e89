//! `biokey derive` and `biokey identity`

use std::path::PathBuf;

use data_encoding::HEXLOWER;
use zeroize::Zeroizing;

use crate::{console, failure::Result, options::UnlockOptions};

/// Print a record's key, in hex
///
/// Several captures may be given. Any one that matches opens the record, so each adds its share to
/// the false-match rate.
#[derive(clap::Args)]
pub(crate) struct Derive {
    /// The record that `biokey enroll` wrote
    record: PathBuf,

    /// What the key is for; each purpose has an unrelated key
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    purpose: String,

    /// The key's length, a multiple of 8; each length has an unrelated key
    #[arg(long, default_value_t = 256)]
    bits: usize,

    #[command(flatten)]
    unlock: UnlockOptions,
}

/// Print the secret identity with which the age tool decrypts
#[derive(clap::Args)]
pub(crate) struct Identity {
    /// The record that `biokey enroll` wrote
    record: PathBuf,

    #[command(flatten)]
    unlock: UnlockOptions,
}

impl Derive {
    pub(crate) fn run(self) -> Result {
        let key = self.unlock.key(&self.record)?.derive(&self.purpose, self.bits)?;
        console::print(&*Zeroizing::new(HEXLOWER.encode(&key)))
    }
}

impl Identity {
    pub(crate) fn run(self) -> Result {
        console::print(&*biokey::age::identity(&self.unlock.key(&self.record)?))
    }
}
