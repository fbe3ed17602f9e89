use rayon::prelude::*;

use super::{Dataset, EvaluateError, Progress, Refusal, Round};
use crate::{Modality, Reading};

/// One capture's features, for the roles that it has. `None` also where it is refused.
#[derive(Default)]
pub(super) struct Readings {
    pub(super) for_enrolment: Option<Reading>,
    pub(super) for_probing: Option<Reading>,
    pub(super) refusal: Option<Refusal>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Roles {
    pub(super) enrols: bool,
    pub(super) probes: bool,
}

impl Roles {
    /// Each capture's roles over all of `rounds`.
    pub(super) fn in_rounds(dataset: &Dataset, rounds: &[Round]) -> Vec<Self> {
        let mut roles = vec![Self::default(); dataset.captures().len()];
        for round in rounds {
            for enrolment in round.enrolments() {
                enrolment.captures.iter().for_each(|&capture| roles[capture].enrols = true);
                round.probes(enrolment).iter().for_each(|&capture| roles[capture].probes = true);
            }
        }
        roles
    }
}

/// Decodes each file once, on all cores, in the order of [`Dataset::captures`].
pub(super) fn read_all(
    modality: &Modality,
    dataset: &Dataset,
    roles: Vec<Roles>,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Vec<Readings>, EvaluateError> {
    let captures = dataset.captures();
    progress(Progress::Captures(captures.len() as u64));
    let read = |(capture, roles): (&super::Capture, Roles)| {
        let [path] = &capture.files[..] else { return Err(EvaluateError::SeveralModalities) };
        let mut readings = Readings::default();
        let mut reason = None;
        match modality.capture_kind().open(path).as_deref() {
            Ok([one]) => {
                let mut keep = |result: Result<_, crate::CaptureError>| {
                    result.map_err(|cause| reason = Some(cause.to_string())).ok()
                };
                readings.for_enrolment =
                    roles.enrols.then(|| keep(modality.read_for_enrolment(one))).flatten();
                readings.for_probing = roles.probes.then(|| keep(modality.read(one))).flatten();
            }
            Ok(several) => return Err(EvaluateError::SeveralCaptures(path.clone(), several.len())),
            Err(cause) => reason = Some(cause.to_string()),
        }
        let name = || format!("{}/{}", dataset.subjects()[capture.subject].name, capture.name);
        readings.refusal = reason.map(|reason| Refusal { name: name(), reason });
        progress(Progress::Done(1));
        Ok(readings)
    };
    let all: Vec<_> = captures.par_iter().zip(roles).map(read).collect::<Result<_, _>>()?;

    let mut dimension = None;
    for (readings, capture) in all.iter().zip(captures) {
        for reading in readings.for_enrolment.iter().chain(&readings.for_probing) {
            let found = reading.probe().primary().dimension();
            let expected = *dimension.get_or_insert(found);
            if found != expected {
                let path = capture.files[0].clone();
                return Err(EvaluateError::Dimension { path, expected, found });
            }
        }
    }
    Ok(all)
}
