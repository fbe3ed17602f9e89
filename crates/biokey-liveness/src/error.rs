use biokey_core::LengthError;

/// Why a classifier was not trained, read or applied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no live examples, or no fakes; or all of one kind lie in one fold.
    #[error("training needs live captures of at least two people, and fakes of at least two")]
    OneClass,
    /// Feature vectors differ in length, or the folds do not go with the examples.
    #[error("the features do not fit: {0}")]
    Length(#[from] LengthError),
    /// There are no features or too many, or one is not finite.
    #[error("features must be 1 to {} finite numbers", crate::Classifier::MAX_FEATURES)]
    Features,
    /// Cross-validation did no better than guessing might.
    #[error(
        "cross-validation is near chance (ACER {:.1}%, where this many captures need under {:.1}%); check which captures are labelled live and fake, or add more",
        100.0 * .acer, 100.0 * .limit
    )]
    NearChance {
        /// The average error rate.
        acer: f64,
        /// The rate that it had to be under.
        limit: f64,
    },
    /// The solver refused the problem.
    #[error("the support vector machine failed: {0}")]
    Solver(String),
    /// The bytes are some other file.
    #[error("this is not a liveness model; give the file that training wrote")]
    NotAModel,
    /// The file comes from a later release.
    #[error("this liveness model has format version {0}; upgrade to read it")]
    Version(u8),
    /// The file's checksum or contents are wrong.
    #[error("this liveness model is damaged or altered; restore it from a copy")]
    Damaged,
    /// A name in a model's origin is too long.
    #[error("a name in a liveness model has at most 256 bytes")]
    Name,
}
