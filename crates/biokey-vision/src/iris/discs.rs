//! Dark discs of any size: the places worth a closer look.

use std::f32::consts::PI;

use super::border::Circle;
use super::plane::{Level, Plane, add_scaled};

/// The radii tried on each level, in its pixels: one octave.
const RADII: [f32; 4] = [4.5, 5.4, 6.4, 7.6];
/// Each gives two opposite points of a circle.
const DIRECTIONS: usize = 10;
/// Gradients well above this count alike, so that a few lashes cannot outvote a faint circle.
const FAINT_GRADIENT: f32 = 0.025;
const LEAST_SCORE: f32 = 0.15;
const MOST_DISCS: usize = 8;

/// The roundest dark shapes, best first: a circular Hough transform on each level.
pub(super) fn dark_discs<'a>(levels: impl Iterator<Item = Level<'a>>) -> Vec<Circle> {
    let mut peaks: Vec<_> = levels.flat_map(peaks).collect();
    peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut discs: Vec<Circle> = Vec::new();
    for (_, circle) in peaks {
        let repeats = |other: &Circle| {
            other.distance(circle.centre) + (other.radius - circle.radius).abs()
                < 0.4 * other.radius
        };
        if !discs.iter().any(repeats) {
            discs.push(circle);
        }
        if discs.len() == MOST_DISCS {
            break;
        }
    }
    discs
}

fn peaks(level: Level<'_>) -> Vec<(f32, Circle)> {
    let (width, height) = (level.plane.width, level.plane.height);
    let mut peaks = Vec::new();
    for (votes, radius) in votes(level.plane).iter().zip(RADII) {
        for y in 1..height - 1 {
            for (x, &score) in votes.row(y).iter().enumerate().take(width - 1).skip(1) {
                let is_below = |y| votes.row(y)[x - 1..=x + 1].iter().all(|&near| near <= score);
                if score > LEAST_SCORE && (y - 1..=y + 1).all(is_below) {
                    let centre = [x, y].map(|index| (index as f32 + 0.5) / level.scale);
                    peaks.push((score, Circle { centre, radius: radius / level.scale }));
                }
            }
        }
    }
    peaks
}

/// For each radius and centre, how well the gradients on that circle point outwards, up to 1.
fn votes(plane: &Plane) -> [Plane; RADII.len()] {
    let (width, height) = (plane.width, plane.height);
    let [across, down] = gradient_directions(plane);
    let mut votes = RADII.map(|_| Plane::zeros(width, height));
    let mut agreement = Plane::zeros(width, height);
    for direction in 0..DIRECTIONS {
        let (sin, cos) = (PI * direction as f32 / DIRECTIONS as f32).sin_cos();
        let gradients = across.values.iter().zip(down.values.iter());
        for (out, (x, y)) in agreement.values.iter_mut().zip(gradients) {
            let along = x * cos + y * sin;
            *out = along * along * along;
        }
        for (votes, radius) in votes.iter_mut().zip(RADII) {
            for side in [1.0, -1.0] {
                let [dx, dy] = [cos, sin].map(|part| (side * radius * part).round() as isize);
                let (to, from) = ((-dx).max(0) as usize, dx.max(0) as usize);
                for y in 0..height {
                    if let Some(row) = y.checked_add_signed(dy).filter(|&row| row < height) {
                        let weight = side / (2 * DIRECTIONS) as f32;
                        add_scaled(
                            &mut votes.row_mut(y)[to..],
                            &agreement.row(row)[from..],
                            weight,
                        );
                    }
                }
            }
        }
    }
    votes
}

/// Sobel gradients, scaled to nearly unit length unless they are faint.
fn gradient_directions(plane: &Plane) -> [Plane; 2] {
    let [mut across, mut down] = [(); 2].map(|()| Plane::zeros(plane.width, plane.height));
    for y in 1..plane.height - 1 {
        let [above, here, below] = [y - 1, y, y + 1].map(|y| plane.row(y).array_windows::<3>());
        let outputs = across.row_mut(y)[1..].iter_mut().zip(&mut down.row_mut(y)[1..]);
        for ((across, down), ((a, h), b)) in outputs.zip(above.zip(here).zip(below)) {
            let x = (a[2] - a[0] + 2.0 * (h[2] - h[0]) + b[2] - b[0]) / 8.0;
            let y = (b[0] - a[0] + 2.0 * (b[1] - a[1]) + b[2] - a[2]) / 8.0;
            let scale = (x * x + y * y + FAINT_GRADIENT * FAINT_GRADIENT).sqrt().recip();
            (*across, *down) = (x * scale, y * scale);
        }
    }
    [across, down]
}
