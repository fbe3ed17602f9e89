use biokey_commit::{Factor, Key, Projection, Record, RecordBuilder, RecoveryCode, SealError};
use biokey_core::{Bits, Code, OperatingPoint};
use rand_core::CryptoRng;

use super::{NAME, ThresholdOutOfRange, code_for};
use crate::Template;

/// Shorter messages could be enumerated.
const LEAST_DIMENSION: usize = 128;

/// Enrolment in steps: [`add`](Self::add) each modality, then [`seal`](Self::seal) any key.
#[derive(Debug)]
pub struct Enroller {
    builder: RecordBuilder,
    modalities: Vec<String>,
}

/// Why no record was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EnrollError {
    /// No code has the template's threshold.
    #[error(transparent)]
    Threshold(#[from] ThresholdOutOfRange),
    /// A code of the caller's has messages of under 128 bits.
    #[error("the code's messages have {0} bits and could be enumerated; at least 128 are needed")]
    ShortMessage(usize),
    /// Two templates have one modality's name.
    #[error("{0} is enrolled twice; join its captures into one template")]
    Repeated(String),
    /// The factor is too weak, or the record would break a limit.
    #[error(transparent)]
    Seal(#[from] SealError),
}

impl Enroller {
    /// Begins a record under this factor.
    pub fn new<R: CryptoRng + ?Sized>(factor: &Factor, rng: &mut R) -> Result<Self, EnrollError> {
        Ok(Self { builder: RecordBuilder::new(NAME, factor, rng)?, modalities: Vec::new() })
    }

    /// Adds a modality, over the polar code that has the template's threshold.
    pub fn add<R: CryptoRng + ?Sized>(
        &mut self,
        template: &Template,
        rng: &mut R,
    ) -> Result<(), EnrollError> {
        let point = template.operating_point();
        self.commit(template, &code_for(point.threshold)?, Some(point), rng)
    }

    /// Adds a modality over a code of your own, which [`Unlocker::with_codes`](super::Unlocker::with_codes)
    /// must be given too. That code sets the threshold, so the record states none.
    pub fn add_with_code<R: CryptoRng + ?Sized>(
        &mut self,
        template: &Template,
        code: &dyn Code,
        rng: &mut R,
    ) -> Result<(), EnrollError> {
        self.commit(template, code, None, rng)
    }

    /// Locks `key` under every modality and, if there is one, under the recovery code.
    pub fn seal<R: CryptoRng + ?Sized>(
        self,
        key: &Key,
        recovery: Option<&RecoveryCode>,
        rng: &mut R,
    ) -> Result<Record, EnrollError> {
        Ok(self.builder.seal(key, recovery, rng)?)
    }

    fn commit<R: CryptoRng + ?Sized>(
        &mut self,
        template: &Template,
        code: &dyn Code,
        point: Option<OperatingPoint>,
        rng: &mut R,
    ) -> Result<(), EnrollError> {
        let (space, features) = (&template.space, template.features());
        if code.dimension() < LEAST_DIMENSION {
            return Err(EnrollError::ShortMessage(code.dimension()));
        }
        if self.modalities.contains(&space.modality) {
            return Err(EnrollError::Repeated(space.modality.clone()));
        }
        let projection = Projection::new(&self.builder.seed(), features.dimension(), code.length());
        let bits = Bits::from_signs(&projection.apply(features).map_err(SealError::from)?);
        self.builder.commit(space.describe(features.dimension(), point), code, &bits, rng)?;
        self.modalities.push(space.modality.clone());
        Ok(())
    }
}
