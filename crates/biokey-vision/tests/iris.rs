//! The iris extractor on synthetic eyes.

use biokey_core::{Basis, Cosine, Extractor, FalseMatchRate, Probe};
use biokey_vision::iris::{IrisError, IrisExtractor};
use biokey_vision::synthetic::Eye;
use image::imageops::{self, FilterType};
use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng, rngs::StdRng};

fn extract(image: impl Into<DynamicImage>) -> Result<Probe, IrisError> {
    IrisExtractor::default().extract(&image.into())
}

fn threshold(rate: f64, captures: usize) -> Cosine {
    let rate = FalseMatchRate::new(rate).expect("a fraction");
    IrisExtractor::default().operating_point(rate, captures).threshold
}

fn cosine(probe: &Probe, enrolled: &Probe) -> f32 {
    probe.closest(enrolled.primary()).expect("one dimension").1.get()
}

fn picture() -> GrayImage {
    Eye::new(1).capture(0)
}

#[track_caller]
fn assert_recognised(changed: impl Into<DynamicImage>) {
    let [probe, enrolled] = [extract(changed), extract(picture())].map(|p| p.expect("an iris"));
    let cosine = cosine(&probe, &enrolled);
    assert!(cosine > 0.55, "{cosine}");
}

#[test]
fn tells_eyes_apart() {
    let [enrolled, probes] = [0, 1].map(|capture| {
        (0..12).map(|eye| extract(Eye::new(eye).capture(capture)).unwrap()).collect::<Vec<_>>()
    });
    let threshold = threshold(1e-7, 1).get();
    for (i, probe) in probes.iter().enumerate() {
        for (j, enrolled) in enrolled.iter().enumerate() {
            let margin = cosine(probe, enrolled) - threshold;
            assert!(if i == j { margin > 0.2 } else { margin < -0.1 }, "{i}, {j}: {margin}");
        }
    }
}

#[test]
fn the_upright_reading_comes_first() {
    let probe = extract(picture()).unwrap();
    assert_eq!((probe.alternatives().len(), probe.primary().dimension()), (33, 7168));
    let to_primary = |index: usize| probe.alternatives()[index].cosine(probe.primary()).unwrap();
    // Its two neighbours are turned by the same angle, one each way.
    assert!((to_primary(1).get() - to_primary(2).get()).abs() < 0.02);
    assert!(to_primary(2) > to_primary(3));
}

#[test]
fn finds_the_iris_at_any_size() {
    for width in [150, 230, 640, 2000] {
        assert_recognised(imageops::resize(&picture(), width, width * 3 / 4, FilterType::Triangle));
    }
}

#[test]
fn finds_the_iris_off_centre_in_a_dark_or_light_frame() {
    for shade in [0, 255] {
        let mut frame = GrayImage::from_pixel(701, 533, Luma([shade]));
        imageops::replace(&mut frame, &picture(), 370, 15);
        assert_recognised(frame);
    }
}

#[test]
fn follows_a_tilted_head() {
    let upright = picture();
    for degrees in [-20.0_f32, 20.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_recognised(GrayImage::from_fn(320, 240, |x, y| {
            let (x, y) = (x as f32 - 160.0, y as f32 - 120.0);
            let from = (160.0 + x * cos - y * sin, 120.0 + x * sin + y * cos);
            imageops::interpolate_bilinear(&upright, from.0, from.1).unwrap_or(Luma([150]))
        }));
    }
}

#[test]
fn ignores_exposure() {
    let mut dim = picture();
    dim.iter_mut().for_each(|shade| *shade = 40 + *shade / 4);
    assert_recognised(dim);
}

#[test]
fn sees_past_a_ring_of_lamps_in_the_pupil() {
    let mut image = picture();
    let pupil: Vec<_> = (image.enumerate_pixels())
        .filter(|&(x, y, shade)| shade[0] < 20 && x.abs_diff(160) < 60 && y.abs_diff(122) < 50)
        .map(|(x, y, _)| [x as f32, y as f32])
        .collect();
    let [x, y] = [0, 1].map(|axis| pupil.iter().map(|p| p[axis]).sum::<f32>() / pupil.len() as f32);
    for lamp in 0..8_u8 {
        let (sin, cos) = (45.0 * f32::from(lamp)).to_radians().sin_cos();
        let glare = GrayImage::from_pixel(9, 9, Luma([255]));
        let (left, top) = (x + 17.0 * cos - 4.0, y + 17.0 * sin - 4.0);
        imageops::replace(&mut image, &glare, left as i64, top as i64);
    }
    assert_recognised(image);
}

#[test]
fn takes_any_pixel_format() {
    let grey = DynamicImage::from(picture());
    let expected = extract(picture());
    assert_eq!(extract(grey.to_rgb8()), expected);
    assert_eq!(extract(grey.to_rgba16()), expected);
    assert_eq!(extract(grey.to_luma_alpha8()), expected);
    let picture = picture();
    assert_recognised(RgbImage::from_fn(320, 240, |x, y| {
        let shade = picture[(x, y)][0];
        Rgb([shade, shade / 2, shade / 4])
    }));
}

