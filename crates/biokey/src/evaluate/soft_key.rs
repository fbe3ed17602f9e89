use std::{
    collections::BTreeSet,
    slice,
    sync::{Mutex, PoisonError},
};

use biokey_commit::{OpenError, SealError};
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use super::{
    Dataset, Direction, Enrolment, Error, EvaluateError, Evaluation, Outcome, Progress, Protocol,
    Refusal, Round, Summary, Trials,
    readings::{Readings, Roles, read_all},
};
use crate::{
    Factor, Key, Modality, Reading, Template,
    soft_key::{self, EnrollError, ReproduceError, Unlocker},
};

/// Enrols real records and tries to reproduce their keys, once for each trial, on all cores.
///
/// Every impostor holds the victim's second factor. As in real use, one refused capture fails a
/// whole enrolment. `seed` fixes the protocol's choices, the salts and the keys, and so the result.
pub fn soft_key(
    modality: &Modality,
    dataset: &Dataset,
    protocol: Protocol,
    seed: u64,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Evaluation, EvaluateError> {
    let rounds = protocol.rounds(dataset, seed)?;
    if dataset.subjects().len() < 2 {
        return Err(Error::NoImpostor.into());
    }
    let threshold = shared_threshold(modality, &rounds)?;
    let readings = read_all(modality, dataset, Roles::in_rounds(dataset, &rounds), progress)?;

    progress(Progress::Trials(rounds.iter().map(Round::planned_trials).sum()));
    let mut trials = Trials::new(Direction::Similarity);
    // Sorted by subject, whichever thread comes first.
    let unenrolled = Mutex::new(BTreeSet::new());
    for (number, round) in rounds.iter().enumerate() {
        let enrol = |enrolment: &Enrolment| match template(modality, &readings, enrolment) {
            Ok(template) => {
                let mut rng = ChaCha20Rng::seed_from_u64(seed);
                rng.set_stream((number * readings.len() + enrolment.captures[0]) as u64);
                Victim::enrol(template, &mut rng).map(Some)
            }
            Err(reason) => {
                let mut unenrolled = unenrolled.lock().unwrap_or_else(PoisonError::into_inner);
                unenrolled.insert((enrolment.subject, reason));
                Ok(None)
            }
        };
        let attempt = |victim: &Victim, capture: usize| match &readings[capture].for_probing {
            Some(reading) => victim.attempt(reading),
            None => Ok(Outcome::FailedToAcquire),
        };
        round.run(dataset, &mut trials, enrol, attempt, |done| progress(Progress::Done(done)))?;
    }

    let mut refusals: Vec<_> = readings.into_iter().filter_map(|each| each.refusal).collect();
    for (subject, reason) in unenrolled.into_inner().unwrap_or_else(PoisonError::into_inner) {
        let name = dataset.subjects()[subject].name.clone();
        refusals.push(Refusal { name, reason: format!("not enrolled: {reason}") });
    }
    let mut summary = match (Summary::new(&trials), refusals.first()) {
        (Err(Error::NoImpostor), Some(first)) => {
            return Err(EvaluateError::NobodyEnrolled(first.clone()));
        }
        (summary, _) => summary?.with_dataset(dataset),
    };
    summary.threshold = threshold;
    Ok(Evaluation { summary, trials, refusals })
}

/// The threshold, if all enrolments have the same. Fails, before the slow work, if one has no code.
fn shared_threshold(modality: &Modality, rounds: &[Round]) -> Result<Option<f64>, EvaluateError> {
    let sizes = rounds.iter().flat_map(Round::enrolments).map(|each| each.captures.len());
    let mut thresholds = Vec::new();
    for size in sizes.collect::<BTreeSet<_>>() {
        let threshold = modality.operating_point(size)?.threshold;
        soft_key::code_for(threshold).map_err(EnrollError::from)?;
        thresholds.push((f64::from(threshold.get()) * 1e6).round() / 1e6);
    }
    thresholds.dedup();
    Ok(thresholds.first().copied().filter(|_| thresholds.len() == 1))
}

fn template(modality: &Modality, all: &[Readings], of: &Enrolment) -> Result<Template, String> {
    let readings = of.captures.iter().map(|&capture| all[capture].for_enrolment.clone());
    let readings: Vec<_> = readings.collect::<Option<_>>().ok_or("a capture was refused")?;
    modality.template_from(&readings).map_err(|cause| cause.to_string())
}

/// A record with its second factor applied, and what the unprotected matcher would have stored.
struct Victim {
    unlocker: Unlocker,
    key: Key,
    template: Template,
}

impl Victim {
    fn enrol(template: Template, rng: &mut ChaCha20Rng) -> Result<Self, EvaluateError> {
        let mut secret = [0; 32];
        rng.fill_bytes(&mut secret);
        let factor = Factor::secret(&secret).map_err(SealError::from).map_err(EnrollError::from)?;
        let enrolled = soft_key::enroll(slice::from_ref(&template), &factor, rng)?;
        let unlocker = Unlocker::new(&enrolled.record, &factor)?;
        Ok(Self { unlocker, key: enrolled.key, template })
    }

    fn attempt(&self, reading: &Reading) -> Result<Outcome, EvaluateError> {
        let closest = reading.probe().closest(self.template.features());
        let (_, cosine) = closest.map_err(OpenError::from).map_err(ReproduceError::from)?;
        match self.unlocker.reproduce(slice::from_ref(reading)) {
            Ok(key) if key == self.key => Ok(Outcome::Accepted(cosine.get().into())),
            Ok(_) => Err(EvaluateError::WrongKey),
            Err(ReproduceError::NotRecognised) => Ok(Outcome::Rejected(cosine.get().into())),
            Err(other) => Err(other.into()),
        }
    }
}
