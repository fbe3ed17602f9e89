use std::fs;

use crate::sandbox::{BIOKEY, Outcome, Sandbox, embedding};

const EVAL: &str = "eval soft-key --embedding set --threshold 0.6";

/// Holds `set/`: six synthetic people with five captures each, and one with a single capture.
fn people() -> Sandbox {
    let sandbox = Sandbox::new();
    for (person, shots) in (1..).zip([5, 5, 5, 5, 5, 5, 1]) {
        fs::create_dir_all(sandbox.path(&format!("set/p{person}"))).expect("a folder");
        for shot in 1..=shots {
            let values = embedding(person, 10 * person + shot).join(",");
            sandbox.write(&format!("set/p{person}/{shot}.csv"), values);
        }
    }
    sandbox
}

#[track_caller]
fn figures<const N: usize>(sandbox: &Sandbox, words: &str, names: [&str; N]) -> [f64; N] {
    names.map(sandbox.run(&format!("{words} --json")).figures())
}

#[test]
fn every_protocol_runs_real_records() {
    let sandbox = people();
    let names = ["genuine_trials", "impostor_trials", "gar", "far", "matcher_gar", "eer"];
    for (options, genuine, impostor) in [
        ("", 12.0, 66.0),
        ("--protocol random --enroll 1", 24.0, 126.0),
        ("--protocol all-pairs", 60.0, 405.0),
        ("--protocol folds", 30.0, 156.0),
    ] {
        let found = figures(&sandbox, &format!("{EVAL} {options}"), names);
        assert_eq!(found, [genuine, impostor, 1.0, 0.0, 1.0, 0.0], "{options}");
    }
    let strict = "eval soft-key --embedding set --threshold 0.99";
    assert_eq!(figures(&sandbox, strict, ["gar", "matcher_gar"]), [0.0, 1.0]);
    // The same people once more, as strangers: each opens their own record, five times.
    let twins = format!("{EVAL} --strangers set");
    assert_eq!(figures(&sandbox, &twins, ["false_accepts"]), [30.0]);
}

#[test]
fn refusals_are_rejections_and_the_report_reads_back() {
    let sandbox = people();
    for broken in ["p1/1.csv", "p2/5.csv", "p3/Thumbs.db", "p3/._1.csv"] {
        sandbox.write(&format!("set/{broken}"), "");
    }
    let names = ["failed_to_enroll", "failed_to_acquire", "gar", "impostor_trials", "far_upper_95"];
    let found = figures(&sandbox, &format!("{EVAL} --report out"), names);
    assert_eq!(found[..4], [1.0, 1.0, 0.75, 55.0]);
    assert_eq!(figures(&sandbox, "eval scores out/scores.csv", names), found);
    assert_eq!(figures(&sandbox, EVAL, ["skipped_files"]), [2.0]);

    let page = String::from_utf8(sandbox.read("out/report.html")).unwrap();
    assert!(["p1/1.csv", "p2/5.csv", "not enrolled"].iter().all(|text| page.contains(text)));
    sandbox.run("eval scores out/scores.csv --report out").refused(&["would replace"]);
}

#[test]
fn the_seed_fixes_the_result_on_any_number_of_cores() {
    let sandbox = people();
    // At this threshold the salt decides many of the genuine trials.
    let scores = |seed: u64, threads: &str| {
        let words = format!(
            "eval soft-key --embedding set --threshold 0.862 --protocol all-pairs --seed {seed} --report out"
        );
        Outcome::of(sandbox.program(BIOKEY, &words).env("RAYON_NUM_THREADS", threads)).done();
        sandbox.read("out/scores.csv")
    };
    assert!(scores(1, "1") == scores(1, "4"));
    assert!(scores(1, "1") != scores(2, "1"));
}

#[test]
fn other_matchers_scores_are_decided_at_a_rate_or_a_threshold() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "score,label\n1,1\n2,1\n4,1\n3,0\n8,0\n");
    sandbox.run("eval scores d.csv").refused(&["d.csv", "--distance"]);
    let rates = |options: &str| {
        figures(
            &sandbox,
            &format!("eval scores d.csv --distance {options}"),
            ["gar", "far", "threshold"],
        )
    };
    assert_eq!(rates(""), [2.0 / 3.0, 0.0, 2.0]);
    assert_eq!(rates("--fmr 0.5"), [1.0, 0.5, 4.0]);
    assert_eq!(rates("--threshold 9"), [1.0, 1.0, 9.0]);
    assert!(sandbox.pipe("d.csv", "eval scores - --distance").done().contains("Equal error rate"));
}

#[test]
fn what_cannot_be_measured_is_refused_with_the_cause() {
    let sandbox = people();
    let refused =
        |options: &str, words: &[&str]| sandbox.run(&format!("{EVAL} {options}")).refused(words);
    refused("--iris set", &["one modality"]);
    refused("--enroll 5", &["6 captures"]);
    refused("--protocol all-pairs --enroll 2", &["--enroll"]);
    refused("--strangers nowhere", &["nowhere", "check the path"]);
    refused("--strangers set/p1", &["<subject>/<capture>"]);
    sandbox.run("eval soft-key --embedding set").refused(&["--threshold"]);
    sandbox.write("scores.csv", "somebody's own");
    refused("--report .", &["would replace"]);
    sandbox.write("set/p4/5.csv", embedding(4, 1)[..64].join(","));
    refused("", &["5.csv", "64 features"]);
    sandbox.write("set/p4/5.csv", [1, 2].map(|shot| embedding(4, shot).join(",")).join("\n"));
    refused("", &["5.csv", "2 embeddings"]);
}
