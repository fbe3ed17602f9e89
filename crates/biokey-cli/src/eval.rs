//! `biokey eval`: error rates of a scheme, or of any matcher's scores.

mod output;
mod scores;
mod soft_key;

use crate::failure::Result;

/// Measure error rates on a folder of captures, or from a file of scores
#[derive(clap::Args)]
pub(crate) struct Eval {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    SoftKey(Box<soft_key::SoftKey>),
    Scores(scores::Scores),
}

impl Eval {
    pub(crate) fn run(self) -> Result {
        match self.source {
            Source::SoftKey(command) => command.run(),
            Source::Scores(command) => command.run(),
        }
    }
}
