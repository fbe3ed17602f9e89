//! Centring, on everyone and then on look-alikes, and whitening.

use biokey_core::{Features, ValueError};
use nalgebra::{DMatrix, DVector};
use zeroize::Zeroize;

use super::spaced;
use crate::pca::Pca;

/// More people would cost time and change nothing.
const MAX_PEOPLE: usize = 8000;
pub(super) const MAX_AXES: usize = 128;
pub(super) const MAX_GROUPS: usize = 32;
/// These keep each stored vector a statistic of many people.
const PEOPLE_PER_AXIS: usize = 4;
const PEOPLE_PER_GROUP: usize = 40;
const SMALLEST_GROUP: usize = 10;
/// A group's weight is `exp(SHARPNESS × cosine)`.
const SHARPNESS: f32 = 5.0;

#[derive(Clone, PartialEq)]
pub(super) struct Transform {
    pub(super) mean: DVector<f32>,
    /// Columns: the means of groups of look-alikes. Strangers from one group share that part.
    pub(super) groups: DMatrix<f32>,
    /// What remains of the mean after that.
    pub(super) offset: DVector<f32>,
    /// Columns: principal axes, each as long as the square root of the share to take off along it.
    pub(super) axes: DMatrix<f32>,
}

impl Transform {
    /// Each person has a capture or more, all of one dimension, and counts once.
    pub(super) fn fit(people: &[&[Features]]) -> Self {
        let people = spaced(people, MAX_PEOPLE);
        let mut samples = DMatrix::zeros(people[0][0].dimension(), people.len());
        for (mut sample, captures) in samples.column_iter_mut().zip(&people) {
            for capture in *captures {
                sample.axpy(1.0 / captures.len() as f32, &vector(capture), 1.0);
            }
        }
        let mean = samples.column_mean();
        for mut sample in samples.column_iter_mut() {
            sample -= &mean;
            sample.try_normalize_mut(0.0);
        }
        let groups = groups(&samples);
        for mut sample in samples.column_iter_mut() {
            let mut centred = sample.clone_owned();
            leave_groups(&groups, &mut centred);
            sample.copy_from(&centred);
        }
        let pca = Pca::fit(samples, MAX_AXES.min(people.len() / PEOPLE_PER_AXIS));
        Self { mean, groups, offset: pca.mean.into(), axes: whitening(pca.axes, &pca.variances) }
    }

    pub(super) fn apply(&self, features: &Features) -> Result<Features, ValueError> {
        let mut x = vector(features);
        x -= &self.mean;
        x.try_normalize_mut(0.0);
        leave_groups(&self.groups, &mut x);
        x -= &self.offset;
        let mut along = self.axes.tr_mul(&x);
        x.gemv(-1.0, &self.axes, &along, 1.0);
        along.as_mut_slice().zeroize();
        Features::new(x.data.into())
    }
}

fn vector(features: &Features) -> DVector<f32> {
    DVector::from_column_slice(features.values())
}

/// Spherical k-means over unit columns.
fn groups(samples: &DMatrix<f32>) -> DMatrix<f32> {
    let people: Vec<usize> = (0..samples.ncols()).collect();
    let count = MAX_GROUPS.min(people.len() / PEOPLE_PER_GROUP);
    let mut means = samples.select_columns(&spaced(&people, count));
    let mut sizes = vec![0; count];
    for _ in 0..if count > 1 { 12 } else { 0 } {
        means.column_iter_mut().for_each(|mut mean| _ = mean.try_normalize_mut(0.0));
        let cosines = means.transpose() * samples;
        means.fill(0.0);
        sizes.fill(0);
        for (sample, cosines) in samples.column_iter().zip(cosines.column_iter()) {
            let group = cosines.imax();
            sizes[group] += 1;
            let share = 1.0 / sizes[group] as f32;
            means.column_mut(group).axpy(share, &sample, 1.0 - share);
        }
    }
    means.select_columns(&(0..count).filter(|&g| sizes[g] >= SMALLEST_GROUP).collect::<Vec<_>>())
}

/// Subtracts from the unit vector `x` a mean of the groups, weighted towards the nearest.
fn leave_groups(groups: &DMatrix<f32>, x: &mut DVector<f32>) {
    let weights = groups.column_iter().map(|group| {
        (SHARPNESS * group.dot(x) / group.dot(&group).sqrt().max(f32::MIN_POSITIVE)).exp()
    });
    let mut weights = DVector::from_iterator(groups.ncols(), weights);
    x.gemv(-1.0 / weights.sum(), groups, &weights, 1.0);
    weights.as_mut_slice().zeroize();
}

/// Scales each axis by `1 / sqrt(variance + floor)`, relative to the last one and to all that is
/// not on an axis. The floor, a typical variance, stops weak axes, mostly noise, from growing.
fn whitening(mut axes: DMatrix<f32>, variances: &[f32]) -> DMatrix<f32> {
    let total = variances.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let floor = variances.iter().map(|v| v * v / total).sum::<f32>().max(f32::MIN_POSITIVE);
    let last = variances.last().copied().unwrap_or(0.0);
    for (mut axis, variance) in axes.column_iter_mut().zip(variances) {
        axis *= (1.0 - ((last + floor) / (variance + floor)).sqrt()).sqrt();
    }
    axes
}
