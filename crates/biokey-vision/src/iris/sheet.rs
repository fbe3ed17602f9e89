//! Daugman's rubber sheet: the ring of the iris as a rectangle, whatever its size and dilation.

use std::f32::consts::TAU;

use zeroize::Zeroizing;

use super::plane::{Plane, Pyramid, add_scaled, quantile};
use super::segmentation::Segmentation;

/// The columns of the sheet, clockwise from the right.
pub(super) const ANGLES: usize = 256;
/// The rows of the sheet, from the pupil outwards.
pub(super) const RINGS: usize = 32;

/// The mask fades in between these distances from a lid, in iris radii.
const LID_MARGIN: [f32; 2] = [0.03, 0.08];
/// Texture is cut off at this many of its standard deviations.
const STRONGEST: f32 = 3.0;

pub(super) struct Sheet {
    /// The brightness less its local mean; zero where it is hidden.
    pub(super) texture: Plane,
    /// From 0 under a lid, a lash or glare to 1 on clear iris.
    pub(super) visible: Plane,
    /// The standard deviation of the brightness within a ring, as a share of the image's range.
    pub(super) contrast: f32,
}

impl Sheet {
    pub(super) fn new(pyramid: &Pyramid, eye: &Segmentation) -> Self {
        let level = pyramid.with_pitch(eye.limbus.circle.radius / 70.0);
        // Each cell is the mean of two by two samples, against aliasing.
        let spokes: Vec<_> =
            (0..2 * ANGLES).map(|half| Spoke::new(eye, half as f32 / 2.0)).collect();
        let texture = Plane::from_fn(ANGLES, RINGS, |angle, ring| {
            let sample = |half: usize, within: f32| {
                level.sample(spokes[2 * angle + half].point(ring as f32 + within))
            };
            (sample(0, 0.25) + sample(0, 0.75) + sample(1, 0.25) + sample(1, 0.75)) / 4.0
                - eye.black
        });
        let visible = Plane::from_fn(ANGLES, RINGS, |angle, ring| {
            let point = spokes[2 * angle].point(ring as f32 + 0.5);
            let open =
                (eye.lids.clearance(point) - LID_MARGIN[0]) / (LID_MARGIN[1] - LID_MARGIN[0]);
            if level.contains(point) { open.clamp(0.0, 1.0) } else { 0.0 }
        });
        let mut sheet = Self { texture, visible, contrast: 0.0 };
        let medians = sheet.centre_rings();
        let deviations = (0..RINGS).flat_map(|ring| sheet.uncovered(ring)).map(f32::abs);
        // For a normal distribution, this multiple of the median deviation is the standard one.
        sheet.contrast = 1.48 * quantile(deviations, 0.5);
        sheet.mask_lashes_and_glare(medians);
        sheet.remove_shading();
        sheet
    }

    fn uncovered(&self, ring: usize) -> impl Iterator<Item = f32> {
        let cells = self.texture.row(ring).iter().zip(self.visible.row(ring));
        cells.filter(|(_, visible)| **visible > 0.0).map(|(value, _)| *value)
    }

    /// Subtracts each ring's median, and returns them.
    fn centre_rings(&mut self) -> [f32; RINGS] {
        std::array::from_fn(|ring| {
            let median = quantile(self.uncovered(ring), 0.5);
            self.texture.row_mut(ring).iter_mut().for_each(|value| *value -= median);
            median
        })
    }

    /// Hides what is nearly as dark as the pupil or far brighter than its ring, unless the iris's
    /// own texture is that strong.
    fn mask_lashes_and_glare(&mut self, medians: [f32; RINGS]) {
        let glare = Plane::from_fn(ANGLES, RINGS, |angle, ring| {
            let brightest = (0.7 * medians[ring]).min(0.3).max(4.0 * self.contrast);
            self.visible.at(angle, ring) * f32::from(self.texture.at(angle, ring) > brightest)
        });
        // Glare has a halo, and a camera puts it in the same place on every eye.
        let halo = blurred(&glare, [1.3, 1.0]);
        self.visible = Plane::from_fn(ANGLES, RINGS, |angle, ring| {
            let is_lash =
                self.texture.at(angle, ring) < -(0.7 * medians[ring]).max(3.0 * self.contrast);
            let clear = if is_lash { 0.0 } else { (1.0 - halo.at(angle, ring)).max(0.0) };
            self.visible.at(angle, ring) * clear
        });
    }

    /// Subtracts the mean of the visible cells nearby, so that a mask leaves no step behind.
    fn remove_shading(&mut self) {
        let limit = STRONGEST * self.contrast;
        let masked =
            Plane::from_fn(ANGLES, RINGS, |x, y| self.texture.at(x, y) * self.visible.at(x, y));
        let [sums, weights] = [&masked, &self.visible].map(|plane| blurred(plane, [8.0, 2.0]));
        self.texture = Plane::from_fn(ANGLES, RINGS, |x, y| {
            let shading = sums.at(x, y) / (weights.at(x, y) + 0.1);
            (self.texture.at(x, y) - shading).clamp(-limit, limit) * self.visible.at(x, y)
        });
    }
}

/// Filters by a Gaussian of height 1, with these standard deviations in columns and in rings.
fn blurred(sheet: &Plane, sigmas: [f32; 2]) -> Plane {
    let [along, across] = sigmas.map(|sigma| -> Vec<f32> {
        let reach = (2.5 * sigma) as i32;
        (-reach..=reach).map(|offset| (-0.5 * (offset as f32 / sigma).powi(2)).exp()).collect()
    });
    along_rings(&across_rings(sheet, &across, 0..RINGS), &along)
}

/// Filters each column, and keeps a row for each of `centres`: the ring under the middle tap.
pub(super) fn across_rings(
    sheet: &Plane,
    taps: &[f32],
    centres: impl ExactSizeIterator<Item = usize>,
) -> Plane {
    let mut filtered = Plane::zeros(ANGLES, centres.len());
    for (row, centre) in centres.enumerate() {
        for (tap, &weight) in taps.iter().enumerate() {
            let ring = (centre + tap).checked_sub(taps.len() / 2);
            if let Some(ring) = ring.filter(|&ring| ring < RINGS) {
                add_scaled(filtered.row_mut(row), sheet.row(ring), weight);
            }
        }
    }
    filtered
}

/// Filters each row, which is a closed loop, by an odd number of taps.
pub(super) fn along_rings(rows: &Plane, taps: &[f32]) -> Plane {
    let mut filtered = Plane::zeros(ANGLES, rows.height);
    for row in 0..rows.height {
        let looped = Zeroizing::new(rows.row(row).repeat(3));
        for (tap, &weight) in taps.iter().enumerate() {
            add_scaled(filtered.row_mut(row), &looped[ANGLES + tap - taps.len() / 2..], weight);
        }
    }
    filtered
}

/// The line from the pupil's border to the limbus that becomes one column.
pub(super) struct Spoke {
    inner: [f32; 2],
    outer: [f32; 2],
}

impl Spoke {
    pub(super) fn new(eye: &Segmentation, column: f32) -> Self {
        let angle = TAU * column / ANGLES as f32;
        // An eye that looks aside is foreshortened, which also moves its texture round the pupil.
        let angle = angle + eye.pupil.skew(angle);
        Self { inner: eye.pupil.point(angle), outer: eye.limbus.point(angle) }
    }

    /// The point that is `ring` rows out from the pupil.
    pub(super) fn point(&self, ring: f32) -> [f32; 2] {
        let share = ring / RINGS as f32;
        [0, 1].map(|axis| self.inner[axis] + share * (self.outer[axis] - self.inner[axis]))
    }
}
