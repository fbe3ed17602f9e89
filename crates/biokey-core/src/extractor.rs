use alloc::{string::String, vec, vec::Vec};

use crate::{Cosine, Features, LengthError, ValueError};

/// Turns a capture into features.
pub trait Extractor: Send + Sync {
    /// What the sensor gives, such as an image.
    type Capture: ?Sized;
    /// Why a capture is refused, in words that the person can act on.
    type Error: core::error::Error + Send + Sync + 'static;

    /// What a record must remember to notice that it is read with other features.
    fn id(&self) -> ExtractorId;

    /// The features of one capture.
    fn extract(&self, capture: &Self::Capture) -> Result<Probe, Self::Error>;

    /// Like [`extract`](Self::extract), for enrolment, which can afford more time.
    fn extract_for_enrolment(&self, capture: &Self::Capture) -> Result<Probe, Self::Error> {
        self.extract(capture)
    }
}

/// Names a feature space. Features are comparable only under equal ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtractorId {
    /// The algorithm and its version, such as `iris-gabor-1`.
    pub version: String,
    /// A SHA-256 digest of the model that it runs, if any.
    pub model: Option<[u8; 32]>,
}

/// The readings of one capture, such as an iris at several rotations, likeliest first.
///
/// There is at least one, and all have one dimension. Each is a further chance of a false match.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe(Vec<Features>);

impl Probe {
    /// A probe that matches if any of `alternatives` does.
    pub fn new(alternatives: Vec<Features>) -> Result<Self, ValueError> {
        let dimension = alternatives.first().ok_or(ValueError::Zero)?.dimension();
        alternatives.iter().try_for_each(|a| LengthError::check(dimension, a.dimension()))?;
        Ok(Self(alternatives))
    }

    /// The likeliest reading.
    pub fn primary(&self) -> &Features {
        &self.0[0]
    }

    /// Every reading, the primary one first.
    pub fn alternatives(&self) -> &[Features] {
        &self.0
    }

    /// The reading closest to `reference`, and its cosine: the unprotected matcher.
    pub fn closest(&self, reference: &Features) -> Result<(&Features, Cosine), LengthError> {
        let mut best = (self.primary(), self.primary().cosine(reference)?);
        for alternative in &self.0[1..] {
            let cosine = alternative.cosine(reference)?;
            if cosine > best.1 {
                best = (alternative, cosine);
            }
        }
        Ok(best)
    }
}

impl From<Features> for Probe {
    fn from(features: Features) -> Self {
        Self(vec![features])
    }
}
