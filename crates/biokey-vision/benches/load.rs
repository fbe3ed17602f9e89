//! Times `load` on synthetic phone-sized JPEGs, beside the `image` crate's own decoding and turning.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::hint::black_box;
use std::io::Cursor;
use std::time::{Duration, Instant};

use image::codecs::jpeg::{JpegDecoder, JpegEncoder};
use image::{DynamicImage, ImageDecoder, ImageEncoder, Rgb, RgbImage};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for (width, height) in [(4000, 3000), (8000, 6000)] {
        for (pose, orientation) in [("upright", 1), ("on its side", 6)] {
            let file = photo(width, height, orientation)?;
            let ours = fastest(|| Ok(biokey_vision::load(&file)?))?;
            let theirs = fastest(|| load_with_image_crate(&file))?;
            let megabytes = file.len() as f64 / 1e6;
            println!(
                "{width}x{height}, {megabytes:.1} MB, {pose}: {ours:.0?} (image: {theirs:.0?})"
            );
        }
    }
    Ok(())
}

/// Ramps with enough grain to compress as a photo does.
fn photo(width: u32, height: u32, orientation: u8) -> Result<Vec<u8>> {
    let mut state = 1_u32;
    let pixels = RgbImage::from_fn(width, height, |x, y| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        Rgb([x / 40, y / 30, (x + y) / 70].map(|level| (level + (state >> 28)) as u8))
    });
    let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation, 0, 0][..]];
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, 90);
    encoder.set_exif_metadata(exif.concat())?;
    pixels.write_with_encoder(encoder)?;
    Ok(file)
}

fn load_with_image_crate(file: &[u8]) -> Result<DynamicImage> {
    let mut decoder = JpegDecoder::new(Cursor::new(file))?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

fn fastest(load: impl Fn() -> Result<DynamicImage>) -> Result<Duration> {
    (0..7).try_fold(Duration::MAX, |least, _| {
        let start = Instant::now();
        black_box(load()?);
        Ok(least.min(start.elapsed()))
    })
}
