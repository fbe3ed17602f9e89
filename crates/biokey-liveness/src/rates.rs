/// Counts of a classifier's decisions. Collect them from pairs of the truth and the verdict, each
/// `true` for live.
///
/// ISO/IEC 30107-3 gives APCER for each kind of fake apart, and judges by the worst. Count each
/// kind on its own to follow that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rates {
    /// Live captures.
    pub live: usize,
    /// Those of them that were not taken as live.
    pub live_rejected: usize,
    /// Fakes.
    pub fake: usize,
    /// Those of them that were taken as live.
    pub fake_accepted: usize,
}

impl Rates {
    /// The attack presentation classification error rate: the share of fakes taken as live.
    pub fn apcer(&self) -> Option<f64> {
        (self.fake > 0).then(|| self.fake_accepted as f64 / self.fake as f64)
    }

    /// The bona fide presentation classification error rate: the share of live captures refused.
    pub fn bpcer(&self) -> Option<f64> {
        (self.live > 0).then(|| self.live_rejected as f64 / self.live as f64)
    }

    /// The average classification error rate: the mean of the two. Guessing gives a half.
    pub fn acer(&self) -> Option<f64> {
        Some(f64::midpoint(self.apcer()?, self.bpcer()?))
    }
}

impl FromIterator<(bool, bool)> for Rates {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(decisions: I) -> Self {
        let mut rates = Self::default();
        for (live, taken_as_live) in decisions {
            let (all, errors) = match live {
                true => (&mut rates.live, &mut rates.live_rejected),
                false => (&mut rates.fake, &mut rates.fake_accepted),
            };
            *all += 1;
            *errors += usize::from(live != taken_as_live);
        }
        rates
    }
}
