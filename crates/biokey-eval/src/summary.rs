use std::{collections::HashSet, fmt};

use serde::Serialize;

use crate::{
    Dataset, Direction, Error, Outcome, Point, Rate, Scores, Trials,
    people::{number, number_people},
    trials::Trial,
};

/// The figures of one evaluation. Rates are fractions, and intervals are those of [`Rate`].
///
/// It serialises under these names, without the fields that are `None`, and displays as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Attempts on one's own reference, failures to enrol and acquire included.
    pub genuine_trials: u64,
    /// Attempts on another's reference, failures to acquire included.
    pub impostor_trials: u64,
    /// References that could not be made.
    pub failed_to_enroll: u64,
    /// Probes that were refused.
    pub failed_to_acquire: u64,
    /// Impostor trials that the scheme accepted.
    pub false_accepts: u64,
    /// Genuine trials that it did not.
    pub false_rejects: u64,
    /// The share of genuine trials that it accepted.
    pub gar: f64,
    /// Its two-sided interval.
    pub gar_interval_95: [f64; 2],
    /// The share of impostor trials that it accepted.
    pub far: f64,
    /// Its two-sided interval.
    pub far_interval_95: [f64; 2],
    /// Its one-sided upper bound.
    pub far_upper_95: f64,
    /// Like `far`, among the trials that came to a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fmr: Option<f64>,
    /// Like 1 − `gar`, among the trials that came to a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fnmr: Option<f64>,
    /// The best `gar` of a threshold on the scores, with no more false accepts than the scheme.
    pub matcher_gar: f64,
    /// The equal error rate of the scores.
    pub eer: f64,
    /// The best `gar` of a threshold on the scores, at a `far` of 1% or less.
    pub gar_at_1_percent_far: f64,
    /// The area under the scores' ROC curve.
    pub auc: f64,
    /// The F1 score of the scheme's decisions; [`Point::f1`] gives it for another mix of trials.
    pub f1: f64,
    /// The impostor trials by subjects who have no reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stranger_trials: Option<u64>,
    /// The share of those that the scheme accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stranger_far: Option<f64>,
    /// The rank-1 identification rate; see [`Trials::cmc`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank1: Option<f64>,
    /// The number of people. Where it is unknown, intervals take the trials as independent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub people: Option<usize>,
    /// Which way the scores run.
    pub direction: Direction,
    /// The threshold that the scheme was set to, for the caller to fill in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// Files and folders that were no captures.
    pub skipped_files: usize,
    /// Captures that had no partner in another modality.
    pub dropped_captures: usize,
}

impl Summary {
    /// Fails without genuine or without impostor trials.
    pub fn new(trials: &Trials) -> Result<Self, Error> {
        let scores = trials.scores()?;
        let people = trials.knows_subjects().then(|| number_people(trials.subjects()));
        let of_class = |genuine| trials.all.iter().filter(move |trial| trial.genuine == genuine);
        let errors = |genuine: bool| {
            let wrong = |trial: &Trial| trial.outcome.is_accepted() != genuine;
            let Some((people, _)) = &people else { return share(of_class(genuine).map(wrong)) };
            Rate::between_people(of_class(genuine).map(|trial| {
                (people[trial.reference as usize], people[trial.probe as usize], wrong(trial))
            }))
        };
        let misses = errors(true).ok_or(Error::NoGenuine)?;
        let false_accepts = errors(false).ok_or(Error::NoImpostor)?;
        let among_compared = |errors: Rate, compared: usize| {
            (compared > 0).then(|| errors.events() as f64 / compared as f64)
        };
        let unscored = (scores.genuine.trials - scores.genuine.sorted.len()) as u64;
        let compared_misses =
            Rate::independent(misses.events() - unscored, misses.trials() - unscored);

        let (subjects, subject_count) = number(trials.subjects());
        let mut has_reference = vec![false; subject_count];
        let subject = |party: u32| subjects[party as usize] as usize;
        trials.all.iter().for_each(|trial| has_reference[subject(trial.reference)] = true);
        let strangers = of_class(false).filter(|trial| !has_reference[subject(trial.probe)]);
        let strangers = share(strangers.map(|trial| trial.outcome.is_accepted()));
        let strangers = strangers.filter(|_| people.is_some());

        let gar_at = |far| accepted(&scores, scores.at_fmr(far));
        let [fewest_misses, most_misses] = misses.interval_95();
        let real = Point { threshold: f64::NAN, fmr: false_accepts.value(), fnmr: misses.value() };
        Ok(Self {
            genuine_trials: misses.trials(),
            impostor_trials: false_accepts.trials(),
            failed_to_enroll: failures(trials, Outcome::FailedToEnroll, |trial| trial.reference),
            failed_to_acquire: failures(trials, Outcome::FailedToAcquire, |trial| trial.probe),
            false_accepts: false_accepts.events(),
            false_rejects: misses.events(),
            gar: accepted(&scores, real),
            gar_interval_95: [1.0 - most_misses, 1.0 - fewest_misses],
            far: real.fmr,
            far_interval_95: false_accepts.interval_95(),
            far_upper_95: false_accepts.upper_95(),
            fmr: among_compared(false_accepts, scores.impostor.sorted.len()),
            fnmr: compared_misses.map(|rate| rate.value()),
            matcher_gar: gar_at(real.fmr),
            eer: scores.eer(),
            gar_at_1_percent_far: gar_at(0.01),
            auc: scores.auc(),
            f1: real.f1(scores.genuine_share()),
            stranger_trials: strangers.map(|rate| rate.trials()),
            stranger_far: strangers.map(|rate| rate.value()),
            rank1: trials.cmc().map(|cmc| cmc.rank(1)),
            people: people.map(|(_, count)| count),
            direction: trials.direction,
            threshold: None,
            skipped_files: 0,
            dropped_captures: 0,
        })
    }

