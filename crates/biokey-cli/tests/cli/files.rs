//! Files as people have them, and the ones that are refused.

use std::fs;

use crate::sandbox::*;

#[test]
fn a_passphrase_file_may_be_saved_in_any_usual_way() {
    let sandbox = Sandbox::new();
    let derive = |text: &[u8]| {
        sandbox.write("pass.txt", text);
        sandbox.run("derive r --embedding a2.csv --passphrase-file pass.txt")
    };
    let enrol =
        "enroll r --embedding a1.csv --threshold 0.6 --passphrase-file pass.txt --no-recovery";
    sandbox.write("pass.txt", "seven 7\r\n");
    sandbox.run(enrol).refused(&["pass.txt", "at least 8"]);
    sandbox.write("pass.txt", "caf\u{e9} au lait");
    sandbox.run(enrol).done();

    let key = derive("caf\u{e9} au lait\n".as_bytes()).done();
    assert_eq!(derive("\u{feff}cafe\u{301} au lait\r\n".as_bytes()).done(), key);
    assert_eq!(derive("caf\u{e9} au lait \r\n \r\n".as_bytes()).done(), key);
    derive(b"").refused(&["pass.txt", "empty"]);
    derive(b"short").not_recognised();
    derive(b"caf\xe9 au lait").refused(&["UTF-8"]);
    derive(b"two\nlines").refused(&["one line"]);
    sandbox.run(&format!("derive r {PROBE}")).refused(&["a passphrase", "--passphrase-file"]);
}

#[test]
fn a_capture_may_have_any_name_or_come_through_a_pipe() {
    let (sandbox, key) = Sandbox::enrolled();
    let (name, words) =
        ("Zoë à la plage.NPY", "derive me.biokey --secret-file usb.key --embedding");
    sandbox.write(name, format!("[{}]", embedding(1, 4).join(", ")));
    assert_eq!(Outcome::of(sandbox.program(BIOKEY, words).arg(name)).done(), key);
    assert_eq!(sandbox.pipe(name, &format!("{words} -")).done(), key);
    sandbox.pipe(name, &format!("{words} - -")).refused(&["only once"]);
}

#[test]
fn a_wrong_file_gets_one_line_with_the_cause() {
    let (sandbox, _) = Sandbox::enrolled();
    let record = sandbox.read("me.biokey");
    fs::create_dir(sandbox.path("folder")).unwrap();
    sandbox.write("empty", "");
    sandbox.write("cut", &record[..200]);
    sandbox.write("newer", [b"biokey\x02\x00", &record[8..]].concat());
    sandbox.write("short.key", "0123456789");
    sandbox.write("dull.key", "a".repeat(64) + "\n");
    sandbox.write("shorter.csv", embedding(1, 1)[..64].join(","));
    sandbox.write("many.csv", (embedding(2, 1).join(",") + "\n").repeat(33));
    fs::File::create(sandbox.path("huge")).unwrap().set_len(1 << 30).unwrap();
    for (record, capture, secret, expected) in [
        ("empty", "a3.csv", "usb.key", ["empty:", "backup"]),
        ("cut", "a3.csv", "usb.key", ["cut:", "damaged"]),
        ("newer", "a3.csv", "usb.key", ["version 2", "upgrade"]),
        ("a1.csv", "a3.csv", "usb.key", ["a1.csv", "not a biokey record"]),
        ("huge", "a3.csv", "usb.key", ["huge", "not a biokey record"]),
        ("folder", "a3.csv", "usb.key", ["folder:", "is a folder"]),
        ("me.biokey", "folder", "usb.key", ["folder:", "is a folder"]),
        ("me.biokey", "absent.csv", "usb.key", ["absent.csv", "no such file"]),
        ("me.biokey", "empty", "usb.key", ["empty:", "no numbers"]),
        ("me.biokey", "huge", "usb.key", ["huge", "limit"]),
        ("me.biokey", "shorter.csv", "usb.key", ["128", "64"]),
        ("me.biokey", "many.csv", "usb.key", ["many.csv", "at most 32"]),
        ("me.biokey", "a3.csv", "short.key", ["short.key", "biokey secret"]),
        ("me.biokey", "a3.csv", "dull.key", ["dull.key", "biokey secret"]),
        ("me.biokey", "a3.csv", "huge", ["huge", "at most"]),
    ] {
        sandbox
            .run(&format!("derive {record} --embedding {capture} --secret-file {secret}"))
            .refused(&expected);
    }
    sandbox
        .run("derive me.biokey --face a3.csv --secret-file usb.key")
        .refused(&["embedding captures"]);
    sandbox.run("derive me.biokey --embedding a3.csv").refused(&["--secret-file"]);
}
