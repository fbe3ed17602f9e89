//! The PNG decoder stops at the last row, so it misses both a cut-off end and the EXIF chunk that
//! ImageMagick writes after the pixels.

use image::ImageFormat;
use image::metadata::Orientation;

use super::{Fault, Stored, check_size, orient};

pub(super) fn decode(bytes: &[u8]) -> Result<Stored, Fault> {
    let mut orientation = Orientation::NoTransforms;
    let mut rest = bytes.get(8..).unwrap_or_default();
    loop {
        let (kind, data) = next_chunk(&mut rest).ok_or(Fault::CutOff)?;
        match (kind, data.as_chunks().0) {
            (b"IHDR", [width, height, ..]) => {
                check_size(u32::from_be_bytes(*width), u32::from_be_bytes(*height))?;
            }
            (b"eXIf", _) => orientation = orient::from_exif(data),
            (b"IEND", _) => return Ok((super::decode(bytes, ImageFormat::Png)?.0, orientation)),
            _ => {}
        }
    }
}

/// Takes one chunk (length, kind, data, checksum) off the front.
fn next_chunk<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8; 4], &'a [u8])> {
    let (length, tail) = rest.split_first_chunk()?;
    let (kind, tail) = tail.split_first_chunk()?;
    let (data, tail) = tail.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    *rest = tail.get(4..)?;
    Some((kind, data))
}
