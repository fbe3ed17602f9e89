//! Brings every pixel type to one form, so that a picture loads the same from any lossless file.

use image::{DynamicImage, ImageBuffer, Luma, LumaA, Pixel, Rgb, Rgba};

type Buffer<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

/// Gives `Luma8` if every pixel is grey, and `Rgb8` otherwise.
pub(super) fn to_opaque_bytes(image: DynamicImage) -> DynamicImage {
    let simpler = match image {
        DynamicImage::ImageLuma8(_) => return image,
        DynamicImage::ImageRgb8(colour) => {
            let is_grey = colour.pixels().all(|&Rgb([r, g, b])| r == g && g == b);
            return if is_grey { map(&colour, |p| Luma([p[0]])).into() } else { colour.into() };
        }
        DynamicImage::ImageLumaA8(image) => on_white::<_, Luma<u8>>(&image).into(),
        DynamicImage::ImageRgba8(image) => on_white::<_, Rgb<u8>>(&image).into(),
        DynamicImage::ImageLuma16(image) => narrow::<_, Luma<u8>>(&image).into(),
        DynamicImage::ImageLumaA16(image) => narrow::<_, LumaA<u8>>(&image).into(),
        DynamicImage::ImageRgb16(image) => narrow::<_, Rgb<u8>>(&image).into(),
        DynamicImage::ImageRgba16(image) => narrow::<_, Rgba<u8>>(&image).into(),
        float => float.into_rgba8().into(),
    };
    to_opaque_bytes(simpler)
}

/// White is what a viewer shows behind a cut-out, and unlike black it cannot pass for a pupil.
fn on_white<P, Q>(image: &Buffer<P>) -> Buffer<Q>
where
    P: Pixel<Subpixel = u8>,
    Q: Pixel<Subpixel = u8>,
{
    let colours = usize::from(Q::CHANNEL_COUNT);
    // Screen grabbers leave an unused alpha channel at zero.
    let unused = image.pixels().all(|pixel| pixel.channels()[colours] == 0);
    map(image, |pixel| {
        let alpha = if unused { 255 } else { u16::from(pixel.channels()[colours]) };
        Q::from_slice(&pixel.channels()[..colours])
            .map(|value| 255 - ((u16::from(255 - value) * alpha + 127) / 255) as u8)
    })
}

/// Keeps the top eight of the bits in use: sensors store 10, 12 or 14 bits unscaled in 16.
fn narrow<P, Q>(image: &Buffer<P>) -> Buffer<Q>
where
    P: Pixel<Subpixel = u16>,
    Q: Pixel<Subpixel = u8>,
{
    let colours = usize::from(P::CHANNEL_COUNT) - usize::from(P::HAS_ALPHA);
    let samples = || image.pixels().flat_map(|pixel| &pixel.channels()[..colours]);
    // A dark picture that was widened from 8 bits has small samples too, and must stay dark.
    let widened = samples().all(|sample| sample % 257 == 0 || sample % 256 == 0);
    let bits = 16 - samples().fold(0, |all, sample| all | sample).leading_zeros();
    let shift = if widened { 8 } else { bits.max(8).next_multiple_of(2) - 8 };
    map(image, |pixel| {
        let mut bytes = [0; 4];
        for (channel, (byte, sample)) in bytes.iter_mut().zip(pixel.channels()).enumerate() {
            *byte = (sample >> if channel < colours { shift } else { 8 }) as u8;
        }
        *Q::from_slice(&bytes[..usize::from(Q::CHANNEL_COUNT)])
    })
}

fn map<P: Pixel, Q: Pixel>(image: &Buffer<P>, convert: impl Fn(&P) -> Q) -> Buffer<Q> {
    let mut result = Buffer::<Q>::new(image.width(), image.height());
    result.pixels_mut().zip(image.pixels()).for_each(|(to, from)| *to = convert(from));
    result
}
