use std::{
    env, fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::NamedTempFile;
use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
};

use crate::ModelFile;

/// The Hugging Face hub or a mirror of it, and the folder that keeps what came from there.
#[derive(Clone, Debug)]
pub struct Hub {
    endpoint: String,
    cache: PathBuf,
}

/// How far a download has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The file's name.
    pub file: &'a str,
    /// The bytes so far. Each file's first report has 0.
    pub received: u64,
    /// The file's size, if the server states it.
    pub total: Option<u64>,
}

impl Hub {
    /// A hub at the URL `endpoint`, whose files are kept in the folder `cache`.
    pub fn new(endpoint: &str, cache: impl Into<PathBuf>) -> Self {
        Self { endpoint: endpoint.trim_end_matches('/').into(), cache: cache.into() }
    }

    /// The hub at `HF_ENDPOINT`, or else the public one. Files are kept in `BIOKEY_CACHE`, or else
    /// in `biokey` under the user's cache folder.
    pub fn from_env() -> Result<Self, DownloadError> {
        let setting = |name| env::var_os(name).filter(|value| !value.is_empty());
        let endpoint = setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let cache = setting("BIOKEY_CACHE")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("biokey")))
            .ok_or(DownloadError::NoCache)?;
        Ok(Self::new(&endpoint.to_string_lossy(), cache))
    }

    /// The checked content of `file` in `repository` (`owner/name`). It is downloaded only if the
    /// cache has no sound copy, and enters the cache whole and checked, or not at all.
    pub fn fetch(
        &self,
        repository: &str,
        file: &ModelFile,
        mut progress: impl FnMut(Progress<'_>),
    ) -> Result<Vec<u8>, DownloadError> {
        let folder = self.cache.join(repository);
        if let Ok(content) = file.read(&folder) {
            return Ok(content);
        }
        let path = folder.join(file.name());
        let unwritable = |cause| DownloadError::Cache { folder: folder.clone(), cause };
        fs::create_dir_all(&folder).map_err(unwritable)?;

        let url = format!("{}/{repository}/resolve/main/{}", self.endpoint, file.name());
        let failed =
            |cause| DownloadError::Transfer { url: url.clone(), path: path.clone(), cause };
        let content = download(&url, file.name(), &mut progress).map_err(|cause| {
            failed(match cause {
                ureq::Error::StatusCode(code) => format!("the server refused, with status {code}"),
                other => format!("the connection failed: {other}"),
            })
        })?;
        file.check(&content).map_err(|_| failed("what came has another SHA-256".into()))?;
        store(&content, &folder, &path).map_err(unwritable)?;
        Ok(content)
    }
}

fn download(
    url: &str,
    file: &str,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Vec<u8>, ureq::Error> {
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_resolve(Some(Duration::from_secs(15)))
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_recv_response(Some(Duration::from_secs(60)))
        .timeout_recv_body(Some(Duration::from_secs(3600)));
    let body = config.build().new_agent().get(url).call()?.into_body();
    let total = body.content_length();
    if total > Some(ModelFile::MAX_SIZE) {
        return Err(ureq::Error::BodyExceedsLimit(ModelFile::MAX_SIZE));
    }
    let mut reader = body.into_with_config().limit(ModelFile::MAX_SIZE).reader();
    let mut content = Vec::new();
    loop {
        progress(Progress { file, received: content.len() as u64, total });
        if reader.by_ref().take(1 << 16).read_to_end(&mut content)? == 0 {
            return Ok(content);
        }
    }
}

fn store(content: &[u8], folder: &Path, path: &Path) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// A model file is neither in the cache nor to be had from the hub.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DownloadError {
    /// The system names no cache folder.
    #[error("this user has no cache folder; set BIOKEY_CACHE to a folder for models")]
    NoCache,
    /// The cache cannot be written.
    #[error("cannot write to {}: {cause}; set BIOKEY_CACHE to another folder", folder.display())]
    Cache {
        /// The folder for this file.
        folder: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// No network, a refusal, a broken transfer or the wrong content.
    #[error("cannot download {url} ({cause}); get it another way and save it as {}", path.display())]
    Transfer {
        /// What to download.
        url: String,
        /// Where to put it.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
}
