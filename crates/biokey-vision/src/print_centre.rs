//! Crops a fingerprint to the place where its ridges arch most, so that two impressions of a finger
//! show the same patch of skin.

use image::{DynamicImage, GrayImage, Luma};
use zeroize::Zeroizing;

/// The crop's side. Like all lengths here, it is in pixels at about 500 dpi.
const SIDE: usize = 160;
/// The arches are strongest above the core, so the crop's middle lies this far below them.
const DROP: usize = 24;
const LONGEST_SIDE: usize = 2048;
/// Directions are taken at every fourth pixel.
const STEP: usize = 4;
/// The mean coherence of the crop's ridges, from 0 to 1, below which it is refused.
const LEAST_COHERENCE: f32 = 0.27;

/// Why an image gives no crop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrintError {
    /// A side is out of range.
    #[error(
        "a fingerprint must have {SIDE} to {LONGEST_SIDE} pixels a side; scan at about 500 dpi"
    )]
    Size,
    /// The image is blank, or its texture has no direction.
    #[error("no ridges found; press the finger flat, and scan at about 500 dpi")]
    NoRidges,
}

/// A square of 160 pixels around the core of an upright print of about 500 dpi, with its ridges at
/// an even contrast on mid grey. It corrects neither rotation nor scale, and is not constant time.
pub fn crop_to_print_centre(image: &DynamicImage) -> Result<GrayImage, PrintError> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    if width.min(height) < SIDE || width.max(height) > LONGEST_SIDE {
        return Err(PrintError::Size);
    }
    let ridges = even_ridges(&Field { width, values: image.to_luma32f().into_raw().into() })?;
    let [cos, sin] = directions(&ridges);

    // The doubled angle turns once around a core (Nilsson and Bigun 2003). This is the part of
    // that pattern that opens downwards.
    let (bell, slope) = (taps(20.0 / STEP as f32, 0), taps(20.0 / STEP as f32, 1));
    let arching = cos.filter(&bell, &slope, 1).zip(&sin.filter(&slope, &bell, 1), |a, b| a - b);
    let values = arching.values.iter().enumerate();
    let peak = values.max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(index, _)| index);
    let left = (peak % arching.width * STEP).wrapping_sub(SIDE / 2);
    let top = (peak / arching.width * STEP + DROP).wrapping_sub(SIDE / 2);
    let place = |x: usize, y: usize| (left.wrapping_add(x), top.wrapping_add(y));

    let coherence = cos.zip(&sin, f32::hypot);
    let cells = (0..SIDE / STEP).flat_map(|y| (0..SIDE / STEP).map(move |x| (x * STEP, y * STEP)));
    let seen =
        cells.map(|(x, y)| place(x, y)).filter_map(|(x, y)| coherence.get(x / STEP, y / STEP));
    if seen.sum::<f32>() < LEAST_COHERENCE * (SIDE / STEP).pow(2) as f32 {
        return Err(PrintError::NoRidges);
    }
    Ok(GrayImage::from_fn(SIDE as u32, SIDE as u32, |x, y| {
        let (x, y) = place(x as usize, y as usize);
        Luma([(128.0 + 76.0 * ridges.get(x, y).unwrap_or(0.0)) as u8])
    }))
}

/// The band of the ridges' frequencies, divided by its local amplitude.
fn even_ridges(grey: &Field) -> Result<Field, PrintError> {
    let band = grey.blur(1.0, 1).zip(&grey.blur(3.0, 1), |fine, coarse| fine - coarse);
    let amplitude = band.zip(&band, |a, b| a * b).blur(6.0, 1);
    let mut sorted = amplitude.values.clone();
    let rank = sorted.len() * 9 / 10;
    let strongest = sorted.iter().copied().fold(0.0, f32::max).sqrt();
    // In a wide margin the upper tenth may still be blank.
    let strong = sorted.select_nth_unstable_by(rank, f32::total_cmp).1.sqrt().max(0.3 * strongest);
    if !(strong.is_finite() && strong > 0.002) {
        return Err(PrintError::NoRidges);
    }
    Ok(band.zip(&amplitude, |value, energy| value / (energy.sqrt() + 0.15 * strong)))
}

