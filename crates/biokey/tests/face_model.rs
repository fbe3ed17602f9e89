//! Face models: a generated network of SFace's shape, and FaceNet on real photos.
#![allow(clippy::unwrap_used)]

use std::{fs, path::PathBuf};

use biokey::face_model::{Engine, FaceModel, FaceModelError};
use biokey_core::{Extractor, FalseMatchRate, Features};
use data_encoding::HEXLOWER;
use image::{DynamicImage, Rgb, RgbImage, imageops, imageops::FilterType::Triangle};
use rten_onnx::onnx::*;
use sha2::{Digest, Sha256};

/// 1×3×112×112 in, 128 out: output `i` is the mean of colour plane `i % 3`, plus 1 for each `i`.
fn network() -> Vec<u8> {
    let value = |name: &str, sides: &[i64]| {
        let dim =
            sides.iter().map(|&n| Dimension { dim_value: Some(n), dim_param: None }).collect();
        let shape = Some(TensorShapeProto { dim });
        let tensor_type = Some(TypeProtoTensor { elem_type: Some(DataType::FLOAT), shape });
        ValueInfoProto {
            name: Some(name.into()),
            r#type: Some(TypeProto { tensor_type, sequence: None }),
        }
    };
    let weight = |name: &str, dims: &[i64], float_data| TensorProto {
        name: Some(name.into()),
        dims: dims.into(),
        data_type: Some(DataType::FLOAT),
        float_data,
        ..Default::default()
    };
    let node = |operator: &str, input: &[&str], output: &str| NodeProto {
        op_type: Some(operator.into()),
        input: input.iter().map(|&name| name.into()).collect(),
        output: vec![output.into()],
        ..Default::default()
    };
    let graph = GraphProto {
        node: vec![
            node("GlobalAveragePool", &["data"], "pooled"),
            node("Flatten", &["pooled"], "flat"),
            node("Gemm", &["flat", "pick", "bias"], "fc1"),
        ],
        initializer: vec![
            weight(
                "pick",
                &[3, 128],
                (0..384).map(|i| f32::from(i % 128 % 3 == i / 128)).collect(),
            ),
            weight("bias", &[128], (0..128).map(|i| i as f32).collect()),
        ],
        input: vec![value("data", &[1, 3, 112, 112]), value("bias", &[128])],
        output: vec![value("fc1", &[1, 128])],
        ..Default::default()
    };
    let opset_import = vec![OperatorSetIdProto { domain: None, version: Some(11) }];
    let model =
        ModelProto { ir_version: Some(6), graph: Some(graph), opset_import, ..Default::default() };
    model.write_buf().unwrap()
}

/// SFace's own description, with the generated network for both files.
fn description() -> String {
    let digest = format!("sha256 = \"{}\"", HEXLOWER.encode(&Sha256::digest(network())));
    let lines = include_str!("../src/face_model/sface.toml").lines();
    lines
        .map(|line| if line.starts_with("sha256") { &digest } else { line })
        .collect::<Vec<_>>()
        .join("\n")
}

fn load(description: &str) -> Result<FaceModel, FaceModelError> {
    FaceModel::from_bytes(description, &network(), network(), Engine::default())
}

fn embed(model: &FaceModel, image: impl Into<DynamicImage>) -> Features {
    model.extract(&image.into()).unwrap().primary().clone()
}

#[test]
fn sface_gets_rgb_from_0_to_255_and_one_strict_threshold() {
    let model = load(&description()).unwrap().cropped();
    let image = RgbImage::from_fn(224, 224, |x, _| Rgb([200, 100, if x < 112 { 0 } else { 60 }]));
    let expected =
        Features::new((0..128).map(|i| [200.0, 100.0, 30.0][i % 3] + i as f32).collect());
    assert!(embed(&model, image).cosine(&expected.unwrap()).unwrap().get() > 0.9999);

    let point = model.thresholds().default_point(3).unwrap();
    assert_eq!((point.threshold.get(), point.rate), (0.6, None));
    assert!(model.thresholds().operating_point(FalseMatchRate::new(1e-4).unwrap(), 3).is_err());
}

#[test]
fn the_id_follows_what_changes_features_and_nothing_else() {
    let id = |from, to| load(&description().replace(from, to)).unwrap().id();
    let original = load(&description()).unwrap().id();
    for (from, to) in [
        ("= 0.6", "= 0.7\nfmr = 1e-3"),
        ("# No", "# A"),
        ("\n", "\r\n"),
        ("name", "\u{feff}name"),
        ("0.0", "0"),
    ] {
        assert_eq!(id(from, to), original, "{to}");
    }
    for (from, to) in [
        ("rgb", "bgr"),
        ("= 112", "= 96"),
        ("mean = 0.0", "mean = 1.0"),
        ("std = 1.0", "std = 2.0"),
        ("38.29", "38.3"),
        ("\"landmarks\"", "\"head\""),
    ] {
        assert_ne!(id(from, to), original, "{to}");
    }
}

