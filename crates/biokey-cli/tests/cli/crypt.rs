//! Encrypted files, and other programs that take the key.

use std::{io::Write, path::Path, process::Stdio};

use crate::sandbox::*;

fn with_letter() -> (Sandbox, Vec<u8>) {
    let (sandbox, _) = Sandbox::enrolled();
    let letter: Vec<u8> = (0..200_000).map(|i| (i % 251) as u8).collect();
    sandbox.write("letter", &letter);
    sandbox.run("encrypt me.biokey -i letter -o letter.age").done();
    (sandbox, letter)
}

fn recipient(sandbox: &Sandbox) -> String {
    let report = sandbox.run("inspect me.biokey").done();
    report.split_whitespace().find(|word| word.starts_with("age1")).expect("a recipient").into()
}

/// Runs a shell line with the command on its path.
fn shell(sandbox: &Sandbox, line: &str) -> Outcome {
    let folder = Path::new(BIOKEY).parent().expect("a folder").display();
    let line = format!("set -eo pipefail; PATH=\"{folder}:$PATH:/usr/sbin\"; {line}");
    Outcome::of(sandbox.program("bash", "-c").arg(line))
}

#[test]
fn files_and_pipes_come_back() {
    let (sandbox, letter) = with_letter();
    sandbox.run(&format!("decrypt me.biokey {PROBE} -i letter.age -o back")).done();
    assert_eq!(sandbox.read("back"), letter);
    sandbox.write("piped.age", sandbox.pipe("letter", "encrypt me.biokey").0.stdout);
    assert_eq!(
        sandbox.pipe("piped.age", "decrypt me.biokey --recovery-file code.txt").0.stdout,
        letter
    );
}

#[test]
fn the_recipient_is_named_and_can_be_pinned() {
    let (sandbox, _) = with_letter();
    let recipient = recipient(&sandbox);
    let pinned =
        sandbox.run(&format!("encrypt me.biokey -i letter -o pinned --recipient {recipient}"));
    assert!(pinned.done().is_empty() && pinned.stderr().contains(&recipient));
    sandbox.run(&format!("enroll swapped {ENROL} --no-recovery")).done();
    sandbox
        .run(&format!("encrypt swapped -i letter --recipient {recipient}"))
        .refused(&["not the one"]);
}

#[test]
fn a_record_with_any_bit_flipped_is_not_encrypted_to() {
    let (sandbox, _) = with_letter();
    let record = sandbox.read("me.biokey");
    // Each bit of the header, which holds the recipient, and one of each later byte. The tests of
    // biokey-commit flip every bit without starting a process for each.
    for (byte, bit) in (0..record.len()).flat_map(|byte| (0..8).map(move |bit| (byte, bit))) {
        if byte < 41 || bit == byte % 8 {
            let mut damaged = record.clone();
            damaged[byte] ^= 1 << bit;
            sandbox.write("damaged", damaged);
            sandbox.run("encrypt damaged -i letter").refused(&["damaged:"]);
        }
    }
}

#[test]
fn a_failed_run_leaves_no_file_and_overwrites_none() {
    let (sandbox, letter) = with_letter();
    sandbox.write("cut.age", &sandbox.read("letter.age")[..150_000]);
    sandbox.run(&format!("enroll other {ENROL} --no-recovery")).done();
    let before = sandbox.names();
    let decrypt = |words: &str| sandbox.run(&format!("decrypt {words} --secret-file usb.key"));
    decrypt("me.biokey -i cut.age -o back --embedding a3.csv").refused(&["cut.age", "cut off"]);
    decrypt("me.biokey -i letter -o back --embedding a3.csv").refused(&["not an age file"]);
    decrypt("other -i letter.age -o back --embedding a3.csv").refused(&["not encrypted to"]);
    decrypt("me.biokey -i letter.age -o back --embedding b3.csv").not_recognised();
    decrypt("me.biokey -i letter.age -o letter --embedding a3.csv").refused(&["exists"]);
    decrypt("me.biokey -o back --embedding -").refused(&["only once"]);
    sandbox.run("encrypt me.biokey -i letter -o letter").refused(&["exists"]);
    assert_eq!((sandbox.names(), sandbox.read("letter")), (before, letter));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_leaves_no_file() {
    let (sandbox, _) = with_letter();
    let before = sandbox.names();
    let mut command = sandbox.program(BIOKEY, "decrypt me.biokey --recovery-file code.txt -o back");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the command is at work once this returns.
    let mut input = child.stdin.take().unwrap();
    input.write_all(&sandbox.read("letter.age")[..190_000]).unwrap();
    shell(&sandbox, &format!("kill -TERM {}", child.id())).done();
    assert!(!child.wait().unwrap().success());
    assert_eq!(sandbox.names(), before);
}

#[test]
#[ignore = "needs the age tool"]
fn the_age_tool_reads_our_files_and_we_read_its() {
    let (sandbox, letter) = with_letter();
    sandbox.write("identity", sandbox.run(&format!("identity me.biokey {PROBE}")).done());
    assert_eq!(shell(&sandbox, "age -d -i identity letter.age").0.stdout, letter);
    for armour in ["", "--armor"] {
        let line = format!(
            "age {armour} -r {} letter | biokey decrypt me.biokey {PROBE}",
            recipient(&sandbox)
        );
        assert_eq!(shell(&sandbox, &line).0.stdout, letter);
    }
}

#[test]
#[ignore = "needs GNU time, and passes 2 GB"]
fn two_gigabytes_pass_in_little_memory() {
    let (sandbox, _) = Sandbox::enrolled();
    let line = format!(
        "head -c 2000000000 /dev/zero | env time -f %M -o encrypt biokey encrypt me.biokey \
         | env time -f %M -o decrypt biokey decrypt me.biokey {PROBE} | wc -c; cat encrypt decrypt"
    );
    let output = shell(&sandbox, &line).done();
    let figures: Vec<u64> = output.lines().map(|line| line.parse().unwrap()).collect();
    assert!(
        matches!(figures[..], [2_000_000_000, ..32_000, ..32_000]),
        "bytes, kB, kB: {figures:?}"
    );
}

#[test]
#[ignore = "needs cryptsetup"]
fn the_luks_example_opens_a_volume() {
    let (sandbox, _) = Sandbox::enrolled();
    let luks = format!("'{}/../../examples/luks.sh'", env!("CARGO_MANIFEST_DIR"));
    let format =
        "truncate -s 20M volume; echo old | cryptsetup luksFormat -q --pbkdf pbkdf2 -i 1 volume";
    shell(&sandbox, &format!("{format}; echo old | {luks} add volume me.biokey {PROBE}")).done();
    let test = |unlock: &str| shell(&sandbox, &format!("{luks} test volume me.biokey {unlock}"));
    test("--recovery-file code.txt").done();
    test("--embedding b1.csv --secret-file usb.key").not_recognised();
}