#[test]
fn names_the_reason_for_a_refusal() {
    let refusal = |image: GrayImage| extract(image).unwrap_err();
    for shade in [0, 128, 255] {
        assert_eq!(refusal(GrayImage::from_pixel(320, 240, Luma([shade]))), IrisError::Blank);
    }
    assert_eq!(refusal(GrayImage::new(0, 0)), IrisError::TooSmall);
    assert_eq!(refusal(imageops::thumbnail(&picture(), 96, 72)), IrisError::TooSmall);
    assert_eq!(refusal(imageops::blur(&picture(), 5.0)), IrisError::Blurred);
    let slit = imageops::crop_imm(&picture(), 0, 95, 320, 52).to_image();
    assert_eq!(refusal(slit), IrisError::Hidden);
}

#[test]
fn refuses_noise_of_any_grain() {
    let mut rng = StdRng::seed_from_u64(1);
    for grain in [1, 2, 4, 8, 16, 32, 64].repeat(4) {
        let noise = GrayImage::from_fn(320 / grain, 240 / grain, |_, _| Luma([rng.random()]));
        let image = imageops::resize(&noise, 320, 240, FilterType::CatmullRom);
        assert_eq!(extract(image), Err(IrisError::NoIris), "{grain}");
    }
}

/// Every such drawing would give the same key.
#[test]
fn refuses_an_eye_without_texture() {
    for radius in [50.0, 90.0] {
        let drawing = GrayImage::from_fn(320, 240, |x, y| {
            let distance = (x as f32 - 160.0).hypot(y as f32 - 120.0);
            let beyond = |edge: f32| (distance - edge).clamp(0.0, 1.0);
            Luma([(10.0 + 100.0 * beyond(0.4 * radius) + 100.0 * beyond(radius)) as u8])
        });
        assert_eq!(extract(drawing), Err(IrisError::Blurred));
    }
}

#[test]
fn draws_borders_and_masks_over_the_image() {
    let drawn = IrisExtractor::default().draw_segmentation(&picture().into()).unwrap();
    assert_eq!(drawn.dimensions(), (320, 240));
    let count = |is: fn([u8; 3]) -> bool| drawn.pixels().filter(|pixel| is(pixel.0)).count();
    assert!(count(|pixel| pixel == [255, 220, 0]) > 100);
    assert!(count(|pixel| pixel == [0, 200, 255]) > 400);
    assert!(count(|[red, green, blue]| red > green && green == blue) > 500);
    assert!(count(|[red, green, blue]| red == green && green == blue) > 60_000);
}

#[test]
fn thresholds_and_rates_are_inverse() {
    let iris = IrisExtractor::default();
    for captures in [0, 1, 3, usize::MAX] {
        for asked in [0.5, 1e-3, 1e-7, 1e-12] {
            let (rate, basis) = iris.rate_at(threshold(asked, captures), captures).unwrap();
            assert!((0.99 * asked..=asked).contains(&rate.get()), "{rate:?}");
            assert_eq!(basis, Basis::Extrapolated);
        }
    }
    assert!(threshold(1e-7, 3) > threshold(1e-7, 1));
    assert_eq!(iris.rate_at(Cosine::clamped(0.0), 1), None);
}

/// Stored records are made from these pictures.
#[test]
fn synthetic_pictures_never_change() {
    let digest = |image: GrayImage| {
        image.iter().fold(0_u64, |sum, &shade| sum.wrapping_mul(257).wrapping_add(shade.into()))
    };
    assert_eq!(
        [picture(), Eye::new(u64::MAX).capture(u64::MAX)].map(digest),
        [523645774687779028, 3846094784392357509]
    );
}

/// If this fails, stored records no longer open: the extractor needs a new version.
#[test]
fn features_never_change() {
    assert_eq!(IrisExtractor::default().id().version, "iris-gabor-1");
    let probe = extract(picture()).unwrap();
    let sign = |value: &f32| if *value > 0.0 { '+' } else { '-' };
    let signs: String = probe.primary().values().iter().step_by(113).map(sign).collect();
    let expected = "+-+++---++++-+-++--++++++++--++-++--+-+++----++-++---+++++++--+-";
    // Platforms round sines differently.
    let changed = signs.chars().zip(expected.chars()).filter(|(a, b)| a != b).count();
    assert!(changed <= 4, "{signs}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_crop_is_refused_or_is_no_strangers(
        (x, y, width, height) in (0..160_u32, 0..120_u32, 0..320_u32, 0..240_u32),
    ) {
        static EYES: std::sync::LazyLock<(GrayImage, Probe)> = std::sync::LazyLock::new(|| {
            (picture(), extract(Eye::new(2).capture(0)).unwrap())
        });
        let crop = DynamicImage::from(imageops::crop_imm(&EYES.0, x, y, width, height).to_image());
        let drawn = IrisExtractor::default().draw_segmentation(&crop);
        if let Ok(probe) = extract(crop) {
            prop_assert!(drawn.is_ok());
            prop_assert!(cosine(&probe, &EYES.1) < threshold(1e-7, 1).get());
        }
    }
}
