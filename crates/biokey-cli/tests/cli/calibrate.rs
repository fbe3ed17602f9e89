//! `calibrate`, on synthetic embeddings.

use std::fs;

use crate::sandbox::*;

fn add_people(sandbox: &Sandbox, folder: &str, people: std::ops::Range<u64>, captures: u64) {
    for person in people {
        fs::create_dir_all(sandbox.path(&format!("{folder}/p{person}")))
            .expect("a writable folder");
        for shot in 0..captures {
            let values = embedding(person, 1000 * person + shot).join(",");
            sandbox.write(&format!("{folder}/p{person}/{shot}.csv"), values);
        }
    }
}

#[test]
fn a_calibration_gives_unknown_embeddings_their_threshold() {
    let sandbox = Sandbox::new();
    add_people(&sandbox, "others", 100..120, 1);
    sandbox.run("calibrate --embedding others -o cal").refused(&["50"]);
    add_people(&sandbox, "others", 120..400, 1);
    let table = sandbox.run("calibrate --embedding others -o cal").done();
    assert!(table.contains("1e-3 (measured)") && table.contains("1e-6 (extrapolated)"), "{table}");

    let enrol =
        "enroll r --embedding a1.csv a2.csv --secret-file usb.key --no-recovery --calibration cal";
    sandbox.run(enrol).done();
    sandbox.run(&format!("derive r {PROBE} --calibration cal")).done();
    sandbox.run(&format!("derive r {PROBE}")).refused(&["needs the calibration"]);

    add_people(&sandbox, "set", 1000..1040, 8);
    for captures in [1, 5] {
        let words = format!(
            "eval soft-key --embedding set --calibration cal --fmr 1e-2 --enroll {captures} --json"
        );
        let json: serde_json::Value = sandbox.run(&words).done().parse().unwrap();
        let (far, least) = (json["far"].as_f64(), json["far_interval_95"][0].as_f64());
        assert!(json["gar"] == 1.0 && far > Some(0.001) && least <= Some(0.01), "{json}");
    }
}
