//! Any stored calibration is refused, or round-trips and can be used.
#![no_main]

use biokey_core::Features;
use biokey_fusion::Calibration;
use sha2::{Digest, Sha256};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = Calibration::from_bytes(data);

    // With a right start and checksum, the fields are reached.
    let mut bytes = [b"biokey-calibration\x01", data].concat();
    bytes.extend(Sha256::digest(&bytes));
    if let Ok(calibration) = Calibration::from_bytes(&bytes) {
        assert_eq!(calibration.to_bytes(), bytes);
        let _ = calibration.apply(&Features::new(vec![1.0; calibration.dimension()]).unwrap());
        if let Ok(point) = calibration.thresholds().default_point(3) {
            calibration.thresholds().rate_at(point.threshold, 1);
        }
    }
});
