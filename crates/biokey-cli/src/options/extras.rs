//! The options that shape features, and the modality that they make.

use std::path::PathBuf;

use biokey::{
    Calibration, FaceModel, Modality,
    face_model::{Engine, Progress},
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    failure::{At, Failure, Result},
    files,
};

/// What is captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    Face,
    Iris,
    Fingerprint,
    Vein,
    Embedding,
}

impl Trait {
    pub(crate) const ALL: [Self; 5] =
        [Self::Face, Self::Iris, Self::Fingerprint, Self::Vein, Self::Embedding];

    /// Its option, and its modality's name in a record.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Face => "face",
            Self::Iris => "iris",
            Self::Fingerprint => "fingerprint",
            Self::Vein => "vein",
            Self::Embedding => "embedding",
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Features")]
pub(crate) struct Extras {
    /// A file from `biokey calibrate`; a record made with it needs it to open
    #[arg(long, value_name = "FILE")]
    pub(crate) calibration: Option<PathBuf>,

    /// The face images are aligned crops already: run no detector
    #[arg(long)]
    pub(crate) cropped: bool,

    /// A folder with a model.toml and its networks [default: download SFace once]
    #[arg(long, value_name = "DIR", env = "BIOKEY_FACE_MODEL")]
    face_model: Option<PathBuf>,

    /// What runs the networks; a record made with one opens with the other
    #[arg(long, value_enum, default_value_t, env = "BIOKEY_ENGINE")]
    engine: EngineName,

    /// A file from `biokey liveness train`: refuse fakes; a record made with it needs it to open
    #[arg(long, value_name = "MODEL")]
    pub(crate) liveness: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) backbone: super::BackboneOptions,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum EngineName {
    #[default]
    Rten,
    Onnxruntime,
}

impl Extras {
    /// The modality for one person's own captures.
    pub(crate) fn modality(&self, kind: Trait) -> Result<Modality> {
        self.modality_with(kind, |model| model)
    }

    /// The modality, with a last say in how the face model is set.
    pub(crate) fn modality_with(
        &self,
        kind: Trait,
        adjust: fn(FaceModel) -> FaceModel,
    ) -> Result<Modality> {
        let mut faces = None;
        let modality = match kind {
            Trait::Face => Modality::face(faces.insert(adjust(self.face_model()?)).clone()),
            Trait::Iris => Modality::iris(),
            Trait::Embedding => Modality::embedding(),
            Trait::Fingerprint | Trait::Vein => {
                return Err(Failure::new(format_args!(
                    "the soft key cannot serve --{} well; use --face, --iris or --embedding",
                    kind.name()
                )));
            }
        };
        let modality = crate::liveness::require(modality, faces, self)?;
        let Some(path) = &self.calibration else { return Ok(modality) };
        let bytes = files::read(path, "a calibration", Calibration::MAX_SIZE)?;
        modality.with_calibration(Calibration::from_bytes(&bytes).at(path)?).at(path)
    }

    pub(crate) fn engine(&self) -> Result<Engine> {
        Ok(match self.engine {
            EngineName::Rten => Engine::Rten,
            #[cfg(feature = "onnxruntime")]
            EngineName::Onnxruntime => Engine::OnnxRuntime,
            #[cfg(not(feature = "onnxruntime"))]
            EngineName::Onnxruntime => {
                let advice =
                    "this build has no ONNX Runtime; install it with `--features onnxruntime`";
                return Err(Failure::new(advice));
            }
        })
    }

    pub(crate) fn face_model(&self) -> Result<FaceModel> {
        let engine = self.engine()?;
        let model = match &self.face_model {
            Some(folder) => FaceModel::from_dir(folder, engine)?,
            None => download(|progress| FaceModel::from_hub(engine, progress))?,
        };
        Ok(if self.cropped { model.cropped() } else { model })
    }
}

/// Shows a bar while `fetch` reports its progress.
pub(crate) fn download<T, E: std::error::Error>(
    fetch: impl FnOnce(&dyn Fn(Progress<'_>)) -> std::result::Result<T, E>,
) -> Result<T> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let model = fetch(&|Progress { file, received, total, .. }| {
        bar.set_message(file.to_owned());
        bar.set_length(total.unwrap_or(received));
        bar.set_position(received);
    });
    bar.finish_and_clear();
    Ok(model?)
}
