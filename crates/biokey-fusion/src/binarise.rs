use std::fmt;

use biokey_core::{Bits, LengthError, ValueError};
use zeroize::Zeroizing;

/// Turns real values into bits: a one for each value above its threshold.
///
/// ```
/// use biokey_fusion::Binariser;
///
/// let binariser = Binariser::at_means([&[1.0, 10.0][..], &[3.0, 30.0]])?;
/// assert!(binariser.apply(&[2.5, 15.0])?.iter().eq([true, false]));
/// assert!(Binariser::at_zero(2).apply(&[2.5, 15.0])?.iter().eq([true, true]));
/// # Ok::<(), biokey_core::ValueError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Binariser {
    thresholds: Vec<f32>,
}

impl Binariser {
    /// One finite threshold for each value.
    pub fn new(thresholds: Vec<f32>) -> Result<Self, ValueError> {
        let finite = thresholds.iter().all(|threshold| threshold.is_finite());
        if finite { Ok(Self { thresholds }) } else { Err(ValueError::NotFinite) }
    }

    /// Keeps the signs of `dimension` values.
    pub fn at_zero(dimension: usize) -> Self {
        Self { thresholds: vec![0.0; dimension] }
    }

    /// The same threshold for each of `dimension` values.
    pub fn at(threshold: f32, dimension: usize) -> Result<Self, ValueError> {
        Self::new(vec![threshold; dimension])
    }

    /// Each value's mean over `samples`, so that each bit is about as often one as zero.
    ///
    /// Take the samples from many people: the means of one person's are that person's template.
    pub fn at_means<'a>(samples: impl IntoIterator<Item = &'a [f32]>) -> Result<Self, ValueError> {
        let mut samples = samples.into_iter().peekable();
        let mut sums = Zeroizing::new(vec![0.0; samples.peek().ok_or(ValueError::Zero)?.len()]);
        let mut count = 0.0;
        for sample in samples {
            LengthError::check(sums.len(), sample.len())?;
            sums.iter_mut().zip(sample).for_each(|(sum, &value)| *sum += f64::from(value));
            count += 1.0;
        }
        Self::new(sums.iter().map(|sum| (sum / count) as f32).collect())
    }

    /// Each value's threshold.
    pub fn thresholds(&self) -> &[f32] {
        &self.thresholds
    }

    /// The bits. No branch depends on a value.
    pub fn apply(&self, values: &[f32]) -> Result<Bits, LengthError> {
        LengthError::check(self.thresholds.len(), values.len())?;
        Ok(Bits::from_fn(values.len(), |i| values[i] > self.thresholds[i]))
    }

    /// How far each value lies above its threshold: what to average before taking signs.
    pub fn margins(&self, values: &[f32]) -> Result<Zeroizing<Vec<f32>>, LengthError> {
        LengthError::check(self.thresholds.len(), values.len())?;
        Ok(Zeroizing::new(values.iter().zip(&self.thresholds).map(|(v, t)| v - t).collect()))
    }
}

impl fmt::Debug for Binariser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = self.thresholds.len();
        f.debug_struct("Binariser").field("dimension", &dimension).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_at_its_threshold_is_a_zero() {
        let binariser = Binariser::at(0.5, 3).unwrap();
        assert!(binariser.apply(&[0.25, 0.5, 0.75]).unwrap().iter().eq([false, false, true]));
        assert_eq!(*binariser.margins(&[0.25, 0.5, 0.75]).unwrap(), [-0.25, 0.0, 0.25]);
    }

    #[test]
    fn unusable_samples_and_lengths_are_refused() {
        assert_eq!(Binariser::at_means([]), Err(ValueError::Zero));
        assert_eq!(Binariser::at_means([&[f32::NAN][..]]), Err(ValueError::NotFinite));
        assert!(Binariser::at_means([&[1.0][..], &[1.0, 2.0]]).is_err());
        assert!(Binariser::at_zero(2).apply(&[1.0]).is_err());
        assert!(Binariser::at_zero(2).margins(&[1.0]).is_err());
    }
}
