use std::ops::Range;

use biokey_core::Tensor;

/// Sums up each map of a layer over a grid of cells.
///
/// The grid has at least one cell, and is never finer than the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pooling {
    rows: usize,
    columns: usize,
    deviations: bool,
}

impl Pooling {
    /// Each cell's mean. A fine grid keeps where things are, as telling people apart needs.
    pub const fn means(rows: usize, columns: usize) -> Self {
        Self { rows, columns, deviations: false }
    }

    /// Each cell's mean and then its standard deviation, which measures texture. A convolution's
    /// response to fine texture averages out to nothing.
    pub const fn means_and_deviations(rows: usize, columns: usize) -> Self {
        Self { rows, columns, deviations: true }
    }

    /// The values for each map in turn, row by row. The last two axes are height and width.
    pub fn apply(&self, maps: &Tensor) -> Vec<f32> {
        let &[.., height @ (1..), width @ (1..)] = maps.shape() else { return Vec::new() };
        let (rows, columns) = (spans(height, self.rows), spans(width, self.columns));
        let all = maps.values().chunks_exact(height * width);
        let each = rows.len() * columns.len() * (1 + usize::from(self.deviations));
        let mut pooled = Vec::with_capacity(all.len() * each);
        for map in all {
            for (rows, columns) in rows.iter().flat_map(|r| columns.iter().map(move |c| (r, c))) {
                let average = |term: &dyn Fn(&[f32]) -> f32| {
                    let lines = rows.clone().map(|row| term(&map[row * width..][columns.clone()]));
                    lines.sum::<f32>() / (rows.len() * columns.len()) as f32
                };
                let mean = average(&|line| line.iter().sum());
                pooled.push(mean);
                if self.deviations {
                    let variance = average(&|line| line.iter().map(|v| (v - mean).powi(2)).sum());
                    pooled.push(variance.sqrt());
                }
            }
        }
        pooled
    }
}

fn spans(length: usize, count: usize) -> Vec<Range<usize>> {
    let count = count.clamp(1, length);
    (0..count).map(|index| index * length / count..(index + 1) * length / count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_cover_each_map_once() {
        let maps = Tensor::new(&[1, 2, 2, 3], (0..12).map(|v| v as f32).collect()).unwrap();
        assert_eq!(Pooling::means(0, 1).apply(&maps), [2.5, 8.5]);
        assert_eq!(Pooling::means(1, 2).apply(&maps), [1.5, 3.0, 7.5, 9.0]);
        assert_eq!(Pooling::means(9, 9).apply(&maps), maps.values());
        assert_eq!(Pooling::means_and_deviations(1, 3).apply(&maps)[..4], [1.5, 1.5, 2.5, 1.5]);
        assert!(Pooling::means(1, 1).apply(&Tensor::new(&[1, 0, 4], vec![]).unwrap()).is_empty());
    }
}
