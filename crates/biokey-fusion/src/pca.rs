//! Principal component analysis.

use nalgebra::DMatrix;

/// Extra directions, which make the wanted ones converge sooner.
const OVERSAMPLING: usize = 16;
const ITERATIONS: usize = 4;

/// The directions in which samples vary most.
pub(crate) struct Pca {
    pub(crate) mean: Vec<f32>,
    /// Orthonormal columns, by falling variance.
    pub(crate) axes: DMatrix<f32>,
    pub(crate) variances: Vec<f32>,
}

impl Pca {
    /// Up to `count` axes of the columns of `samples`, of which there is at least one.
    ///
    /// Subspace iteration (Halko, Martinsson and Tropp 2011) never forms the covariance matrix, so
    /// time and memory are linear in both the dimension and the number of samples.
    pub(crate) fn fit(mut samples: DMatrix<f32>, count: usize) -> Self {
        let (dimension, sample_count) = samples.shape();
        let mean = samples.column_mean();
        samples.column_iter_mut().for_each(|mut sample| sample -= &mean);
        let transposed = samples.transpose();

        let width = (count + OVERSAMPLING).min(dimension);
        let mut basis = DMatrix::from_fn(dimension, width, |i, j| scramble(i * width + j));
        for _ in 0..ITERATIONS {
            basis = (&samples * (&transposed * basis)).qr().q();
        }
        let scores = transposed * &basis;
        let covariance = (scores.transpose() * scores).cast::<f64>() / sample_count as f64;
        let eigen = covariance.symmetric_eigen();

        let mut order: Vec<usize> = (0..width).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        order.truncate(count);
        Self {
            mean: mean.as_slice().into(),
            axes: basis * eigen.eigenvectors.select_columns(&order).cast::<f32>(),
            variances: order.iter().map(|&i| eigen.eigenvalues[i].max(0.0) as f32).collect(),
        }
    }
}

/// A fixed value from -1 to 1 with no pattern in `index`, so that a fit can be repeated.
fn scramble(index: usize) -> f32 {
    let mut hasher = std::hash::DefaultHasher::new();
    std::hash::Hasher::write_usize(&mut hasher, index);
    std::hash::Hasher::finish(&hasher) as i32 as f32 / i32::MAX as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_planted_axes_with_few_or_many_samples() {
        for (dimension, count) in [(60, 2000), (900, 300)] {
            let spread = |axis| match axis {
                7 => 9.0,
                3 => 3.0,
                _ => 0.1,
            };
            let value = |i, j| 5.0 + spread(i) * scramble(usize::MAX - j * dimension - i);
            let pca = Pca::fit(DMatrix::from_fn(dimension, count, value), 2);
            assert!((pca.mean[0] - 5.0).abs() < 0.02);
            assert!(pca.axes[(7, 0)].abs() > 0.99 && pca.axes[(3, 1)].abs() > 0.99);
            // A uniform value from -s to s has the variance s²/3.
            assert!((pca.variances[0] / 27.0 - 1.0).abs() < 0.2);
            assert!((pca.variances[1] / 3.0 - 1.0).abs() < 0.2);
        }
    }
}
