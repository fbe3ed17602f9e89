//! The outputs of YuNet (Wu, Peng and Yu 2023): one guess for each cell of three grids.

use biokey_core::{Inference, InferenceError};

use super::{
    Channels,
    geometry::{Affine, Point, distance},
    warp::{Photo, Purpose},
};

/// The coarsest grid's cell. Each side of the input is a multiple of it.
pub(super) const MAX_STRIDE: usize = 32;
const STRIDES: [usize; 3] = [8, 16, MAX_STRIDE];
const OUTPUTS: [[&str; 4]; 3] = [
    ["cls_8", "obj_8", "bbox_8", "kps_8"],
    ["cls_16", "obj_16", "bbox_16", "kps_16"],
    ["cls_32", "obj_32", "bbox_32", "kps_32"],
];
/// The values that each of a grid's outputs has for a cell.
const WIDTHS: [usize; 4] = [1, 1, 4, 10];
const MIN_SCORE: f32 = 0.4;
/// Where a frontal face has its landmarks, in units of its size from the centre of its box.
const FRONTAL: [Point; 5] =
    [[-0.185, -0.143], [0.185, -0.143], [0.0, 0.068], [-0.153, 0.284], [0.153, 0.284]];

/// A detection, in the photo's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub(super) score: f32,
    pub(super) centre: Point,
    /// The side of a square with the area of its box.
    pub(super) size: f32,
    pub(super) landmarks: [Point; 5],
}

impl Face {
    /// The head's tilt, in radians.
    pub(super) fn roll(&self) -> f32 {
        Affine::fit(&FRONTAL, &self.landmarks).angle()
    }

    /// Where the landmarks would be if this head faced the camera.
    pub(super) fn frontal_landmarks(&self) -> [Point; 5] {
        let to_photo = Affine::similarity([0.0; 2], self.centre, self.size, self.roll());
        FRONTAL.map(|point| to_photo.apply(point))
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        distance(self.centre, other.centre) < 0.45 * self.size.max(other.size)
    }

    /// Moves the share `t` of the way to `other`.
    fn blend(&mut self, other: &Self, t: f32) {
        let mix = |a: &mut f32, b: &f32| *a += t * (b - *a);
        mix(&mut self.size, &other.size);
        self.centre.iter_mut().zip(&other.centre).for_each(|(a, b)| mix(a, b));
        let landmarks = self.landmarks.as_flattened_mut().iter_mut();
        landmarks.zip(other.landmarks.as_flattened()).for_each(|(a, b)| mix(a, b));
    }
}

/// The faces in one view of `photo`, the surest first.
pub(super) fn detect(
    network: &dyn Inference,
    photo: &Photo<'_>,
    to_photo: Affine,
    size: [usize; 2],
) -> Result<Vec<Face>, InferenceError> {
    let input = photo.view(to_photo, size, Purpose::Detection).into_tensor(Channels::Bgr, 0.0, 1.0);
    let outputs = network.run(input?, OUTPUTS.as_flattened())?;
    let lengths = STRIDES.map(|stride| WIDTHS.map(|n| n * (size[0] / stride) * (size[1] / stride)));
    if !outputs.iter().map(|output| output.values().len()).eq(lengths.into_iter().flatten()) {
        return Err(InferenceError::new("the detector's outputs are not those of YuNet"));
    }

    let mut guesses = Vec::new();
    for (grid, stride) in outputs.as_chunks::<4>().0.iter().zip(STRIDES) {
        let [class, object, boxes, points] = grid.each_ref().map(|output| output.values());
        let columns = size[0] / stride;
        for cell in 0..class.len() {
            let score = (class[cell] * object[cell]).sqrt();
            if score >= MIN_SCORE {
                let corner = [cell % columns, cell / columns];
                let place = |offset: &[f32]| {
                    to_photo.apply([0, 1].map(|i| (corner[i] as f32 + offset[i]) * stride as f32))
                };
                let side = f32::midpoint(boxes[4 * cell + 2], boxes[4 * cell + 3]).exp();
                guesses.push(Face {
                    score,
                    centre: place(&boxes[4 * cell..]),
                    size: side * stride as f32 * to_photo.scales()[0],
                    landmarks: std::array::from_fn(|i| place(&points[10 * cell + 2 * i..])),
                });
            }
        }
    }
    Ok(merge(guesses))
}

/// Averages the good guesses at each face, which is steadier than keeping only the best.
fn merge(mut guesses: Vec<Face>) -> Vec<Face> {
    guesses.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut faces: Vec<(Face, f32)> = Vec::new();
    for guess in guesses {
        match faces.iter_mut().find(|(face, _)| face.overlaps(&guess)) {
            Some((face, total)) => {
                let weight = (guess.score / face.score).powi(8);
                *total += weight;
                face.blend(&guess, weight / *total);
            }
            None => faces.push((guess, 1.0)),
        }
    }
    faces.into_iter().map(|(face, _)| face).collect()
}
