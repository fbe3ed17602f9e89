//! The face pipeline with stand-ins for both networks.
#![allow(clippy::unwrap_used)]

use std::sync::Arc;

use biokey_core::{Extractor, Inference, InferenceError, Tensor};
use biokey_vision::face::{Channels, Crop, FaceError, FaceExtractor, Framing};
use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage};

/// Answers as YuNet would if each square of pure blue, or of pure green, were an upright face.
struct Squares;

impl Inference for Squares {
    fn run(&self, input: Tensor, names: &[&str]) -> Result<Vec<Tensor>, InferenceError> {
        let &[1, 3, height, width] = input.shape() else { panic!("not an image") };
        let mut outputs: Vec<Vec<f32>> = [8, 16, 32]
            .into_iter()
            .flat_map(|s| [1, 1, 4, 10].map(|n| vec![0.0; n * (width / s) * (height / s)]))
            .collect();
        assert_eq!(names[..4], ["cls_8", "obj_8", "bbox_8", "kps_8"]);
        for plane in input.values().chunks(width * height).take(2) {
            let lit: Vec<usize> = (0..plane.len()).filter(|&i| plane[i] > 127.0).collect();
            if lit.len() < 16 {
                continue;
            }
            let mean = |of: &dyn Fn(usize) -> usize| {
                (lit.iter().map(|&i| of(i) as f32).sum::<f32>() / lit.len() as f32 + 0.5) / 8.0
            };
            let (x, y) = (mean(&|i| i % width), mean(&|i| i / width));
            let (cell, side) =
                (y as usize * (width / 8) + x as usize, (lit.len() as f32).sqrt() / 8.0);
            (outputs[0][cell], outputs[1][cell]) = (0.9, 0.9);
            outputs[2][4 * cell..][..4].copy_from_slice(&[
                x.fract(),
                y.fract(),
                side.ln(),
                side.ln(),
            ]);
            let points = LANDMARKS.map(|[u, v]| {
                [x.fract() + side * (u - 15.5) / 16.0, y.fract() + side * (v - 15.5) / 16.0]
            });
            outputs[3][10 * cell..][..10].copy_from_slice(points.as_flattened());
        }
        Ok(outputs.into_iter().map(|v| Tensor::new(&[v.len()], v).unwrap()).collect())
    }
}

/// The embedding is the crop itself.
struct Identity;

impl Inference for Identity {
    fn run(&self, input: Tensor, _: &[&str]) -> Result<Vec<Tensor>, InferenceError> {
        Ok(vec![input])
    }
}

/// With these, a square fills the middle half of the crop.
const LANDMARKS: [[f32; 2]; 5] =
    [[12.5, 13.0], [18.5, 13.0], [15.5, 16.5], [13.0, 20.0], [18.0, 20.0]];

fn crop() -> Crop {
    let (channels, framing) = (Channels::Rgb, Framing::Landmarks);
    Crop { size: 32, channels, mean: 0.0, std: 1.0, landmarks: LANDMARKS, framing }
}

fn extractor(crop: Crop) -> FaceExtractor {
    FaceExtractor::new(Arc::new(Squares), Arc::new(Identity), crop, [1; 32]).unwrap()
}

/// A blue square and then a green one, each as left, top and side.
fn photo([width, height]: [u32; 2], squares: &[[u32; 3]]) -> DynamicImage {
    let mut image = RgbImage::new(width, height);
    for (&[left, top, side], colour) in squares.iter().zip([[0, 0, 255], [0, 255, 0]]) {
        image::imageops::replace(
            &mut image,
            &RgbImage::from_pixel(side, side, Rgb(colour)),
            left.into(),
            top.into(),
        );
    }
    image.into()
}

fn cosine(a: &FaceExtractor, one: &DynamicImage, b: &FaceExtractor, other: &DynamicImage) -> f32 {
    let (one, other) = (a.extract(one).unwrap(), b.extract(other).unwrap());
    one.primary().cosine(other.primary()).unwrap().get()
}

#[test]
fn a_face_of_any_size_and_place_lands_on_the_landmarks() {
    let expected = photo([32, 32], &[[8, 8, 16]]);
    for framing in [Framing::Landmarks, Framing::Head] {
        let model = extractor(Crop { framing, ..crop() });
        for image in [
            photo([640, 480], &[[30, 300, 64]]),
            photo([90, 120], &[[20, 30, 40]]),
            photo([3000, 4000], &[[901, 1203, 1500]]),
            photo([640, 480], &[[40, 100, 200], [300, 220, 40]]),
        ] {
            assert!(cosine(&model, &image, &model.clone().cropped(), &expected) > 0.97);
        }
    }
}

#[test]
fn of_two_similar_faces_none_or_the_central_one_is_taken() {
    let (model, two) = (extractor(crop()), photo([900, 400], &[[400, 150, 100], [40, 140, 120]]));
    assert!(matches!(model.extract(&two), Err(FaceError::SeveralFaces(2))));
    let central = model.clone().central_face();
    assert!(cosine(&central, &two, &model, &photo([900, 400], &[[400, 150, 100]])) > 0.99);
    assert_eq!(central.id(), model.id());
    assert_ne!(central.cropped().id(), model.id());
}

#[test]
fn blank_and_faceless_images_are_refused() {
    let model = extractor(crop());
    let noisy = GrayImage::from_fn(300, 200, |x, y| Luma([((x * 7 + y * 13) % 11) as u8]));
    let flat = [[0, 0], [1, 1], [50_000, 1], [1, 50_000], [640, 480]]
        .map(|[width, height]| RgbImage::from_pixel(width, height, Rgb([200, 9, 40])).into());
    for image in flat.iter().chain([&noisy.into()]) {
        assert!(matches!(model.extract(image), Err(FaceError::Blank)));
        assert!(matches!(model.clone().cropped().extract(image), Err(FaceError::Blank)));
    }
    let ramp = GrayImage::from_fn(100, 100, |x, _| Luma([x as u8])).into();
    assert!(matches!(model.extract(&ramp), Err(FaceError::NoFace)));
}

#[test]
fn fine_detail_does_not_alias() {
    let model = extractor(crop()).cropped();
    let image = |stripes: bool| {
        let shade = |x: u32| if stripes { [0, 0, 180][x as usize % 3] } else { 60 };
        GrayImage::from_fn(1000, 1000, |x, y| Luma([shade(x) + (y / 20) as u8])).into()
    };
    assert!(cosine(&model, &image(true), &model, &image(false)) > 0.999);
}

#[test]
fn enrolment_averages_the_mirror_image() {
    let (model, image) = (extractor(crop()).cropped(), photo([32, 32], &[[1, 4, 9]]));
    let [plain, mirrored] =
        [&image, &image.fliph()].map(|i| model.extract_for_enrolment(i).unwrap());
    assert_eq!(plain, mirrored);
    assert_ne!(plain, model.extract(&image).unwrap());
}

#[test]
fn wrong_settings_and_detectors_are_errors() {
    let new = |crop| FaceExtractor::new(Arc::new(Identity), Arc::new(Identity), crop, [1; 32]);
    assert!(new(Crop { size: 1 << 20, ..crop() }).is_err());
    assert!(new(Crop { std: 0.0, ..crop() }).is_err());
    assert!(new(Crop { landmarks: LANDMARKS.map(|p| p.map(|x| x / 32.0)), ..crop() }).is_err());
    let result = new(crop()).unwrap().extract(&photo([64, 64], &[[8, 8, 30]]));
    assert!(matches!(result, Err(FaceError::Model(_))));
}
