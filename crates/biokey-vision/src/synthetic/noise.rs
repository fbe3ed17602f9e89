//! Randomness that never changes. It is not fit for secrets.

/// A table of random numbers, addressed by integers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise(u64);

impl Noise {
    pub(super) fn new(seed: u64) -> Self {
        Self(0).child(seed)
    }

    /// An unrelated table for each `index`, by SplitMix64's output function.
    pub(super) fn child(self, index: u64) -> Self {
        let mut z = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }

    /// The table's number at `index`, uniform from `low` to `high`.
    pub(super) fn between(self, index: u64, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.child(index).0 >> 40) as f32 / (1 << 24) as f32
    }

    /// A smooth field between -1 and 1, with features about one unit wide.
    pub(super) fn smooth(self, point: [f32; 3]) -> f32 {
        let cell = point.map(f32::floor);
        let far = [0, 1, 2].map(|axis| smoothstep(0.0, 1.0, point[axis] - cell[axis]));
        let corner = |corner: usize| {
            let (mut index, mut weight) = (0_u64, 1.0);
            for axis in 0..3 {
                let is_far = corner >> axis & 1;
                index = (index << 20).wrapping_add_signed(cell[axis] as i64 + is_far as i64);
                weight *= if is_far == 1 { far[axis] } else { 1.0 - far[axis] };
            }
            weight * self.between(index, -1.0, 1.0)
        };
        (0..8).map(corner).sum()
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
