use std::fs;

use biokey_eval::{Chart, Direction, Outcome, Refusal, Report, Scores, Summary, Trials};
use serde_json::json;

use crate::synthetic::{Noise, trials};

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

#[test]
fn the_summary_has_the_fixed_field_names() {
    let summary = Summary::new(&trials(NAMES, Direction::Similarity)).unwrap();
    let found = serde_json::to_value(&summary).unwrap();
    let expected = json!({
        "genuine_trials": 10, "impostor_trials": 40, "failed_to_enroll": 1, "failed_to_acquire": 1,
        "false_accepts": 1, "gar": 0.7, "far": 0.025, "matcher_gar": 0.7, "eer": 0.3,
        "gar_at_1_percent_far": 0.7, "stranger_far": 0.125, "f1": 14.0 / 18.0, "rank1": 0.7,
        "fmr": 1.0 / 37.0, "fnmr": 0.0,
    });
    for (name, value) in expected.as_object().unwrap() {
        let error = found[name].as_f64().unwrap() - value.as_f64().unwrap();
        assert!(error.abs() < 1e-12, "{name}: {}", found[name]);
    }
    assert!(found["far_upper_95"].as_f64().unwrap() > 0.025);
    assert!(summary.to_string().starts_with("Genuine accepted     70.00% (7 of 10; 95% interval"));
}

#[test]
fn the_page_stands_alone_and_names_stay_text() {
    let name = "</td><script>alert(1)</script>&\u{1}";
    let trials = trials(NAMES, Direction::Distance);
    let summary = Summary::new(&trials).unwrap();
    let mut report = Report::new(name, &summary, &trials).unwrap();
    report.settings.push((name.into(), name.into()));
    report.refusals.push(Refusal { name: name.into(), reason: name.into() });
    report.charts.push(Chart::histograms(name, name, &[(name, &[1.0, 2.0])]));
    let folder = tempfile::tempdir().unwrap();
    report.write(&folder.path().join("new")).unwrap();

    let read = |name| fs::read_to_string(folder.path().join("new").join(name)).unwrap();
    let page = read("report.html");
    assert_eq!(page.matches("&#60;script&#62;").count(), 10);
    assert!(["<script", "src=", "href=", "url(", "\u{1}"].iter().all(|text| !page.contains(text)));
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(page.contains(&read("det.svg")));
    assert_eq!(read("scores.csv").lines().count(), 51);
}

#[test]
fn degenerate_scores_still_plot() {
    let extremes = [f64::MAX, f64::MIN, 0.0, 5e-324].map(Outcome::Accepted);
    let outcomes = || extremes.into_iter().chain([Outcome::FailedToAcquire]);
    for (genuine, impostor) in outcomes().flat_map(|a| outcomes().map(move |b| (a, b))) {
        let mut trials = Trials::new(Direction::Similarity);
        trials.push(("a", "1"), ("a", "2"), genuine);
        trials.push(("a", "1"), ("b", "1"), impostor);
        let summary = Summary::new(&trials).unwrap();
        let page = Report::new("", &summary, &trials).unwrap().to_string();
        assert!(!page.contains("NaN"), "{genuine:?}, {impostor:?}");
    }
}

#[test]
fn a_plot_of_many_scores_stays_small() {
    let mut noise = Noise(8);
    let mut draw = |mean: f64| (0..200_000).map(|_| mean + noise.normal()).collect();
    let scores = Scores::new(Direction::Similarity, draw(3.0), draw(0.0)).unwrap();
    assert!(Chart::det("", &[("", &scores)]).to_string().len() < 30_000);
}
