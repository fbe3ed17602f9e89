use std::{
    fs::File,
    path::{Path, PathBuf},
};

use biokey::evaluate::{CsvError, Direction, ScoreFile, Summary};

use super::output::{Notes, OutputOptions};
use crate::{
    console,
    failure::{At, Failure, Result},
};

const DEFAULT_FMR: f64 = 1e-3;

/// Measure any matcher from a CSV file of its scores
#[derive(clap::Args)]
pub(super) struct Scores {
    /// Rows of score,label (1 genuine, 0 impostor), or a report's scores.csv; - is standard input
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,

    /// Lower scores are more alike
    #[arg(long, conflicts_with = "similarity")]
    distance: bool,

    /// Higher scores are more alike [default, unless the column is named distance]
    #[arg(long)]
    similarity: bool,

    /// Decide at the best threshold within this rate [default: the file's own decisions, or 1e-3]
    #[arg(long, value_name = "RATE", value_parser = rate, conflicts_with = "threshold")]
    fmr: Option<f64>,

    /// Decide at this score
    #[arg(long, value_name = "SCORE", value_parser = finite, allow_negative_numbers = true)]
    threshold: Option<f64>,

    #[command(flatten)]
    output: OutputOptions,
}

impl Scores {
    pub(super) fn run(self) -> Result {
        let is_stream = console::is_stream(&self.file);
        let name = if is_stream { Path::new("standard input") } else { &self.file };
        let direction = (self.distance.then_some(Direction::Distance))
            .or(self.similarity.then_some(Direction::Similarity));
        let file = if is_stream {
            ScoreFile::read(console::stdin()?, direction)
        } else {
            ScoreFile::read(File::open(name).at(name)?, direction)
        };
        let ScoreFile { mut trials, has_decisions, .. } = file.map_err(|error| match error {
            CsvError::Io(error) => Failure::io(name, error),
            CsvError::Direction => {
                Failure::at(name, format_args!("{error}, or give --distance or --similarity"))
            }
            other => Failure::at(name, other),
        })?;
        self.output.prepare(Some(&self.file))?;

        let (threshold, decisions) = match (self.threshold, self.fmr) {
            (Some(threshold), _) => (Some(threshold), "at the given threshold".into()),
            (None, None) if has_decisions => (None, "the file's own".into()),
            (None, fmr) => {
                let fmr = fmr.unwrap_or(DEFAULT_FMR);
                let how = format!(
                    "at the best threshold for a false-match rate of {fmr:e} on these same scores, \
                     which flatters it"
                );
                console::note(format_args!("Deciding {how}; --threshold tests a fixed one."));
                (Some(trials.scores().at(name)?.at_fmr(fmr).threshold), how)
            }
        };
        if let Some(threshold) = threshold {
            trials.decide(threshold);
        }
        let mut summary = Summary::new(&trials).at(name)?;
        summary.threshold = threshold.filter(|threshold| threshold.is_finite());
        let title = format!("Scores in {}", name.file_name().unwrap_or_default().display());
        let notes = Notes { title, settings: vec![("Decisions", decisions)], refusals: Vec::new() };
        self.output.show(&summary, &trials, notes)
    }
}

fn rate(text: &str) -> std::result::Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.0..1.0).contains(rate));
    rate.ok_or("a rate is a fraction below 1, such as 1e-4")
}

fn finite(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|score: &f64| score.is_finite()).ok_or("a score is a finite number")
}
