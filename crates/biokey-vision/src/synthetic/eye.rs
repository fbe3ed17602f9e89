//! A drawn eye. Lengths are in iris radii from the iris's centre, and shades run from 0 to 1.

use image::{GrayImage, Luma};

use super::noise::{Noise, smoothstep};

const WIDTH: u32 = 320;
const HEIGHT: u32 = 240;
/// From the middle of the eye to its corners.
const HALF_WIDTH: f32 = 2.0;

/// A synthetic eye, as a near-infrared camera would show it.
///
/// ```
/// let eye = biokey_vision::synthetic::Eye::new(7);
/// assert_eq!(eye.capture(1), eye.capture(1));
/// assert_ne!(eye.capture(1), eye.capture(2));
/// ```
#[derive(Clone, Debug)]
pub struct Eye {
    anatomy: Noise,
    captures: Noise,
}

impl Eye {
    /// Each seed gives another person's eye.
    pub fn new(seed: u64) -> Self {
        let noise = Noise::new(seed);
        Self { anatomy: noise.child(0), captures: noise.child(1) }
    }

    /// A picture of 320 by 240 pixels. Each seed gives another position, distance, tilt, dilation,
    /// opening of the lids, light and sensor noise.
    pub fn capture(&self, seed: u64) -> GrayImage {
        let chance = self.captures.child(seed);
        let scene = Scene::new(self.anatomy, chance.child(0));
        let lashes = scene.lashes();
        let (light, sensor) = (chance.child(1), chance.child(2));
        let (gain, slant) = (light.between(0, 215.0, 265.0), light.between(1, -0.06, 0.06));
        GrayImage::from_fn(WIDTH, HEIGHT, |column, row| {
            let index = row * WIDTH + column;
            let [x, y] = scene.eye_point([column as f32, row as f32]);
            let shade = mix(scene.shade(x, y), 0.07, lashes[index as usize]);
            let lit = shade * gain * (1.0 + slant * x - 0.025 * (x * x + y * y));
            let grain = [0, 1].map(|draw| sensor.between(u64::from(2 * index + draw), -3.0, 3.0));
            Luma([(lit + grain[0] + grain[1]) as u8])
        })
    }
}

/// One eye at one moment.
struct Scene {
    anatomy: Noise,
    /// The iris's centre and radius in pixels.
    centre: [f32; 2],
    radius: f32,
    /// The cosine and sine of the head's tilt.
    tilt: [f32; 2],
    pupil_centre: [f32; 2],
    pupil_radius: f32,
    /// How far the upper and the lower lid are open.
    opening: [f32; 2],
    glare: [f32; 2],
}

impl Scene {
    fn new(anatomy: Noise, chance: Noise) -> Self {
        let sine = chance.between(0, -0.1, 0.1);
        Self {
            anatomy,
            centre: [chance.between(1, 140.0, 180.0), chance.between(2, 112.0, 132.0)],
            radius: chance.between(3, 84.0, 96.0),
            tilt: [(1.0 - sine * sine).sqrt(), sine],
            pupil_centre: [anatomy.between(0, -0.05, 0.05), anatomy.between(1, -0.03, 0.03)],
            pupil_radius: anatomy.between(2, 0.33, 0.42) + chance.between(4, -0.06, 0.06),
            opening: [
                anatomy.between(3, 0.74, 0.9) + chance.between(5, -0.08, 0.08),
                anatomy.between(4, 0.86, 1.0) + chance.between(6, -0.04, 0.04),
            ],
            glare: [chance.between(7, -0.12, 0.12), chance.between(8, 0.0, 0.15)],
        }
    }

    fn eye_point(&self, pixel: [f32; 2]) -> [f32; 2] {
        let [x, y] = [0, 1].map(|axis| (pixel[axis] - self.centre[axis]) / self.radius);
        let [cos, sin] = self.tilt;
        [x * cos + y * sin, y * cos - x * sin]
    }

    fn pixel(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [cos, sin] = self.tilt;
        let turned = [x * cos - y * sin, y * cos + x * sin];
        [0, 1].map(|axis| self.centre[axis] + self.radius * turned[axis])
    }

    /// The heights of the upper and the lower lid's margin, which meet in the corners.
    fn lids(&self, x: f32) -> [f32; 2] {
        let arch = 1.0 - (x / HALF_WIDTH) * (x / HALF_WIDTH);
        [0.2 - (self.opening[0] + 0.2) * arch, 0.2 + (self.opening[1] - 0.2) * arch]
    }

