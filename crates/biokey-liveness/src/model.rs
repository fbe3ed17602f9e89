use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Classifier, Error};

const MAGIC: &[u8] = b"biokey-liveness\0";
const VERSION: u8 = 1;

/// Where a model's features come from. The order of the fields is part of the file format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// What is captured, such as `face`.
    pub modality: String,
    /// The name and version of the way from a capture to features.
    pub features: String,
    /// The SHA-256 digest of the network, if there is one.
    pub network: Option<[u8; 32]>,
    /// The index of the network's layer.
    pub layer: usize,
}

/// A classifier and the origin of its features, as a file.
///
/// The file is a magic string, a version byte, the body in postcard's format, and the SHA-256 of
/// all that. The checksum finds damage. Against someone who can rewrite the file, keep its
/// [digest](Self::digest) where they cannot.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    origin: Origin,
    classifier: Classifier,
}

impl Model {
    /// No model's file is longer.
    pub const MAX_LEN: usize = 4 * Classifier::MAX_FEATURES + 1024;

    /// Each name in `origin` may have up to 256 bytes.
    pub fn new(origin: Origin, classifier: Classifier) -> Result<Self, Error> {
        let fits = origin.modality.len().max(origin.features.len()) <= 256;
        if fits { Ok(Self { origin, classifier }) } else { Err(Error::Name) }
    }

    /// Where its features come from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// What decides.
    pub fn classifier(&self) -> &Classifier {
        &self.classifier
    }

    /// The SHA-256 digest of the whole file.
    pub fn digest(&self) -> [u8; 32] {
        Sha256::digest(self.to_bytes()).into()
    }

    /// The file's content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = (&self.origin, self.classifier.weights(), self.classifier.bias());
        let mut bytes = postcard::to_extend(&body, [MAGIC, &[VERSION]].concat())
            .expect("the body has a known length, and a vector grows");
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    /// Reads and checks a file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotAModel)?;
        let body = match *rest {
            [VERSION, ref body @ ..] if bytes.len() <= Self::MAX_LEN => body,
            [version, ..] if version != VERSION => return Err(Error::Version(version)),
            _ => return Err(Error::Damaged),
        };
        let (origin, weights, bias) = postcard::from_bytes(body).map_err(|_| Error::Damaged)?;
        let model = Classifier::new(weights, bias).and_then(|c| Self::new(origin, c)).ok();
        // Writing it again checks the checksum, and that the digest is this very file's.
        model.filter(|model| model.to_bytes() == bytes).ok_or(Error::Damaged)
    }
}
