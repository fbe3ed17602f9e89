use std::sync::Arc;

use image::DynamicImage;

use super::{CaptureError, Modality};
use crate::liveness::{Liveness, LivenessError};

impl Modality {
    /// Refuses every capture that `liveness` takes for a fake, with [`CaptureError::NotLive`].
    /// A record made with a liveness model needs the same one to open.
    pub fn with_liveness(self, liveness: Liveness) -> Result<Self, LivenessError> {
        let model = &liveness.model().origin().modality;
        let Some(extract) = self.extract.clone().filter(|_| model == self.name()) else {
            let given = if self.extract.is_some() { self.name() } else { "embedding" };
            return Err(LivenessError::Modality { model: model.clone(), given: given.into() });
        };
        let space = Arc::new(self.space.with("liveness model", liveness.model().digest()));
        // The extractor goes first, since its refusals tell the person what to do.
        let extract = move |image: &DynamicImage, purpose| {
            let probe = extract(image, purpose)?;
            if liveness.is_live(image)? { Ok(probe) } else { Err(CaptureError::NotLive.into()) }
        };
        Ok(Self { extract: Some(Arc::new(extract)), space, ..self })
    }
}
