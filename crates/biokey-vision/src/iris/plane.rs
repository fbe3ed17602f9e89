//! Grey images as numbers, at several scales.

use image::DynamicImage;
use zeroize::Zeroizing;

use super::IrisError;

/// Larger images are averaged down by a whole factor before anything else.
const LONGEST_SIDE: usize = 1280;
/// The pyramid ends above this many pixels a side.
const SHORTEST_SIDE: usize = 12;
/// An image whose levels span less than this, of 255, is blank.
const LEAST_RANGE: f32 = 12.0;

/// Rows of values, wiped when dropped.
#[derive(Clone)]
pub(super) struct Plane {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) values: Zeroizing<Vec<f32>>,
}

impl Plane {
    pub(super) fn zeros(width: usize, height: usize) -> Self {
        Self { width, height, values: Zeroizing::new(vec![0.0; width * height]) }
    }

    pub(super) fn from_fn(
        width: usize,
        height: usize,
        mut value: impl FnMut(usize, usize) -> f32,
    ) -> Self {
        let mut plane = Self::zeros(width, height);
        for y in 0..height {
            plane.row_mut(y).iter_mut().enumerate().for_each(|(x, out)| *out = value(x, y));
        }
        plane
    }

    pub(super) fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }

    pub(super) fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    pub(super) fn row_mut(&mut self, y: usize) -> &mut [f32] {
        &mut self.values[y * self.width..][..self.width]
    }

    /// Bilinear interpolation; the edges continue outwards.
    pub(super) fn sample(&self, x: f32, y: f32) -> f32 {
        let x = x.clamp(0.0, self.width as f32 - 1.001);
        let y = y.clamp(0.0, self.height as f32 - 1.001);
        let (column, row) = (x as u32, y as u32);
        let (right, down) = (x - column as f32, y - row as f32);
        let near = &self.values[row as usize * self.width + column as usize..][..self.width + 2];
        let top = near[0] + right * (near[1] - near[0]);
        let bottom = near[self.width] + right * (near[self.width + 1] - near[self.width]);
        top + down * (bottom - top)
    }

    /// Half the size, through the binomial filter 1 3 3 1.
    fn halved(&self) -> Self {
        let mut half = Self::zeros(self.width / 2, self.height / 2);
        let mut line = Zeroizing::new(vec![0.0; self.width + 2]);
        for y in 0..half.height {
            line.fill(0.0);
            for (tap, weight) in [1.0, 3.0, 3.0, 1.0].into_iter().enumerate() {
                let row = (2 * y + tap).clamp(1, self.height) - 1;
                add_scaled(&mut line[1..], self.row(row), weight / 64.0);
            }
            (line[0], line[self.width + 1]) = (line[1], line[self.width]);
            for (out, near) in half.row_mut(y).iter_mut().zip(line.windows(4).step_by(2)) {
                *out = near[0] + 3.0 * (near[1] + near[2]) + near[3];
            }
        }
        half
    }
}

/// Adds `weight` times `values` to `sums`, as far as both reach.
pub(super) fn add_scaled(sums: &mut [f32], values: &[f32], weight: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}

/// The value that `fraction` of `values` lie below; zero if there are none.
pub(super) fn quantile(values: impl Iterator<Item = f32>, fraction: f32) -> f32 {
    let mut values = Zeroizing::new(values.collect::<Vec<_>>());
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * fraction) as usize, f32::total_cmp).1
}

/// An image at every halving of its size, its levels stretched to about 0 to 1.
///
/// Coordinates are the capture's, with the centre of its first pixel at (0.5, 0.5).
pub(super) struct Pyramid {
    levels: Vec<Plane>,
    /// The capture's pixels to one of the first level.
    reduction: f32,
}

impl Pyramid {
    pub(super) fn new(image: &DynamicImage) -> Result<Self, IrisError> {
        let size = (image.width() as usize, image.height() as usize);
        let reduction = size.0.max(size.1).div_ceil(LONGEST_SIDE).max(1);
        if size.0.min(size.1) / reduction < 4 * SHORTEST_SIDE {
            return Err(IrisError::TooSmall);
        }
        // Melanin is most transparent to red, which is the nearest that colour has to infrared.
        let mut plane = match image {
            DynamicImage::ImageLuma8(grey) => first_channel::<1>(grey, size, reduction),
            DynamicImage::ImageRgb8(colour) => first_channel::<3>(colour, size, reduction),
            other => {
                first_channel::<3>(&Zeroizing::new(other.to_rgb8().into_raw()), size, reduction)
            }
        };
        let [black, white] =
            [0.002, 0.98].map(|q| quantile(plane.values.iter().step_by(13).copied(), q));
        if white - black < LEAST_RANGE {
            return Err(IrisError::Blank);
        }
        let gain = (white - black).recip();
        plane.values.iter_mut().for_each(|value| *value = (*value - black) * gain);
        let smaller = |last: &Plane| {
            (last.width.min(last.height) >= 2 * SHORTEST_SIDE).then(|| last.halved())
        };
        let levels = std::iter::successors(Some(plane), smaller).collect();
        Ok(Self { levels, reduction: reduction as f32 })
    }

    /// Every level, the finest first.
    pub(super) fn levels(&self) -> impl Iterator<Item = Level<'_>> {
        (0..self.levels.len()).map(|index| self.level(index))
    }

    /// The coarsest level whose pixels are at most `pitch` apart, or else the finest.
    pub(super) fn with_pitch(&self, pitch: f32) -> Level<'_> {
        self.level(((pitch / self.reduction).log2() as usize).min(self.levels.len() - 1))
    }

    fn level(&self, index: usize) -> Level<'_> {
        Level { plane: &self.levels[index], scale: (self.reduction * (1 << index) as f32).recip() }
    }
}

/// One level of a pyramid, read in the capture's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub(super) plane: &'a Plane,
    /// This level's pixels to one of the capture.
    pub(super) scale: f32,
}

impl Level<'_> {
    pub(super) fn sample(&self, [x, y]: [f32; 2]) -> f32 {
        self.plane.sample(x * self.scale - 0.5, y * self.scale - 0.5)
    }

    pub(super) fn contains(&self, [x, y]: [f32; 2]) -> bool {
        (0.0..self.plane.width as f32).contains(&(x * self.scale))
            && (0.0..self.plane.height as f32).contains(&(y * self.scale))
    }
}

/// The first of `N` interleaved channels, averaged over squares of `reduction` pixels.
fn first_channel<const N: usize>(bytes: &[u8], size: (usize, usize), reduction: usize) -> Plane {
    let mut plane = Plane::zeros(size.0 / reduction, size.1 / reduction);
    let mut line = Zeroizing::new(vec![0.0; size.0]);
    let share = ((reduction * reduction) as f32).recip();
    let bands = bytes.as_chunks::<N>().0.chunks_exact(size.0 * reduction);
    for (y, band) in bands.take(plane.height).enumerate() {
        line.fill(0.0);
        for row in band.chunks_exact(size.0) {
            line.iter_mut().zip(row).for_each(|(sum, pixel)| *sum += f32::from(pixel[0]));
        }
        for (out, square) in plane.row_mut(y).iter_mut().zip(line.chunks_exact(reduction)) {
            *out = share * square.iter().sum::<f32>();
        }
    }
    plane
}
