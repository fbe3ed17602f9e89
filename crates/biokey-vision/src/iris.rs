//! Features from a close-up of one eye.
//!
//! ```
//! use biokey_core::{Extractor, FalseMatchRate};
//! use biokey_vision::{iris::IrisExtractor, synthetic::Eye};
//!
//! let iris = IrisExtractor::default();
//! let threshold = iris.operating_point(FalseMatchRate::new(1e-7)?, 1).threshold;
//! let enrolled = iris.extract(&Eye::new(1).capture(0).into())?;
//!
//! let same = iris.extract(&Eye::new(1).capture(1).into())?;
//! let other = iris.extract(&Eye::new(2).capture(1).into())?;
//! assert!(same.closest(enrolled.primary())?.1 > threshold);
//! assert!(other.closest(enrolled.primary())?.1 < threshold);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod border;
mod discs;
mod gabor;
mod lids;
mod overlay;
mod plane;
mod rates;
mod segmentation;
mod sheet;
mod strip;

use biokey_core::{Basis, Cosine, Extractor, ExtractorId, FalseMatchRate, OperatingPoint, Probe};
use image::{DynamicImage, RgbImage};

use self::gabor::Responses;
use self::plane::Pyramid;
use self::segmentation::Segmentation;
use self::sheet::Sheet;

/// Finds the iris in an image and describes its texture by real-valued Gabor responses.
///
/// A [`Probe`] has one alternative for each rotation of the eye, the upright one first. Samples
/// under a lid, a lash or glare are zeros. Extraction is not constant time.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct IrisExtractor;

impl IrisExtractor {
    /// The lowest threshold at which strangers match at `rate` or less, against the mean of
    /// `captures` aligned captures.
    ///
    /// The rate is extrapolated from a fitted tail. It counts every alternative of a probe, and a
    /// decoder that blurs the threshold by a standard deviation of 0.02.
    pub fn operating_point(&self, rate: FalseMatchRate, captures: usize) -> OperatingPoint {
        let threshold = rates::threshold_for(rate, captures);
        OperatingPoint { threshold, rate: Some((rate, Basis::Extrapolated)) }
    }

    /// The inverse of [`operating_point`](Self::operating_point); `None` for a threshold so low
    /// that any stranger may pass.
    pub fn rate_at(&self, threshold: Cosine, captures: usize) -> Option<(FalseMatchRate, Basis)> {
        rates::rate_at(threshold, captures)
    }

    /// The image with the pupil's border in yellow, the limbus in blue and what is masked in red.
    ///
    /// This also draws an iris that is too hidden or blurred to use.
    pub fn draw_segmentation(&self, image: &DynamicImage) -> Result<RgbImage, IrisError> {
        let (eye, sheet) = unwrap_iris(image)?;
        Ok(overlay::draw(image, &eye, &sheet))
    }
}

impl Extractor for IrisExtractor {
    type Capture = DynamicImage;
    type Error = IrisError;

    fn id(&self) -> ExtractorId {
        ExtractorId { version: "iris-gabor-1".into(), model: None }
    }

    fn extract(&self, image: &DynamicImage) -> Result<Probe, IrisError> {
        let (_, sheet) = unwrap_iris(image)?;
        let responses = Responses::new(&sheet);
        rates::check_detail(responses.visible, sheet.contrast, responses.redundancy())?;
        responses.probe().map_err(|_| IrisError::Blurred)
    }
}

fn unwrap_iris(image: &DynamicImage) -> Result<(Segmentation, Sheet), IrisError> {
    let pyramid = Pyramid::new(image)?;
    let eye = Segmentation::find(&pyramid)?;
    let sheet = Sheet::new(&pyramid, &eye);
    Ok((eye, sheet))
}

/// Why an image gives no iris features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IrisError {
    /// The image is of one shade, or nearly.
    #[error("the image is blank; check the camera's cover and the light")]
    Blank,
    /// Nothing in the image looks like a pupil within an iris.
    #[error("no iris found; use a close-up of one open eye that looks at the camera")]
    NoIris,
    /// The iris, or the whole image, has too few pixels.
    #[error("the iris is too small; move closer, so that it is at least 80 pixels wide")]
    TooSmall,
    /// Lids, lashes, glare or the image's edge hide most of the iris.
    #[error("too little of the iris is visible; open the eye wide, centre it and avoid glare")]
    Hidden,
    /// The iris shows too little fine texture.
    #[error("the iris is blurred; hold still and check the focus")]
    Blurred,
}
