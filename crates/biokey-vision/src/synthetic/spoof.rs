//! A capture as it might look after being printed or shown on a screen, and captured again.

use image::{DynamicImage, Rgb, Rgb32FImage};

use super::noise::{Noise, smoothstep};

/// A simulated fake. It exercises a liveness check, and says nothing about real attacks.
///
/// ```
/// use biokey_vision::synthetic::{Eye, Spoof};
///
/// let live = Eye::new(1).capture(1).into();
/// for spoof in [Spoof::Print, Spoof::Screen] {
///     let fake = spoof.simulate(&live, 7);
///     assert_eq!((fake.width(), fake.height(), fake.color()), (320, 240, live.color()));
///     assert_eq!(fake, spoof.simulate(&live, 7));
///     assert!(fake != live && fake != spoof.simulate(&live, 8));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spoof {
    /// Paper: lost sharpness, grey blacks, spread ink, a halftone, the paper's grain and a sheen.
    Print,
    /// A display: lost sharpness, clipped highlights, moiré from its pixels and a reflection.
    Screen,
}

impl Spoof {
    /// The fake of `live`, in 8 bits and of the same size. Grey stays grey. Each seed gives another
    /// printer or display, light and focus.
    pub fn simulate(self, live: &DynamicImage, seed: u64) -> DynamicImage {
        let medium = Medium::new(self, Noise::new(seed), [live.width(), live.height()]);
        let sharp = live.to_rgb32f();
        let (width, height) = sharp.dimensions();
        let around = |i: u32, len: u32| [i.saturating_sub(1), i, i, (i + 1).min(len - 1)];
        let fake = DynamicImage::from(Rgb32FImage::from_fn(width, height, |x, y| {
            let shade = |c: usize| {
                let row = |y| around(x, width).map(|x| sharp[(x, y)][c]).iter().sum::<f32>();
                let soft = around(y, height).map(row).iter().sum::<f32>() / 16.0;
                sharp[(x, y)][c] + medium.blur * (soft - sharp[(x, y)][c])
            };
            Rgb(medium.show([0, 1, 2].map(shade), [x, y]))
        }));
        if live.color().has_color() { fake.into_rgb8().into() } else { fake.into_luma8().into() }
    }
}

/// One printer and paper, or one display, in one light. Shades run from 0 to 1.
struct Medium {
    blur: f32,
    /// The shades of the deepest black and the brightest white, which may be clipped.
    range: [f32; 2],
    /// How much the middle shades darken.
    sag: f32,
    tint: [f32; 3],
    /// The halftone or the moiré: its depth, and its cycles per pixel along x and y.
    depth: f32,
    frequency: [f32; 2],
    /// The paper's grain, or the bend of the moiré.
    texture: Noise,
    grain: f32,
    bend: f32,
    glare: f32,
    glare_centre: [f32; 2],
    size: [f32; 2],
    sensor: Noise,
}

impl Medium {
    fn new(spoof: Spoof, chance: Noise, size: [u32; 2]) -> Self {
        let either = |index, print: [f32; 2], screen: [f32; 2]| {
            let [low, high] = if spoof == Spoof::Print { print } else { screen };
            chance.between(index, low, high)
        };
        Self {
            blur: either(0, [0.5, 1.0], [0.3, 0.9]),
            range: [either(1, [0.04, 0.14], [0.0, 0.08]), either(2, [0.82, 0.96], [1.0, 1.2])],
            sag: either(3, [0.0, 0.35], [-0.2, 0.3]),
            tint: [4, 5, 6].map(|index| either(index, [0.94, 1.04], [0.94, 1.06])),
            depth: either(7, [0.0, 0.05], [0.015, 0.05]),
            frequency: [either(8, [0.22, 0.4], [0.08, 0.3]), either(9, [0.1, 0.3], [-0.1, 0.1])],
            texture: chance.child(10),
            grain: either(11, [0.015, 0.04], [0.0, 0.0]),
            bend: either(12, [0.0, 0.0], [0.5, 2.0]),
            glare: either(13, [0.0, 0.1], [0.0, 0.16]),
            glare_centre: [14, 15].map(|index| chance.between(index, 0.0, 1.0)),
            size: size.map(|side| side as f32),
            sensor: chance.child(16),
        }
    }

    fn show(&self, shades: [f32; 3], pixel: [u32; 2]) -> [f32; 3] {
        let [x, y] = pixel.map(|coordinate| coordinate as f32);
        let [u, v] = self.frequency;
        let bend = self.bend * self.texture.smooth([x / 90.0, y / 90.0, 0.0]);
        let pattern = self.depth * (wave(u * x + v * y + bend) + wave(u * y - v * x + bend)) / 2.0;
        let grain = self.grain * self.texture.smooth([x / 1.7, y / 1.7, 1.0]);
        let [dx, dy] =
            [x / self.size[0] - self.glare_centre[0], y / self.size[1] - self.glare_centre[1]];
        let glare = self.glare * smoothstep(0.3, 0.0, dx * dx + dy * dy);
        let noise =
            self.sensor.between(u64::from(pixel[1]) << 32 | u64::from(pixel[0]), -0.006, 0.006);
        let [black, white] = self.range;
        [0, 1, 2].map(|c| {
            let toned = black + (white - black) * shades[c] * (1.0 - self.sag * (1.0 - shades[c]));
            (toned * self.tint[c] * (1.0 + pattern + grain) + glare + noise).clamp(0.0, 1.0)
        })
    }
}

/// Nearly a cosine with a period of 1, in exact arithmetic.
fn wave(phase: f32) -> f32 {
    2.0 * smoothstep(0.0, 0.5, (phase - phase.floor() - 0.5).abs()) - 1.0
}
