use std::{
    collections::HashSet,
    fs,
    sync::atomic::{AtomicU64, Ordering},
};

use biokey_eval::{Dataset, Direction, Error, Outcome, Protocol, Summary, Trials, person_folds};

fn read(files: impl IntoIterator<Item = String>) -> Result<Dataset, Error> {
    let folder = tempfile::tempdir().unwrap();
    for file in files.into_iter().map(|file| folder.path().join(file)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
    }
    Dataset::read(folder.path(), &["png"])
}

fn dataset(subjects: &[(&str, usize)]) -> Dataset {
    read(subjects.iter().flat_map(|&(name, n)| (0..n).map(move |i| format!("{name}/{i}.png"))))
        .unwrap()
}

/// A perfect scheme, except that subject `unenrolled` and capture `refused` fail.
fn run(set: &Dataset, protocol: Protocol, unenrolled: usize, refused: usize) -> Summary {
    let (mut trials, done) = (Trials::new(Direction::Similarity), AtomicU64::new(0));
    for round in protocol.rounds(set, 1).unwrap() {
        let attempt = |&subject: &usize, capture: usize| {
            let same = set.captures()[capture].subject == subject;
            let outcome = Outcome::compared(f64::from(u8::from(same)), same);
            Ok::<_, ()>(if capture == refused { Outcome::FailedToAcquire } else { outcome })
        };
        let progress = |count| _ = done.fetch_add(count, Ordering::Relaxed);
        round
            .run(
                set,
                &mut trials,
                |e| Ok((e.subject != unenrolled).then_some(e.subject)),
                attempt,
                progress,
            )
            .unwrap();
        assert_eq!(done.swap(0, Ordering::Relaxed), round.planned_trials());
        for enrolment in round.enrolments() {
            assert!(!enrolment.captures.is_empty());
            assert!(
                round.probes(enrolment).iter().all(|probe| !enrolment.captures.contains(probe))
            );
        }
    }
    Summary::new(&trials).unwrap()
}

#[test]
fn stray_files_are_skipped_and_counted() {
    let strays = [
        "a/Thumbs.db",
        "a/._1.png",
        ".DS_Store",
        "top.png",
        "__MACOSX/1.png",
        "c/notes.txt",
        "a/x/1.png",
    ];
    let set = read(["b/1.png", "a/2.PNG", "a/1.png"].into_iter().chain(strays).map(String::from))
        .unwrap();
    let names: Vec<_> =
        set.captures().iter().map(|c| (&*set.subjects()[c.subject].name, &*c.name)).collect();
    assert_eq!(names, [("a", "1.png"), ("a", "2.PNG"), ("b", "1.png")]);
    assert_eq!(set.skipped().len(), strays.len());
    assert!(matches!(read(strays.map(String::from)), Err(Error::NoCaptures { .. })));
}

#[test]
fn each_protocol_makes_its_trials() {
    let set = dataset(&[("a", 5), ("b", 4), ("c", 3), ("d", 1)]);
    let counts = |protocol| {
        let found = run(&set, protocol, usize::MAX, usize::MAX);
        (found.genuine_trials, found.impostor_trials, found.stranger_trials, found.rank1)
    };
    assert_eq!(counts(Protocol::First { enroll: 3 }), (3, 11, Some(8), Some(1.0)));
    assert_eq!(counts(Protocol::Random { enroll: 3 }), (3, 11, Some(8), Some(1.0)));
    assert_eq!(counts(Protocol::Folds { folds: 5 }), (12, 27, Some(3), Some(1.0)));
    assert_eq!(counts(Protocol::AllPairs), (19, 78 - 19, Some(12), None));

    let rounds = |protocol: Protocol, seed| protocol.rounds(&set, seed);
    assert_eq!(
        rounds(Protocol::First { enroll: 3 }, 9).unwrap()[0].enrolments()[1].captures,
        [5, 6, 7]
    );
    let random = |seed| rounds(Protocol::Random { enroll: 2 }, seed).unwrap();
    assert!(random(1) == random(1) && random(1) != random(2));
    assert!(matches!(rounds(Protocol::First { enroll: 5 }, 0), Err(Error::TooFewCaptures(6))));
    for protocol in [
        Protocol::First { enroll: 0 },
        Protocol::Folds { folds: 1 },
        Protocol::Folds { folds: usize::MAX },
    ] {
        assert!(matches!(rounds(protocol, 0), Err(Error::Argument(_))));
    }
}

#[test]
fn failures_count_as_rejections_and_flatter_nothing() {
    let found = run(&dataset(&[("a", 3), ("b", 3), ("c", 3)]), Protocol::First { enroll: 1 }, 0, 4);
    assert_eq!((found.failed_to_enroll, found.failed_to_acquire), (1, 1));
    assert_eq!((found.genuine_trials, found.impostor_trials), (6, 8));
    assert_eq!((found.gar, found.matcher_gar, found.eer, found.rank1), (0.5, 0.5, 0.5, Some(0.5)));
    assert_eq!((found.fnmr, found.far), (Some(0.0), 0.0));
}

#[test]
fn added_strangers_never_enrol() {
    let set = dataset(&[("a", 2), ("b", 2)]).with_strangers(&dataset(&[("a", 5)]));
    for (protocol, trials) in [(Protocol::First { enroll: 1 }, 10), (Protocol::AllPairs, 20)] {
        let found = run(&set, protocol, usize::MAX, usize::MAX);
        assert_eq!((found.genuine_trials, found.stranger_trials), (2, Some(trials)));
    }
}

#[test]
fn modalities_pair_in_order_and_count_the_rest() {
    let faces = dataset(&[("a", 3), ("b", 2), ("c", 2), ("d", 4)]);
    let set = Dataset::pair(&[faces, dataset(&[("x_l", 2), ("x_r", 4), ("y_l", 2)])]);
    assert_eq!((set.subjects().len(), set.captures().len(), set.dropped()), (3, 6, 7));
    assert_eq!(set.subjects()[1].name, "x_r");
    let files = &set.captures()[3].files;
    assert!(files[0].ends_with("b/1.png") && files[1].ends_with("x_r/1.png"));
    let sizes = set.split(0).unwrap().map(|half| half.captures().len());
    assert!(sizes == [4, 2] || sizes == [2, 4]);
}

#[test]
fn splits_are_seeded_and_keep_a_person_together() {
    let names: Vec<_> = (0..46).map(|i| format!("{}_{i}", i % 23)).collect();
    let folds = person_folds(&names, 5, 7).unwrap();
    assert_eq!(folds.concat().into_iter().collect::<HashSet<_>>().len(), 46);
    for fold in &folds {
        assert!(
            [8, 10].contains(&fold.len()) && fold.iter().all(|i| fold.contains(&((i + 23) % 46)))
        );
    }
    assert_eq!(folds, person_folds(&names, 5, 7).unwrap());
    assert_ne!(folds, person_folds(&names, 5, 8).unwrap());
    assert!(matches!(person_folds(&names, 24, 7), Err(Error::TooFewPeople { people: 23, .. })));
    assert!(person_folds(&["subject_1", "subject_2"], 2, 0).is_ok());
}
