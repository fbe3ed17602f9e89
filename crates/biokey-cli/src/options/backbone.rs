use std::path::PathBuf;

use biokey::backbone::{Hub, Pretrained, Weights};

use super::extras::download;
use crate::{
    failure::{At, Failure, Result},
    files,
};

const MOST_BYTES: usize = 1 << 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Features")]
pub(crate) struct BackboneOptions {
    /// densenet121 or vgg16, downloaded once; or a DenseNet's or VGG's model.safetensors, or its
    /// folder [default: densenet121]
    #[arg(long, value_name = "NAME|PATH", env = "BIOKEY_BACKBONE")]
    backbone: Option<PathBuf>,
}

impl BackboneOptions {
    /// `needed` is the digest of the weights that a trained file names, if there is one.
    pub(crate) fn weights(&self, needed: Option<&[u8; 32]>) -> Result<Weights> {
        let pretrained = match (&self.backbone, needed) {
            (Some(name), _) if name.as_os_str() == "densenet121" => Pretrained::densenet121(),
            (Some(name), _) if name.as_os_str() == "vgg16" => Pretrained::vgg16(),
            (Some(path), _) => {
                let path = if path.is_dir() { &path.join("model.safetensors") } else { path };
                return Weights::from_safetensors(&files::read(path, "a backbone", MOST_BYTES)?)
                    .at(path);
            }
            (None, Some(digest)) => Pretrained::with_sha256(digest).ok_or_else(|| {
                Failure::new(
                    "this model was trained on weights of your own; give them with --backbone",
                )
            })?,
            (None, None) => Pretrained::densenet121(),
        };
        let hub = Hub::from_env()?;
        download(|progress| pretrained.fetch(&hub, progress))
    }
}
