//! Turns the bytes of an image file into upright 8-bit pixels.

mod error;
mod format;
mod jpeg;
mod orient;
mod png;
mod samples;
mod tiff;

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, Limits};

use self::error::Fault;
pub use self::error::LoadError;
use self::format::Format;

/// The longest file that [`load`] accepts: room for 48 megapixels of uncompressed colour.
///
/// Read at most one byte more than this from a file or a pipe, and let [`load`] refuse it.
pub const MAX_IMAGE_BYTES: usize = 160_000_000;

/// The most pixels that [`load`] decodes.
pub const MAX_IMAGE_PIXELS: u64 = 100_000_000;

/// The greatest width or height that [`load`] decodes.
pub const MAX_IMAGE_SIDE: u32 = 65_535;

/// Decodes a JPEG, PNG, TIFF, WebP, BMP or PNM file, which it recognises by its content.
///
/// The result is upright, whatever the file's EXIF orientation. It is
/// [`DynamicImage::ImageLuma8`] if every pixel is grey, and [`DynamicImage::ImageRgb8`] otherwise.
/// Transparent pixels become white. Of 16-bit samples it keeps the top eight of the 8, 10, 12, 14
/// or 16 bits in use. Of several pages or frames it reads the first. Colour profiles are ignored.
///
/// A file that is cut off is an error, never a partly filled picture. The limits are checked on
/// the header, before room for the pixels is allocated.
pub fn load(bytes: &[u8]) -> Result<DynamicImage, LoadError> {
    if bytes.len() > MAX_IMAGE_BYTES {
        return Err(LoadError::TooManyBytes);
    }
    let format = Format::of(bytes)?;
    let (image, orientation) = match format {
        Format::Jpeg => jpeg::decode(bytes),
        Format::Png => png::decode(bytes),
        Format::Tiff => tiff::decode(bytes),
        Format::WebP => decode_webp(bytes),
        Format::Bmp => decode(bytes, image::ImageFormat::Bmp),
        Format::Pnm => decode(bytes, image::ImageFormat::Pnm),
    }
    .map_err(|fault| fault.in_format(format.name()))?;
    Ok(orient::upright(samples::to_opaque_bytes(image), orientation))
}

/// Pixels as the file stores them, and the turn that makes them upright.
type Stored = (DynamicImage, Orientation);

fn decode_webp(bytes: &[u8]) -> Result<Stored, Fault> {
    // The lossy decoder pads missing data, so compare with the length in the RIFF header.
    let length = bytes.get(4..).and_then(<[u8]>::first_chunk).ok_or(Fault::CutOff)?;
    if (bytes.len() as u64) < 8 + u64::from(u32::from_le_bytes(*length)) {
        return Err(Fault::CutOff);
    }
    decode(bytes, image::ImageFormat::WebP)
}

fn decode(bytes: &[u8], format: image::ImageFormat) -> Result<Stored, Fault> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // While only the header is read, this bounds compressed metadata such as a colour profile.
    reader.limits(allowance(0));
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    decoder.set_limits(allowance(2 * decoder.total_bytes()))?;
    // Viewers show a picture with unreadable metadata as it is stored.
    let orientation = match decoder.exif_metadata() {
        Ok(Some(exif)) => orient::from_exif(&exif),
        _ => decoder.orientation().unwrap_or(Orientation::NoTransforms),
    };
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

/// Lets a decoder allocate `bytes` for pixels, and a little for everything else.
fn allowance(bytes: u64) -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(bytes + (32 << 20));
    limits
}

fn check_size(width: u32, height: u32) -> Result<(), Fault> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        Err(Fault::damaged("it has no pixels"))
    } else if pixels > MAX_IMAGE_PIXELS || width.max(height) > MAX_IMAGE_SIDE {
        Err(Fault::Refused(LoadError::TooManyPixels { width, height }))
    } else {
        Ok(())
    }
}