/// The cosine and sine of twice the gradient's angle, scaled by how well its neighbours agree.
fn directions(ridges: &Field) -> [Field; 2] {
    let (bell, slope) = (taps(1.0, 0), taps(1.0, 1));
    let (dx, dy) = (ridges.filter(&slope, &bell, 1), ridges.filter(&bell, &slope, 1));
    let moment = |term: fn(f32, f32) -> f32| dx.zip(&dy, term).blur(5.0, STEP);
    let energy = moment(|x, y| x * x + y * y);
    let floor = 0.2 * energy.values.iter().sum::<f32>() / energy.values.len() as f32;
    [moment(|x, y| x * x - y * y), moment(|x, y| 2.0 * x * y)]
        .map(|moment| moment.zip(&energy, |moment, energy| moment / (energy + floor)))
}

/// A Gaussian of unit area, times the offset in standard deviations to this power.
fn taps(sigma: f32, power: i32) -> Vec<f32> {
    let reach = (2.5 * sigma).round() as i32;
    let offsets = (-reach..=reach).map(|offset| offset as f32 / sigma);
    let area: f32 = offsets.clone().map(|x| (-0.5 * x * x).exp()).sum();
    offsets.map(|x| x.powi(power) * (-0.5 * x * x).exp() / area).collect()
}

struct Field {
    width: usize,
    values: Zeroizing<Vec<f32>>,
}

impl Field {
    fn get(&self, x: usize, y: usize) -> Option<f32> {
        self.values.chunks_exact(self.width).nth(y)?.get(x).copied()
    }

    fn zip(&self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        let values = self.values.iter().zip(other.values.iter()).map(|(&a, &b)| join(a, b));
        Self { width: self.width, values: Zeroizing::new(values.collect()) }
    }

    fn blur(&self, sigma: f32, step: usize) -> Self {
        self.filter(&taps(sigma, 0), &taps(sigma, 0), step)
    }

    fn filter(&self, across: &[f32], down: &[f32], step: usize) -> Self {
        self.filter_and_transpose(down, step).filter_and_transpose(across, step)
    }

    /// Filters down the columns, whose ends continue outwards, and keeps one row in `step`.
    fn filter_and_transpose(&self, taps: &[f32], step: usize) -> Self {
        let height = self.values.len() / self.width;
        let kept = height.div_ceil(step);
        let mut values = Zeroizing::new(vec![0.0; kept * self.width]);
        let mut line = Zeroizing::new(vec![0.0; self.width]);
        for row in 0..kept {
            line.fill(0.0);
            for (tap, weight) in taps.iter().enumerate() {
                let y = (row * step + tap).saturating_sub(taps.len() / 2).min(height - 1);
                let source = &self.values[y * self.width..];
                line.iter_mut().zip(source).for_each(|(sum, value)| *sum += weight * value);
            }
            values[row..].iter_mut().step_by(kept).zip(line.iter()).for_each(|(out, v)| *out = *v);
        }
        Self { width: kept, values }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A synthetic loop: half circles above its core, and upright ridges below.
    fn print(core: [f32; 2], contrast: f32) -> DynamicImage {
        let shade = |x: u32, y: u32| {
            let radius = (x as f32 - core[0]).hypot((y as f32 - core[1]).min(0.0));
            Luma([(128.0 + contrast * (0.7 * radius).cos()) as u8])
        };
        GrayImage::from_fn(320, 360, shade).into()
    }

    #[test]
    fn the_crop_follows_the_core_whatever_the_contrast() {
        let first = crop_to_print_centre(&print([140.0, 200.0], 100.0)).unwrap();
        let second = crop_to_print_centre(&print([188.0, 148.0], 30.0)).unwrap();
        assert!(first.iter().zip(second.iter()).all(|(a, b)| a.abs_diff(*b) < 12));
        // Well below the core the ridges are upright, and well above it they lie level.
        let at = |x, y| first.get_pixel(x, y)[0];
        assert!((0..160).all(|x| at(x, 140).abs_diff(at(x, 145)) < 6));
        assert!((5..15).any(|y| at(80, y).abs_diff(at(80, y + 4)) > 100));
    }

    #[test]
    fn what_is_no_print_is_refused() {
        use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let noise = GrayImage::from_fn(300, 300, |_, _| Luma([rng.random()]));
        assert_eq!(crop_to_print_centre(&noise.into()), Err(PrintError::NoRidges));
        assert_eq!(crop_to_print_centre(&print([0.0; 2], 0.0)), Err(PrintError::NoRidges));
        assert_eq!(crop_to_print_centre(&GrayImage::new(159, 400).into()), Err(PrintError::Size));
    }
}
