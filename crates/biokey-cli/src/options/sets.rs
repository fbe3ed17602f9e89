use std::path::{Path, PathBuf};

use super::Trait;
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Data (each folder is laid out as DIR/<subject>/<captures>)")]
pub(crate) struct SetOptions {
    /// Photos of faces; of several in a photo, the central one is taken
    #[arg(long, value_name = "DIR")]
    face: Option<PathBuf>,

    /// Close-ups of eyes; folders such as 012_left and 012_right are one person's
    #[arg(long, value_name = "DIR")]
    iris: Option<PathBuf>,

    #[arg(long, value_name = "DIR", hide = true)]
    fingerprint: Option<PathBuf>,

    #[arg(long, value_name = "DIR", hide = true)]
    vein: Option<PathBuf>,

    /// Feature vectors, one in each .npy, CSV or JSON file
    #[arg(long, value_name = "DIR")]
    embedding: Option<PathBuf>,
}

impl SetOptions {
    /// The folder, for a job that takes one modality.
    pub(crate) fn only(&self) -> Result<(Trait, &Path)> {
        let folders = [&self.face, &self.iris, &self.fingerprint, &self.vein, &self.embedding];
        let mut given = (Trait::ALL.into_iter().zip(folders))
            .filter_map(|(kind, folder)| Some((kind, folder.as_deref()?)));
        match (given.next(), given.next()) {
            (Some(one), None) => Ok(one),
            (None, _) => {
                Err(Failure::new("no captures; give a folder with --face, --iris or --embedding"))
            }
            _ => Err(Failure::new("this takes one modality at a time; give one folder")),
        }
    }
}