    fn shade(&self, x: f32, y: f32) -> f32 {
        let [upper, lower] = self.lids(x);
        let (above, below) = (upper - y, y - lower);
        let skin = self.anatomy.child(10);
        let skin = 0.72
            + 0.04 * skin.smooth([2.0 * x, 14.0 * above.max(below), 0.0])
            + 0.025 * skin.smooth([30.0 * x, 30.0 * y, 5.0])
            - 0.16 * bump(above - 0.36, 0.06)
            - 0.42 * bump(above, 0.13)
            - 0.14 * bump(below, 0.04);
        let covered = smoothstep(-0.015, 0.015, above.max(below));
        if covered == 1.0 {
            return skin;
        }
        mix(self.eyeball(x, y) * (1.0 - 0.25 * bump(above, 0.2)), skin, covered)
    }

    fn eyeball(&self, x: f32, y: f32) -> f32 {
        let sclera = 0.86 + 0.025 * self.anatomy.child(11).smooth([4.0 * x, 9.0 * y, 0.0]);
        let from_centre = length(x, y);
        if from_centre > 1.05 {
            return sclera;
        }
        let (px, py) = (x - self.pupil_centre[0], y - self.pupil_centre[1]);
        let from_pupil = length(px, py).max(1e-3);
        let beyond_pupil = from_pupil - self.pupil_radius;
        let depth = beyond_pupil / (beyond_pupil + 1.0 - from_centre);
        let iris = self.iris([px / from_pupil, py / from_pupil], depth);
        let shade = mix(0.05, iris, smoothstep(-0.015, 0.015, beyond_pupil));
        let shade = mix(shade, sclera, smoothstep(0.95, 1.05, from_centre));
        mix(shade, 1.2, smoothstep(0.055, 0.025, length(x - self.glare[0], y - self.glare[1])))
    }

    /// The stroma in the direction `[x, y]`, at `depth` from the pupil (0) to the limbus (1).
    fn iris(&self, [x, y]: [f32; 2], depth: f32) -> f32 {
        let layer = |index, around: f32, along: f32| {
            self.anatomy.child(index).smooth([around * x, around * y, along * depth])
        };
        let collarette = depth - 0.3 - 0.1 * layer(12, 4.0, 0.0);
        let fibres = 0.06 * layer(13, 22.0, 3.0) + 0.06 * layer(14, 13.0, 9.0);
        let patches = 0.06 * layer(15, 6.0, 6.0) + 0.03 * layer(16, 2.0, 3.0);
        let crypts = 0.14 * smoothstep(0.35, 0.65, layer(17, 9.0, 6.0)) * bump(collarette, 0.55);
        self.anatomy.between(5, 0.42, 0.52) + (fibres + patches) * (1.2 - 0.5 * depth) - crypts
            + 0.05 * bump(collarette, 0.1)
            - 0.06 * smoothstep(0.7, 1.0, depth)
    }

    /// How much of each pixel the lashes cover.
    fn lashes(&self) -> Vec<f32> {
        const STEPS: u16 = 60;
        let mut cover = vec![0.0; (WIDTH * HEIGHT) as usize];
        for index in 0..130 {
            let lash = self.anatomy.child(18).child(index);
            let (lid, outwards, reach) = if index < 95 { (0, -1.0, 0.42) } else { (1, 1.0, 0.24) };
            let x = lash.between(0, -1.7, 1.7);
            let y = self.lids(x)[lid] + outwards * lash.between(1, 0.02, 0.07);
            let (reach, sweep) = (lash.between(2, 0.5, 1.0) * reach, lash.between(3, -0.4, 0.4));
            let droop = if lid == 0 { lash.between(4, 0.0, 1.6) } else { 0.0 };
            for t in (0..STEPS).map(|step| f32::from(step) / f32::from(STEPS)) {
                let rise = outwards * t * (1.0 - 1.3 * droop * (1.0 - t));
                let point = [x + reach * t * (sweep + 0.5 * x * t), y + reach * rise];
                dab(&mut cover, self.pixel(point), 1.6 - 0.8 * t);
            }
        }
        cover
    }
}

/// Covers the pixels within `radius`, which is below 2.
fn dab(cover: &mut [f32], [x, y]: [f32; 2], radius: f32) {
    let near = |at: f32, limit: u32| (at - 1.0) as u32..((at + 3.0) as u32).min(limit);
    for row in near(y, HEIGHT) {
        for column in near(x, WIDTH) {
            let pixel = &mut cover[(row * WIDTH + column) as usize];
            *pixel = pixel.max(0.9 * bump(length(column as f32 - x, row as f32 - y), radius));
        }
    }
}

/// Falls smoothly from 1 at zero to 0 at `width` either side.
fn bump(x: f32, width: f32) -> f32 {
    smoothstep(width, 0.0, x.abs())
}

fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + share * (to - from)
}
