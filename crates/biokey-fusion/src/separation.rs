/// How far one modality's genuine distances lie below its impostors'.
///
/// ```
/// use biokey_fusion::Separation;
///
/// let iris = Separation::new(&[0.2, 0.3], &[0.48, 0.52]).unwrap();
/// let finger = Separation::new(&[0.2, 0.4], &[0.4, 0.6]).unwrap();
/// assert_eq!(Separation::share_bits(&[iris, finger], 1000), [896, 104]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    gap: f64,
    /// The sum of the two classes' variances; above zero.
    variance: f64,
}

impl Separation {
    /// Takes fractions of differing bits. `None` if a list is empty or not finite.
    pub fn new(genuine: &[f64], impostor: &[f64]) -> Option<Self> {
        let [genuine, impostor] = [genuine, impostor].map(|all| {
            let mean = all.iter().sum::<f64>() / all.len() as f64;
            (mean, all.iter().map(|d| (d - mean).powi(2)).sum::<f64>() / all.len() as f64)
        });
        let (gap, variance) = (impostor.0 - genuine.0, impostor.1 + genuine.1 + 1e-12);
        (gap + variance).is_finite().then_some(Self { gap, variance })
    }

    /// Daugman's decidability d′: the gap between the means, in standard deviations.
    pub fn decidability(&self) -> f64 {
        self.gap / (self.variance / 2.0).sqrt()
    }

    /// Divides `bits` among independent modalities, so that the plain Hamming distance of the joined
    /// strings weights each by Fisher's linear discriminant: its gap over its variance.
    ///
    /// The shares sum to `bits`. A modality that does not separate gets none, unless none does.
    pub fn share_bits(modalities: &[Self], bits: usize) -> Vec<usize> {
        let weight = |each: &Self| (each.gap / each.variance).max(f64::MIN_POSITIVE);
        let total: f64 = modalities.iter().map(weight).sum();
        // Rounding the running sum, and not each share, loses no bit.
        let (mut sum, mut dealt) = (0.0, 0);
        let share = |each| {
            sum += weight(each);
            let end = (sum / total * bits as f64).round() as usize;
            end - std::mem::replace(&mut dealt, end)
        };
        modalities.iter().map(share).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_go_to_what_separates() {
        let good = Separation::new(&[0.1, 0.3], &[0.4, 0.6]).unwrap();
        let backwards = Separation::new(&[0.6], &[0.5]).unwrap();
        assert!((good.decidability() - 3.0).abs() < 1e-6);
        assert_eq!(Separation::share_bits(&[good; 3], 100), [33, 34, 33]);
        assert_eq!(Separation::share_bits(&[backwards, good], 100), [0, 100]);
        assert_eq!(Separation::share_bits(&[backwards; 2], 100), [50, 50]);
        assert_eq!(Separation::new(&[], &[0.5]), None);
    }
}
