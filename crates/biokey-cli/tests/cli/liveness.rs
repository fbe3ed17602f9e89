//! Liveness, on simulated fakes. The figures here say nothing about real attacks.
#![expect(clippy::print_stdout, reason = "the figures of docs/liveness.md")]

use std::{fs, path::PathBuf};

use biokey::{
    liveness::{Classifier, Model, Origin},
    vision::synthetic::{Eye, Spoof},
};
use image::DynamicImage;
use serde_json::Value;

use crate::sandbox::{BIOKEY, ENROL, Outcome, Sandbox, shared};

fn sorted(folder: PathBuf) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a folder");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("an entry").path()).collect();
    paths.sort();
    paths
}

/// Fills `day` with two live captures of each subject, and a print and a replay of two others.
/// `light` is the exposure of the live ones and of the fakes.
fn simulate(sandbox: &Sandbox, day: &str, subjects: &[PathBuf], light: [f32; 2]) {
    for (s, subject) in subjects.iter().enumerate() {
        let spoofs = [None, None, Some(Spoof::Print), Some(Spoof::Screen)];
        for (i, (path, spoof)) in sorted(subject.clone()).iter().zip(spoofs).enumerate() {
            let seed = u64::from(day.as_bytes()[0]) << 32 | (4 * s + i) as u64;
            let real = image::open(path).expect("a picture");
            let (class, gain, picture) = match spoof {
                None => ("live", light[0], real),
                Some(spoof) => ("fake", light[1], spoof.simulate(&real, seed)),
            };
            let mut picture = picture.into_rgb8();
            picture.iter_mut().for_each(|shade| *shade = (f32::from(*shade) * gain) as u8);
            let folder = sandbox.path(day).join(class).join(subject.file_name().expect("a name"));
            fs::create_dir_all(&folder).expect("a writable folder");
            // Both classes get the same compression, which also hides a part of the fakes' texture.
            picture.save(folder.join(format!("{i}.jpg"))).expect("a writable folder");
        }
    }
}

fn run(sandbox: &Sandbox, words: &str) -> Outcome {
    Outcome::of(sandbox.program(BIOKEY, words).env("BIOKEY_FACE_MODEL", shared("models/facenet")))
}

/// Trains `model` on 30 subjects, and tests it on 60 others, in the opposite light. Gives ACER.
fn two_days(sandbox: &Sandbox, kind: &str, set: &str) -> f64 {
    let subjects = sorted(shared(set));
    simulate(sandbox, "a", &subjects[..30], [1.0, 0.7]);
    simulate(sandbox, "b", &subjects[32..92.min(subjects.len())], [0.7, 1.0]);
    let trained = run(sandbox, &format!("liveness train --{kind} a -o model --chart layers.svg"));
    let tested = run(sandbox, "liveness test model b --json").done();
    println!("{set}\n{}{}{tested}", trained.stderr(), trained.done());
    assert!(sandbox.read("layers.svg").starts_with(b"<svg"));
    serde_json::from_str::<Value>(&tested).expect("JSON")["acer"].as_f64().expect("a rate")
}

#[test]
fn mistakes_are_named_before_anything_is_downloaded() {
    let sandbox = Sandbox::new();
    sandbox.run("liveness train --iris . -o model").refused(&["live/", "fake/"]);
    sandbox.run("liveness train --iris . -o usb.key").refused(&["usb.key", "exists"]);
    sandbox.run("liveness test a1.csv .").refused(&["a1.csv", "not a liveness model"]);
    assert!(!sandbox.path("model").exists());

    let origin = Origin { modality: "iris".into(), features: "x".into(), network: None, layer: 0 };
    let mut bytes =
        Model::new(origin, Classifier::new(vec![1.0], 0.0).unwrap()).unwrap().to_bytes();
    sandbox.write("model", &bytes);
    let enrol = format!("enroll me.biokey {ENROL} --no-recovery --liveness model");
    sandbox.run(&enrol).refused(&["liveness", "pictures"]);
    bytes[20] ^= 1;
    sandbox.write("model", &bytes);
    sandbox.run("liveness test model .").refused(&["model", "damaged"]);
}

#[test]
#[ignore = "needs the benchmark data"]
fn an_iris_record_opens_only_for_a_live_match_and_only_with_its_model() {
    let sandbox = Sandbox::new();
    assert!(two_days(&sandbox, "iris", "data/iris/iitd") <= 0.03);

    for (i, path) in sorted(shared("data/iris/iitd")).iter().skip(100).take(2).enumerate() {
        for (j, path) in sorted(path.clone()).iter().enumerate() {
            let eye = image::open(path).unwrap();
            eye.save(sandbox.path(&format!("eye{i}{j}.png"))).unwrap();
            Spoof::Print.simulate(&eye, 1).save(sandbox.path(&format!("print{i}{j}.png"))).unwrap();
        }
    }
    let with = |words: &str| sandbox.run(&format!("{words} --secret-file usb.key"));
    let captures = "--no-recovery --iris eye00.png eye01.png eye02.png";
    with(&format!("enroll plain {captures}")).done();
    with("derive plain --iris print03.png").done();
    with("derive plain --iris eye03.png --liveness model").refused(&["without a liveness model"]);

    with(&format!("enroll me {captures} print03.png --liveness model"))
        .refused(&["print03", "live"]);
    with(&format!("enroll me {captures} --liveness model")).done();
    assert!(sandbox.run("inspect me").done().contains("liveness model"));
    with("derive me --iris eye03.png --liveness model").done();
    with("derive me --iris print03.png --liveness model").not_recognised();
    // A stranger's live eye does not vouch for a print beside it.
    with("derive me --iris print03.png eye10.png --liveness model").not_recognised();
    with("derive me --iris eye03.png").refused(&["liveness model", "none"]);

    let model = Model::from_bytes(&sandbox.read("model")).unwrap();
    let lenient = Classifier::new(model.classifier().weights().to_vec(), 1e6).unwrap();
    sandbox.write("lenient", Model::new(model.origin().clone(), lenient).unwrap().to_bytes());
    with("derive me --iris print03.png --liveness lenient").refused(&["liveness model", "another"]);

    // The same captures as both live and fake leave nothing to learn.
    for (class, subject) in ["live", "fake"].into_iter().flat_map(|c| (0..6).map(move |s| (c, s))) {
        let folder = sandbox.path(&format!("same/{class}/{subject}"));
        fs::create_dir_all(&folder).unwrap();
        DynamicImage::from(Eye::new(subject).capture(0)).save(folder.join("0.png")).unwrap();
    }
    sandbox.run("liveness train --iris same -o useless").refused(&["near chance"]);
    assert!(!sandbox.path("useless").exists());
}
