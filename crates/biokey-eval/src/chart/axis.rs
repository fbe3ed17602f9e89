use statrs::function::erf::erf_inv;

/// How an axis spaces and labels its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Evenly, as numbers.
    Linear,
    /// Fractions, evenly, as percentages.
    Rate,
    /// Fractions, by their logarithm.
    LogRate,
    /// Fractions, by the normal quantile, which makes normal scores a straight line.
    NormalDeviate,
}

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) label: String,
    scale: Scale,
    range: [f64; 2],
}

impl Axis {
    pub(super) fn new((label, scale, range): (&str, Scale, [f64; 2])) -> Self {
        Self { label: label.into(), scale, range }
    }

    /// Where `value` lies, from 0 to 1.
    pub(super) fn place(&self, value: f64) -> f64 {
        let warp = |value: f64| match self.scale {
            Scale::Linear | Scale::Rate => value,
            Scale::LogRate => value.ln(),
            Scale::NormalDeviate => erf_inv(2.0 * value - 1.0),
        };
        let [low, high] = self.range;
        let place = (warp(value.max(low).min(high)) - warp(low)) / (warp(high) - warp(low));
        if place.is_finite() { place } else { 0.0 }
    }

    /// Round values with their places and labels, far enough apart to be read.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let [low, high] = self.range;
        let decades = (1..=12).rev().map(|power| 0.1f64.powi(power));
        let values: Vec<_> = match self.scale {
            Scale::Linear | Scale::Rate => {
                let decade = 10f64.powf(((high - low) / 8.0).log10().floor());
                let steps = [1.0, 2.0, 5.0].map(|factor| factor * decade);
                let step = steps.into_iter().find(|step| (high - low) / step <= 8.0);
                let step = step.unwrap_or(10.0 * decade);
                (0..10).map(|i| ((low / step).floor() + f64::from(i)) * step).collect()
            }
            Scale::LogRate => decades.chain([1.0]).collect(),
            Scale::NormalDeviate => {
                decades.take(11).chain([0.05, 0.2, 0.5, 0.8, 0.95, 0.99]).collect()
            }
        };
        let inside = |v: &f64| *v >= low - low.abs() * 1e-9 && *v <= high + high.abs() * 1e-9;
        let mut ticks: Vec<_> =
            values.into_iter().filter(inside).map(|v| (self.place(v), self.text(v))).collect();
        ticks.dedup_by(|next, kept| next.0 - kept.0 < 0.07);
        ticks
    }

    /// Going through `f32` drops the noise of binary fractions.
    fn text(&self, value: f64) -> String {
        let is_plain = value == 0.0 || (0.99e-3..1e7).contains(&value.abs());
        match self.scale {
            _ if !is_plain => format!("{:e}", value as f32),
            Scale::Linear => (value as f32).to_string(),
            _ => format!("{}%", (100.0 * value) as f32),
        }
    }
}
