//! The main job on synthetic input, and what enrolment refuses.

use biokey::vision::synthetic::Eye;
use serde_json::Value;

use crate::sandbox::*;

#[test]
fn the_owner_gets_the_key_and_nobody_else() {
    let (sandbox, key) = Sandbox::enrolled();
    assert!(key.len() == 65 && key.trim_end().bytes().all(|digit| digit.is_ascii_hexdigit()));
    let derive = |options: &str| sandbox.run(&format!("derive me.biokey {options}"));
    assert_eq!(derive("--embedding a1.csv --secret-file usb.key").done(), key);
    assert_eq!(derive("--embedding b1.csv a3.csv --secret-file usb.key").done(), key);
    derive("--embedding b1.csv --secret-file usb.key").not_recognised();
    sandbox.run("secret -o other.key").done();
    derive("--embedding a3.csv --secret-file other.key").not_recognised();
    assert_ne!(derive(&format!("{PROBE} --purpose disk")).done(), key);
    assert_eq!(derive(&format!("{PROBE} --bits 192")).done().len(), 49);
    derive(&format!("{PROBE} --bits 100")).refused(&["multiple of 8"]);
}

#[test]
fn the_demo_can_be_repeated_by_hand() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("demo --out demo").done();
    assert!(output.contains("synthetic") && sandbox.path("demo/segmentation.png").exists());
    let by_hand = output.lines().filter_map(|line| line.strip_prefix("  biokey "));
    let status = |words| {
        Outcome::of(sandbox.program(BIOKEY, words).current_dir(sandbox.path("demo")))
            .0
            .status
            .code()
    };
    assert_eq!(by_hand.filter_map(status).collect::<Vec<_>>(), [0, 0, 0, 1, 1]);

    let record = sandbox.read("demo/demo.biokey");
    sandbox.run("demo --out demo").done();
    assert_eq!(sandbox.read("demo/demo.biokey"), record);
}

#[test]
fn nothing_is_overwritten_and_a_refusal_leaves_nothing() {
    let (sandbox, key) = Sandbox::enrolled();
    let before = sandbox.names();
    for (words, expected) in [
        (format!("enroll me.biokey {ENROL} --recovery-file new.txt"), "exists"),
        (format!("enroll new.biokey {ENROL} --recovery-file usb.key"), "exists"),
        (format!("enroll same {ENROL} --recovery-file same"), "exists"),
        (format!("enroll no/folder {ENROL} --recovery-file new.txt"), "check the path"),
        (format!("enroll new.biokey {ENROL}"), "--no-recovery"),
        ("secret -o usb.key".into(), "exists"),
        ("secret -o -".into(), "only to a file"),
    ] {
        sandbox.run(&words).refused(&[expected]);
    }
    assert_eq!(sandbox.names(), before);
    assert_eq!(sandbox.run(&format!("derive me.biokey {PROBE}")).done(), key);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_what_is_written() {
    use std::os::unix::fs::PermissionsExt;
    let (sandbox, _) = Sandbox::enrolled();
    for name in ["me.biokey", "code.txt", "usb.key"] {
        assert_eq!(sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn what_cannot_give_a_good_key_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("zero.csv", ["0"; 128].join(","));
    sandbox.write("nan.csv", embedding(1, 1).join(",") + ",nan");
    sandbox.write("short.csv", embedding(1, 1)[..100].join(","));
    image::GrayImage::new(320, 240).save(sandbox.path("blank.png")).unwrap();
    for (options, expected) in [
        ("--embedding a1.csv", ["--threshold", "calibrate"]),
        ("--embedding a1.csv --fmr 1e-4", ["--threshold", "calibrate"]),
        ("--embedding a1.csv --threshold 0.05", ["thresholds from", "0.05"]),
        ("--embedding a1.csv b1.csv a2.csv --threshold 0.6", ["b1.csv", "agree"]),
        ("--embedding a1.csv short.csv --threshold 0.6", ["short.csv", "length"]),
        ("--embedding zero.csv --threshold 0.6", ["zero.csv", "zero"]),
        ("--embedding nan.csv --threshold 0.6", ["nan.csv", "NaN"]),
        ("--iris blank.png", ["blank.png", "is blank"]),
        ("--fingerprint blank.png", ["cannot serve", "--fingerprint"]),
        ("", ["no captures", "--face"]),
    ] {
        sandbox
            .run(&format!("enroll r {options} --secret-file usb.key --no-recovery"))
            .refused(&expected);
    }
}

#[test]
fn only_an_iris_may_go_without_a_second_factor() {
    let sandbox = Sandbox::new();
    let words = "enroll r --embedding a1.csv --threshold 0.6 --biometric-only --no-recovery";
    sandbox.run(words).refused(&["needs an iris"]);

    for shot in 1..=2 {
        Eye::new(3).capture(shot).save(sandbox.path(&format!("{shot}.png"))).unwrap();
    }
    let enrolment = sandbox.run("enroll r --iris 1.png --biometric-only --no-recovery");
    assert!(enrolment.done().is_empty() && enrolment.stderr().contains("iris template"));
    let key = sandbox.run("derive r --iris 2.png --biometric-only").done();
    assert_eq!(sandbox.pipe("2.png", "derive r --iris -").done(), key);

    let report: Value = serde_json::from_str(&sandbox.run("inspect r --json").done()).unwrap();
    assert_eq!(report["second_factor"], "none");
    assert_eq!(report["modalities"][0]["fmr"], 1e-7);
    assert_eq!(report["modalities"][0]["fmr_basis"], "extrapolated");
}
