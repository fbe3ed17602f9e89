//! The face alone, as a picture.

use image::{DynamicImage, Rgb, Rgb32FImage};

use super::{
    Channels, FaceError, FaceExtractor,
    geometry::{Affine, Point},
    locate::locate,
    warp::{Photo, Purpose},
};

/// ArcFace's five points, as fractions of the side.
const LANDMARKS: [Point; 5] =
    [[0.346, 0.466], [0.661, 0.464], [0.505, 0.645], [0.375, 0.829], [0.636, 0.828]];

impl FaceExtractor {
    /// The detected face, upright in a square of `side` pixels, from brow to chin. The framing is
    /// the same for every embedder, and the detector runs even if the extractor is `cropped`.
    pub fn portrait(&self, image: &DynamicImage, side: u8) -> Result<Rgb32FImage, FaceError> {
        let side = side.max(1);
        let photo = Photo::new(image).ok_or(FaceError::Blank)?;
        let face = locate(&*self.detector, &photo, self.crowd)?;
        let landmarks = LANDMARKS.map(|point| point.map(|x| x * f32::from(side)));
        let to_photo = Affine::fit(&landmarks, &face.landmarks);
        let view = photo.view(to_photo, [side.into(); 2], Purpose::Embedding);
        let planes = view.into_tensor(Channels::Rgb, 0.0, 255.0)?;
        let side = u32::from(side);
        Ok(Rgb32FImage::from_fn(side, side, |x, y| {
            Rgb([0, 1, 2].map(|plane| planes.values()[((plane * side + y) * side + x) as usize]))
        }))
    }
}
