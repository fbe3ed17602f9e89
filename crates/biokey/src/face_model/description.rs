//! The format of `model.toml`.

use std::fmt::Display;

use biokey_core::{Basis, Cosine, FalseMatchRate};
use biokey_fusion::Thresholds;
use biokey_nn::ModelFile;
use biokey_vision::face::{Channels, Crop, Framing};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::FaceModelError;

/// The table is for the mean of this many captures.
const TABLE_CAPTURES: usize = 3;

#[derive(Debug)]
pub(super) struct Description {
    pub(super) name: String,
    pub(super) detector: ModelFile,
    pub(super) embedder: ModelFile,
    pub(super) crop: Crop,
    pub(super) thresholds: Thresholds,
}

impl Description {
    pub(super) const MAX_SIZE: usize = 1 << 16;

    pub(super) fn parse(text: &str) -> Result<Self, FaceModelError> {
        if text.len() > Self::MAX_SIZE {
            return Err(invalid("it is larger than 64 KiB"));
        }
        let Toml { name, detector, embedder, thresholds } = toml::from_str(text).map_err(|e| {
            let start = e.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            invalid(format!("line {line}: {}", e.message()))
        })?;
        let Embedder { size, mean, std, landmarks, .. } = embedder;
        let channels = match &*embedder.channels.to_ascii_lowercase() {
            "rgb" => Channels::Rgb,
            "bgr" => Channels::Bgr,
            _ => return Err(invalid("channels must be \"rgb\" or \"bgr\"")),
        };
        let framing = match embedder.framing.as_deref() {
            None | Some("head") => Framing::Head,
            Some("landmarks") => Framing::Landmarks,
            _ => return Err(invalid("framing must be \"head\" or \"landmarks\"")),
        };
        Ok(Self {
            name,
            detector: ModelFile::new(&detector.file, &detector.sha256).map_err(invalid)?,
            embedder: ModelFile::new(&embedder.file, &embedder.sha256).map_err(invalid)?,
            crop: Crop { size, channels, mean, std, landmarks, framing },
            thresholds: table(&thresholds)?,
        })
    }

    /// Covers all that changes the features, and nothing else. Records depend on this layout.
    pub(super) fn digest(&self) -> [u8; 32] {
        let Crop { size, channels, mean, std, landmarks, framing } = self.crop;
        let mut hash = Sha256::new_with_prefix("biokey face model 1");
        hash.update(self.detector.sha256());
        hash.update(self.embedder.sha256());
        hash.update((size as u64).to_le_bytes());
        hash.update([u8::from(channels == Channels::Bgr), u8::from(framing == Framing::Head)]);
        for value in [mean, std].iter().chain(landmarks.as_flattened()) {
            hash.update(value.to_le_bytes());
        }
        hash.finalize().into()
    }
}

fn table(rows: &[Row]) -> Result<Thresholds, FaceModelError> {
    if let [Row { fmr: None, cosine, .. }] = rows {
        return Ok(Thresholds::unmeasured(Cosine::new(*cosine).map_err(invalid)?));
    }
    let row = |row: &Row| {
        let rate = row.fmr.ok_or_else(|| invalid("of several thresholds, each needs its fmr"))?;
        let basis = if row.extrapolated { Basis::Extrapolated } else { Basis::Measured };
        let rate = FalseMatchRate::new(rate).map_err(invalid)?;
        Ok((rate, Cosine::new(row.cosine).map_err(invalid)?, basis))
    };
    let rows = rows.iter().map(row).collect::<Result<Vec<_>, FaceModelError>>()?;
    Thresholds::new(rows, TABLE_CAPTURES).map_err(invalid)
}

pub(super) fn invalid(cause: impl Display) -> FaceModelError {
    FaceModelError::Description(cause.to_string())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Toml {
    name: String,
    detector: Detector,
    embedder: Embedder,
    thresholds: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Detector {
    file: String,
    sha256: String,
    #[serde(rename = "license")]
    _license: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Embedder {
    file: String,
    sha256: String,
    #[serde(rename = "license")]
    _license: Option<String>,
    size: usize,
    channels: String,
    mean: f32,
    std: f32,
    landmarks: [[f32; 2]; 5],
    framing: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    fmr: Option<f64>,
    cosine: f32,
    #[serde(default)]
    extrapolated: bool,
}
