//! The recovery code, and enrolling again with it.

use std::{process::Stdio, thread, time::Instant};

use crate::sandbox::*;

const REENROL: &str = "reenroll me.biokey --recovery-file code.txt --threshold 0.6";

#[test]
fn the_code_and_the_record_give_the_key() {
    let (sandbox, key) = Sandbox::enrolled();
    let code = String::from_utf8(sandbox.read("code.txt")).unwrap();
    sandbox.write("typed.txt", code.to_lowercase().replace('-', " "));
    assert_eq!(sandbox.pipe("typed.txt", "derive me.biokey --recovery-file -").done(), key);
    sandbox.write("typed.txt", &code[1..]);
    sandbox.run("derive me.biokey --recovery-file typed.txt").refused(&["typed.txt", "56"]);

    sandbox.run(&format!("enroll other {ENROL} --recovery-file other.txt")).done();
    sandbox.run("derive other --recovery-file code.txt").not_recognised();
    assert_ne!(sandbox.run("derive other --recovery-file other.txt").done(), key);
    sandbox.run(&format!("enroll bare {ENROL} --no-recovery")).done();
    sandbox.run("derive bare --recovery-file code.txt").refused(&["without a recovery code"]);
}

#[test]
fn enrolling_again_keeps_the_key_and_changes_what_opens_it() {
    let (sandbox, key) = Sandbox::enrolled();
    let old = sandbox.read("me.biokey");
    sandbox.run("secret -o new.key").done();
    sandbox
        .run(&format!("{REENROL} --embedding b1.csv a1.csv --secret-file new.key"))
        .refused(&["agree"]);
    assert_eq!(sandbox.read("me.biokey"), old);

    sandbox.run(&format!("{REENROL} --embedding b1.csv b2.csv --secret-file new.key")).done();
    assert_eq!(
        sandbox.run("derive me.biokey --embedding b3.csv --secret-file new.key").done(),
        key
    );
    assert_eq!(sandbox.run("derive me.biokey --recovery-file code.txt").done(), key);
    sandbox.run(&format!("derive me.biokey {PROBE}")).not_recognised();
}

#[test]
fn a_killed_reenrolment_leaves_a_record_that_opens() {
    let (sandbox, key) = Sandbox::enrolled();
    let words = format!("{REENROL} --embedding a1.csv --secret-file usb.key");
    let start = Instant::now();
    sandbox.run(&words).done();
    let usual = start.elapsed();
    for step in 0..60 {
        let mut child = sandbox.program(BIOKEY, &words).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(usual * step / 50);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(sandbox.run(&format!("derive me.biokey {PROBE}")).done(), key);
    }
}
