use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use data_encoding::HEXLOWER_PERMISSIVE;
use sha2::{Digest, Sha256};

/// A model file's name and the SHA-256 digest that its content must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFile {
    name: String,
    sha256: [u8; 32],
}

impl ModelFile {
    /// The largest file, in bytes: 2 GiB, which is also the limit of the ONNX format.
    pub const MAX_SIZE: u64 = 1 << 31;

    /// Takes a file name without a folder, and 64 hexadecimal digits.
    pub fn new(name: &str, sha256: &str) -> Result<Self, ModelFileError> {
        if Path::new(name).file_name() != Some(name.as_ref()) {
            return Err(ModelFileError::Name(name.into()));
        }
        let digest = HEXLOWER_PERMISSIVE.decode(sha256.as_bytes()).ok();
        match digest.and_then(|digest| digest.try_into().ok()) {
            Some(sha256) => Ok(Self { name: name.into(), sha256 }),
            None => Err(ModelFileError::Digest(name.into())),
        }
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The pinned digest.
    pub fn sha256(&self) -> &[u8; 32] {
        &self.sha256
    }

    /// Fails unless `content` has the pinned digest.
    pub fn check(&self, content: &[u8]) -> Result<(), ModelFileError> {
        let found = Sha256::digest(content);
        if found[..] == self.sha256 {
            return Ok(());
        }
        Err(ModelFileError::Mismatch {
            name: self.name.clone(),
            expected: HEXLOWER_PERMISSIVE.encode(&self.sha256),
            found: HEXLOWER_PERMISSIVE.encode(&found),
        })
    }

    /// Reads the file from `folder` and checks it.
    pub fn read(&self, folder: &Path) -> Result<Vec<u8>, ModelFileError> {
        let path = folder.join(&self.name);
        let content = read_capped(&path).map_err(|cause| ModelFileError::Read { path, cause })?;
        self.check(&content)?;
        Ok(content)
    }
}

fn read_capped(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > ModelFile::MAX_SIZE {
        return Err(io::Error::other("it is larger than 2 GiB"));
    }
    let mut content = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut content)?;
    Ok(content)
}

/// A model file is badly described, missing, or not the pinned one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelFileError {
    /// The name is empty or has a folder in it.
    #[error("{0:?} is not a plain file name; keep model files in the model's own folder")]
    Name(String),
    /// The named file's digest is malformed.
    #[error("the sha256 given for {0} is not 64 hexadecimal digits")]
    Digest(String),
    /// The file cannot be read.
    #[error("cannot read the model file {}: {cause}", path.display())]
    Read {
        /// Where it was looked for.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The content has another digest.
    #[error(
        "{name} is damaged or another model: its SHA-256 is {found}, not {expected}; \
         get a fresh copy"
    )]
    Mismatch {
        /// The file's name.
        name: String,
        /// The pinned digest, in hexadecimal.
        expected: String,
        /// The content's digest, in hexadecimal.
        found: String,
    },
}
