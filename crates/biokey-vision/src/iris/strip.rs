//! The rubber sheet as a picture, for extractors that take one.

use image::{DynamicImage, GrayImage, Luma};

use super::{IrisError, IrisExtractor, Responses, rates, unwrap_iris};

/// Grey levels to one standard deviation of the texture, which is cut off at three.
const CONTRAST: f32 = 42.0;

impl IrisExtractor {
    /// The iris unrolled into 256 columns around the pupil and 32 rows outwards, at an even
    /// contrast. What is hidden is mid grey. It refuses what extraction refuses.
    pub fn unroll(&self, image: &DynamicImage) -> Result<GrayImage, IrisError> {
        let (_, sheet) = unwrap_iris(image)?;
        let responses = Responses::new(&sheet);
        rates::check_detail(responses.visible, sheet.contrast, responses.redundancy())?;
        let (texture, visible) = (&sheet.texture, &sheet.visible);
        let energy = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>();
        let gain = CONTRAST * (energy(&visible.values) / energy(&texture.values)).sqrt();
        Ok(GrayImage::from_fn(texture.width as u32, texture.height as u32, |x, y| {
            Luma([(128.0 + gain * texture.at(x as usize, y as usize)) as u8])
        }))
    }
}
