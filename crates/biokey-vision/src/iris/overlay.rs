//! A picture of what was found.

use image::{DynamicImage, Pixel, Rgb, RgbImage};

use super::segmentation::Segmentation;
use super::sheet::{ANGLES, RINGS, Sheet, Spoke};

const PUPIL: Rgb<u8> = Rgb([255, 220, 0]);
const LIMBUS: Rgb<u8> = Rgb([0, 200, 255]);
const MASK: Rgb<u8> = Rgb([255, 40, 40]);

pub(super) fn draw(image: &DynamicImage, eye: &Segmentation, sheet: &Sheet) -> RgbImage {
    let original = image.to_rgb8();
    let mut picture = original.clone();
    let mut paint = |[x, y]: [f32; 2], colour: Rgb<u8>, opacity: f32| {
        let under = original.get_pixel_checked(x as u32, y as u32).filter(|_| x >= 0.0 && y >= 0.0);
        if let Some(under) = under {
            let mix = |a: u8, b: u8| (f32::from(a) + opacity * (f32::from(b) - f32::from(a))) as u8;
            picture.put_pixel(x as u32, y as u32, under.map2(&colour, mix));
        }
    };
    // Steps of about half a pixel leave no holes.
    let radius = eye.limbus.circle.radius;
    let (columns, rows) = ((12.0 * radius) as usize, (2.0 * radius) as usize);
    let line = (radius / 50.0).max(2.0) as usize;
    let spoke = |column| Spoke::new(eye, (column * ANGLES) as f32 / columns as f32);
    for column in 0..columns {
        let spoke = spoke(column);
        for row in 0..rows {
            let point = spoke.point((row * RINGS) as f32 / rows as f32);
            if row < line {
                paint(point, PUPIL, 1.0);
            } else if row >= rows - line {
                paint(point, LIMBUS, 1.0);
            } else {
                let visible = sheet.visible.at(column * ANGLES / columns, row * RINGS / rows);
                if visible < 1.0 {
                    paint(point, MASK, 0.45 * (1.0 - visible));
                }
            }
        }
    }
    picture
}
