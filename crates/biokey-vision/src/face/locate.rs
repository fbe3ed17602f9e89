//! Chooses the subject of a photo: a small overview proposes faces, and a close, upright look at
//! each confirms it and places its landmarks.

use biokey_core::{Inference, InferenceError};

use super::{
    FaceError,
    geometry::{Affine, distance},
    warp::{Photo, Purpose},
    yunet::{Face, MAX_STRIDE, detect},
};

/// What to do with several faces of similar size.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Crowd {
    Refuse,
    TakeCentral,
}

/// A way to show the whole photo to the detector.
struct Overview {
    /// The side of a square with the area that the photo gets.
    side: f32,
    /// The black border around it, in pixels.
    border: f32,
    degrees: f32,
}

/// Tried in turn until one shows a face: usual photos, then faces that overflow the frame, small
/// faces, and heads on their side.
const OVERVIEWS: [Overview; 5] = [
    Overview { side: 160.0, border: 0.0, degrees: 0.0 },
    Overview { side: 64.0, border: 24.0, degrees: 0.0 },
    Overview { side: 448.0, border: 0.0, degrees: 0.0 },
    Overview { side: 192.0, border: 0.0, degrees: 40.0 },
    Overview { side: 192.0, border: 0.0, degrees: -40.0 },
];
/// Bounds the cost of a photo that is a thin strip.
const MAX_OVERVIEW_SIDE: f32 = 1024.0;

/// The side of a close look, and the size of the face in it.
const CLOSE_SIDE: usize = 128;
const CLOSE_FACE: f32 = 72.0;
/// The score from which a close look confirms a face.
const CONFIRMED: f32 = 0.7;
/// A face under this share of the largest one's size is a bystander's.
const SIMILAR_SIZE: f32 = 0.6;

pub(super) fn locate(
    detector: &dyn Inference,
    photo: &Photo<'_>,
    crowd: Crowd,
) -> Result<Face, FaceError> {
    for (attempt, overview) in OVERVIEWS.iter().enumerate() {
        let (to_photo, size) = overview.of(photo);
        let proposals = detect(detector, photo, to_photo, size)?;
        let faces = confirm_largest(detector, photo, proposals)?;
        if faces.len() > 1 && crowd == Crowd::Refuse {
            return Err(FaceError::SeveralFaces(faces.len()));
        }
        let off_centre = |face: &Face| distance(face.centre, photo.size().map(|side| side / 2.0));
        if let Some(face) = faces.into_iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))
        {
            return Ok(face);
        }
        if attempt == 0 {
            let whole = Affine::scaling(photo.size().map(|side| side / 64.0));
            if photo.view(whole, [64, 64], Purpose::Embedding).is_blank() {
                return Err(FaceError::Blank);
            }
        }
    }
    Err(FaceError::NoFace)
}

impl Overview {
    fn of(&self, photo: &Photo<'_>) -> (Affine, [usize; 2]) {
        let [width, height] = photo.size();
        let scale =
            ((width * height).sqrt() / self.side).max(width.max(height) / MAX_OVERVIEW_SIDE);
        let angle = self.degrees.to_radians();
        let (sin, cos) = (angle.sin().abs(), angle.cos());
        let extent = [cos * width + sin * height, sin * width + cos * height];
        let size = extent.map(|length| {
            let pixels = (length / scale + 2.0 * self.border).round() as usize;
            pixels.max(1).next_multiple_of(MAX_STRIDE)
        });
        // The photo grows into the room that rounding up has made.
        let [across, down] = [0, 1].map(|i| extent[i] / (size[i] as f32 - 2.0 * self.border));
        let (from, to) = (size.map(|side| side as f32 / 2.0), [width / 2.0, height / 2.0]);
        (Affine::similarity(from, to, across.max(down), angle), size)
    }
}

/// The largest real face, and those of similar size.
fn confirm_largest(
    detector: &dyn Inference,
    photo: &Photo<'_>,
    mut proposals: Vec<Face>,
) -> Result<Vec<Face>, InferenceError> {
    proposals.sort_by(|a, b| b.size.total_cmp(&a.size));
    let mut faces: Vec<Face> = Vec::new();
    let mut largest = 0.0f32;
    for proposal in proposals {
        if proposal.size < SIMILAR_SIZE * largest {
            break;
        }
        if let Some(face) = confirm(detector, photo, proposal)?
            && !faces.iter().any(|known| known.overlaps(&face))
        {
            largest = largest.max(face.size);
            faces.push(face);
        }
    }
    faces.retain(|face| face.size >= SIMILAR_SIZE * largest);
    Ok(faces)
}

/// YuNet draws landmarks towards the upright, so the look is repeated until the head stands
/// straight in it, at the intended size.
fn confirm(
    detector: &dyn Inference,
    photo: &Photo<'_>,
    mut face: Face,
) -> Result<Option<Face>, InferenceError> {
    for _ in 0..4 {
        let middle = [CLOSE_SIDE as f32 / 2.0; 2];
        let to_photo = Affine::similarity(middle, face.centre, face.size / CLOSE_FACE, face.roll());
        let found = detect(detector, photo, to_photo, [CLOSE_SIDE; 2])?;
        let Some(closer) = found.into_iter().find(|found| found.overlaps(&face)) else {
            return Ok(None);
        };
        let settled = (closer.roll() - face.roll()).abs() < 5f32.to_radians()
            && (0.8..1.25).contains(&(closer.size / face.size));
        face = closer;
        if settled {
            break;
        }
    }
    Ok((face.score >= CONFIRMED).then_some(face))
}
