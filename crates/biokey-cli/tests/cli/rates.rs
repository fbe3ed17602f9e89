//! The soft key's error rates on real people, as docs/accuracy.md states them.
#![cfg(unix)]

use crate::sandbox::*;

/// Checks the rates, and that the plain matcher is at most a point better.
#[track_caller]
fn check(options: &str, least_gar: f64, most_far: f64) {
    let outcome = Sandbox::with_data().run(&format!("eval soft-key {options} --json"));
    let [gar, far, matcher_gar] = ["gar", "far", "matcher_gar"].map(outcome.figures());
    assert!(
        gar >= least_gar && far <= most_far && matcher_gar - gar <= 0.0101,
        "{}",
        outcome.done()
    );
}

#[test]
#[ignore = "needs the benchmark data"]
fn orl_with_default_settings() {
    let figure = Sandbox::with_data().run("eval soft-key --face orl --json").figures();
    assert!(figure("gar") >= 0.9 && figure("far") <= 0.002);
}

#[test]
#[ignore = "needs the benchmark data"]
fn orl_with_five_photos() {
    check("--face orl --enroll 5 --fmr 1e-3", 0.995, 0.003);
}

#[test]
#[ignore = "needs the benchmark data"]
fn lfw_calibrated() {
    check("--face lfw --train lfw-calibration", 0.945, 1e-4);
}

#[test]
#[ignore = "needs the benchmark data"]
fn iitd() {
    check("--iris iitd", 0.98, 0.0);
}
