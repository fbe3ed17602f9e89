use alloc::{vec, vec::Vec};
use core::fmt;

use zeroize::Zeroize;

use crate::{Cosine, LengthError, ValueError};

/// A finite feature vector of unit length, wiped when dropped. A masked sample is a zero.
#[derive(Clone, PartialEq)]
pub struct Features(Vec<f32>);

impl Features {
    /// Scales `values` to unit length.
    pub fn new(values: Vec<f32>) -> Result<Self, ValueError> {
        let mut features = Self(values);
        // In f64, no square of an f32 overflows or vanishes.
        let energy = sum_products(&features.0, &features.0, |a, _| f64::from(a) * f64::from(a));
        if !energy.is_finite() {
            return Err(ValueError::NotFinite);
        }
        if energy == 0.0 {
            return Err(ValueError::Zero);
        }
        let scale = libm::sqrt(energy).recip();
        features.0.iter_mut().for_each(|value| *value = (f64::from(*value) * scale) as f32);
        Ok(features)
    }

    /// The direction of the sum of several vectors of one length.
    pub fn mean<'a>(all: impl IntoIterator<Item = &'a Self>) -> Result<Self, ValueError> {
        let mut all = all.into_iter().peekable();
        let mut sum = Self(vec![0.0; all.peek().map_or(0, |first| first.dimension())]);
        for features in all {
            LengthError::check(sum.dimension(), features.dimension())?;
            sum.0.iter_mut().zip(&features.0).for_each(|(total, value)| *total += value);
        }
        Self::new(core::mem::take(&mut sum.0))
    }

    /// The number of values.
    pub fn dimension(&self) -> usize {
        self.0.len()
    }

    /// The values, whose squares sum to one.
    pub fn values(&self) -> &[f32] {
        &self.0
    }

    /// The cosine of the angle to `other`.
    pub fn cosine(&self, other: &Self) -> Result<Cosine, LengthError> {
        LengthError::check(self.dimension(), other.dimension())?;
        Ok(Cosine::clamped(sum_products(&self.0, &other.0, |a, b| a * b)))
    }
}

impl Drop for Features {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl fmt::Debug for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Features").field("dimension", &self.0.len()).finish_non_exhaustive()
    }
}

/// Keeps sixteen partial sums, since the compiler may not reorder one into vector lanes.
fn sum_products<T>(a: &[f32], b: &[f32], product: impl Fn(f32, f32) -> T) -> T
where
    T: Copy + Default + core::ops::AddAssign + core::iter::Sum,
{
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [T::default(); 16];
    for (a, b) in a.iter().zip(b) {
        (0..16).for_each(|lane| sums[lane] += product(a[lane], b[lane]));
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(&a, &b)| product(a, b))).sum()
}
