use std::collections::HashMap;

use crate::{Direction, Error, Scores};

/// What came of one attempt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// The scheme accepted the probe, which the unprotected matcher gives this score.
    Accepted(f64),
    /// The scheme rejected the probe, which the unprotected matcher gives this score.
    Rejected(f64),
    /// The probe was refused before any comparison.
    FailedToAcquire,
    /// There was no reference to compare with.
    FailedToEnroll,
}

impl Outcome {
    /// The outcome of a comparison.
    pub fn compared(score: f64, accepted: bool) -> Self {
        if accepted { Self::Accepted(score) } else { Self::Rejected(score) }
    }

    pub(crate) fn score(self) -> Option<f64> {
        match self {
            Self::Accepted(score) | Self::Rejected(score) => Some(score),
            Self::FailedToAcquire | Self::FailedToEnroll => None,
        }
    }

    pub(crate) fn is_accepted(self) -> bool {
        matches!(self, Self::Accepted(_))
    }
}

/// Who was compared with whom, and what came of it.
#[derive(Clone, Debug)]
pub struct Trials {
    pub(crate) direction: Direction,
    pub(crate) parties: Vec<Party>,
    pub(crate) all: Vec<Trial>,
    /// By subject and then by capture, so that a look-up allocates nothing.
    known: HashMap<String, HashMap<String, u32>>,
}

/// A reference or a probe. An empty name is an unknown one.
#[derive(Clone, Debug)]
pub(crate) struct Party {
    pub(crate) subject: String,
    pub(crate) capture: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial {
    pub(crate) reference: u32,
    pub(crate) probe: u32,
    pub(crate) genuine: bool,
    pub(crate) outcome: Outcome,
}

impl Trials {
    /// No trials yet.
    pub fn new(direction: Direction) -> Self {
        Self { direction, parties: Vec::new(), all: Vec::new(), known: HashMap::new() }
    }

    /// Adds a trial. Each side is a subject's name and a capture's; the trial is genuine if the
    /// subjects are the same.
    pub fn push(&mut self, reference: (&str, &str), probe: (&str, &str), outcome: Outcome) {
        let genuine = reference.0 == probe.0;
        let (reference, probe) =
            (self.party(reference.0, reference.1), self.party(probe.0, probe.1));
        self.all.push(Trial { reference, probe, genuine, outcome });
    }

    /// Replaces every decision with that of a plain threshold on the score.
    pub fn decide(&mut self, threshold: f64) {
        let direction = self.direction;
        for trial in &mut self.all {
            if let Some(score) = trial.outcome.score() {
                let accepted = direction.orient(score) >= direction.orient(threshold);
                trial.outcome = Outcome::compared(score, accepted);
            }
        }
    }

    /// The scores. A failure to enrol or acquire is a trial that matches at no threshold.
    pub fn scores(&self) -> Result<Scores, Error> {
        let (mut genuine, mut impostor) = ((Vec::new(), 0), (Vec::new(), 0));
        for trial in &self.all {
            let class = if trial.genuine { &mut genuine } else { &mut impostor };
            match trial.outcome.score() {
                Some(score) => class.0.push(score),
                None => class.1 += 1,
            }
        }
        Scores::with_failures(self.direction, genuine, impostor)
    }

    pub(crate) fn party(&mut self, subject: &str, capture: &str) -> u32 {
        if let Some(&known) = self.known.get(subject).and_then(|own| own.get(capture)) {
            return known;
        }
        let index = self.parties.len() as u32;
        self.parties.push(Party { subject: subject.into(), capture: capture.into() });
        self.known.entry(subject.into()).or_default().insert(capture.into(), index);
        index
    }

    /// Each party's subject.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = &str> + Clone {
        self.parties.iter().map(|party| party.subject.as_str())
    }

    pub(crate) fn knows_subjects(&self) -> bool {
        self.subjects().all(|subject| !subject.is_empty())
    }
}
