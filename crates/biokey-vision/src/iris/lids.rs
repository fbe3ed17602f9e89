//! The eyelids, as parabolas.

use super::border::{Circle, add_shifted, rises, saturate};
use super::plane::{Plane, Pyramid};

/// Lengths in this file are in iris radii. This is the distance between samples.
const STEP: f32 = 0.025;
const COLUMNS: usize = 41;
const HALF_WIDTH: f32 = 1.1;
/// A lid is looked for from this far beyond the iris's centre, over `ROWS` steps outwards.
const NEAREST: f32 = -0.3;
const ROWS: usize = 62;
const EDGE_WIDTH: usize = 3;
const EDGE_CONTRAST: f32 = 0.06;
/// With less evidence, there is no lid over the iris.
const LEAST_SCORE: f32 = 0.25;

/// The edge of the opening between the lids.
#[derive(Clone, Copy)]
pub(super) struct Lids {
    iris: Circle,
    upper: Option<Lid>,
    lower: Option<Lid>,
}

impl Lids {
    pub(super) fn find(pyramid: &Pyramid, pupil: Circle, iris: Circle) -> Self {
        let [upper, lower] = [-1.0, 1.0].map(|side| Lid::find(pyramid, pupil, iris, side));
        Self { iris, upper, lower }
    }

    /// How far `point` lies inside the opening, in iris radii; negative under a lid.
    pub(super) fn clearance(&self, point: [f32; 2]) -> f32 {
        let [x, y] = [0, 1].map(|axis| (point[axis] - self.iris.centre[axis]) / self.iris.radius);
        let height = |lid: Option<Lid>| lid.map_or(f32::MAX, |lid| lid.height(x));
        (height(self.upper) + y).min(height(self.lower) - y)
    }
}

#[derive(Clone, Copy)]
struct Lid {
    middle: f32,
    slope: f32,
    bend: f32,
}

impl Lid {
    /// `side` is -1 for the upper lid and 1 for the lower.
    fn find(pyramid: &Pyramid, pupil: Circle, iris: Circle, side: f32) -> Option<Self> {
        let evidence = evidence(pyramid, pupil, iris, side);
        // Only the upper lid ever comes near the middle of the iris.
        let nearest = if side < 0.0 { 0.05 } else { 0.35 };
        let mut best = (LEAST_SCORE, None);
        let mut sums = [0.0; ROWS];
        for (slope, bend) in (-8..=8).flat_map(|slope| (0..=8).map(move |bend| (slope, bend))) {
            let shape = Self { middle: 0.0, slope: slope as f32 * 0.05, bend: bend as f32 * 0.05 };
            sums.fill(0.0);
            for column in 0..COLUMNS {
                add_shifted(&mut sums, evidence.row(column), shape.height(across(column)) / STEP);
            }
            for (row, &sum) in sums.iter().enumerate() {
                let middle = NEAREST + row as f32 * STEP;
                // The upper lid's margin is dark with lashes and shadow. Its edge towards the
                // bright skin lies further out, and serves only where the other is missing.
                let score = if side < 0.0 { (-sum).max(0.6 * sum) } else { sum.abs() };
                let score = score + 0.1 * (1.0 - middle);
                if score > best.0 && middle > nearest {
                    best = (score, Some(Self { middle, ..shape }));
                }
            }
        }
        best.1
    }

    /// The distance from the iris's horizontal axis.
    fn height(&self, x: f32) -> f32 {
        self.middle + x * (self.slope - x * self.bend)
    }
}

fn across(column: usize) -> f32 {
    HALF_WIDTH * (2.0 * column as f32 / (COLUMNS - 1) as f32 - 1.0)
}

/// The outward rise in brightness along vertical lines, each of which becomes a row.
fn evidence(pyramid: &Pyramid, pupil: Circle, iris: Circle, side: f32) -> Plane {
    let level = pyramid.with_pitch(1.6 * STEP * iris.radius);
    let point = |column, row: f32| iris.point([across(column), side * (NEAREST + row * STEP)]);
    let lines = Plane::from_fn(ROWS + 2 * EDGE_WIDTH, COLUMNS, |index, column| {
        level.sample(point(column, index as f32 - EDGE_WIDTH as f32))
    });
    let margin = (EDGE_WIDTH + 1) as f32 * STEP * iris.radius;
    let mut evidence = Plane::zeros(ROWS, COLUMNS);
    for column in 0..COLUMNS {
        for (row, rise) in rises(lines.row(column), EDGE_WIDTH).enumerate() {
            if pupil.distance(point(column, row as f32)) > pupil.radius + margin {
                evidence.row_mut(column)[row] = saturate(rise, EDGE_CONTRAST) / COLUMNS as f32;
            }
        }
    }
    evidence
}
