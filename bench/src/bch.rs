//! Decoding at exactly t errors. The peers are not constant time.

use std::process::Command;

use biokey_ecc::{Bch, BchBytes, Bits, Code};

use crate::{Report, noise::damaged, time};

pub fn run(report: &mut Report) {
    without_allocator(report);
    for (n, t) in
        [(255, 18), (511, 30), (1023, 64), (1023, 150), (2047, 250), (8191, 8), (8191, 40)]
    {
        let case = format!("bch-{n}-t{t}");
        if !report.wants(&case) {
            continue;
        }
        let code = Bch::new(n, t).unwrap();
        let (m, polynomial) = (code.field().degree(), code.field().polynomial());
        let peer = comnum_fec::bch::Bch::new(m, polynomial, t, n).unwrap();
        let unpack = |bits: &Bits| bits.iter().map(u8::from).collect::<Vec<u8>>();
        let words = damaged(&code, t, 16);
        for (message, word) in &words {
            assert_eq!(
                peer.encode(&unpack(message)).unwrap(),
                unpack(&code.encode(message).unwrap())
            );
            assert_eq!(peer.decode(&unpack(word)).unwrap().0, unpack(message));
            assert_eq!(&code.decode_bits(word).unwrap(), message);
        }

        let ours = time(&words, |(_, word)| code.decode_bits(word));
        if t <= 64 {
            report.add(&case, ours, "bchlib", kernel(m, t));
        }
        let unpacked: Vec<_> = words.iter().take(4).map(|(_, word)| unpack(word)).collect();
        report.add(&case, ours, "comnum-fec", time(&unpacked, |word| peer.decode(word)));
    }
}

fn without_allocator(report: &mut Report) {
    let case = "bch-bytes-1010-t8";
    if report.wants(case) {
        let code = BchBytes::<8>::new(1010).unwrap();
        let mut damaged = [0; 1010];
        damaged[500] = 0xff;
        let correct = |data: &[u8; 1010]| code.correct(&mut data.clone(), &mut [0; 13]);
        assert_eq!(correct(&damaged), Ok(8));
        report.add(case, time(&[damaged], correct), "bchlib", kernel(13, 8));
    }
}

fn kernel(m: u32, t: usize) -> f64 {
    let output = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/target/venv/bin/python"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["kernel_bch.py", &m.to_string(), &t.to_string()])
        .output()
        .expect("bench/run installs bchlib");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().parse().unwrap()
}
