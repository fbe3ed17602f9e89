//! Joining several captures of one person into the features that are enrolled.

use std::sync::Arc;

use biokey_core::{Cosine, Features, LengthError, OperatingPoint, ValueError};

use super::{CaptureError, Modality, PointError, Reading, space::Space};
use crate::Capture;

/// One person's features, with the threshold to enrol them at. Never store it.
#[derive(Clone, Debug)]
pub struct Template {
    pub(crate) space: Arc<Space>,
    features: Features,
    point: OperatingPoint,
}

/// Why captures cannot be enrolled. An index counts from zero, a message from one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TemplateError {
    /// There are no captures, or too many.
    #[error("enrolment takes from 1 to {} captures, not {}", Template::MAX_CAPTURES, .0)]
    Count(usize),
    /// One capture is refused.
    #[error("capture {}: {cause}", .index + 1)]
    Capture {
        /// Which one.
        index: usize,
        /// Why.
        cause: CaptureError,
    },
    /// The reading at this index is of another length than the first, or of another modality.
    #[error("capture {} has features of another length or kind than the rest", .0 + 1)]
    Unlike(usize),
    /// The capture at this index does not look like the others.
    #[error("capture {} does not agree with the others; enrol clear captures of one person", .0 + 1)]
    Disagrees(usize),
    /// The captures cancel each other out.
    #[error("the mean of the captures is unusable: {0}")]
    Mean(#[from] ValueError),
    /// No threshold can be chosen.
    #[error(transparent)]
    Point(#[from] PointError),
}

impl Modality {
    /// Reads and joins captures of one person. Three, taken at different moments, serve well.
    pub fn template(&self, captures: &[Capture]) -> Result<Template, TemplateError> {
        Template::check_count(captures.len())?;
        let read = |(index, capture)| {
            (self.read_for_enrolment(capture))
                .map_err(|cause| TemplateError::Capture { index, cause })
        };
        self.template_from(&captures.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?)
    }

    /// Joins captures that are [already read](Self::read_for_enrolment).
    ///
    /// They are aligned to the one that agrees best with the rest, and averaged. Captures that
    /// look like different people are refused, since each of those people could open the record.
    pub fn template_from(&self, readings: &[Reading]) -> Result<Template, TemplateError> {
        Template::check_count(readings.len())?;
        let dimension = |reading: &Reading| reading.probe.primary().dimension();
        let unlike = |r: &Reading| r.space != self.space || dimension(r) != dimension(&readings[0]);
        if let Some(index) = readings.iter().position(unlike) {
            return Err(TemplateError::Unlike(index));
        }
        let point = self.operating_point(readings.len())?;

        // Row i holds, for each capture, its alternative closest to capture i.
        let aligned_to = |anchor: &Reading| -> Result<Vec<_>, LengthError> {
            readings.iter().map(|other| other.probe.closest(anchor.probe.primary())).collect()
        };
        let rows: Vec<_> =
            readings.iter().map(aligned_to).collect::<Result<_, _>>().map_err(ValueError::from)?;
        let total = |i: &usize| rows[*i].iter().map(|(_, cosine)| cosine.get()).sum::<f32>();
        let anchor =
            (0..rows.len()).rev().max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0);

        if let Some(index) = outsider(&rows, anchor, self.rates.agreement(point.threshold)) {
            return Err(TemplateError::Disagrees(index));
        }
        let features = Features::mean(rows[anchor].iter().map(|&(features, _)| features))?;
        Ok(Template { space: Arc::clone(&self.space), features, point })
    }
}

impl Template {
    /// The most captures in one template.
    pub const MAX_CAPTURES: usize = 100;

    /// The mean of the captures' features.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// The threshold that it will be enrolled at.
    pub fn operating_point(&self) -> OperatingPoint {
        self.point
    }

    fn check_count(count: usize) -> Result<(), TemplateError> {
        (1..=Self::MAX_CAPTURES).contains(&count).then_some(()).ok_or(TemplateError::Count(count))
    }
}

/// A capture that no chain of agreeing pairs joins to the anchor. Comparing each with the mean of
/// the rest would pass two captures each of two people.
fn outsider(rows: &[Vec<(&Features, Cosine)>], anchor: usize, least: Cosine) -> Option<usize> {
    let mut outside: Vec<usize> = (0..rows.len()).filter(|&i| i != anchor).collect();
    let mut joined = vec![anchor];
    while let Some(member) = joined.pop() {
        joined.extend(outside.extract_if(.., |&mut other| rows[member][other].1 >= least));
    }
    outside.first().copied()
}
