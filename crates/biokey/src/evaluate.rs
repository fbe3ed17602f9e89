//! A scheme's real error rates on a folder of captures. The measures are those of `biokey-eval`,
//! which this module re-exports.
//!
//! ```no_run
//! use biokey::{Modality, evaluate::{self, Protocol}};
//!
//! let iris = Modality::iris();
//! let dataset = evaluate::dataset(&iris, "eyes".as_ref())?;
//! let found = evaluate::soft_key(&iris, &dataset, Protocol::First { enroll: 3 }, 0, &|_| {})?;
//! println!("{}", found.summary);
//! # Ok::<(), evaluate::EvaluateError>(())
//! ```

mod calibrate;
mod readings;
mod soft_key;

use std::path::{Path, PathBuf};

pub use biokey_eval::*;

pub use self::{calibrate::calibrate, soft_key::soft_key};
use crate::{
    CaptureKind, Modality, PointError,
    soft_key::{EnrollError, ReproduceError},
};

/// What an evaluation found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The figures.
    pub summary: Summary,
    /// Every attempt.
    pub trials: Trials,
    /// The captures and enrolments that were turned down.
    pub refusals: Vec<Refusal>,
}

/// A step forward, reported from any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Extraction begins, on this many captures.
    Captures(u64),
    /// The trials begin; there are this many.
    Trials(u64),
    /// This many more of them are done.
    Done(u64),
}

/// Why an evaluation stopped. A capture that is refused is a result, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluateError {
    /// The folder does not serve the protocol.
    #[error(transparent)]
    Dataset(#[from] Error),
    /// The dataset pairs several modalities.
    #[error("the soft key is evaluated on one modality at a time; give one folder")]
    SeveralModalities,
    /// A file holds several embeddings.
    #[error("{}: holds {} embeddings; save each capture as a file of its own", .0.display(), .1)]
    SeveralCaptures(PathBuf, usize),
    /// A file's features are of another length than those before it.
    #[error("{}: has {found} features, and the files before it {expected}; use one engine for all", path.display())]
    Dimension {
        /// The file.
        path: PathBuf,
        /// The length so far.
        expected: usize,
        /// This file's.
        found: usize,
    },
    /// No subject could be enrolled, so no impostor could be tried.
    #[error("nobody could be enrolled; the first refusal was {}: {}", .0.name, .0.reason)]
    NobodyEnrolled(Refusal),
    /// No calibration can be learnt from these people.
    #[error(transparent)]
    Calibrate(#[from] biokey_fusion::FitError),
    /// No threshold can be chosen.
    #[error(transparent)]
    Point(#[from] PointError),
    /// Enrolment failed for a cause other than its captures.
    #[error(transparent)]
    Enroll(#[from] EnrollError),
    /// An attempt failed for a cause other than its capture.
    #[error(transparent)]
    Reproduce(#[from] ReproduceError),
    /// An attempt gave a key other than the enrolled one, which the record's tag should prevent.
    #[error("a record gave a wrong key; this is a fault in biokey, please report it")]
    WrongKey,
}

/// The captures of `modality` in `folder/<subject>/`, told from stray files by their endings.
pub fn dataset(modality: &Modality, folder: &Path) -> Result<Dataset, Error> {
    let extensions: &[&str] = match modality.capture_kind() {
        CaptureKind::Image => {
            &["jpg", "jpeg", "jfif", "png", "tif", "tiff", "bmp", "pgm", "ppm", "pnm", "webp"]
        }
        CaptureKind::Embedding => &["npy", "csv", "tsv", "json"],
    };
    Dataset::read(folder, extensions)
}
