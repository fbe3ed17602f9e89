//! No `model.toml` makes the loader panic, and none makes two empty files a model.
#![no_main]

use biokey::face_model::{Engine, FaceModel};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(FaceModel::from_bytes(text, &[], [], Engine::default()).is_err());
});
