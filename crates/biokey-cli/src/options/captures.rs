use std::path::{Path, PathBuf};

use biokey::{Capture, CaptureError, CaptureFileError, Modality, Reading, Template, TemplateError};

use super::Trait;
use crate::{
    console,
    failure::{At, Failure, Result},
};

#[derive(clap::Args)]
#[group(id = "captures", multiple = false)]
#[command(next_help_heading = "Captures (a FILE of - is standard input)")]
pub(crate) struct CaptureOptions {
    /// Photos of one face: JPEG, PNG, TIFF, BMP, PGM or WebP
    #[arg(long, value_name = "FILE", num_args = 1..)]
    face: Vec<PathBuf>,

    /// Close-ups of one eye, best in near infrared
    #[arg(long, value_name = "FILE", num_args = 1..)]
    iris: Vec<PathBuf>,

    #[arg(long, value_name = "FILE", num_args = 1.., hide = true)]
    fingerprint: Vec<PathBuf>,

    #[arg(long, value_name = "FILE", num_args = 1.., hide = true)]
    vein: Vec<PathBuf>,

    /// Feature vectors from any engine, one capture in each row: .npy, CSV or JSON
    #[arg(long, value_name = "FILE", num_args = 1..)]
    embedding: Vec<PathBuf>,
}

/// The files given for one trait.
pub(crate) struct CaptureFiles<'a> {
    pub(crate) kind: Trait,
    paths: &'a [PathBuf],
}

impl CaptureOptions {
    pub(crate) fn files(&self) -> Result<CaptureFiles<'_>> {
        let files = [&self.face, &self.iris, &self.fingerprint, &self.vein, &self.embedding];
        (Trait::ALL.into_iter().zip(files))
            .find_map(|(kind, paths)| (!paths.is_empty()).then_some(CaptureFiles { kind, paths }))
            .ok_or_else(|| {
                Failure::new("no captures; give them with --face, --iris or --embedding")
            })
    }
}

impl CaptureFiles<'_> {
    /// Every capture must be good, and all must agree.
    pub(crate) fn template(&self, modality: &Modality) -> Result<Template> {
        let (mut names, mut readings) = (Vec::new(), Vec::new());
        self.for_each(modality, Template::MAX_CAPTURES, |name, capture| {
            readings.push(modality.read_for_enrolment(capture).at(&name)?);
            names.push(name);
            Ok(())
        })?;
        modality.template_from(&readings).map_err(|error| match error {
            TemplateError::Unlike(index) | TemplateError::Disagrees(index) => {
                Failure::at(&names[index], error)
            }
            other => other.into(),
        })
    }

    /// A capture that is refused, such as a blink, is passed over while another one is good.
    pub(crate) fn probes(&self, modality: &Modality, most: usize) -> Result<Vec<Reading>> {
        let (mut readings, mut refusals) = (Vec::new(), Vec::new());
        self.for_each(modality, most, |name, capture| {
            match modality.read(capture) {
                Ok(reading) => readings.push(reading),
                Err(cause) => refusals.push((name, cause)),
            }
            Ok(())
        })?;
        // Which of "match" and "live" failed would help whoever is improving a fake.
        let fakes = refusals.extract_if(.., |(_, cause)| matches!(cause, CaptureError::NotLive));
        if fakes.count() > 0 && readings.is_empty() {
            return Err(Failure::NotRecognised);
        }
        if let ([], [(name, cause), ..]) = (&readings[..], &refusals[..]) {
            return Err(Failure::at(name, cause));
        }
        for (name, cause) in refusals {
            console::note(format_args!("Passed over {}: {cause}", name.display()));
        }
        Ok(readings)
    }

    /// Holds one file in memory at a time.
    fn for_each(
        &self,
        modality: &Modality,
        most: usize,
        mut visit: impl FnMut(PathBuf, &Capture) -> Result,
    ) -> Result {
        let mut count = self.paths.len();
        for path in self.paths {
            let (name, captures) = load(modality, path)?;
            count += captures.len().saturating_sub(1);
            if count > most {
                let cause = format_args!("at most {most} captures are taken at once; give fewer");
                return Err(Failure::at(name, cause));
            }
            for (row, capture) in captures.iter().enumerate() {
                let row_name = || format!("{}, row {}", name.display(), row + 1).into();
                visit(if captures.len() > 1 { row_name() } else { name.into() }, capture)?;
            }
        }
        Ok(())
    }
}

fn load<'a>(modality: &Modality, path: &'a Path) -> Result<(&'a Path, Vec<Capture>)> {
    let kind = modality.capture_kind();
    let (name, captures) = if console::is_stream(path) {
        (Path::new("standard input"), kind.read(console::stdin()?))
    } else {
        (path, kind.open(path))
    };
    match captures {
        Err(CaptureFileError::Io(error)) => Err(Failure::io(name, error)),
        captures => Ok((name, captures.at(name)?)),
    }
}
