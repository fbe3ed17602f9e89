use crate::{Outcome, Trials, people::number};

/// The cumulative match characteristic of closed-set identification.
#[derive(Clone, Debug, PartialEq)]
pub struct Cmc(Vec<f64>);

impl Cmc {
    /// The fraction of probes whose own subject is among the `n` most alike.
    pub fn rank(&self, n: usize) -> f64 {
        self.0[..n.min(self.0.len())].last().copied().unwrap_or(0.0)
    }

    /// The fractions from rank 1 to the number of enrolled subjects.
    pub fn curve(&self) -> &[f64] {
        &self.0
    }
}

impl Trials {
    /// Ranks the subjects by their best score for each probe that has a genuine trial. A tie counts
    /// against the probe, and a failure to enrol or acquire is found at no rank.
    ///
    /// `None` unless subjects and probes are named and each such probe met at least half of the
    /// enrolled subjects: ranks among a few chosen pairs would mean nothing.
    pub fn cmc(&self) -> Option<Cmc> {
        #[derive(Clone, Copy, Default)]
        struct Search {
            mated: bool,
            met: usize,
            own_score: Option<f64>,
            ahead: usize,
        }
        let (subjects, subject_count) = number(self.subjects());
        let mut enrolled = vec![false; subject_count];
        let mut searches = vec![Search::default(); self.parties.len()];
        let score = |outcome: Outcome| outcome.score().map(|score| self.direction.orient(score));
        for trial in &self.all {
            let search = &mut searches[trial.probe as usize];
            if trial.outcome != Outcome::FailedToEnroll {
                enrolled[subjects[trial.reference as usize] as usize] = true;
                search.met += 1;
            }
            if trial.genuine {
                search.mated = true;
                let both = search.own_score.into_iter().chain(score(trial.outcome));
                search.own_score = both.reduce(f64::max);
            }
        }
        let gallery = enrolled.iter().filter(|&&enrolled| enrolled).count();
        let mut mated = searches.iter().zip(&self.parties).filter(|(search, _)| search.mated);
        let probes = mated.clone().count();
        let complete = mated.all(|(s, party)| 2 * s.met >= gallery && !party.capture.is_empty());
        if probes == 0 || !complete || !self.knows_subjects() {
            return None;
        }

        let mut rivals = Vec::new();
        for trial in self.all.iter().filter(|trial| !trial.genuine) {
            let own = searches[trial.probe as usize].own_score;
            if own.is_some() && score(trial.outcome) >= own {
                rivals.push((trial.probe, subjects[trial.reference as usize]));
            }
        }
        rivals.sort_unstable();
        rivals.dedup();
        rivals.iter().for_each(|&(probe, _)| searches[probe as usize].ahead += 1);

        let mut found = vec![0usize; gallery];
        for search in searches.iter().filter(|search| search.own_score.is_some()) {
            found[search.ahead.min(gallery - 1)] += 1;
        }
        let totals = found.iter().scan(0, |total, count| {
            *total += count;
            Some(*total as f64 / probes as f64)
        });
        Some(Cmc(totals.collect()))
    }
}
