//! A scratch folder with a secret file and synthetic embeddings, and the command run inside it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use tempfile::TempDir;

pub(crate) const BIOKEY: &str = env!("CARGO_BIN_EXE_biokey");
/// The options of an enrolment, and of a probe that opens it.
pub(crate) const ENROL: &str = "--embedding a1.csv a2.csv --threshold 0.6 --secret-file usb.key";
pub(crate) const PROBE: &str = "--embedding a3.csv --secret-file usb.key";

pub(crate) struct Sandbox(TempDir);

pub(crate) struct Outcome(pub(crate) Output);

/// A folder of the benchmark data or models, which lie beside the checkout.
pub(crate) fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// One capture of a synthetic person, as numbers in text.
pub(crate) fn embedding(person: u64, shot: u64) -> Vec<String> {
    let (mut own, mut noise) = (StdRng::seed_from_u64(person), StdRng::seed_from_u64(!shot));
    let mut value = || own.random_range(-1.0..1.0) + noise.random_range(-0.4..0.4f32);
    (0..128).map(|_| value().to_string()).collect()
}

impl Sandbox {
    /// Holds `usb.key`, and captures `a1.csv` to `a3.csv` and `b1.csv` to `b3.csv` of two people.
    pub(crate) fn new() -> Self {
        let sandbox = Self(TempDir::new().expect("a scratch folder"));
        for (name, person) in [("a", 1), ("b", 2)] {
            for shot in 1..=3 {
                sandbox.write(&format!("{name}{shot}.csv"), embedding(person, shot).join(","));
            }
        }
        sandbox.run("secret -o usb.key").done();
        sandbox
    }

    /// Also holds the first person's `me.biokey` and `code.txt`. Returns the key too.
    pub(crate) fn enrolled() -> (Self, String) {
        let sandbox = Self::new();
        sandbox.run(&format!("enroll me.biokey {ENROL} --recovery-file code.txt")).done();
        let key = sandbox.run(&format!("derive me.biokey {PROBE}")).done();
        (sandbox, key)
    }

    /// Also holds the benchmark data, which lie beside the checkout, and their face model.
    #[cfg(unix)]
    pub(crate) fn with_data() -> Self {
        let sandbox = Self::new();
        let faces =
            ["orl", "lfw", "lfw-calibration"].map(|set| shared(&format!("data/face/{set}")));
        for path in faces.into_iter().chain(["data/iris/iitd", "models/facenet"].map(shared)) {
            let link = sandbox.0.path().join(path.file_name().expect("a name"));
            std::os::unix::fs::symlink(path, link).expect("a writable folder");
        }
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).expect("a writable folder");
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect("a readable file")
    }

    pub(crate) fn names(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.0).expect("a readable folder");
        let mut names: Vec<_> = entries.map(|entry| entry.expect("an entry").path()).collect();
        names.sort();
        names
    }

    /// Any program, with these words as its arguments. It can reach no model hub.
    pub(crate) fn program(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).args(words.split_whitespace()).stdin(Stdio::null());
        command.env("BIOKEY_FACE_MODEL", "facenet").env_remove("BIOKEY_ENGINE");
        command
    }

    pub(crate) fn run(&self, words: &str) -> Outcome {
        Outcome::of(&mut self.program(BIOKEY, words))
    }

    /// Runs the command with this file as its standard input.
    pub(crate) fn pipe(&self, name: &str, words: &str) -> Outcome {
        let input = fs::File::open(self.path(name)).expect("a readable file");
        Outcome::of(self.program(BIOKEY, words).stdin(input))
    }
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        Self(command.output().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    pub(crate) fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.0.stderr).into()
    }

    /// Standard output, of a run that succeeded.
    #[track_caller]
    pub(crate) fn done(&self) -> String {
        assert_eq!(self.0.status.code(), Some(0), "{}", self.stderr());
        String::from_utf8_lossy(&self.0.stdout).into()
    }

    /// The numbers in the JSON of a run that succeeded, by name.
    #[track_caller]
    pub(crate) fn figures(&self) -> impl Fn(&str) -> f64 + use<> {
        let json: serde_json::Value = serde_json::from_str(&self.done()).expect("JSON");
        move |name| json[name].as_f64().unwrap_or_else(|| panic!("no {name} in {json}"))
    }

    #[track_caller]
    pub(crate) fn not_recognised(&self) {
        assert_eq!((self.0.status.code(), &*self.stderr()), (Some(1), "biokey: not recognised\n"));
        assert!(self.0.stdout.is_empty());
    }

    /// Exit status 2, no output, and one line that holds each of `words`.
    #[track_caller]
    pub(crate) fn refused(&self, words: &[&str]) {
        let message = self.stderr();
        assert_eq!((self.0.status.code(), message.lines().count()), (Some(2), 1), "{message}");
        assert!(words.iter().all(|word| message.contains(word)), "{message} lacks {words:?}");
        assert!(self.0.stdout.is_empty());
    }
}