#[test]
fn a_folder_loads_and_each_fault_is_one_line() {
    let dir = tempfile::tempdir().unwrap();
    let from_dir = || FaceModel::from_dir(dir.path(), Engine::default());
    assert!(matches!(from_dir(), Err(FaceModelError::Read { .. })));
    fs::write(dir.path().join("model.toml"), description()).unwrap();
    assert!(matches!(from_dir(), Err(FaceModelError::File(_))));
    for file in ["face_detection_yunet_2023mar.onnx", "face_recognition_sface_2021dec.onnx"] {
        fs::write(dir.path().join(file), network()).unwrap();
    }
    assert_eq!(from_dir().unwrap().id(), load(&description()).unwrap().id());

    let other = FaceModel::from_bytes(&description(), &network(), *b"other", Engine::default());
    assert!(other.unwrap_err().to_string().contains("SHA-256"));
    for (from, to, cause) in
        [("size", "side", "line 12"), ("= 112", "= 0", "size"), ("= 0.6", "= 6", "cosine")]
    {
        let message = load(&description().replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains('\n'), "{message}");
    }
}

fn shared(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../../shared", path].iter().collect()
}

fn portrait(person: usize) -> RgbImage {
    image::open(shared(&format!("data/face/lfw/u{person:04}/01.jpg"))).unwrap().into_rgb8()
}

fn scene([width, height]: [u32; 2], portraits: &[(usize, u32, [i64; 2])]) -> RgbImage {
    let mut scene = RgbImage::from_pixel(width, height, Rgb([90, 110, 130]));
    for &(person, side, [x, y]) in portraits {
        imageops::replace(
            &mut scene,
            &imageops::resize(&portrait(person), side, side, Triangle),
            x,
            y,
        );
    }
    scene
}

fn tilted(image: &RgbImage, degrees: f32) -> RgbImage {
    let (sin, cos) = degrees.to_radians().sin_cos();
    RgbImage::from_fn(250, 250, |x, y| {
        let (x, y) = (x as f32 - 125.0, y as f32 - 125.0);
        imageops::interpolate_bilinear(image, 125.0 + cos * x - sin * y, 125.0 + sin * x + cos * y)
            .unwrap_or(Rgb([0; 3]))
    })
}

#[test]
#[ignore = "needs the benchmark data"]
fn photos_as_people_have_them_match_the_clean_one() {
    let model = FaceModel::from_dir(shared("models/facenet"), Engine::default()).unwrap();
    let (clean, threshold) = (portrait(2), model.thresholds().default_point(1).unwrap().threshold);
    let reference = embed(&model, clean.clone());
    for (name, photo) in [
        ("12 megapixels", scene([4000, 3000], &[(2, 3000, [500, 0])])),
        ("48 megapixels", scene([6000, 8000], &[(2, 4000, [700, 1500])])),
        ("fills the frame", imageops::crop_imm(&clean, 78, 68, 94, 120).to_image()),
        ("a tenth", scene([640, 480], &[(2, 160, [60, 250])])),
        ("tilted left", tilted(&clean, 30.0)),
        ("tilted right", tilted(&clean, -30.0)),
        (
            "bystanders",
            scene([640, 480], &[(2, 420, [110, 50]), (4, 150, [0, 0]), (6, 150, [490, 0])]),
        ),
    ] {
        let cosine = embed(&model, photo).cosine(&reference).unwrap();
        assert!(cosine.get() > threshold.get() + 0.05, "{name}: {cosine:?}");
    }
    let pair = scene([640, 320], &[(2, 320, [0, 0]), (4, 300, [330, 0])]);
    assert!(model.extract(&pair.into()).unwrap_err().to_string().contains("faces of similar size"));
    let print = image::open(
        shared("data/fingerprint/uareu")
            .read_dir()
            .unwrap()
            .map(|e| e.unwrap().path())
            .min()
            .unwrap()
            .join("01.png"),
    );
    assert!(model.extract(&print.unwrap()).unwrap_err().to_string().contains("no face"));
}

#[cfg(feature = "onnxruntime")]
#[test]
#[ignore = "needs the benchmark data, and ONNX Runtime at ORT_DYLIB_PATH"]
fn both_engines_agree() {
    let [rten, ort] = [Engine::Rten, Engine::OnnxRuntime].map(|engine| {
        FaceModel::from_dir(shared("models/facenet"), engine).unwrap().central_face()
    });
    assert_eq!(rten.id(), ort.id());
    for person in 1..=12 {
        let cosine = embed(&rten, portrait(person)).cosine(&embed(&ort, portrait(person))).unwrap();
        assert!(cosine.get() > 0.999, "{person}: {cosine:?}");
    }
}
