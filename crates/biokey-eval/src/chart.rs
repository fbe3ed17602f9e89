mod axis;
mod svg;

pub use axis::Scale;
pub(crate) use svg::Escaped;

use crate::{Cmc, Point, Scores};
use axis::Axis;

/// A plot. It displays as a stand-alone SVG image, which can also stand inside an HTML page.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    style: Style,
    points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Line,
    Area,
    Marker,
    Rule,
}

impl Chart {
    /// An empty plot. Each axis is a label, a scale and a range.
    pub fn new(title: &str, x: (&str, Scale, [f64; 2]), y: (&str, Scale, [f64; 2])) -> Self {
        Self { title: title.into(), x: Axis::new(x), y: Axis::new(y), series: Vec::new() }
    }

    /// Detection error trade-off curves, on normal-deviate axes.
    pub fn det(title: &str, curves: &[(&str, &Scores)]) -> Self {
        let genuine = curves.iter().map(|(_, scores)| scores.genuine.trials);
        let worst = curves.iter().map(|(_, scores)| scores.at_fmr(0.0).fnmr).fold(0.0, f64::max);
        let top = if worst < 0.5 { 0.5 } else { 0.99 };
        let x = ("False accept rate", Scale::NormalDeviate, [least_far(curves), 0.5]);
        let y = ("False reject rate", Scale::NormalDeviate, [least_rate(genuine), top]);
        curves.iter().fold(Self::new(title, x, y), |chart, (name, scores)| {
            chart.line(name, corners(scores).map(|point| (point.fmr, point.fnmr)))
        })
    }

    /// Receiver operating characteristics, with a logarithmic false accept rate.
    pub fn roc(title: &str, curves: &[(&str, &Scores)]) -> Self {
        let worst = curves.iter().map(|(_, scores)| scores.at_fmr(0.0).fnmr).fold(0.0, f64::max);
        let x = ("False accept rate", Scale::LogRate, [least_far(curves), 1.0]);
        let y = ("Genuine accept rate", Scale::Rate, [floor_below(1.0 - worst), 1.0]);
        curves.iter().fold(Self::new(title, x, y), |chart, (name, scores)| {
            chart.line(name, corners(scores).map(|point| (point.fmr, 1.0 - point.fnmr)))
        })
    }

    /// A cumulative match characteristic, up to rank 20.
    pub fn cmc(title: &str, cmc: &Cmc) -> Self {
        let ranks = cmc.curve().len().clamp(6, 20);
        let x = ("Rank", Scale::Linear, [1.0, ranks as f64]);
        let y = ("Identification rate", Scale::Rate, [floor_below(cmc.rank(1)), 1.0]);
        let points = (1..=ranks).map(|rank| (rank as f64, cmc.rank(rank)));
        Self::new(title, x, y).line("Own subject within this rank", points)
    }

    /// Histograms over shared bins, each as shares of its own values.
    pub fn histograms(title: &str, label: &str, classes: &[(&str, &[f64])]) -> Self {
        const BINS: usize = 60;
        let all = || classes.iter().flat_map(|(_, values)| values.iter().copied());
        let low = all().reduce(f64::min).unwrap_or(0.0);
        let high = all().reduce(f64::max).filter(|&high| high > low).unwrap_or(low + 1.0);
        let mut width = (high - low) / BINS as f64;
        if all().all(|value| value.fract() == 0.0) {
            // Bins that held two whole numbers and three in turn would look like a comb.
            width = width.ceil();
        }
        let bins = ((high - low) / width) as usize % (BINS + 1) + 1;
        let mut series = Vec::new();
        let mut top = 0.01f64;
        for (name, values) in classes {
            let mut shares = vec![0.0; bins];
            for value in *values {
                shares[(((value - low) / width) as usize).min(bins - 1)] +=
                    1.0 / values.len() as f64;
            }
            top = shares.iter().copied().fold(top, f64::max);
            let edge = |bin: usize| low + width * bin as f64;
            let steps =
                shares.iter().enumerate().flat_map(|(i, &y)| [(edge(i), y), (edge(i + 1), y)]);
            let points = [(low, 0.0)].into_iter().chain(steps).chain([(edge(bins), 0.0)]).collect();
            series.push(Series { name: (*name).into(), style: Style::Area, points });
        }
        let x = (label, Scale::Linear, [low, low + width * bins as f64]);
        Self { series, ..Self::new(title, x, ("Share of trials", Scale::Rate, [0.0, top * 1.05])) }
    }

    /// Adds a line. What lies outside the axes is drawn on their edge.
    #[must_use]
    pub fn line(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        // Millions of scores come down to the few hundred points that the eye can tell apart.
        let mut points: Vec<_> = points.into_iter().collect();
        let last = points.last().copied();
        let pixel =
            |(x, y): (f64, f64)| [self.x.place(x), self.y.place(y)].map(|p| (p * 800.0) as u32);
        points.dedup_by_key(|point| pixel(*point));
        points.extend(last);
        self.with(name, Style::Line, points)
    }

    /// Marks one point, such as what a scheme really did.
    #[must_use]
    pub fn marker(self, name: &str, x: f64, y: f64) -> Self {
        self.with(name, Style::Marker, vec![(x, y)])
    }

    /// Adds an upright rule, such as a threshold.
    #[must_use]
    pub fn rule(self, name: &str, x: f64) -> Self {
        self.with(name, Style::Rule, vec![(x, f64::NEG_INFINITY), (x, f64::INFINITY)])
    }

    fn with(mut self, name: &str, style: Style, points: Vec<(f64, f64)>) -> Self {
        self.series.push(Series { name: name.into(), style, points });
        self
    }
}

/// The curve without the points inside its level stretches, which are most of them.
fn corners(scores: &Scores) -> impl Iterator<Item = Point> {
    let mut curve = scores.curve().peekable();
    let mut level = f64::NAN;
    std::iter::from_fn(move || {
        let mut point = curve.next()?;
        if point.fnmr == level {
            while let Some(next) = curve.next_if(|next| next.fnmr == level) {
                point = next;
            }
        }
        level = point.fnmr;
        Some(point)
    })
}

fn least_far(curves: &[(&str, &Scores)]) -> f64 {
    least_rate(curves.iter().map(|(_, scores)| scores.impostor.trials))
}

/// The power of ten below one event in the largest of these counts.
fn least_rate(trials: impl Iterator<Item = usize>) -> f64 {
    0.1f64.powi(trials.fold(10, usize::max).ilog10() as i32 + 1)
}

fn floor_below(rate: f64) -> f64 {
    ((rate * 20.0).ceil() - 1.0).max(0.0) / 20.0
}
