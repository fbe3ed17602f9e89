//! Any bytes are refused, or give a model that writes the same file and scores without a panic.
#![no_main]

use biokey_liveness::Model;
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    // With a good header and checksum, the body is what gets tested.
    let mut framed = [b"biokey-liveness\0\x01", body].concat();
    framed.extend(Sha256::digest(&framed));
    for bytes in [body, &framed] {
        let Ok(model) = Model::from_bytes(bytes) else { continue };
        assert_eq!(model.digest()[..], Sha256::digest(bytes)[..]);
        let classifier = model.classifier();
        assert!(classifier.score(classifier.weights()).unwrap().is_finite());
    }
});