    /// Notes what `dataset` skipped and dropped.
    #[must_use]
    pub fn with_dataset(self, dataset: &Dataset) -> Self {
        Self { skipped_files: dataset.skipped().len(), dropped_captures: dataset.dropped(), ..self }
    }

    /// What the scheme really did. The threshold is a NaN where it is unknown.
    pub fn operating_point(&self) -> Point {
        Point { threshold: self.threshold.unwrap_or(f64::NAN), fmr: self.far, fnmr: 1.0 - self.gar }
    }

    /// The table that the terminal and the report show.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let of = |events: u64, trials: u64| format!("{} of {}", count(events), count(trials));
        let [low, high] = self.gar_interval_95.map(percent);
        let hits = of(self.genuine_trials.saturating_sub(self.false_rejects), self.genuine_trials);
        let false_accepts = of(self.false_accepts, self.impostor_trials);
        let (far, bound) = (percent(self.far), percent(self.far_upper_95));
        let nonzero = |number: usize| (number > 0).then(|| count(number as u64));
        let strangers = self.stranger_far.zip(self.stranger_trials);
        let people = self.people.map(|people| count(people as u64));
        let unknown = "not named, so the intervals take all trials as independent";
        let rows = [
            (
                "Genuine accepted",
                Some(format!("{} ({hits}; 95% interval {low} to {high})", percent(self.gar))),
            ),
            (
                "Impostors accepted",
                Some(format!("{far} ({false_accepts}; 95% upper bound {bound})")),
            ),
            (
                "Strangers accepted",
                strangers.map(|(far, n)| format!("{} of {}", percent(far), count(n))),
            ),
            (
                "Plain matcher",
                Some(format!("{} of genuine, at as many false accepts", percent(self.matcher_gar))),
            ),
            ("Matcher at 1% FAR", Some(percent(self.gar_at_1_percent_far))),
            ("Equal error rate", Some(percent(self.eer))),
            ("Rank 1", self.rank1.map(percent)),
            (
                "Threshold",
                self.threshold.map(|t| format!("{} {}", self.direction.name(), t as f32)),
            ),
            ("People", Some(people.unwrap_or_else(|| unknown.into()))),
            ("Failed to enrol", Some(count(self.failed_to_enroll))),
            ("Failed to acquire", Some(count(self.failed_to_acquire))),
            ("Stray files skipped", nonzero(self.skipped_files)),
            ("Unpaired captures", nonzero(self.dropped_captures)),
        ];
        rows.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().iter().try_for_each(|(name, value)| writeln!(f, "{name:<21}{value}"))
    }
}

/// 1 − FNMR as a quotient of counts, so that 190 of 200 compares equal to 0.95.
fn accepted(scores: &Scores, point: Point) -> f64 {
    let trials = scores.genuine.trials as f64;
    (trials - (point.fnmr * trials).round()) / trials
}

fn share(events: impl Iterator<Item = bool>) -> Option<Rate> {
    let (events, trials) = events.fold((0, 0), |(sum, n), event| (sum + u64::from(event), n + 1));
    Rate::independent(events, trials)
}

/// Counts the references or probes that failed. Each trial of a nameless one counts.
fn failures(trials: &Trials, outcome: Outcome, side: impl Fn(&Trial) -> u32) -> u64 {
    let mut seen = HashSet::new();
    let failed = trials.all.iter().filter(|trial| trial.outcome == outcome).map(side);
    failed.filter(|&p| seen.insert(p) || trials.parties[p as usize].capture.is_empty()).count()
        as u64
}

/// Two decimals, or as many as keep two digits of the distance from 0% and from 100%.
fn percent(rate: f64) -> String {
    let margin = 100.0 * rate.min(1.0 - rate);
    let decimals = if margin > 0.0 { (1.0 - margin.log10().floor()).clamp(2.0, 9.0) } else { 0.0 };
    format!("{:.*}%", decimals as usize, 100.0 * rate)
}

fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}
