use std::{io, path::PathBuf};

/// Why an evaluation cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A folder cannot be read, or a report cannot be written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder holds no subject.
    #[error(
        "{}: no captures found; lay the folder out as <subject>/<capture>, with files that end in {}",
        path.display(),
        extensions.join(", ")
    )]
    NoCaptures {
        /// The folder.
        path: PathBuf,
        /// The endings that were looked for.
        extensions: Vec<String>,
    },
    /// No subject has a capture left to probe with.
    #[error("no subject has {0} captures or more; enrol with fewer, or add captures")]
    TooFewCaptures(usize),
    /// A split would leave a part empty.
    #[error("{people} people cannot be split into {parts} parts; add people")]
    TooFewPeople {
        /// How many there are.
        people: usize,
        /// How many parts were asked for.
        parts: usize,
    },
    /// There is no comparison of a subject with itself.
    #[error("there is no genuine trial; error rates need a subject who is enrolled and probed")]
    NoGenuine,
    /// There is no comparison of two subjects.
    #[error(
        "there is no impostor trial; error rates need two subjects or more, one of them enrolled"
    )]
    NoImpostor,
    /// A score is a NaN or an infinity.
    #[error("a score is not a finite number")]
    NotFinite,
    /// An argument is out of range.
    #[error("{0}")]
    Argument(&'static str),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }
}

/// Why a file of scores cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CsvError {
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is not text in an encoding that extends ASCII.
    #[error("the file is UTF-16 or binary; save it as CSV in UTF-8")]
    Encoding,
    /// The score or the label cannot be found.
    #[error("no score and label columns found; start the file with a header such as `score,label`")]
    Columns,
    /// Two columns could both be meant.
    #[error("the columns {0:?} and {1:?} mean the same; rename or remove one")]
    Duplicate(String, String),
    /// A cell cannot be read.
    #[error("line {line}: {value:?} is not {expected}")]
    Value {
        /// The line, counted from 1.
        line: u64,
        /// The start of the cell.
        value: String,
        /// What belongs there.
        expected: &'static str,
    },
    /// A row has more cells than there are columns.
    #[error("line {0}: more cells than columns; write decimals with a point, and quote names")]
    Width(u64),
    /// Nothing says which way the scores run, and they do not look like similarities.
    #[error("genuine scores are lower than impostors'; name the column `distance` or `similarity`")]
    Direction,
}
