mod format;
mod held_out;
mod transform;

use std::{collections::HashMap, fmt};

use biokey_core::{ExtractorId, Features, LengthError, ValueError};

pub use self::format::FormatError;
use self::transform::Transform;
use crate::thresholds::{Table, Thresholds};

/// Centring and whitening for one extractor's features, and the thresholds that hold after them.
///
/// It holds statistics of many people, and no one person's vector.
#[derive(Clone, PartialEq)]
pub struct Calibration {
    extractor: ExtractorId,
    people: u32,
    transform: Transform,
    table: Table,
    thresholds: Thresholds,
}

impl Calibration {
    /// The fewest people that [`fit`](Self::fit) takes. 250 measure a rate of 1e-4.
    pub const MIN_PEOPLE: usize = 50;
    /// The longest feature vector.
    pub const MAX_DIMENSION: usize = 1 << 16;

    /// Learns from the captures of people who will not be users. One capture each is enough;
    /// a person with none is left out.
    pub fn fit(extractor: ExtractorId, people: &[Vec<Features>]) -> Result<Self, FitError> {
        if extractor.version.len() > usize::from(u8::MAX) {
            return Err(FitError::VersionTooLong);
        }
        check(people)?;
        let people: Vec<&[Features]> =
            people.iter().map(Vec::as_slice).filter(|captures| !captures.is_empty()).collect();
        if people.len() < Self::MIN_PEOPLE {
            return Err(FitError::TooFewPeople(people.len()));
        }
        let table = held_out::table(&people).ok_or(FitError::Indistinct)?;
        let count = people.len().try_into().unwrap_or(u32::MAX);
        Ok(Self::new(extractor, count, Transform::fit(&people), table))
    }

    fn new(extractor: ExtractorId, people: u32, transform: Transform, table: Table) -> Self {
        let thresholds = Thresholds::from_table(table.clone());
        Self { extractor, people, transform, table, thresholds }
    }

    /// The calibrated features of one capture, of the same dimension.
    pub fn apply(&self, features: &Features) -> Result<Features, ValueError> {
        LengthError::check(self.dimension(), features.dimension())?;
        self.transform.apply(features)
    }

    /// The extractor whose features it takes.
    pub fn extractor(&self) -> &ExtractorId {
        &self.extractor
    }

    /// The dimension of those features.
    pub fn dimension(&self) -> usize {
        self.transform.mean.len()
    }

    /// The number of people that it was given.
    pub fn people(&self) -> usize {
        self.people as usize
    }

    /// The thresholds for calibrated features.
    pub fn thresholds(&self) -> &Thresholds {
        &self.thresholds
    }
}

impl fmt::Debug for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Calibration")
            .field("extractor", &self.extractor)
            .field("people", &self.people)
            .field("thresholds", &self.thresholds)
            .finish_non_exhaustive()
    }
}

fn check(people: &[Vec<Features>]) -> Result<(), FitError> {
    let dimension = people.iter().flatten().next().map_or(0, Features::dimension);
    if dimension > Calibration::MAX_DIMENSION {
        return Err(FitError::TooManyDimensions(dimension));
    }
    let mut owners = HashMap::new();
    for (person, captures) in people.iter().enumerate() {
        for capture in captures {
            LengthError::check(dimension, capture.dimension())
                .map_err(|cause| FitError::Length { person, cause })?;
            let first = *owners.entry(Exact(capture)).or_insert(person);
            if first != person {
                return Err(FitError::SharedCapture(first, person));
            }
        }
    }
    Ok(())
}

/// Features as a key. They are finite, so equality is total.
#[derive(PartialEq)]
struct Exact<'a>(&'a Features);

impl Eq for Exact<'_> {}

impl std::hash::Hash for Exact<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        // Adding zero makes -0.0 hash like the 0.0 that it equals.
        self.0.values().iter().for_each(|value| state.write_u32((value + 0.0).to_bits()));
    }
}

/// At most `limit` of `items`, evenly spaced.
fn spaced<T: Copy>(items: &[T], limit: usize) -> Vec<T> {
    let count = items.len().min(limit);
    (0..count).map(|i| items[i * items.len() / count]).collect()
}

/// Why people give no calibration. A person is named by their index, and counted from 1 in messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// Fewer than [`Calibration::MIN_PEOPLE`] have a capture.
    #[error(
        "{0} people are too few to calibrate; use at least {min}, and better several hundred",
        min = Calibration::MIN_PEOPLE
    )]
    TooFewPeople(usize),
    /// A capture differs in dimension from the first.
    #[error("person {} has an embedding from another engine: {cause}", person + 1)]
    Length {
        /// Whose capture it is.
        person: usize,
        /// The two dimensions.
        cause: LengthError,
    },
    /// Two people have the very same capture, which would count as a false match at any threshold.
    #[error("persons {} and {} have the same capture; remove one of them", .0 + 1, .1 + 1)]
    SharedCapture(usize, usize),
    /// The dimension is above [`Calibration::MAX_DIMENSION`].
    #[error("embeddings of {0} values are too long; the limit is {max}", max = Calibration::MAX_DIMENSION)]
    TooManyDimensions(usize),
    /// The extractor's version does not fit the format.
    #[error("the extractor's version is longer than 255 bytes")]
    VersionTooLong,
    /// No threshold keeps these people apart.
    #[error("the embeddings do not tell these people apart; list each person only once")]
    Indistinct,
}
