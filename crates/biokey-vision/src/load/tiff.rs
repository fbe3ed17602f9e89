//! What `image` lacks for TIFF: palettes, 2- and 4-bit grey, grey with alpha, and telling a camera's
//! raw file from the small preview on its first page.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::{Fault, Stored, check_size, format};

const DNG_VERSION: Tag = Tag::Unknown(50706);
const BLACK_IS_ZERO: u32 = 1;
const PALETTE: u32 = 3;
const COLOUR_FILTER_ARRAY: u32 = 32803;

pub(super) fn decode(bytes: &[u8]) -> Result<Stored, Fault> {
    let page = FirstPage::read(bytes).ok_or(Fault::CutOff)?;
    let colours = page.value(Tag::PhotometricInterpretation);
    let preview = page.value(Tag::NewSubfileType).is_some_and(|kind| kind & 1 == 1);
    if page.entry(DNG_VERSION).is_some()
        || (preview && page.entry(Tag::SubIfd).is_some())
        || colours == Some(COLOUR_FILTER_ARRAY)
    {
        return Err(Fault::Refused(format::camera_raw()));
    }
    if let (Some(width), Some(height)) = (page.value(Tag::ImageWidth), page.value(Tag::ImageLength))
    {
        check_size(width, height)?;
    }
    let with_alpha = page.value(Tag::SamplesPerPixel) == Some(2);
    let packed = matches!(page.value(Tag::BitsPerSample), Some(2 | 4));
    match (colours, page.entry(Tag::PhotometricInterpretation)) {
        (Some(PALETTE), Some(entry)) => {
            // The decoder refuses a palette, but hands out its indices if they are called grey.
            let mut copy = bytes.to_vec();
            let field = &mut copy[entry + 8..entry + 12];
            field.iter_mut().filter(|byte| **byte != 0).for_each(|b| *b = BLACK_IS_ZERO as u8);
            decode_indexed(&copy, true)
        }
        (Some(BLACK_IS_ZERO), _) if with_alpha || packed => decode_indexed(bytes, false),
        _ => super::decode(bytes, ImageFormat::Tiff),
    }
}

/// Decodes one sample a pixel, and perhaps an alpha sample, through a palette or a grey ramp.
fn decode_indexed(bytes: &[u8], has_palette: bool) -> Result<Stored, Fault> {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions()?;
    check_size(width, height)?;
    let layout = decoder.colortype()?;
    let (bits, samples) = (usize::from(layout.bit_depth()), usize::from(layout.num_samples()));
    let planar = samples > 1 && decoder.find_tag_unsigned(Tag::PlanarConfiguration)? == Some(2u16);
    let rare = || Fault::RareVariant(format!("{samples} samples of {bits} bits a pixel"));
    if !matches!(bits, 1 | 2 | 4 | 8) || samples > 2 || planar {
        return Err(rare());
    }
    let top = (1 << bits) - 1;
    let ramp = |level: usize| (level * 255 / top) as u8;
    let palette: Vec<[u8; 3]> = if has_palette {
        read_palette(&decoder.get_tag_u16_vec(Tag::ColorMap)?, top + 1)?
    } else {
        (0..=top).map(|level| [ramp(level); 3]).collect()
    };
    let orientation = decoder.find_tag_unsigned(Tag::Orientation).ok().flatten();
    let orientation = orientation.and_then(Orientation::from_exif);

    let DecodingResult::U8(data) = decoder.read_image()? else { return Err(rare()) };
    let row_bytes = (width as usize * samples * bits).div_ceil(8);
    if data.len() < row_bytes * height as usize {
        return Err(Fault::CutOff);
    }
    let image = RgbaImage::from_fn(width, height, |x, y| {
        let sample = |index: usize| {
            let bit = (x as usize * samples + index) * bits;
            usize::from(data[y as usize * row_bytes + bit / 8]) >> (8 - bits - bit % 8) & top
        };
        let [red, green, blue] = palette[sample(0)];
        Rgba([red, green, blue, if samples == 2 { ramp(sample(1)) } else { 255 }])
    });
    Ok((DynamicImage::from(image), orientation.unwrap_or(Orientation::NoTransforms)))
}

/// A colour map lists all reds, then all greens, then all blues.
fn read_palette(map: &[u16], colours: usize) -> Result<Vec<[u8; 3]>, Fault> {
    if map.len() != 3 * colours {
        return Err(Fault::damaged("its palette has the wrong length"));
    }
    // The format asks for 16-bit entries, but some writers store 8-bit ones.
    let shift = if map.iter().all(|&entry| entry < 256) { 0 } else { 8 };
    Ok((0..colours).map(|i| [0, 1, 2].map(|c| (map[c * colours + i] >> shift) as u8)).collect())
}

/// The first directory's 12-byte entries. The decoder shows none of a page that it cannot decode.
struct FirstPage<'a> {
    bytes: &'a [u8],
    entries: std::ops::Range<usize>,
}

impl<'a> FirstPage<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut page = Self { bytes, entries: 0..0 };
        let start = page.number(4, 4)? as usize;
        let count = page.number(start, 2)? as usize;
        page.entries = start + 2..start + 2 + 12 * count;
        bytes.get(page.entries.clone()).map(|_| page)
    }

    /// Where the tag's entry starts in the file.
    fn entry(&self, tag: Tag) -> Option<usize> {
        self.entries.clone().step_by(12).find(|&at| self.number(at, 2) == Some(tag.to_u16().into()))
    }

    /// The tag's value, if it is a single SHORT or LONG.
    fn value(&self, tag: Tag) -> Option<u32> {
        let at = self.entry(tag)?;
        match (self.number(at + 2, 2)?, self.number(at + 4, 4)?) {
            (3, 1) => self.number(at + 8, 2),
            (4, 1) => self.number(at + 8, 4),
            _ => None,
        }
    }

    fn number(&self, at: usize, length: usize) -> Option<u32> {
        let digits = self.bytes.get(at..)?.get(..length)?.iter();
        let push = |number: u32, &digit: &u8| number << 8 | u32::from(digit);
        Some(if self.bytes.starts_with(b"MM") {
            digits.fold(0, push)
        } else {
            digits.rfold(0, push)
        })
    }
}
