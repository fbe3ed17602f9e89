//! The pupil's border and the limbus: closed curves that are brighter outside than inside.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::plane::{Level, Plane, add_scaled};

/// Borders are looked for along this many rays, clockwise from the right.
pub(super) const RAYS: usize = 64;
/// The highest harmonic of a border's radius.
const HARMONICS: usize = 4;

/// The unit vector of each ray.
pub(super) static DIRECTIONS: LazyLock<[[f32; 2]; RAYS]> =
    LazyLock::new(|| std::array::from_fn(|ray| direction(TAU * ray as f32 / RAYS as f32)));

fn direction(angle: f32) -> [f32; 2] {
    let (sin, cos) = angle.sin_cos();
    [cos, sin]
}

#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub(super) centre: [f32; 2],
    pub(super) radius: f32,
}

impl Circle {
    /// From the centre to `point`.
    pub(super) fn distance(&self, [x, y]: [f32; 2]) -> f32 {
        ((x - self.centre[0]).powi(2) + (y - self.centre[1]).powi(2)).sqrt()
    }

    /// The point at `offset` from the centre, which is counted in radii.
    pub(super) fn point(&self, offset: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.centre[axis] + self.radius * offset[axis])
    }
}

/// A circle whose log radius varies by a short Fourier series (after Daugman 2007).
#[derive(Clone, Copy)]
pub(super) struct Border {
    pub(super) circle: Circle,
    /// The cosine and sine terms of each harmonic, from the constant one.
    terms: [[f32; 2]; HARMONICS + 1],
}

impl Border {
    /// To first order, how far a circle's point at `angle` turns when the circle is squashed into
    /// this border's ellipse.
    pub(super) fn skew(&self, angle: f32) -> f32 {
        let [cos, sin] = direction(2.0 * angle);
        self.terms[2][1] * cos - self.terms[2][0] * sin
    }

    pub(super) fn point(&self, angle: f32) -> [f32; 2] {
        let unit = direction(angle);
        let (mut wave, mut log_radius) = ([1.0, 0.0], 0.0);
        for term in self.terms {
            log_radius += term[0] * wave[0] + term[1] * wave[1];
            wave = [wave[0] * unit[0] - wave[1] * unit[1], wave[0] * unit[1] + wave[1] * unit[0]];
        }
        self.circle.point(unit.map(|part| part * f32::exp(log_radius)))
    }
}

/// What kind of edge to look for. Lengths are in log radius, so they hold at any scale.
#[derive(Clone, Copy)]
pub(super) struct EdgeKind {
    /// The distance between samples on a ray.
    pub(super) step: f32,
    /// The samples averaged on either side of the edge.
    pub(super) width: usize,
    /// The rise in brightness that earns half of the full score.
    pub(super) contrast: f32,
}

/// Maps a rise in brightness to between -1 and 1, so that no single edge decides a sum.
pub(super) fn saturate(rise: f32, contrast: f32) -> f32 {
    rise / (rise.abs() + contrast)
}

/// How much the mean of `width` samples rises across each point of a line that has room for it.
pub(super) fn rises(line: &[f32], width: usize) -> impl Iterator<Item = f32> {
    line.windows(2 * width + 1).map(move |near| {
        near[width + 1..].iter().zip(near).map(|(after, before)| after - before).sum::<f32>()
            / width as f32
    })
}

/// Evidence of an edge around a circle: a row for each ray, a column for each log radius.
pub(super) struct EdgeMap {
    around: Circle,
    /// The log radius of the first column, relative to `around`.
    first: f32,
    step: f32,
    evidence: Plane,
}

impl EdgeMap {
    /// Covers the log radii from `span[0]` to `span[1]`. Rays count by their share of `weights`.
    pub(super) fn new(
        level: Level<'_>,
        around: Circle,
        span: [f32; 2],
        kind: EdgeKind,
        weights: &[f32; RAYS],
    ) -> Self {
        let columns = ((span[1] - span[0]) / kind.step) as usize + 1;
        let radii: Vec<f32> = (0..columns + 2 * kind.width)
            .map(|index| (span[0] + (index as f32 - kind.width as f32) * kind.step).exp())
            .collect();
        let total = weights.iter().sum::<f32>().max(1.0);
        let mut evidence = Plane::zeros(columns, RAYS);
        let mut line = Plane::zeros(radii.len(), 1);
        for (ray, [x, y]) in DIRECTIONS.iter().enumerate().filter(|&(ray, _)| weights[ray] > 0.0) {
            for (out, radius) in line.values.iter_mut().zip(&radii) {
                *out = level.sample(around.point([x * radius, y * radius]));
            }
            for (out, rise) in evidence.row_mut(ray).iter_mut().zip(rises(line.row(0), kind.width))
            {
                *out = saturate(rise, kind.contrast) * weights[ray] / total;
            }
        }
        Self { around, first: span[0], step: kind.step, evidence }
    }

