use biokey_fusion::Calibration;

use super::{
    Dataset, EvaluateError, Progress, Refusal, Subject,
    readings::{Roles, read_all},
};
use crate::Modality;

/// Learns a calibration for a modality that has none, from people who will not be users.
/// Also returns the captures that were left out.
pub fn calibrate(
    modality: &Modality,
    dataset: &Dataset,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(Calibration, Vec<Refusal>), EvaluateError> {
    let roles = vec![Roles { enrols: false, probes: true }; dataset.captures().len()];
    let readings = read_all(modality, dataset, roles, progress)?;
    let features = |subject: &Subject| {
        let own = readings[subject.captures.clone()].iter().flat_map(|each| &each.for_probing);
        own.map(|reading| reading.probe().primary().clone()).collect()
    };
    let people: Vec<_> = dataset.subjects().iter().map(features).collect();
    let calibration = Calibration::fit(modality.extractor_id().clone(), &people)?;
    Ok((calibration, readings.into_iter().filter_map(|each| each.refusal).collect()))
}
