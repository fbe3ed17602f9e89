mod layout;
mod read;

use std::{borrow::Cow, fmt::Write as _, io};

pub use read::ScoreFile;

use crate::{Outcome, Trials};

impl Trials {
    /// Writes a row for each trial, which [`ScoreFile::read`] reads back without loss.
    ///
    /// A name that a spreadsheet would take for a formula or a number gets a leading apostrophe.
    pub fn write_csv(&self, writer: impl io::Write) -> io::Result<()> {
        // Spreadsheets may also split at semicolons and tabs, unless the cell is quoted.
        let mut csv =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(writer);
        let score = self.direction.name();
        csv.write_record([
            score,
            "label",
            "outcome",
            "reference_subject",
            "reference",
            "probe_subject",
            "probe",
        ])?;
        let names: Vec<_> = self
            .parties
            .iter()
            .map(|party| [&party.subject, &party.capture].map(|n| as_text(n)))
            .collect();
        let mut score = String::new();
        for trial in &self.all {
            score.clear();
            if let Some(value) = trial.outcome.score() {
                write!(score, "{value:?}").map_err(io::Error::other)?;
            }
            let label = if trial.genuine { "genuine" } else { "impostor" };
            let outcome = match trial.outcome {
                Outcome::Accepted(_) => "accepted",
                Outcome::Rejected(_) => "rejected",
                Outcome::FailedToAcquire => "failed_to_acquire",
                Outcome::FailedToEnroll => "failed_to_enroll",
            };
            let ([a, b], [c, d]) = (&names[trial.reference as usize], &names[trial.probe as usize]);
            csv.write_record([&*score, label, outcome, a, b, c, d])?;
        }
        csv.flush()
    }
}

fn as_text(name: &str) -> Cow<'_, str> {
    let is_number = name.chars().all(|c| c.is_ascii_digit() || " .,:/+-eE%".contains(c));
    match name.chars().next() {
        Some(first) if !first.is_alphanumeric() || first.is_ascii_digit() && is_number => {
            format!("'{name}").into()
        }
        _ => name.into(),
    }
}
