//! How a command ends when it cannot do its job.

use std::{fmt::Display, io, path::Path, process::ExitCode};

use crate::console;

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// Exit status 1, with no detail.
    NotRecognised,
    /// Exit status 2, with the cause and the remedy.
    Other(String),
}

impl Failure {
    pub(crate) fn new(message: impl Display) -> Self {
        Self::Other(message.to_string())
    }

    /// A failure that is about one file.
    pub(crate) fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }

    /// Adds the remedy that the system's own message lacks.
    pub(crate) fn io(path: &Path, error: io::Error) -> Self {
        use io::ErrorKind::*;
        let advice = match error.kind() {
            NotFound | NotADirectory => "no such file or folder; check the path",
            IsADirectory => "this is a folder; name the files in it",
            AlreadyExists => {
                "this exists already, and biokey overwrites nothing; choose another name"
            }
            PermissionDenied => "permission denied; check its owner and mode",
            StorageFull => "the disk is full; free some space",
            _ => return Self::at(path, error),
        };
        Self::at(path, advice)
    }

    pub(crate) fn report(self) -> ExitCode {
        let (status, message) = match &self {
            Self::NotRecognised => (1, "not recognised"),
            Self::Other(message) => (2, message.as_str()),
        };
        console::note(format_args!("biokey: {message}"));
        ExitCode::from(status)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Names the file that an error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: std::error::Error + 'static> At<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| match (Box::new(error) as Box<dyn std::error::Error>).downcast() {
            Ok(error) => Failure::io(path, *error),
            Err(error) => Failure::at(path, error),
        })
    }
}
