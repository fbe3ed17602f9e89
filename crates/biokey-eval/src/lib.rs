#![doc = include_str!("../README.md")]

mod chart;
mod csv;
mod dataset;
mod error;
mod identification;
mod layer_search;
#[cfg(feature = "nist")]
pub mod nist;
mod people;
mod protocol;
mod rate;
mod report;
mod scores;
mod summary;
mod trials;
mod unlinkability;

pub use chart::{Chart, Scale};
pub use csv::ScoreFile;
pub use dataset::{Capture, Dataset, Subject};
pub use error::{CsvError, Error};
pub use identification::Cmc;
pub use layer_search::LayerSearch;
pub use people::{person_folds, split_people};
pub use protocol::{Enrolment, Protocol, Round};
pub use rate::Rate;
pub use report::{Refusal, Report};
pub use scores::{Direction, Point, Scores, degrees_of_freedom};
pub use summary::Summary;
pub use trials::{Outcome, Trials};
pub use unlinkability::Unlinkability;
