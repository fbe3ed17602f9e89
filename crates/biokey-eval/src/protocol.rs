use rayon::prelude::*;

use crate::{Dataset, Error, Outcome, Subject, Trials, people::shuffled, trials::Trial};

/// Which captures enrol, and which probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// Each subject's first captures enrol, and every other capture probes every enrolled
    /// subject. A subject with no capture to spare is a stranger, who only probes.
    First {
        /// How many captures enrol.
        enroll: usize,
    },
    /// Like `First`, with the enrolling captures drawn at random.
    Random {
        /// How many captures enrol.
        enroll: usize,
    },
    /// Each capture enrols alone and is probed by every later one, so each pair is tried once.
    AllPairs,
    /// Each subject's captures are dealt into folds. In each round one fold probes, and the
    /// others enrol. A subject with one capture is a stranger.
    Folds {
        /// How many folds, and so rounds, there are.
        folds: usize,
    },
}

/// Enrolments, and the captures that probe them. A scheme that learns from its users trains once
/// for each round, on the enrolling captures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Round {
    enrolments: Vec<Enrolment>,
    probes: Vec<usize>,
}

/// The captures that make one reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enrolment {
    /// An index into [`Dataset::subjects`].
    pub subject: usize,
    /// Indices into [`Dataset::captures`], in order. Never empty.
    pub captures: Vec<usize>,
    /// Where its probes start in the round's.
    first_probe: usize,
}

impl Protocol {
    /// The rounds on `dataset`: one, except under `Folds`.
    pub fn rounds(self, dataset: &Dataset, seed: u64) -> Result<Vec<Round>, Error> {
        let subjects = dataset.subjects();
        let needed = match self {
            Self::First { enroll: 0 } | Self::Random { enroll: 0 } => {
                return Err(Error::Argument("enrolling takes one capture or more"));
            }
            Self::Folds { folds: 0 | 1 } => {
                return Err(Error::Argument("cross-validation takes two folds or more"));
            }
            Self::First { enroll } | Self::Random { enroll } => enroll.saturating_add(1),
            Self::AllPairs | Self::Folds { .. } => 2,
        };
        let enrols = |subject: &Subject| !subject.stranger && subject.captures.len() >= needed;
        if !subjects.iter().any(enrols) {
            return Err(Error::TooFewCaptures(needed));
        }
        // `probes` is asked with a capture's place in its subject's order.
        let deal = |probes: &dyn Fn(&Subject, usize) -> bool| {
            let mut round = Round::default();
            for (index, subject) in subjects.iter().enumerate() {
                let order = match self {
                    Self::First { .. } => subject.captures.clone().collect(),
                    _ => shuffled(subject.captures.clone(), seed, index as u64 + 1),
                };
                let mut captures = Vec::new();
                for (place, capture) in order.into_iter().enumerate() {
                    if probes(subject, place) { &mut round.probes } else { &mut captures }
                        .push(capture);
                }
                captures.sort_unstable();
                if enrols(subject) {
                    round.enrolments.push(Enrolment { subject: index, captures, first_probe: 0 });
                }
            }
            round.probes.sort_unstable();
            round
        };
        Ok(match self {
            Self::First { enroll } | Self::Random { enroll } => {
                vec![deal(&|subject, place| !enrols(subject) || place >= enroll)]
            }
            Self::Folds { folds } if folds > dataset.captures().len() => {
                return Err(Error::Argument("there are more folds than captures; ask for fewer"));
            }
            // Dealing goes on where the last subject stopped, which keeps the folds even.
            Self::Folds { folds } => (0..folds)
                .map(|fold| deal(&|own, place| (own.captures.start + place) % folds == fold))
                .collect(),
            Self::AllPairs => vec![all_pairs(dataset)],
        })
    }
}

fn all_pairs(dataset: &Dataset) -> Round {
    let captures = dataset.captures();
    let is_stranger = |&capture: &usize| dataset.subjects()[captures[capture].subject].stranger;
    let mut probes: Vec<_> = (0..captures.len()).collect();
    probes.sort_by_key(is_stranger);
    let enrolling = probes.iter().take_while(|capture| !is_stranger(capture)).enumerate();
    let enrolments = enrolling.map(|(place, &capture)| Enrolment {
        subject: captures[capture].subject,
        captures: vec![capture],
        first_probe: place + 1,
    });
    Round { enrolments: enrolments.collect(), probes }
}

impl Round {
    /// The references to make.
    pub fn enrolments(&self) -> &[Enrolment] {
        &self.enrolments
    }

    /// The captures that probe `enrolment`, as indices into [`Dataset::captures`].
    pub fn probes(&self, enrolment: &Enrolment) -> &[usize] {
        self.probes.get(enrolment.first_probe..).unwrap_or_default()
    }

    /// The number of trials if everybody enrols.
    pub fn planned_trials(&self) -> u64 {
        self.enrolments.iter().map(|enrolment| self.probes(enrolment).len() as u64).sum()
    }

    /// Runs the round on all cores and appends it to `trials`, in an order that does not depend
    /// on them. `dataset` is the one that the round was planned on.
    ///
    /// `enrol` gives `None` for a failure to enrol. That subject's genuine trials then count as
    /// rejected, and no impostor is tried on it. `attempt` gets a reference and a capture's index.
    /// `progress` gets numbers that add up to [`planned_trials`](Self::planned_trials).
    pub fn run<R: Sync, E: Send>(
        &self,
        dataset: &Dataset,
        trials: &mut Trials,
        enrol: impl Fn(&Enrolment) -> Result<Option<R>, E> + Sync,
        attempt: impl Fn(&R, usize) -> Result<Outcome, E> + Sync,
        progress: impl Fn(u64) + Sync,
    ) -> Result<(), E> {
        let (subjects, captures) = (dataset.subjects(), dataset.captures());
        let mut party = |subject: usize, name: &str| trials.party(&subjects[subject].name, name);
        let probes: Vec<_> = captures.iter().map(|c| party(c.subject, &c.name)).collect();
        let references: Vec<_> = (self.enrolments.iter())
            .map(|enrolment| {
                let names: Vec<_> =
                    enrolment.captures.iter().map(|&c| &*captures[c].name).collect();
                party(enrolment.subject, &names.join(" "))
            })
            .collect();

        let try_all = |(enrolment, reference): (&Enrolment, u32)| {
            let enrolled = enrol(enrolment)?;
            let try_some = |some: &[usize]| {
                let mut made = Vec::with_capacity(some.len());
                for &capture in some {
                    let genuine = captures[capture].subject == enrolment.subject;
                    let outcome = match &enrolled {
                        Some(enrolled) => attempt(enrolled, capture)?,
                        None if genuine => Outcome::FailedToEnroll,
                        None => continue,
                    };
                    made.push(Trial { reference, probe: probes[capture], genuine, outcome });
                }
                progress(some.len() as u64);
                Ok(made)
            };
            self.probes(enrolment).par_chunks(256).map(try_some).collect()
        };
        let made: Result<Vec<Vec<_>>, E> =
            self.enrolments.par_iter().zip(references).map(try_all).collect();
        trials.all.extend(made?.into_iter().flatten().flatten());
        Ok(())
    }
}
