use std::{
    fs,
    path::{Path, PathBuf},
};

use biokey::evaluate::{Error, Refusal, Report, Summary, Trials};

use crate::{
    console,
    failure::{At, Failure, Result},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputOptions {
    /// Write report.html, det.svg and scores.csv there, in place of an earlier report
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,

    /// Print the figures as JSON, with rates as fractions
    #[arg(long)]
    json: bool,
}

/// What the page says beside the figures.
pub(super) struct Notes {
    pub(super) title: String,
    pub(super) settings: Vec<(&'static str, String)>,
    pub(super) refusals: Vec<Refusal>,
}

impl OutputOptions {
    /// Fails, before the slow work, if the report has no place or would replace someone's scores.
    pub(super) fn prepare(&self, input: Option<&Path>) -> Result {
        let Some(folder) = &self.report else { return Ok(()) };
        fs::create_dir_all(folder).at(folder)?;
        let scores = folder.join("scores.csv");
        let Ok(existing) = scores.canonicalize() else { return Ok(()) };
        let is_input = input.is_some_and(|path| path.canonicalize().is_ok_and(|p| p == existing));
        if is_input || !folder.join("report.html").exists() {
            return Err(Failure::at(
                &scores,
                "the report would replace this; choose another folder",
            ));
        }
        Ok(())
    }

    pub(super) fn show(&self, summary: &Summary, trials: &Trials, notes: Notes) -> Result {
        if self.json {
            console::print(serde_json::to_string_pretty(summary)?)?;
        } else {
            console::print(summary.to_string().trim_end())?;
        }
        let Some(folder) = &self.report else {
            if let Some(Refusal { name, reason }) = notes.refusals.first() {
                console::note(format_args!("Refused {name}: {reason}"));
                console::note("--report DIR lists every refusal.");
            }
            return Ok(());
        };
        let mut report = Report::new(&notes.title, summary, trials)?;
        let settings =
            notes.settings.into_iter().chain([("biokey", env!("CARGO_PKG_VERSION").into())]);
        report.settings = settings.map(|(name, value)| (name.into(), value)).collect();
        report.refusals = notes.refusals;
        report.write(folder).map_err(with_remedy)?;
        console::note(format_args!("Wrote {}", folder.join("report.html").display()));
        Ok(())
    }
}

pub(super) fn with_remedy(error: Error) -> Failure {
    match error {
        Error::Io { path, cause } => Failure::io(&path, cause),
        other => other.into(),
    }
}
