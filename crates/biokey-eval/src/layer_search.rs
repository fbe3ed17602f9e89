use rayon::prelude::*;

use crate::{Chart, Scale};

/// The score of every layer of a network at some task: an exhaustive search for the layer to take
/// features from, known as CNNOptLayer.
///
/// The best score flatters its layer, so search on some people and report on others.
///
/// ```
/// use biokey_eval::LayerSearch;
///
/// // One pass over an image gives its features at every layer.
/// let pass = |image: &f64| Ok::<_, String>(vec![*image, 3.0 * image, -image]);
/// let by_layer = LayerSearch::features_by_layer(&[1.0, 2.0], pass)?;
/// let gap = |features: &Vec<f64>| Ok::<_, String>(features[1] - features[0]);
/// assert_eq!(LayerSearch::run(&by_layer, gap)?.best(), Some((1, 3.0)));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LayerSearch {
    scores: Vec<f64>,
}

impl LayerSearch {
    /// Calls `pass` once for each image, in parallel, and regroups what it gives for each layer:
    /// the result is indexed by layer and then by image. Only layers that every pass gave are kept.
    pub fn features_by_layer<I: Sync, F: Send, E: Send>(
        images: &[I],
        pass: impl Fn(&I) -> Result<Vec<F>, E> + Sync,
    ) -> Result<Vec<Vec<F>>, E> {
        let by_image: Vec<_> = images.par_iter().map(&pass).collect::<Result<_, _>>()?;
        let layers = by_image.iter().map(Vec::len).min().unwrap_or(0);
        let mut by_layer: Vec<_> = (0..layers).map(|_| Vec::with_capacity(images.len())).collect();
        for features in by_image {
            by_layer.iter_mut().zip(features).for_each(|(layer, features)| layer.push(features));
        }
        Ok(by_layer)
    }

    /// Scores each layer, in parallel. Higher is better, and NaN rules a layer out.
    pub fn run<L: Sync, E: Send>(
        layers: &[L],
        score: impl Fn(&L) -> Result<f64, E> + Sync,
    ) -> Result<Self, E> {
        Ok(Self { scores: layers.par_iter().map(&score).collect::<Result<_, _>>()? })
    }

    /// The best layer's index and score; of equals, the earliest, which is the cheapest to compute.
    /// `None` if no layer has a score.
    pub fn best(&self) -> Option<(usize, f64)> {
        self.scored().reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// Every layer's score.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// The score by layer, counted from 1, with the best one marked.
    pub fn chart(&self, title: &str, measure: &str) -> Chart {
        let range = |[low, high]: [f64; 2], (_, score): (_, f64)| [low.min(score), high.max(score)];
        let x = ("Layer", Scale::Linear, [1.0, self.scores.len().max(2) as f64]);
        let y = (measure, Scale::Linear, self.scored().fold([0.0, 1.0], range));
        let points = self.scored().map(|(index, score)| (index as f64 + 1.0, score));
        let chart = Chart::new(title, x, y).line(measure, points);
        self.best().into_iter().fold(chart, |chart, (index, score)| {
            chart.marker(&format!("Best: layer {}", index + 1), index as f64 + 1.0, score)
        })
    }

    fn scored(&self) -> impl Iterator<Item = (usize, f64)> {
        self.scores.iter().copied().enumerate().filter(|(_, score)| score.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(scores: &[f64]) -> LayerSearch {
        LayerSearch::run(scores, |&score| Ok::<_, ()>(score)).unwrap()
    }

    #[test]
    fn the_earliest_of_the_best_wins_and_is_marked() {
        let found = search(&[f64::NAN, 0.2, 0.9, 0.9, 0.1]);
        assert_eq!(found.best(), Some((2, 0.9)));
        let svg = found.chart("Iris", "F1").to_string();
        assert!(svg.contains("Best: layer 3") && !svg.contains("NaN"));
    }

    #[test]
    fn no_score_gives_no_layer_and_an_error_ends_the_search() {
        assert_eq!(search(&[]).best(), None);
        assert_eq!(search(&[f64::NAN]).best(), None);
        assert_eq!(LayerSearch::run(&[1], |_| Err("no pairs")), Err("no pairs"));
    }
}
