//! The small files: records, secrets, codes and models.

use std::{fs::File, io::Read, path::Path};

use biokey::{PrivateFile, Record, RecoveryCode};
use zeroize::Zeroizing;

use crate::{
    console,
    failure::{At, Failure, Result},
};

/// A file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    Ok(if console::is_stream(path) {
        Box::new(console::stdin()?)
    } else {
        Box::new(File::open(path).at(path)?)
    })
}

/// The whole of a file that holds `what`, refused as soon as it passes `limit` bytes.
pub(crate) fn read(path: &Path, what: &str, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
    let bytes = read_start(path, limit + 1)?;
    if bytes.len() > limit {
        let cause =
            format_args!("{what} has at most {limit} bytes; check that this is the right file");
        return Err(Failure::at(path, cause));
    }
    Ok(bytes)
}

/// A short text, without a byte-order mark.
pub(crate) fn read_text(path: &Path, what: &str) -> Result<Zeroizing<String>> {
    let bytes = read(path, what, 4096)?;
    let text = str::from_utf8(&bytes).map_err(|_| {
        Failure::at(path, format_args!("this is not UTF-8 text; save {what} as UTF-8"))
    })?;
    Ok(Zeroizing::new(text.trim_start_matches('\u{feff}').into()))
}

pub(crate) fn record(path: &Path) -> Result<Record> {
    Record::from_bytes(&read_start(path, Record::MAX_LEN + 1)?).at(path)
}

pub(crate) fn recovery_code(path: &Path) -> Result<RecoveryCode> {
    read_text(path, "a recovery code")?.parse::<RecoveryCode>().at(path)
}

/// Starts a new file. Dropping it at once shows, before any slow work, that the path will do.
pub(crate) fn create(path: &Path) -> Result<PrivateFile> {
    if console::is_stream(path) {
        return Err(Failure::new("this is written only to a file; name one in place of -"));
    }
    PrivateFile::create(path).at(path)
}

fn read_start(path: &Path, len: usize) -> Result<Zeroizing<Vec<u8>>> {
    // A usual secret fits without a reallocation, which would leave a copy behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(8192));
    open(path)?.take(len as u64).read_to_end(&mut bytes).at(path)?;
    Ok(bytes)
}
