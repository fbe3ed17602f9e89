use std::{
    ffi::OsStr,
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use crate::{Error, people::number_people, split_people};

/// The captures in `DIR/<subject>/<captures>`, in name order.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    subjects: Vec<Subject>,
    captures: Vec<Capture>,
    skipped: Vec<PathBuf>,
    dropped: usize,
}

/// One face, one eye or one finger, or one of each.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// The folder's name.
    pub name: String,
    /// Its captures, as indices into [`Dataset::captures`]. Never empty.
    pub captures: Range<usize>,
    /// Whether it only ever probes, however many captures it has.
    pub stranger: bool,
}

/// One presentation of a subject.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// An index into [`Dataset::subjects`].
    pub subject: usize,
    /// The name of its file, or files, without the folder.
    pub name: String,
    /// One file for each modality.
    pub files: Vec<PathBuf>,
}

impl Dataset {
    /// Lists the files that end in one of `extensions`, in any case. Everything else is
    /// [skipped](Self::skipped), and so are hidden files and the folders that archivers leave.
    pub fn read(folder: &Path, extensions: &[&str]) -> Result<Self, Error> {
        let is_capture = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default();
            let wanted = extensions.iter().any(|known| extension.eq_ignore_ascii_case(known));
            wanted && !is_stray(path) && path.is_file()
        };
        let mut set = Self::default();
        for subject in entries(folder)? {
            if is_stray(&subject) || !subject.is_dir() {
                set.skipped.push(subject);
                continue;
            }
            let (files, rest): (Vec<_>, _) = entries(&subject)?.into_iter().partition(is_capture);
            set.skipped.extend(rest);
            set.push(name(&subject), false, files.into_iter().map(|file| vec![file]));
        }
        if set.subjects.is_empty() {
            let extensions = extensions.iter().map(|ending| format!(".{ending}")).collect();
            return Err(Error::NoCaptures { path: folder.into(), extensions });
        }
        Ok(set)
    }

    /// Pairs modalities: the i-th subject with the i-th, and the i-th capture with the i-th. What
    /// is left over is [dropped](Self::dropped).
    ///
    /// Subjects are named after the modality with the fewest people, which then governs splits and
    /// intervals. To keep every modality's people apart, [`split`](Self::split) before pairing.
    pub fn pair(modalities: &[Self]) -> Self {
        let mut set = Self::default();
        let Some(lead) = modalities.iter().min_by_key(|set| number_people(set.names()).1) else {
            return set;
        };
        let subjects = modalities.iter().map(|set| set.subjects.len()).min().unwrap_or(0);
        for (i, subject) in lead.subjects[..subjects].iter().enumerate() {
            let own: Vec<_> = modalities.iter().map(|set| set.captures_of(i)).collect();
            let count = own.iter().map(|captures| captures.len()).min().unwrap_or(0);
            let files = |j: usize| own.iter().flat_map(|all| all[j].files.clone()).collect();
            let stranger = modalities.iter().any(|set| set.subjects[i].stranger);
            set.push(subject.name.clone(), stranger, (0..count).map(files));
        }
        for modality in modalities {
            set.skipped.extend_from_slice(&modality.skipped);
            set.dropped += modality.dropped + modality.captures.len() - set.captures.len();
        }
        set
    }

    /// Adds subjects who probe and never enrol. Their names start with `strangers/`.
    #[must_use]
    pub fn with_strangers(mut self, strangers: &Self) -> Self {
        for (i, subject) in strangers.subjects.iter().enumerate() {
            self.push(format!("strangers/{}", subject.name), true, strangers.files_of(i));
        }
        self.skipped.extend_from_slice(&strangers.skipped);
        self.dropped += strangers.dropped;
        self
    }

    /// Two halves with no person in both; see [`person_folds`](crate::person_folds).
    /// Each reports all that the whole set skipped and dropped.
    pub fn split(&self, seed: u64) -> Result<[Self; 2], Error> {
        Ok(split_people(&self.names().collect::<Vec<_>>(), seed)?.map(|half| {
            let mut set =
                Self { skipped: self.skipped.clone(), dropped: self.dropped, ..Self::default() };
            for i in half {
                set.push(
                    self.subjects[i].name.clone(),
                    self.subjects[i].stranger,
                    self.files_of(i),
                );
            }
            set
        }))
    }

    /// The subjects, in name order.
    pub fn subjects(&self) -> &[Subject] {
        &self.subjects
    }

    /// Every subject's captures, in name order.
    pub fn captures(&self) -> &[Capture] {
        &self.captures
    }

    /// The files and folders that are no captures.
    pub fn skipped(&self) -> &[PathBuf] {
        &self.skipped
    }

    /// How many captures found no partner in [`pair`](Self::pair).
    pub fn dropped(&self) -> usize {
        self.dropped
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.subjects.iter().map(|subject| subject.name.as_str())
    }

    fn captures_of(&self, subject: usize) -> &[Capture] {
        &self.captures[self.subjects[subject].captures.clone()]
    }

    fn files_of(&self, subject: usize) -> impl Iterator<Item = Vec<PathBuf>> {
        self.captures_of(subject).iter().map(|capture| capture.files.clone())
    }

    fn push(&mut self, subject: String, stranger: bool, all: impl Iterator<Item = Vec<PathBuf>>) {
        let start = self.captures.len();
        self.captures.extend(all.map(|files| Capture {
            subject: self.subjects.len(),
            name: files.iter().map(|file| name(file)).collect::<Vec<_>>().join(" + "),
            files,
        }));
        let captures = start..self.captures.len();
        if !captures.is_empty() {
            self.subjects.push(Subject { name: subject, captures, stranger });
        }
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect();
    let mut paths: Vec<_> = Result::map_err(list(), Error::io(folder))?;
    paths.sort_unstable();
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name().map(OsStr::to_string_lossy).unwrap_or_default().into_owned()
}

fn is_stray(path: &Path) -> bool {
    const SYSTEM: [&str; 5] =
        ["__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information", "lost+found"];
    let name = name(path);
    name.starts_with('.') || SYSTEM.contains(&name.as_str())
}
