//! The three standard streams. Results go to standard output, and all else to standard error.

use std::{
    fmt::Display,
    io::{self, Stdin, Write},
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

use crate::failure::{At, Failure, Result};

/// Prints a result and a line break.
pub(crate) fn print(result: impl Display) -> Result {
    writeln!(io::stdout(), "{result}").at(Path::new("standard output"))
}

/// Tells the person something, on one line whatever a file's name may hold.
pub(crate) fn note(message: impl Display) {
    let line = message.to_string().replace(char::is_control, " ");
    // If standard error is closed there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Whether a path stands for a standard stream.
pub(crate) fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Standard input, for the first who asks.
pub(crate) fn stdin() -> Result<Stdin> {
    static TAKEN: AtomicBool = AtomicBool::new(false);
    if TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Failure::new("standard input can serve only once; give the others as files"));
    }
    Ok(io::stdin())
}