    /// The circle with the most evidence, up to 1, whose centre is within `reach` of its radii
    /// from the map's. One that far off loses `penalty`.
    pub(super) fn best_circle(&self, reach: f32, penalty: f32) -> (f32, Circle) {
        const GRID: i32 = 5;
        let mut best = (f32::MIN, 0, [0.0; 2]);
        let mut sums = vec![0.0; self.evidence.width];
        for (i, j) in (-GRID..=GRID).flat_map(|i| (-GRID..=GRID).map(move |j| (i, j))) {
            let remoteness = (i * i + j * j) as f32 / (GRID * GRID) as f32;
            if remoteness > 1.0 {
                continue;
            }
            let offset = [i, j].map(|index| reach * index as f32 / GRID as f32);
            sums.fill(-penalty * remoteness);
            for (ray, [x, y]) in DIRECTIONS.iter().enumerate() {
                // To first order, moving a circle adds a sinusoid to its log radius.
                let shift = (offset[0] * x + offset[1] * y) / self.step;
                add_shifted(&mut sums, self.evidence.row(ray), shift);
            }
            for (column, &sum) in sums.iter().enumerate() {
                if sum > best.0 {
                    best = (sum, column, offset);
                }
            }
        }
        let (score, column, [x, y]) = best;
        let log_radius = self.first + column as f32 * self.step + (x * x + y * y) / 2.0;
        let circle = Circle { radius: self.around.radius * log_radius.exp(), ..self.around };
        (score, Circle { centre: circle.point([x, y]), ..circle })
    }

    /// Bends the map's circle towards the evidence. Each harmonic costs its `stiffness` times its
    /// squared amplitude.
    pub(super) fn best_border(&self, stiffness: [f32; HARMONICS + 1]) -> Border {
        let mut terms = [[0.0_f32; 2]; HARMONICS + 1];
        let mut columns = [-self.first / self.step; RAYS];
        let evidence = |columns: &[f32; RAYS]| -> f32 {
            columns.iter().enumerate().map(|(ray, &column)| self.interpolate(ray, column)).sum()
        };
        let mut current = evidence(&columns);
        for stride in [2.0, 2.0, 1.0, 1.0, 1.0, 0.5, 0.5, 0.5, 0.25, 0.25, 0.125, 0.125] {
            for (harmonic, phase) in (0..=HARMONICS).flat_map(|h| [(h, 0), (h, 1)]) {
                for change in [stride, -stride] {
                    let moved = std::array::from_fn(|ray| {
                        columns[ray] + change * DIRECTIONS[ray * harmonic % RAYS][phase]
                    });
                    let old = terms[harmonic][phase];
                    let new = old + change * self.step;
                    let found = evidence(&moved);
                    if found - current > stiffness[harmonic] * (new * new - old * old) {
                        (columns, current, terms[harmonic][phase]) = (moved, found, new);
                        break;
                    }
                }
            }
        }
        Border { circle: self.around, terms }
    }

    fn interpolate(&self, ray: usize, column: f32) -> f32 {
        let left = column as usize;
        match self.evidence.row(ray).get(left..) {
            Some([a, b, ..]) if column >= 0.0 => a + (column - left as f32) * (b - a),
            _ => 0.0,
        }
    }
}

/// Adds to each sum the value about `shift` places further on, if there is one.
pub(super) fn add_shifted(sums: &mut [f32], values: &[f32], shift: f32) {
    let places = (shift.abs() + 0.5) as usize;
    if shift < 0.0 {
        add_scaled(sums.get_mut(places..).unwrap_or_default(), values, 1.0);
    } else {
        add_scaled(sums, values.get(places..).unwrap_or_default(), 1.0);
    }
}
