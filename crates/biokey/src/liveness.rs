//! Tells live captures from fakes, with a support vector machine on a pretrained network's best
//! layer. No trained model comes with biokey: [`train`] one on your own camera's captures.
//!
//! ```no_run
//! use biokey::backbone::{Engine, Pretrained};
//! use biokey::liveness::{Liveness, Model, Source};
//!
//! let weights = Pretrained::densenet121().read("densenet121.ra_in1k".as_ref())?;
//! let model = Model::from_bytes(&std::fs::read("eyes.liveness")?)?;
//! let liveness = Liveness::new(model, Source::whole("iris"), &weights, Engine::default())?;
//! println!("{}", liveness.is_live(&image::open("eye.png")?)?);
//!
//! // Records that are enrolled through this need the same model to open.
//! let iris = biokey::Modality::iris().with_liveness(liveness)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The check runs where the capture is taken, so it does not stop a modified program.

mod source;
mod training;

pub use biokey_liveness::{
    Classifier, Error as ModelError, Example, Model, Origin, Rates, Validation,
};
use image::DynamicImage;
use rayon::prelude::*;

pub use self::{
    source::Source,
    training::{Training, train},
};
use crate::{
    backbone::{Backbone, BackboneError, Engine, Weights},
    face_model::FaceError,
};

/// A liveness model with its network, ready to judge. Clones share the network.
#[derive(Clone, Debug)]
pub struct Liveness {
    model: Model,
    source: Source,
    backbone: Backbone,
}

/// A capture whose truth is known. `C` is whatever stands for it until it is loaded, such as a path.
#[derive(Clone, Debug)]
pub struct Presentation<C> {
    /// What is handed to the function that loads it.
    pub capture: C,
    /// Whom it shows. Names that share the text before `_` are one person's.
    pub subject: String,
    /// `false` for a fake.
    pub live: bool,
}

/// Why a capture could not be loaded or framed.
pub type Refusal = Box<dyn std::error::Error + Send + Sync>;

/// The outcome of [`Liveness::test`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Test {
    /// The decisions. A refused capture counts as not live, as it would in use.
    pub rates: Rates,
    /// The index of each presentation that was refused, with the reason.
    pub refused: Vec<(usize, Refusal)>,
}

/// Why liveness could not be trained or judged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LivenessError {
    /// The model is for another kind of capture.
    #[error("this liveness model is for {model} captures, not {given}; train one on those")]
    Modality {
        /// The model's.
        model: String,
        /// The captures'.
        given: String,
    },
    /// The model was trained on detected faces and is given whole pictures, or the reverse.
    #[error(
        "this liveness model takes the features {model}, not {given}; crop the captures as in its training"
    )]
    Features {
        /// The model's.
        model: String,
        /// The source's.
        given: String,
    },
    /// The model was trained on another network's features.
    #[error("this liveness model was trained with another network; give that network's weights")]
    Network,
    /// The picture is of one shade, or nearly.
    #[error("the image is blank; check the light and that the lens is not covered")]
    Blank,
    /// The picture has no single face.
    #[error(transparent)]
    Face(#[from] FaceError),
    /// The network did not load or run.
    #[error(transparent)]
    Backbone(#[from] BackboneError),
    /// The examples train no classifier, or the model does not fit its layer.
    #[error(transparent)]
    Model(#[from] ModelError),
}

impl Liveness {
    /// Fails unless `source` and `weights` are those of the model's training.
    pub fn new(
        model: Model,
        source: Source,
        weights: &Weights,
        engine: Engine,
    ) -> Result<Self, LivenessError> {
        let (stored, given) = (model.origin().clone(), source.origin(weights, 0));
        if stored.modality != given.modality {
            Err(LivenessError::Modality { model: stored.modality, given: given.modality })
        } else if stored.features != given.features {
            Err(LivenessError::Features { model: stored.features, given: given.features })
        } else if stored.network != given.network {
            Err(LivenessError::Network)
        } else {
            Ok(Self { backbone: Backbone::new(weights, engine, &[stored.layer])?, model, source })
        }
    }

    /// The model. Its digest is what a record or an encrypted probe names.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The verdict on one picture.
    pub fn is_live(&self, image: &DynamicImage) -> Result<bool, LivenessError> {
        self.judge(&self.source.frame(image)?)
    }

    /// Judges every presentation, in parallel, holding one picture for each thread.
    pub fn test<C: Sync>(
        &self,
        presentations: &[Presentation<C>],
        load: impl Fn(&C) -> Result<DynamicImage, Refusal> + Sync,
    ) -> Result<Test, LivenessError> {
        let verdicts = presentations.par_iter().map(|presentation| {
            self.source
                .load(&presentation.capture, &load)
                .map_or_else(|refusal| Ok(Err(refusal)), |frame| self.judge(&frame).map(Ok))
        });
        let verdicts: Vec<Result<bool, Refusal>> = verdicts.collect::<Result<_, _>>()?;
        let decisions = presentations.iter().zip(&verdicts);
        let rates = decisions.map(|(p, verdict)| (p.live, matches!(verdict, Ok(true)))).collect();
        let refused = verdicts.into_iter().enumerate().filter_map(|(i, v)| Some((i, v.err()?)));
        Ok(Test { rates, refused: refused.collect() })
    }

    fn judge(&self, frame: &DynamicImage) -> Result<bool, LivenessError> {
        Ok(self.model.classifier().is_live(&source::features(&self.backbone, frame)?[0])?)
    }
}
