//! The image loader on synthetic pictures, saved in the ways that people have them.
#![allow(clippy::unwrap_used)]

use std::io::Cursor;

use biokey_vision::{LoadError, MAX_IMAGE_BYTES, load};
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageBuffer, ImageEncoder, ImageFormat, RgbImage, RgbaImage};
use image::{Luma, Rgb, Rgba};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LOSSLESS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Tiff, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Pnm];

fn block(x: u32, y: u32) -> u8 {
    (x / 8 + 3 * (y / 8)) as u8
}

fn blocks() -> DynamicImage {
    let colour = |k: u8| Rgb([30 + 40 * k, 200 - 25 * k, 90 + 10 * k]);
    RgbImage::from_fn(23, 16, |x, y| colour(block(x, y))).into()
}

fn grey_blocks() -> DynamicImage {
    GrayImage::from_fn(23, 16, |x, y| Luma([17 * (2 * block(x, y) + 1)])).into()
}

fn save(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/load/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A big-endian TIFF directory of SHORT values, which is also the form of EXIF data.
fn directory(entries: &[(u16, u16)]) -> Vec<u8> {
    let mut words = vec![0x4d4d, 42, 0, 8, entries.len() as u16];
    words.extend(entries.iter().flat_map(|&(tag, value)| [tag, 3, 0, 1, value, 0]));
    words.into_iter().chain([0, 0]).flat_map(u16::to_be_bytes).collect()
}

fn write_with_exif(image: &DynamicImage, mut encoder: impl ImageEncoder, exif: &[u8]) {
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    image.write_with_encoder(encoder).unwrap();
}

fn mean_difference(a: &DynamicImage, b: &DynamicImage) -> f64 {
    assert_eq!((a.width(), a.height(), a.color()), (b.width(), b.height(), b.color()));
    let differences = a.as_bytes().iter().zip(b.as_bytes()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    differences.sum::<f64>() / a.as_bytes().len() as f64
}

/// Each fixture with the mean error that its compression may leave.
const FIXTURES: [(&str, f64); 15] = [
    ("cmyk.jpg", 1.5),
    ("grey-4-bit.tif", 0.0),
    ("grey-alpha.tif", 0.0),
    ("interlaced.png", 0.0),
    ("lossy.webp", 4.0),
    ("lzw.tif", 0.0),
    ("palette-4-bit.tif", 0.0),
    ("palette-8-bit.tif", 0.0),
    ("palette.bmp", 0.0),
    ("palette.png", 0.0),
    ("progressive.jpg", 1.5),
    ("restarts.jpg", 1.5),
    ("turned-palette.tif", 0.0),
    ("turned.tif", 0.0),
    ("ycck.jpg", 1.5),
];

/// A JPEG as phones write it: a whole thumbnail inside the EXIF segment.
fn phone_photo() -> Vec<u8> {
    let exif = [directory(&[(274, 1)]), save(&grey_blocks(), ImageFormat::Jpeg)].concat();
    let mut file = Vec::new();
    write_with_exif(&blocks(), JpegEncoder::new_with_quality(&mut file, 95), &exif);
    file
}

fn every_file() -> Vec<Vec<u8>> {
    let fixtures = FIXTURES.iter().map(|(name, _)| fixture(name));
    fixtures.chain(LOSSLESS.map(|format| save(&blocks(), format))).chain([phone_photo()]).collect()
}

#[test]
fn lossless_files_give_the_same_pixels_in_any_pixel_type() {
    for picture in [blocks(), grey_blocks()] {
        for format in LOSSLESS {
            for stored in [picture.clone(), picture.to_rgb8().into(), picture.to_rgba8().into()] {
                assert_eq!(load(&save(&stored, format)).unwrap(), picture, "{format:?}");
            }
        }
        for format in [ImageFormat::Png, ImageFormat::Tiff] {
            for stored in [picture.to_rgb16().into(), picture.to_rgba16().into()] {
                assert_eq!(load(&save(&stored, format)).unwrap(), picture, "{format:?}");
            }
        }
    }
}

#[test]
fn files_from_other_programs_give_the_picture() {
    for (name, tolerance) in FIXTURES {
        let expected = if name.starts_with("grey") { grey_blocks() } else { blocks() };
        let image = load(&fixture(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let difference = mean_difference(&image, &expected);
        assert!(difference <= tolerance, "{name}: {difference}");
    }
}

#[test]
fn all_eight_orientations_are_undone() {
    // Larger than the tiles in which it is turned.
    let colour = RgbImage::from_fn(131, 141, |x, y| Rgb([x as u8, y as u8, 99]));
    let grey = GrayImage::from_fn(131, 141, |x, y| Luma([(x + y / 2) as u8]));
    for stored in [DynamicImage::from(colour), grey.into()] {
        for code in 1..=8 {
            let mut expected = stored.clone();
            expected.apply_orientation(Orientation::from_exif(code).unwrap());
            let exif = directory(&[(274, code.into())]);
            let prefixed = [b"Exif\0\0", &exif[..]].concat();
            let [mut jpeg, mut png, mut webp, mut prefixed_webp] = [const { Vec::new() }; 4];
            write_with_exif(&stored, JpegEncoder::new_with_quality(&mut jpeg, 95), &exif);
            write_with_exif(&stored, PngEncoder::new(&mut png), &exif);
            write_with_exif(&stored, WebPEncoder::new_lossless(&mut webp), &exif);
            write_with_exif(&stored, WebPEncoder::new_lossless(&mut prefixed_webp), &prefixed);
            assert!(mean_difference(&load(&jpeg).unwrap(), &expected) < 1.5, "{code}");

            // The same PNG with its EXIF chunk moved behind the pixels.
            let mut late_png = png.clone();
            let chunk = png.windows(4).position(|kind| kind == b"eXIf").unwrap() - 4;
            late_png[chunk..png.len() - 12].rotate_left(12 + exif.len());

            let mut files = vec![png, late_png, webp, prefixed_webp];
            if let Some(grey) = stored.as_luma8() {
                let size = [(256, 131), (257, 141), (258, 8), (262, 1)];
                let strip = [(273, 98), (274, code.into()), (279, 131 * 141)];
                files.push([directory(&[&size[..], &strip].concat()), grey.to_vec()].concat());
            }
            files.iter().for_each(|file| assert_eq!(load(file).unwrap(), expected, "{code}"));
        }
    }
}

#[test]
fn sixteen_bit_samples_are_scaled_by_the_bits_in_use() {
    let widen = |grey: &GrayImage, scale: u16| {
        let sample = |x, y| Luma([u16::from(grey[(x, y)][0]) * scale]);
        save(&ImageBuffer::from_fn(23, 16, sample).into(), ImageFormat::Png)
    };
    for scale in [1, 4, 16, 64, 256, 257] {
        assert_eq!(load(&widen(&grey_blocks().into(), scale)).unwrap(), grey_blocks(), "{scale}");
    }
    let dark = GrayImage::from_fn(23, 16, |x, _| Luma([x as u8]));
    for scale in [256, 257] {
        assert_eq!(load(&widen(&dark, scale)).unwrap().as_luma8(), Some(&dark));
    }
    let pgm = load(b"P2\n# twelve bits\n3 1\n4095\n0 2048 4095\n").unwrap();
    assert_eq!(pgm.as_bytes(), [0, 128, 255]);
}

#[test]
fn transparency_shows_white_unless_the_channel_is_unused() {
    let pixels = |alphas: [u8; 3]| {
        let image = RgbaImage::from_fn(3, 1, |x, _| Rgba([0, 55, 255, alphas[x as usize]]));
        load(&save(&image.into(), ImageFormat::Png)).unwrap().into_bytes()
    };
    assert_eq!(pixels([255, 128, 0]), [0, 55, 255, 127, 155, 255, 255, 255, 255]);
    assert_eq!(pixels([0; 3]), [0, 55, 255].repeat(3));
}

#[test]
fn a_jpeg_may_carry_a_thumbnail_padding_and_trailing_data() {
    let photo = phone_photo();
    let expected = load(&photo).unwrap();
    assert!(mean_difference(&expected, &blocks()) < 1.5);
    let second_picture = save(&grey_blocks(), ImageFormat::Jpeg);
    for trailer in [&second_picture[..], &second_picture[..200], b"\0\0\0\x18ftypmp42", &[0; 99]] {
        assert_eq!(load(&[&photo, trailer].concat()).unwrap(), expected);
    }
    let first_segment_end = 4 + usize::from(u16::from_be_bytes([photo[4], photo[5]]));
    let (front, back) = photo.split_at(first_segment_end);
    assert_eq!(load(&[front, &[0; 9], back].concat()).unwrap(), expected);
}

#[test]
fn a_file_cut_at_any_byte_never_gives_another_picture() {
    assert_eq!(load(&[]), Err(LoadError::Empty));
    for (index, file) in every_file().iter().enumerate() {
        let whole = load(file).unwrap();
        for length in 1..file.len() {
            match load(&file[..length]) {
                Err(LoadError::CutOff { .. }) => {}
                // Too short for a signature or a text header.
                Err(_) if length < 12 || (file[0] == b'P' && length < 70) => {}
                // Only metadata is missing.
                Ok(image) if image == whole && file[0] != 0xff => {}
                other => panic!("file {index} cut to {length}: {:?}", other.map(|_| "a picture")),
            }
        }
    }
}

#[test]
fn a_jpeg_with_missing_rows_is_refused_even_if_it_is_closed_or_padded() {
    let photo = phone_photo();
    for ending in [&b"\xff\xd9"[..], &[0; 4096]] {
        assert!(load(&[&photo[..photo.len() - 40], ending].concat()).is_err());
    }
}

#[test]
fn other_formats_are_named() {
    let dng = directory(&[(256, 160), (257, 120), (50706, 1)]);
    let nef = directory(&[(254, 1), (256, 160), (257, 120), (330, 99)]);
    let cases: [(&[u8], &str); 16] = [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "HEIC"),
        (b"\0\0\0\x18ftypavif\0\0\0\0mif1avif", "AVIF"),
        (b"\xff\xa0\xff\xa8", "WSQ"),
        (b"\0\0\0\x0cjP  \r\n\x87\n", "JPEG 2000"),
        (b"\xff\x4f\xff\x51", "JPEG 2000"),
        (b"\xff\x0a\xfa", "JPEG XL"),
        (b"GIF89a", "GIF"),
        (b"%PDF-1.7", "PDF"),
        (b"II*\0\x10\0\0\0CR\x02\0", "camera raw"),
        (&dng, "camera raw"),
        (&nef, "camera raw"),
        (b"\0\0\0\x14ftypisom\0\0\0\0mp42", "MP4 video"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "MOV video"),
        (b"PK\x03\x04", "ZIP"),
        (b"\x93NUMPY", "a NumPy array"),
    ];
    for (start, name) in cases {
        let message = load(&[start, &[0; 64]].concat()).unwrap_err().to_string();
        assert!(message.starts_with(&format!("the file is {name}, ")), "{name}: {message}");
    }
    assert_eq!(load(b"0.5,0.25\n"), Err(LoadError::UnknownFormat));
}

#[test]
fn limits_are_checked_on_the_header() {
    let patched = |format, at: usize, size: &[u8]| {
        let mut file = save(&blocks(), format);
        file[at..at + size.len()].copy_from_slice(size);
        file
    };
    let jpeg = save(&blocks(), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    let side = 10_001_u32;
    for file in [
        patched(ImageFormat::Jpeg, frame + 5, &(side as u16).to_be_bytes().repeat(2)),
        patched(ImageFormat::Png, 16, &side.to_be_bytes().repeat(2)),
        patched(ImageFormat::Bmp, 18, &side.to_le_bytes().repeat(2)),
        patched(ImageFormat::WebP, 21, &((side - 1) << 14 | (side - 1)).to_le_bytes()),
        directory(&[(256, side as u16), (257, side as u16)]),
        b"P5 10001 10001 255 ".to_vec(),
    ] {
        assert_eq!(load(&file), Err(LoadError::TooManyPixels { width: side, height: side }));
    }
    assert_eq!(load(b"P5 65536 1 255 "), Err(LoadError::TooManyPixels { width: 65536, height: 1 }));
    assert_eq!(load(&vec![0; MAX_IMAGE_BYTES + 1]), Err(LoadError::TooManyBytes));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_gives_a_picture_or_one_line(
        mut file in prop::sample::select(every_file()),
        place: prop::sample::Index,
        byte: u8,
    ) {
        *place.get_mut(&mut file) = byte;
        match load(&file) {
            Ok(image) => prop_assert!(image.as_luma8().is_some() || image.as_rgb8().is_some()),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
