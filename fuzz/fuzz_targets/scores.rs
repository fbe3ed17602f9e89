//! Any bytes give an error of one line, or trials that can be summed up, plotted and read back.
#![no_main]

use biokey_eval::{Report, ScoreFile, Summary};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match ScoreFile::read(bytes, None) {
    Ok(ScoreFile { trials, .. }) => {
        let Ok(summary) = Summary::new(&trials) else { return };
        assert!((0.0..=1.0).contains(&summary.eer));
        assert!((summary.far..=1.0).contains(&summary.far_upper_95));
        assert!(!Report::new("", &summary, &trials).unwrap().to_string().contains("NaN"));

        let mut written = Vec::new();
        trials.write_csv(&mut written).unwrap();
        if !written.contains(&0) {
            let again = ScoreFile::read(&*written, None).unwrap().trials;
            assert_eq!(Summary::new(&again).unwrap(), summary);
        }
    }
    Err(error) => assert!(!error.to_string().contains(char::is_control)),
});
