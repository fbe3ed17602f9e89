//! Any bytes give unit vectors of one length within the limits, or an error of one line.
#![no_main]

use biokey::embedding::{MAX_ROWS, MAX_VALUES, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match parse(bytes) {
    Ok(rows) => {
        assert!((1..=MAX_ROWS).contains(&rows.len()));
        assert!(rows[0].dimension() <= MAX_VALUES);
        for row in &rows {
            assert_eq!(row.dimension(), rows[0].dimension());
            let energy: f64 = row.values().iter().map(|&value| f64::from(value).powi(2)).sum();
            assert!((energy - 1.0).abs() < 1e-4);
        }
    }
    Err(error) => assert!(!error.to_string().contains(char::is_control)),
});
