//! From a capture to features, with the thresholds that hold for them.

#[cfg(feature = "liveness")]
mod live;
mod rates;
mod space;
mod template;

use std::{error::Error, fmt, sync::Arc};

use biokey_commit::Record;
use biokey_core::{Cosine, Extractor, ExtractorId, FalseMatchRate, OperatingPoint, Probe};
use biokey_fusion::{Calibration, Thresholds};
use biokey_vision::iris::IrisExtractor;
use image::DynamicImage;
use sha2::{Digest, Sha256};

pub use self::{
    rates::PointError,
    space::Mismatch,
    template::{Template, TemplateError},
};
use self::{
    rates::{Rates, Request},
    space::Space,
};
use crate::{Capture, CaptureKind, FaceModel};

type Refusal = Box<dyn Error + Send + Sync>;
type Extract = dyn Fn(&DynamicImage, Purpose) -> Result<Probe, Refusal> + Send + Sync;

#[derive(Clone, Copy)]
enum Purpose {
    Enrolment,
    Probe,
}

/// One kind of biometric: how its captures become features, and how close they must be to match.
///
/// Clones share their models, and one modality serves any number of threads.
#[derive(Clone)]
pub struct Modality {
    id: ExtractorId,
    /// `None` where the captures are features already.
    extract: Option<Arc<Extract>>,
    calibration: Option<Arc<Calibration>>,
    space: Arc<Space>,
    rates: Rates,
    request: Request,
}

/// The features of one capture, and what made them.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) space: Arc<Space>,
    probe: Probe,
}

/// Why a capture cannot give a good key.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// The extractor's or the calibration's own reason, such as a
    /// [`FaceError`](crate::face_model::FaceError).
    #[error(transparent)]
    Refused(Refusal),
    /// A picture was given where features are needed, or the reverse.
    #[error("this modality takes {}", if *.0 == CaptureKind::Image { "pictures" } else { "features" })]
    Kind(CaptureKind),
    /// The liveness model takes the capture for a fake. When unlocking, say only "not recognised".
    #[error("this capture does not look live; take it straight from the camera, in good light")]
    NotLive,
}

impl Modality {
    /// Faces, at a false-match rate of 1e-4 if the model's rates are known.
    pub fn face(model: FaceModel) -> Self {
        let thresholds = model.thresholds().clone();
        Self::new("face", model).with_thresholds(thresholds)
    }

    /// Irises, at an extrapolated false-match rate of 1e-7.
    pub fn iris() -> Self {
        Self { rates: Rates::Iris, ..Self::new("iris", IrisExtractor::default()) }
    }

    /// Embeddings from any engine. They need a [threshold](Self::with_threshold) or a
    /// [calibration](Self::with_calibration), since none can be guessed.
    pub fn embedding() -> Self {
        Self::external("embedding", ExtractorId { version: "embedding-1".into(), model: None })
    }

    /// Pictures, through an extractor of your own.
    pub fn new(name: &str, extractor: impl Extractor<Capture = DynamicImage> + 'static) -> Self {
        let modality = Self::external(name, extractor.id());
        let extract = move |image: &DynamicImage, purpose| {
            Ok(match purpose {
                Purpose::Enrolment => extractor.extract_for_enrolment(image)?,
                Purpose::Probe => extractor.extract(image)?,
            })
        };
        Self { extract: Some(Arc::new(extract)), ..modality }
    }

    /// Features that you extract yourself, from any kind of capture, under an id that records keep.
    pub fn external(name: &str, id: ExtractorId) -> Self {
        let space = Arc::new(Space::new(name, &id));
        let (rates, request) = (Rates::Unknown, Request::Default);
        Self { id, extract: None, calibration: None, space, rates, request }
    }

    /// Centres and whitens the features, and takes its thresholds from the calibration. A record
    /// made with a calibration needs the same one to open.
    pub fn with_calibration(self, calibration: Calibration) -> Result<Self, Mismatch> {
        if *calibration.extractor() != self.id {
            return Err(Mismatch::Calibration);
        }
        let digest = Sha256::digest(calibration.to_bytes()).into();
        Ok(Self {
            space: Arc::new(self.space.with("calibration", digest)),
            rates: Rates::Table(calibration.thresholds().clone()),
            calibration: Some(Arc::new(calibration)),
            ..self
        })
    }

    /// States which cosine goes with which false-match rate.
    #[must_use]
    pub fn with_thresholds(self, thresholds: Thresholds) -> Self {
        Self { rates: Rates::Table(thresholds), ..self }
    }

    /// Enrols at the threshold that lets at most this share of strangers' attempts through.
    #[must_use]
    pub fn with_false_match_rate(self, rate: FalseMatchRate) -> Self {
        Self { request: Request::Rate(rate), ..self }
    }

    /// Enrols at this threshold.
    #[must_use]
    pub fn with_threshold(self, threshold: Cosine) -> Self {
        Self { request: Request::Threshold(threshold), ..self }
    }

    /// `face`, `iris`, `embedding`, or the name that it was given.
    pub fn name(&self) -> &str {
        &self.space.modality
    }

    /// The id of its features before any calibration.
    pub fn extractor_id(&self) -> &ExtractorId {
        &self.id
    }

    /// The kind of file that holds its captures.
    pub fn capture_kind(&self) -> CaptureKind {
        if self.extract.is_some() { CaptureKind::Image } else { CaptureKind::Embedding }
    }

    /// The threshold and rate of a record that is enrolled from this many captures.
    pub fn operating_point(&self, captures: usize) -> Result<OperatingPoint, PointError> {
        self.rates.point(self.request, captures)
    }

    /// Fails unless the record has this modality, made with the same features and files.
    pub fn check(&self, record: &Record) -> Result<(), Mismatch> {
        self.space.check(record)
    }

    /// Reads a capture that is to open a record.
    pub fn read(&self, capture: &Capture) -> Result<Reading, CaptureError> {
        self.read_for(Purpose::Probe, capture)
    }

    /// Reads a capture that is to go into a [template](Self::template_from). This may take longer.
    pub fn read_for_enrolment(&self, capture: &Capture) -> Result<Reading, CaptureError> {
        self.read_for(Purpose::Enrolment, capture)
    }

    fn read_for(&self, purpose: Purpose, capture: &Capture) -> Result<Reading, CaptureError> {
        let probe = match (capture, &self.extract) {
            (Capture::Image(image), Some(extract)) => extract(image, purpose),
            (Capture::Features(probe), None) => Ok(probe.clone()),
            _ => return Err(CaptureError::Kind(self.capture_kind())),
        };
        let probe =
            probe.and_then(|probe| self.calibrate(probe)).map_err(CaptureError::from_refusal)?;
        Ok(Reading { space: Arc::clone(&self.space), probe })
    }

    fn calibrate(&self, probe: Probe) -> Result<Probe, Refusal> {
        let Some(calibration) = &self.calibration else { return Ok(probe) };
        let calibrated = probe.alternatives().iter().map(|features| calibration.apply(features));
        Ok(Probe::new(calibrated.collect::<Result<_, _>>()?)?)
    }
}

impl CaptureError {
    fn from_refusal(refusal: Refusal) -> Self {
        refusal.downcast::<Self>().map_or_else(Self::Refused, |own| *own)
    }
}

impl fmt::Debug for Modality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Modality")
            .field("space", &self.space)
            .field("request", &self.request)
            .finish_non_exhaustive()
    }
}

impl Reading {
    /// The features.
    pub fn probe(&self) -> &Probe {
        &self.probe
    }
}
