//! JPEG goes to the decoder directly: through `image` it always runs in its lenient mode, which
//! fills missing or damaged rows with grey.

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Fault, Stored, check_size, orient};

const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

pub(super) fn decode(bytes: &[u8]) -> Result<Stored, Fault> {
    // Stray bytes between header segments are common and harmless.
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or(Fault::CutOff)?;
    let (width, height) = (info.width.into(), info.height.into());
    check_size(width, height)?;

    // Thumbnails lie in the header, so their end markers do not count.
    let header = decoder.inner_reader().position().map_err(|_| Fault::CutOff)?;
    let scans = bytes.get(header as usize..).unwrap_or_default();
    if !scans.windows(2).rev().any(|pair| pair == END_OF_IMAGE) {
        return Err(Fault::CutOff);
    }

    let orientation = decoder.exif().map_or(Orientation::NoTransforms, |e| orient::from_exif(e));
    let grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
    let colours = if grey { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(colours));
    let pixels = decoder.decode()?;
    let image = if grey {
        GrayImage::from_raw(width, height, pixels).map(DynamicImage::from)
    } else {
        RgbImage::from_raw(width, height, pixels).map(DynamicImage::from)
    };
    Ok((image.ok_or(Fault::CutOff)?, orientation))
}
