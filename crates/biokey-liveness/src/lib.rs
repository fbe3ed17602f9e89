#![doc = include_str!("../README.md")]

mod classifier;
mod error;
mod model;
mod rates;
mod validation;

pub use classifier::{Classifier, Example};
pub use error::Error;
pub use model::{Model, Origin};
pub use rates::Rates;
pub use validation::Validation;
