//! Small views of a photo of any size, which read only the pixels that they show.

use std::borrow::Cow;

use biokey_core::{InferenceError, Tensor};
use image::DynamicImage;

use super::{
    Channels,
    geometry::{Affine, Point},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Quick: skips rows of a large photo. Black outside it.
    Detection,
    /// Every pixel counts, so nothing aliases. The photo's edge continues outside it.
    Embedding,
}

/// Interleaved grey or RGB pixels; at least one.
pub(super) struct Photo<'a> {
    pixels: Cow<'a, [u8]>,
    size: [usize; 2],
    channels: usize,
}

impl<'a> Photo<'a> {
    pub(super) fn new(image: &'a DynamicImage) -> Option<Self> {
        let (pixels, channels) = match image {
            DynamicImage::ImageLuma8(grey) => (grey.as_raw().into(), 1),
            DynamicImage::ImageRgb8(rgb) => (rgb.as_raw().into(), 3),
            other => (other.to_rgb8().into_raw().into(), 3),
        };
        let size = [image.width() as usize, image.height() as usize];
        (!size.contains(&0)).then_some(Self { pixels, size, channels })
    }

    pub(super) fn size(&self) -> [f32; 2] {
        self.size.map(|length| length as f32)
    }

    /// A view of `size` pixels whose point `p` shows the photo's point `to_photo(p)`.
    ///
    /// Block means shrink the part in view by a whole factor; interpolation does the rest.
    pub(super) fn view(&self, to_photo: Affine, size: [usize; 2], purpose: Purpose) -> View {
        let scales = to_photo.scales();
        let rounding = if purpose == Purpose::Detection { 0.5 } else { 0.0 };
        let block = [0, 1].map(|i| ((scales[i] + rounding) as usize).clamp(1, self.size[i]));
        let (start, reduced) = if block == [1, 1] {
            ([0, 0], None)
        } else {
            let [width, height] = size.map(|length| length as f32);
            let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]];
            let (start, end) = self.bounds(corners.map(|point| to_photo.apply(point)), block);
            (start, Some(self.block_means(start, end, block, purpose)))
        };
        let source = reduced.as_ref().unwrap_or(self);
        let to_source = Affine([0, 1].map(|i| {
            let [a, b, c] = to_photo.0[i];
            [a, b, c - start[i] as f32].map(|value| value / block[i] as f32)
        }));

        let shrinks = to_source.scales().iter().any(|&scale| scale > 1.2);
        let taps: &[Point] = if shrinks && purpose == Purpose::Embedding {
            &[[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]
        } else {
            &[[0.5, 0.5]]
        };
        match source.channels {
            1 => source.resample::<1>(to_source, size, taps, purpose),
            _ => source.resample::<3>(to_source, size, taps, purpose),
        }
    }

    /// The pixels around `corners`, with a margin for interpolation; never none.
    fn bounds(&self, corners: [Point; 4], block: [usize; 2]) -> ([usize; 2], [usize; 2]) {
        let along = |i: usize| corners.into_iter().map(move |corner| corner[i] as usize);
        let start = [0, 1]
            .map(|i| along(i).min().unwrap_or(0).min(self.size[i] - 1).saturating_sub(block[i]));
        let end = [0, 1]
            .map(|i| along(i).max().unwrap_or(0).saturating_add(2 * block[i]).min(self.size[i]));
        (start, end)
    }

    fn block_means(
        &self,
        start: [usize; 2],
        end: [usize; 2],
        block: [usize; 2],
        purpose: Purpose,
    ) -> Photo<'static> {
        let channels = self.channels;
        let size = [0, 1].map(|i| (end[i] - start[i]).div_ceil(block[i]));
        let step = if purpose == Purpose::Detection { block[1].div_ceil(4) } else { 1 };
        let mut pixels = Vec::with_capacity(size[0] * size[1] * channels);
        let mut sums = vec![0u32; (end[0] - start[0]) * channels];
        for top in (start[1]..end[1]).step_by(block[1]) {
            let height = block[1].min(end[1] - top);
            let rows = (top + (height - 1) % step / 2..top + height).step_by(step);
            let row_count = rows.len();
            sums.fill(0);
            for y in rows {
                let row = &self.pixels[(y * self.size[0] + start[0]) * channels..];
                sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u32::from(value));
            }
            match channels {
                1 => push_means::<1>(&sums, block[0], row_count, &mut pixels),
                _ => push_means::<3>(&sums, block[0], row_count, &mut pixels),
            }
        }
        Photo { pixels: pixels.into(), size, channels }
    }

    fn resample<const N: usize>(
        &self,
        to_photo: Affine,
        size: [usize; 2],
        taps: &[Point],
        purpose: Purpose,
    ) -> View {
        let [width, height] = self.size();
        let area = size[0] * size[1];
        let weight = 1.0 / taps.len() as f32;
        let mut planes = vec![0.0; 3 * area];
        for (row, column) in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (y, x))) {
            let mut sum = [0.0; N];
            for tap in taps {
                let [x, y] = to_photo.apply([column as f32 + tap[0], row as f32 + tap[1]]);
                let inside = (0.0..width).contains(&x) && (0.0..height).contains(&y);
                if inside || purpose == Purpose::Embedding {
                    let value = self.bilinear::<N>([x, y]);
                    (0..N).for_each(|channel| sum[channel] += value[channel]);
                }
            }
            for plane in 0..3 {
                planes[plane * area + row * size[0] + column] = weight * sum[plane % N];
            }
        }
        View { planes, size }
    }

    #[inline(always)]
    fn bilinear<const N: usize>(&self, point: Point) -> [f32; N] {
        let neighbours = |axis: usize| {
            let (position, last) = ((point[axis] - 0.5).max(0.0), self.size[axis] - 1);
            let low = (position as u32 as usize).min(last);
            (low, (low + 1).min(last), (position - low as f32).min(1.0))
        };
        let ((left, right, across), (top, bottom, down)) = (neighbours(0), neighbours(1));
        let (pixels, _) = self.pixels.as_chunks::<N>();
        let mix = |a: [f32; N], b: [f32; N], t| std::array::from_fn(|i| a[i] + t * (b[i] - a[i]));
        let at = |x: usize, y: usize| pixels[y * self.size[0] + x].map(f32::from);
        let row = |y| mix(at(left, y), at(right, y), across);
        mix(row(top), row(bottom), down)
    }
}

