use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, Pixel};

pub(super) fn from_exif(exif: &[u8]) -> Orientation {
    // Some writers carry JPEG's prefix over to PNG and WebP.
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms)
}

/// Does what `DynamicImage::apply_orientation` does, but faster on a large photo.
pub(super) fn upright(mut image: DynamicImage, orientation: Orientation) -> DynamicImage {
    match &mut image {
        DynamicImage::ImageLuma8(grey) => turn::<_, 1>(grey, orientation),
        DynamicImage::ImageRgb8(colour) => turn::<_, 3>(colour, orientation),
        other => other.apply_orientation(orientation),
    }
    image
}

fn turn<P: Pixel<Subpixel = u8>, const N: usize>(
    image: &mut ImageBuffer<P, Vec<u8>>,
    orientation: Orientation,
) {
    let width = image.width() as usize;
    let pixels = image.as_chunks_mut::<N>().0;
    match orientation {
        Orientation::NoTransforms => {}
        Orientation::Rotate180 => pixels.reverse(),
        Orientation::FlipHorizontal => pixels.chunks_exact_mut(width).for_each(<[_]>::reverse),
        Orientation::FlipVertical => {
            let mut rows = pixels.chunks_exact_mut(width);
            while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
                top.swap_with_slice(bottom);
            }
        }
        Orientation::Rotate90FlipH => *image = transpose::<P, N>(image, false, false),
        Orientation::Rotate90 => *image = transpose::<P, N>(image, false, true),
        Orientation::Rotate270 => *image = transpose::<P, N>(image, true, false),
        Orientation::Rotate270FlipH => *image = transpose::<P, N>(image, true, true),
    }
}

/// Makes rows of the columns, taken from the right and read from the bottom if so asked.
fn transpose<P: Pixel<Subpixel = u8>, const N: usize>(
    image: &ImageBuffer<P, Vec<u8>>,
    from_right: bool,
    from_bottom: bool,
) -> ImageBuffer<P, Vec<u8>> {
    // Both sides of a square of this size stay in the cache while it is copied.
    const TILE: usize = 128;
    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut turned = ImageBuffer::new(image.height(), image.width());
    let target = turned.as_chunks_mut::<N>().0;
    let mut rows: Vec<_> = image.as_chunks::<N>().0.chunks_exact(width).collect();
    if from_bottom {
        rows.reverse();
    }
    for (top, lines) in (0..).step_by(TILE).zip(target.chunks_mut(TILE * height)) {
        for (left, band) in (0..).step_by(TILE).zip(rows.chunks(TILE)) {
            for (y, line) in (top..).zip(lines.chunks_exact_mut(height)) {
                let x = if from_right { width - 1 - y } else { y };
                line[left..].iter_mut().zip(band).for_each(|(pixel, row)| *pixel = row[x]);
            }
        }
    }
    turned
}
