//! Plane geometry. A pixel covers the unit square to the right of and below its index.

pub(super) type Point = [f32; 2];

pub(super) fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The rows of a 2×3 matrix.
#[derive(Clone, Copy)]
pub(super) struct Affine(pub(super) [[f32; 3]; 2]);

impl Affine {
    pub(super) fn scaling([x, y]: [f32; 2]) -> Self {
        Self([[x, 0.0, 0.0], [0.0, y, 0.0]])
    }

    /// Takes `from` to `to`, and scales and turns (clockwise on a screen) about it.
    pub(super) fn similarity(from: Point, to: Point, scale: f32, angle: f32) -> Self {
        let (sin, cos) = (scale * angle.sin(), scale * angle.cos());
        Self([
            [cos, -sin, to[0] - cos * from[0] + sin * from[1]],
            [sin, cos, to[1] - sin * from[0] - cos * from[1]],
        ])
    }

    /// The similarity that takes `from` closest to `to`, by least squares.
    pub(super) fn fit(from: &[Point; 5], to: &[Point; 5]) -> Self {
        let centroid =
            |points: &[Point; 5]| [0, 1].map(|i| points.iter().map(|p| p[i]).sum::<f32>() / 5.0);
        let (from_centre, to_centre) = (centroid(from), centroid(to));
        let (mut dot, mut cross, mut energy) = (0.0, 0.0, 0.0);
        for (p, q) in from.iter().zip(to) {
            let [x, y] = [0, 1].map(|i| p[i] - from_centre[i]);
            let [u, v] = [0, 1].map(|i| q[i] - to_centre[i]);
            dot += x * u + y * v;
            cross += x * v - y * u;
            energy += x * x + y * y;
        }
        Self::similarity(from_centre, to_centre, dot.hypot(cross) / energy, cross.atan2(dot))
    }

    pub(super) fn apply(&self, [x, y]: Point) -> Point {
        self.0.map(|[a, b, c]| a * x + b * y + c)
    }

    /// How far a unit step can move a point along each axis.
    pub(super) fn scales(&self) -> [f32; 2] {
        self.0.map(|[a, b, _]| a.hypot(b))
    }

    pub(super) fn angle(&self) -> f32 {
        self.0[1][0].atan2(self.0[0][0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fit_recovers_a_similarity() {
        let from = [[38.0, 52.0], [74.0, 51.0], [56.0, 72.0], [42.0, 92.0], [71.0, 92.0]];
        for angle in [-3.0, -0.5, 0.0, 1.0] {
            let truth = Affine::similarity([5.0, 9.0], [700.0, -40.0], 6.5, angle);
            let found = Affine::fit(&from, &from.map(|point| truth.apply(point)));
            assert!((found.angle() - angle).abs() < 1e-4);
            assert!(distance(found.apply([5.0, 9.0]), [700.0, -40.0]) < 0.01);
        }
    }
}
