//! Any bytes give a grey or RGB image within the limits, or an error of one line.
#![no_main]

use biokey_vision::{MAX_IMAGE_PIXELS, load};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match load(bytes) {
    Ok(image) => {
        assert!(image.as_luma8().is_some() || image.as_rgb8().is_some());
        let pixels = u64::from(image.width()) * u64::from(image.height());
        assert!((1..=MAX_IMAGE_PIXELS).contains(&pixels));
    }
    Err(error) => assert!(!error.to_string().contains(char::is_control)),
});