/// Appends the mean of each `width` columns of `sums`, which each add up `rows` pixels.
fn push_means<const N: usize>(sums: &[u32], width: usize, rows: usize, pixels: &mut Vec<u8>) {
    for columns in sums.as_chunks::<N>().0.chunks(width) {
        let mut total = [0i64; N];
        for column in columns {
            (0..N).for_each(|channel| total[channel] += i64::from(column[channel]));
        }
        let weight = 1.0 / (columns.len() * rows) as f32;
        pixels.extend(total.map(|total| (total as f32 * weight + 0.5) as u8));
    }
}

/// Red, green and blue planes with values from 0 to 255.
pub(super) struct View {
    planes: Vec<f32>,
    size: [usize; 2],
}

impl View {
    /// Whether all parts are equally bright, to within 4 of 255 levels. Comparing the means of an
    /// 8×8 grid sees through the noise of a covered sensor.
    pub(super) fn is_blank(&self) -> bool {
        let [width, height] = self.size;
        let mut cells = [(0.0, 0.0); 64];
        for (y, row) in self.planes.chunks(width).enumerate() {
            for (x, cell) in cells[y % height * 8 / height * 8..][..8].iter_mut().enumerate() {
                let part = &row[x * width / 8..(x + 1) * width / 8];
                *cell = (cell.0 + part.iter().sum::<f32>(), cell.1 + part.len() as f32);
            }
        }
        let means = cells.map(|(sum, count)| sum / count);
        means.into_iter().fold(0.0, f32::max) - means.into_iter().fold(255.0, f32::min) < 4.0
    }

    pub(super) fn mirrored(&self) -> Self {
        let mut planes = self.planes.clone();
        planes.chunks_mut(self.size[0]).for_each(<[f32]>::reverse);
        Self { planes, size: self.size }
    }

    pub(super) fn into_tensor(
        mut self,
        channels: Channels,
        mean: f32,
        std: f32,
    ) -> Result<Tensor, InferenceError> {
        let [width, height] = self.size;
        if channels == Channels::Bgr {
            let (red_green, blue) = self.planes.split_at_mut(2 * width * height);
            red_green[..blue.len()].swap_with_slice(blue);
        }
        self.planes.iter_mut().for_each(|value| *value = (*value - mean) / std);
        Tensor::new(&[1, 3, height, width], self.planes).map_err(InferenceError::new)
    }
}
